"""The report of a corpus that is too large for its file to hold every record."""

import re

import pyarrow as pa
import pytest

# What a page may say in place of records or code that the file leaves out.
CURE = "warpwave serve"
FOLLOW = """async address => {
  const main = document.querySelector("main");
  const arrived = new Promise(done => addEventListener("hashchange", done, {once: true}));
  if (location.hash !== address) { location.hash = address; await arrived; }
  do await new Promise(done => setTimeout(done, 5)); while (main.ariaBusy || location.hash.startsWith("#/symbol"));
  const texts = selector => [...main.querySelectorAll(selector)].map(it => it.textContent);
  const links = [...document.querySelectorAll("a[href^='#']")].map(it => it.getAttribute("href"));
  return {title: texts("h1")[0], notices: texts(".notice"), text: main.textContent, links};
}"""


@pytest.fixture(scope="module")
def large(index, demo_table):
    def row(number):
        listing = f"code for sm_89\nFunction : k{number}\nEXIT;\n"
        return {"filename": f"f{number}", "cuda_device": listing, "split": "train"}

    real = [{**one, "split": "test" if at % 2 else "train"} for at, one in enumerate(demo_table.to_pylist())]
    rows = pa.Table.from_pylist(real + [row(number) for number in range(600)])
    return (index(rows, "--verify", "--align") / "report.html").as_uri()


def kind_of(address):
    """An address without its numbers and values. Sorting by each column is a kind only where the overview does it."""
    path, _, query = address.partition("?")
    names = {re.sub(r"^((?:cell|sort)=.*)|=.*", r"\1", part) for part in query.split("&")}
    return re.sub(r"\d+", "N", path), frozenset(names)


def test_every_kind_of_link_leads_to_records_or_says_how_to_see_them(visit, large):
    page = visit(large)
    overview = page.evaluate(FOLLOW, "#/")["links"]
    waiting = {kind_of(address): address for address in overview}
    seen = set(waiting)
    while waiting:
        address = waiting.pop(next(iter(waiting)))
        shown = page.evaluate(FOLLOW, address)
        assert not re.search(r"undefined|NaN\b(?! )|Cannot read|has no column|\[object", shown["text"]), address
        if shown["title"] == "Not here":
            assert address not in overview and CURE in shown["notices"][0], address
        assert address not in overview or "only the main columns" not in shown["text"], address
        for link in shown["links"]:
            # A list's own controls keep its filters, which would multiply the kinds without end.
            path, names = kind_of(link)
            is_control = path == kind_of(address)[0] and "N" not in path and "?" in address
            if not is_control and (path, names) not in seen:
                seen.add((path, names))
                waiting[path, names] = link
    assert {"#/row/N", "#/pair/N/N", "#/group/rows/N", "#/symbol/N", "#/findings"} <= {path for path, _ in seen}


def test_it_has_its_extremes_and_says_what_is_left_out(visit, large, demo_table):
    largest = max(demo_table.to_pylist(), key=lambda row: len(row["cuda_device"] or ""))["filename"]
    page = visit(large, "#/rows?sort=-cuda_device_bytes")
    assert page.locator("tbody td").first.inner_text() == largest
    assert CURE in page.locator(".banner").inner_text()
    assert CURE in page.evaluate(FOLLOW, "#/pairs?sass_flops.gt=0")["notices"][-1]
