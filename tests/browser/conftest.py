"""Opens warpwave's pages in headless Chromium and Firefox.

Needs the packages in tests/requirements.txt, Chromium and Firefox on PATH, and the built command in WARPWAVE.
"""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from playwright.sync_api import sync_playwright

LAUNCHES = {
    "chromium": (
        ["chromium", "chromium-browser", "google-chrome"],
        {"args": ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]},
    ),
    # This channel drives an ordinary Firefox, where Playwright would otherwise want its own build.
    "firefox": (["firefox-esr", "firefox"], {"channel": "moz-firefox"}),
}


@pytest.fixture(scope="session")
def warpwave():
    def run(*arguments):
        subprocess.run([os.environ["WARPWAVE"], *arguments], check=True, capture_output=True)

    return run


@pytest.fixture(scope="session")
def demo_table():
    return pq.read_table(Path(__file__).parents[2] / "data" / "demo.parquet")


@pytest.fixture(scope="session")
def index(warpwave, tmp_path_factory):
    def index(table, *options):
        folder = tmp_path_factory.mktemp("index")
        pq.write_table(table, folder / "in.parquet")
        warpwave("index", folder / "in.parquet", "-o", folder / "out", *options)
        return folder / "out"

    return index


@pytest.fixture(scope="session")
def demo(index, demo_table):
    return index(demo_table, "--verify", "--align")


@pytest.fixture(scope="session")
def serve():
    @contextmanager
    def serve(folder):
        command = [os.environ["WARPWAVE"], "serve", folder, "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
            try:
                yield server.stdout.readline().strip()
            finally:
                server.kill()

    return serve


@pytest.fixture(scope="session")
def report(demo):
    """The address of the demo's report.html, for what does not depend on where the page's answers come from."""
    return (demo / "report.html").as_uri()


@pytest.fixture(scope="module", params=["file", "served"])
def site(request, demo, serve):
    """The address of the demo's page, as report.html and under `warpwave serve`."""
    if request.param == "file":
        yield (demo / "report.html").as_uri()
    else:
        with serve(demo) as address:
            yield address


@pytest.fixture(scope="module", params=LAUNCHES)
def browser(request):
    programs, options = LAUNCHES[request.param]
    path = next(filter(None, map(shutil.which, programs)), None)
    assert path, f"none of {programs} is on PATH"
    with sync_playwright() as playwright:
        yield getattr(playwright, request.param).launch(executable_path=path, **options)


@pytest.fixture
def visit(browser):
    """Opens a page, and fails the test if it raises an error or asks anything of another site."""
    events, pages = [], []

    def visit(site, place="", width=1280, **options):
        page = browser.new_page(viewport={"width": width, "height": 800}, **options)
        pages.append(page)
        page.on("pageerror", lambda error: events.append(error))
        page.on("request", lambda request: request.url.startswith((site, "data:")) or events.append(request.url))
        page.goto(site + place)
        page.wait_for_selector("main:not([aria-busy]) h1")
        return page

    yield visit
    for page in pages:
        page.close()
    assert events == []


@pytest.fixture
def saved():
    """Clicks a button, and gives the text of the file that it hands to the browser's downloads."""

    def saved(page, button):
        page.evaluate("() => { URL.createObjectURL = blob => (window.savedBlob = blob, 'data:,') }")
        button.click()
        return page.evaluate("savedBlob.text()")

    return saved
