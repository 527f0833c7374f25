"""Opens report.html in headless Chromium.

Needs `pip install pytest playwright pyarrow`, `chromium` on PATH, and the built command in WARPWAVE.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from playwright.sync_api import expect, sync_playwright

DEMO = Path(__file__).parents[2] / "data" / "demo.parquet"
MARKUP = "k</template></script><img/src=x/onerror=window.hacked=1>k"
OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def index(folder, table):
    pq.write_table(table, folder / "in.parquet")
    subprocess.run([os.environ["WARPWAVE"], "index", folder / "in.parquet", "-o", folder / "out", "-q"], check=True)
    return folder / "out"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return index(tmp_path_factory.mktemp("demo"), pq.read_table(DEMO))


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "chromium is not on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def visit(browser):
    """Opens a report, and fails the test if the page logs or requests anything."""
    events, pages = [], []

    def visit(folder, width=1280, scheme="light"):
        address = (folder / "report.html").as_uri()
        page = browser.new_page(viewport={"width": width, "height": 800}, color_scheme=scheme)
        pages.append(page)
        page.on("console", lambda message: events.append(message.text))
        page.on("pageerror", lambda error: events.append(error))
        page.on("request", lambda request: request.url == address or events.append(request.url))
        page.goto(address)
        return page

    yield visit
    for page in pages:
        page.close()
    assert events == []


def column(page, number):
    return page.locator(f"#pairs tbody tr:visible td:nth-child({number})").all_text_contents()


@pytest.mark.parametrize("width", [360, 1280])
def test_the_page_fits_and_leads_with_the_verdict(visit, demo, width):
    page = visit(demo, width)
    figures = json.loads((demo / "report.json").read_text(encoding="utf-8"))
    expect(page.locator("h1")).to_have_text(figures["verdict"]["headline"])
    expect(page.locator(".tiles b").first).to_have_text(str(figures["summary"]["distinct_pairs"]))
    page.locator("summary").first.click()
    expect(page.locator("details[open] li")).to_contain_text(["connected_components_cut_sass"])
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert page.locator("svg").count() == 7
    assert page.locator("svg text.title").count() == 14


def test_the_page_follows_the_colour_scheme(visit, demo):
    def brightness(scheme):
        return visit(demo, scheme=scheme).evaluate("+getComputedStyle(document.body).backgroundColor.match(/\\d+/)")

    assert brightness("dark") < 50
    assert brightness("light") > 200


def test_search_reads_names_and_code(visit, demo):
    page = visit(demo)
    everything = column(page, 1)
    page.fill("#search", "SAXPY")
    assert [name.split("(")[0] for name in column(page, 1)] == ["saxpy"]
    expect(page.locator("#matches")).to_have_text(f"1 of {len(everything)}")
    page.fill("#search", "s_barrier")
    assert 1 < len(column(page, 1)) < len(everything)
    page.fill("#search", "")
    assert column(page, 1) == everything


def test_a_heading_sorts_numbers_both_ways(visit, demo):
    page = visit(demo)
    for descending in (True, False):
        page.locator("#pairs th button").nth(2).click()
        counts = [int(text.replace(",", "")) for text in column(page, 3)]
        assert counts == sorted(counts, reverse=descending)
        assert len({len(str(count)) for count in counts}) > 1


def test_a_pair_opens_side_by_side_from_the_keyboard(visit, demo):
    page = visit(demo)
    page.get_by_role("button", name="saxpy").press("Enter")
    panes = page.locator("dialog pre")
    expect(panes).to_contain_text(["__global__", "FFMA", "v_fmac_f32"])
    assert len({pane.bounding_box()["y"] for pane in panes.all()}) == 1
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_be_hidden()


def test_a_hostile_kernel_name_stays_text(visit, tmp_path):
    row = next(row for row in pq.read_table(DEMO).to_pylist() if row["filename"] == "saxpy_bandwidth")
    listings = {name: row[name].replace("_Z5saxpyifPKfPf", MARKUP) for name in ("cuda_device", "hip_device")}
    page = visit(index(tmp_path, pa.Table.from_pylist([{"filename": MARKUP, **listings}])))
    assert column(page, 1) == column(page, 2) == [MARKUP]
    page.locator("#pairs td button").click()
    expect(page.locator("#pair-name")).to_have_text(MARKUP)
    expect(page.locator("dialog pre").nth(1)).to_contain_text(MARKUP)
    assert page.locator("img").count() == 0
    assert page.evaluate("window.hacked") is None


@pytest.mark.parametrize("rows", [0, 5])
def test_an_empty_or_one_vendor_corpus_has_a_page(visit, tmp_path, rows):
    page = visit(index(tmp_path, pq.read_table(DEMO, columns=["cuda_device"]).slice(0, rows)))
    expect(page.locator("#sample")).to_contain_text("no usable pair")
    assert "NaN" not in page.content()
