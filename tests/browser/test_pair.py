"""The page of one pair."""

import re

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from playwright.sync_api import expect

SOURCE = "// Fills.\n__global__ void k(int *v) {\n  v[0] = 1;\n  v[1] = 2;\n}\n"


@pytest.fixture(scope="module")
def address(demo):
    """The address of the first of the demo's pairs whose name or verdict has this text."""
    verdicts = pq.read_table(demo / "verdicts").to_pylist()

    def address(text):
        found = next(one for one in verdicts if text in one["name"] or text == one["verdict"])
        return f"#/pair/{found['row_id']}/{found['pair_id']}"

    return address


@pytest.fixture(scope="module")
def looping(demo):
    """The address of the pair whose twin loops start furthest apart."""
    loops = [one for one in pq.read_table(demo / "loops").to_pylist() if one["twin_loop_id"] is not None]
    kernels = {(one["row_id"], one["kernel_id"]): one for one in pq.read_table(demo / "kernels").to_pylist()}
    furthest = max(loops, key=lambda one: one["header_instruction"])
    kernel = kernels[furthest["row_id"], furthest["kernel_id"]]
    assert furthest["header_instruction"] > 100
    return f"#/pair/{kernel['row_id']}/{kernel['pair_id']}", f"{kernel['isa'].upper()} loop {furthest['loop_id']}"


def top(locator):
    return locator.first.bounding_box()["y"]


def test_the_code_comes_first_and_the_keyboard_moves_between_twins(visit, site):
    page = visit(site)
    page.keyboard.press("/")
    page.keyboard.type("saxpy")
    page.keyboard.press("Enter")
    # Until the list arrives, the first link is one of the overview's.
    expect(page.locator("#matches")).to_contain_text(" of ")
    page.locator("tbody a").first.press("Enter")
    expect(page.locator(".sources")).to_contain_text("__global__")
    assert top(page.locator(".listing")) < 300
    page.locator(".listing .line", has_text="FFMA").click()
    expect(page.locator(".listing .lit")).to_contain_text("v_fmac_f32")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".chosen")).to_contain_text("v_fmac_f32")
    expect(visit(site, "#" + page.url.partition("#")[2]).locator(".chosen")).to_contain_text("v_fmac")


@pytest.mark.parametrize("width", [1280, 390])
def test_a_loop_is_read_beside_its_twin(visit, report, looping, width):
    place, name = looping
    page = visit(report, place, width=width)
    page.locator("#loops td:first-child").get_by_label(name, exact=True).click()
    for mark in (".chosen", ".lit"):
        expect(page.locator(f".listing {mark}").first).to_be_in_viewport()
    expect(page.locator(".status")).to_contain_text("Its twin is")


def test_a_block_brings_its_twin_level_with_it(visit, report, looping):
    page = visit(report, looping[0])
    page.locator("#sass [data-loop]").last.click()
    assert abs(top(page.locator(".chosen")) - top(page.locator(".listing .lit"))) < 250
    page.locator("#sass .block[data-block]").first.click()
    expect(page.locator(".status")).to_contain_text("SASS block 0")
    expect(page.locator("#amdgcn .lit").first).to_be_in_viewport()


def test_the_panes_scroll_apart_and_can_be_resized(visit, report, looping):
    page = visit(report, looping[0])
    page.locator("#sass .listing").evaluate("it => it.scrollTop = 500")
    assert page.locator("#amdgcn .listing").evaluate("it => it.scrollTop") == 0
    before = page.locator("#sass").bounding_box()["width"]
    handle = page.get_by_label("The two listings").bounding_box()
    page.mouse.move(handle["x"] + 2, handle["y"] + 50)
    page.mouse.down()
    page.mouse.move(handle["x"] + 102, handle["y"] + 50)
    page.mouse.up()
    page.get_by_label("The two listings").press("ArrowLeft")
    assert page.locator("#sass").bounding_box()["width"] == pytest.approx(before + 100 - 32, abs=3)


def test_a_branch_leads_to_its_target_and_back_returns(visit, report, looping):
    page = visit(report, looping[0])
    branch = page.locator("#sass a.target").last
    target = int(branch.inner_text(), 16)
    branch.click()
    expect(page.locator(".chosen")).to_have_attribute("data-number", f"{target:04x}")
    expect(page.locator(".chosen")).to_be_in_viewport()
    page.evaluate("history.back()")
    expect(page.locator(".chosen")).to_have_count(0)


def test_a_selection_holds_one_listing_alone(visit, report, address):
    page = visit(report, address("saxpy"))
    page.locator("#sass .listing").press("Control+a")
    copied = [line for line in page.evaluate("getSelection().toString()").splitlines() if line]
    assert copied == page.locator("#sass .line").all_text_contents() and len(copied) > 10


def test_same_says_how_strong_the_evidence_is(visit, report, address):
    expect(visit(report, address("saxpy")).locator("#verdict")).to_contain_text(
        re.compile(r"(Strong|Fair|Weak) evidence.*\d+ launch.*100% of the SASS")
    )


