"""From each figure to its records and their code, in report.html and under `warpwave serve`."""

import re

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from playwright.sync_api import expect

MARKUP = "k</template></script><img/src=x/onerror=window.hacked=1>k"


def test_search_and_sort_cover_every_pair_and_back_undoes_each(visit, site, demo):
    pairs = pq.read_table(demo / "pairs").to_pylist()
    page = visit(site, "#/pairs")
    page.fill("#search", "MAGNITUDE")
    expect(page.locator("#matches")).to_have_text(f"7 of {len(pairs)} kernels")
    page.evaluate("history.back()")
    expect(page.locator("#matches")).to_have_text(f"{len(pairs)} kernels")
    page.get_by_role("link", name="Instructions gap").click()
    both = [pair for pair in pairs if pair["status"] == "paired"]
    widest = max(both, key=lambda pair: abs(pair["amdgcn_instructions"] - pair["sass_instructions"]))
    expect(page.locator("tbody td").first).to_have_text(widest["name"])


def test_a_finding_shows_its_place_in_the_cell(visit, site):
    page = visit(site, "#/findings?check=cut_short")
    page.locator("a.place").click()
    expect(page.locator(".line.marked mark[data-target]")).to_be_in_viewport()
    expect(page.locator(".marked:has([data-target]) + .remark")).to_contain_text("cut_short")


def test_a_group_says_what_is_kept_and_shows_the_difference(visit, site):
    page = visit(site, "#/rows?copy_kind=reformatted&fate=copy&columns=filename,group")
    page.get_by_role("link", name=re.compile(r"^group \d")).click()
    expect(page.locator("tbody tr")).to_contain_text(["Kept", "fir_filter_streams_reformatted"])
    expect(page.locator(".step.changed").first).to_be_visible()


def test_the_gap_sorts_by_its_size_in_either_direction(visit, site):
    page = visit(site, "#/pairs?status=paired&sort=-instructions_gap&columns=name")
    texts = page.locator("td[data-label='Instructions gap']").all_inner_texts()
    gaps = [int(text.replace("−", "-").replace(",", "")) for text in texts]
    assert min(gaps) < 0 < max(gaps) and gaps == sorted(gaps, key=abs, reverse=True)


def test_a_share_is_filtered_in_percent_and_filters_add_up(visit, site, demo):
    shares = [one for one in pq.read_table(demo / "pairs")["sass_occupancy"].to_pylist() if one is not None]
    page = visit(site, "#/pairs")
    for test, typed, passing in [
        ("lt", "90", [share for share in shares if share < 0.9]),
        ("lt", "200%", [share for share in shares if share < 0.9]),
        ("gt", "50", [share for share in shares if 0.5 < share < 0.9]),
    ]:
        before = page.locator(".filters a[aria-label]").count()
        page.get_by_text("Filter by any column").click()
        page.get_by_label("Column to filter").select_option("sass_occupancy")
        page.get_by_label("Test", exact=True).select_option(test)
        page.get_by_label("Value", exact=True).fill(typed)
        page.get_by_role("button", name="Add filter").click()
        expect(page.locator(".filters a[aria-label]")).to_have_count(before + 1)
        expect(page.locator("#matches")).to_have_text(re.compile(rf"^{len(passing)} of"))
        assert passing
    page.get_by_label("Remove the filter: SASS occupancy < 200%").click()
    expect(page.locator(".filters a[aria-label]")).to_have_text(["SASS occupancy < 90% ×", "SASS occupancy > 50% ×"])


def test_the_sort_menu_has_groups_and_plain_words(visit, report):
    menu = visit(report, "#/pairs").get_by_label("Sort by")
    sizes = menu.locator("optgroup").evaluate_all("all => all.map(it => it.children.length)")
    assert len(sizes) > 8 and max(sizes) < 100 and sum(sizes) > 200
    assert not re.search("_|Fate", menu.text_content())


def test_a_search_for_a_dropped_copy_finds_its_group(visit, site):
    page = visit(site, "#/row-groups")
    page.fill("#search", "streams_reformatted")
    expect(page.locator("#matches")).to_have_text("1 group")
    page.get_by_role("link", name=re.compile(r"^group \d")).click()
    expect(page.locator("tbody")).to_contain_text("fir_filter_streams_reformatted")
    expect(page.locator("tbody")).not_to_contain_text("100%")


@pytest.mark.parametrize("place", ["", "#/pairs", "#/pair/1/0", "#/row/17", "#/group/rows/0", "#/?section=vendors"])
def test_no_view_is_wider_than_a_phone_or_cuts_a_number(visit, demo, place):
    page = visit((demo / "report.html").as_uri(), place, width=360)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    clipped = "all => all.filter(it => it.getBoundingClientRect().right > 360).map(it => it.textContent)"
    assert page.eval_on_selector_all("td.number, .tile b, .funnel b", clipped) == []


def test_the_focus_is_never_hidden(visit, demo):
    page = visit((demo / "report.html").as_uri(), "#/pairs")
    page.locator("tbody a").last.focus()
    is_on_top = """() => { const it = document.activeElement, box = [...it.getClientRects()].find(box => box.width);
        return it.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2)); }"""
    for _ in range(50):
        page.keyboard.press("Shift+Tab")
        assert page.evaluate(is_on_top)


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)
def test_dark_mode_is_dark_and_print_is_light_and_keeps_its_bars(visit, demo):
    page = visit((demo / "report.html").as_uri(), "#/?section=vendors", color_scheme="dark")
    red = "it => +getComputedStyle(it).backgroundColor.match(/\\d+/)"
    assert page.locator(".card").first.evaluate(red) < 50
    page.emulate_media(media="print")
    assert page.locator(".card").first.evaluate(red) > 200
    for shape in (".track i", ".legend i", ".columns i"):
        expect(page.locator(shape).first).to_be_visible()
        expect(page.locator(shape).first).to_have_css("print-color-adjust", "exact")


def test_hostile_text_stays_text(visit, index, serve, demo_table):
    row = demo_table.to_pylist()[0]
    cells = {name: row[name].replace("_Z5saxpyifPKfPf", MARKUP) for name in ("cuda_device", "hip_device")}
    folder = index(pa.Table.from_pylist([{"filename": MARKUP, **cells}] * 2))
    with serve(folder) as served:
        for site in ((folder / "report.html").as_uri(), served):
            for place in ("", "#/pairs", "#/pair/0/0", "#/row/0?cell=hip_device", "#/group/rows/0"):
                page = visit(site, place)
                expect(page.locator("main")).to_contain_text(MARKUP)
                assert page.locator("img").count() == 0 and page.evaluate("window.hacked") is None


@pytest.mark.parametrize("rows", [0, 5])
def test_an_empty_or_one_vendor_corpus_has_a_page(visit, index, demo_table, rows):
    page = visit((index(demo_table.select(["cuda_device"]).slice(0, rows)) / "report.html").as_uri())
    assert re.match("Not", page.locator("h1").inner_text())
    assert not re.search("NaN|undefined", page.locator("main").inner_text())


def test_moved_inputs_are_named_and_the_tables_stay(visit, index, serve, demo_table):
    folder = index(demo_table.slice(0, 1))
    (folder.parent / "in.parquet").unlink()
    with serve(folder) as site:
        page = visit(site, "#/pair/0/0")
        expect(page.locator(".banner")).to_contain_text("has moved or gone")
        expect(page.locator(".versus")).to_contain_text("28")