def test_differs_marks_both_instructions_and_nothing_looks_like_them(visit, site, address):
    page = visit(site, address("BuildLookupTable"))
    expect(page.locator(".culprit")).to_contain_text(["STG", "global_store"])
    for isa in ("sass", "amdgcn"):
        expect(page.locator(f"#{isa} .culprit")).to_be_in_viewport()
    expect(page.locator("#verdict")).to_contain_text(re.compile("d_lut.*<<<", re.S))
    expect(page.locator(".badge.good:visible")).to_have_count(0)
    page.locator("#sass .line:not(.culprit)").last.hover()
    colour = "it => getComputedStyle(it).backgroundColor"
    assert page.locator(".pointed").first.evaluate(colour) != page.locator(".culprit").first.evaluate(colour)


def test_source_lines_light_up_where_the_listing_has_line_tables(visit, index):
    sass = (
        'code for sm_89\nFunction : _Z1kPi\n//## File "k.cu", line 3\n/*0000*/ MOV R0, 0x1 ;\n'
        '//## File "k.cu", line 4\n/*0010*/ MOV R2, 0x2 ;\n/*0020*/ EXIT ;\n'
    )
    amdgcn = "_Z1kPi:\n.loc 1 4 3\nv_mov_b32 v0, 1\n.loc 1 5 3\nv_mov_b32 v1, 2\n.loc 2 5 1\ns_endpgm\n"
    row = {"cuda_source": SOURCE, "hip_source": f"// Ported.\n{SOURCE}", "cuda_device": sass, "hip_device": amdgcn}
    page = visit((index(pa.Table.from_pylist([row])) / "report.html").as_uri(), "#/pair/0/0?amdgcn=0")
    expect(page.locator(".sources .lit")).to_have_text("v[0] = 1;")
    page.locator(".sources .line", has_text="v[1]").click()
    expect(page.locator(".listing :is(.chosen, .lit)")).to_have_text(["MOV R2, 0x2", "EXIT", "v_mov_b32 v1, 2"])


def test_a_pair_has_its_finding_in_a_row_of_many_and_a_long_listing_is_whole(visit, index):
    sass = "code for sm_89\n" + "".join(f"Function : k{number}\nEXIT ;\n" for number in range(70))
    amdgcn = "k0:\n" + "s_nop 0\n" * 4000 + "s_endpgm\n"
    site = (index(pa.Table.from_pylist([{"cuda_device": sass, "hip_device": amdgcn}])) / "report.html").as_uri()
    page = visit(site, "#/pairs?cuda_symbol=k69")
    page.locator("tbody a").first.click()
    expect(page.locator("tbody")).to_contain_text("One sided kernel")
    expect(visit(site, "#/pair/0/0?amdgcn=4000").locator(".chosen")).to_be_in_viewport()


def test_the_hottest_loop_comes_first_with_its_size_trips_and_twin(visit, site, demo, address):
    page = visit(site, address("matMulTiled"))
    rows = [row.locator("td").all_inner_texts() for row in page.locator("#loops tbody tr").all()]
    shares = [float(row[3].strip().rstrip("%")) for row in rows]
    assert shares == sorted(shares, reverse=True) and shares[0] > 30 and re.search("loop|line", rows[0][4])
    row_id, pair_id = map(int, page.url.split("/")[-2:])
    isa, loop_id = rows[0][0].lower().split()
    of_row = [("row_id", "=", row_id)]
    [verdict] = pq.read_table(demo / "verdicts", filters=[*of_row, ("pair_id", "=", pair_id)]).to_pylist()
    of_loop = [*of_row, ("symbol", "=", verdict["cuda_symbol"]), ("isa", "=", isa), ("loop_id", "=", int(loop_id))]
    [loop] = pq.read_table(demo / "loops", filters=of_loop).to_pylist()
    assert int(rows[0][1]) == loop["instructions"]
    assert float(rows[0][2]) == pytest.approx(loop["trips"] / verdict["threads"], rel=0.01)
    page.locator("#amdgcn .band:has(i[style*='100'])").first.click()
    expect(page.locator("#amdgcn .chosen").first).to_be_in_viewport()


def test_an_opcode_has_a_line_of_help(visit, report, address):
    page = visit(report, address("saxpy"))
    for opcode in ("FFMA", "v_fmac_f32"):
        page.locator(".listing .line", has_text=opcode).click()
        expect(page.locator(".help")).to_have_text(re.compile(rf"{opcode} .*([Mm]ultipl|product)"))


def test_the_saved_launch_is_one_that_run_takes(visit, site, address, saved, warpwave, demo_table, tmp_path):
    page = visit(site, address("BuildLookupTable"))
    (tmp_path / "launch.json").write_text(saved(page, page.get_by_role("button", name="Save the launch")))
    (tmp_path / "k.s").write_text(demo_table["hip_device"][int(page.url.split("/")[-2])].as_py())
    warpwave("run", tmp_path / "k.s", tmp_path / "launch.json")


def test_unknown_says_what_happened_and_what_to_do(visit, index, demo_table):
    row = demo_table.to_pylist()[0]
    row["hip_device"] = row["hip_device"].replace("global_store_b32", "image_made_up")
    folder = index(pa.Table.from_pylist([row]), "--verify")
    [verdict] = pq.read_table(folder / "verdicts").to_pylist()
    page = visit((folder / "report.html").as_uri(), "#/pair/0/0")
    expect(page.locator("#verdict")).to_contain_text(verdict["explanation"].replace("`", ""))
    expect(page.locator("#verdict details")).to_have_count(0)
