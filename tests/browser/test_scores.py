"""The page of `warpwave score`."""

import json
import re

import pytest
from playwright.sync_api import expect

REFUSAL = "I cannot translate <img/src=x> this kernel."
PREAMBLE = "Here it is.\n\n```\n"


def line_of(reply, text):
    return reply[: reply.index(text)].count("\n") + 1


@pytest.fixture(scope="module")
def scored(warpwave, demo, tmp_path_factory):
    def scored(replies, *options):
        folder = tmp_path_factory.mktemp("scores")
        lines = [json.dumps({"row_id": row, "prediction": reply}) + "\n" for row, reply in replies]
        (folder / "model-a.jsonl").write_text("".join(lines))
        warpwave("score", demo, folder / "model-a.jsonl", "-o", folder / "scored", *options)
        return (folder / "scored" / "score.html").as_uri()

    return scored


@pytest.fixture(scope="module")
def replies(demo_table):
    """By name, a row and a reply."""
    saxpy, other = (PREAMBLE + demo_table["hip_device"][row].as_py() for row in (0, 1))
    return {
        "right": (0, saxpy),
        "wrong": (0, saxpy.replace("v_fmac_f32_e32", "v_mul_f32_e32")),
        "wrong again": (0, saxpy.replace("v_fmac_f32_e32", "v_add_f32_e32")),
        "wrong elsewhere": (1, other.replace("v_fmac_f32", "v_mul_f32")),
        "invented": (0, saxpy.replace("s_endpgm", "v_made_up v1, v2\ns_endpgm")),
        "refused": (0, REFUSAL),
    }


@pytest.fixture(scope="module")
def scores(scored, replies):
    return scored(replies.values(), "--task", "sass-to-amdgcn")


def test_it_leads_with_the_main_failure_and_shows_the_lines_that_differ(visit, scores, replies):
    page = visit(scores)
    expect(page.locator("h1")).to_contain_text("different values")
    expect(page.locator(".lead code")).to_contain_text(["model-a.jsonl", "out"])
    counts = [int(text) for text in page.locator(".causes b").all_inner_texts()]
    assert counts == sorted(counts, reverse=True) and page.locator(".causes .track i").count() == len(counts) == 3
    names = page.locator(".example b").all_inner_texts()
    assert len(set(names)) == len(names) > 1
    changed = page.locator(".example").first.locator(".changed")
    expect(changed.locator("mark")).to_have_text(["v_fmac_f32_e32", "v_mul_f32_e32"])
    number = line_of(replies["wrong"][1], "v_mul_f32_e32")
    expect(changed.locator(".line").last).to_have_attribute("data-number", str(number))
    assert page.locator(".example").last.locator(".hunk .step").count() <= 11


def test_a_line_at_fault_is_shown_and_a_refusal_stays_text(visit, scores, replies):
    page = visit(scores, width=360)
    number = line_of(replies["invented"][1], "v_made_up")
    page.get_by_role("button", name="unknown mnemonic").click()
    page.get_by_role("button", name=f"line {number}").click()
    expect(page.locator(f".faulty[data-number='{number}']")).to_have_text("v_made_up v1, v2")
    expect(page.locator(".faulty")).to_be_in_viewport()
    page.get_by_role("button", name="no AMDGCN").click()
    expect(page.locator(".example .line")).to_have_text(REFUSAL)
    expect(page.locator("#breakdown td:first-child")).to_contain_text(["25 to 49", "FP32"])
    assert page.locator("img").count() == 0 and page.evaluate("document.documentElement.scrollWidth") <= 360


def test_source_keeps_its_lines(visit, scored, demo_table):
    reply = PREAMBLE + demo_table["hip_source"][0].as_py().replace("threadIdx.x", "threadIdx.y")
    page = visit(scored([(0, reply)], "--task", "cuda-to-hip"))
    line = page.locator(".changed .line", has_text="threadIdx.y").first
    expect(line).to_have_attribute("data-number", str(line_of(reply, "threadIdx.y")))
    assert line.text_content().strip() in reply and page.locator(".hunk .step").count() > 3


def test_other_registers_do_not_hide_the_line_that_is_wrong(visit, scored, replies):
    row, reply = replies["wrong elsewhere"]
    swapped = re.sub(r"\bs[17]\b", lambda found: {"s1": "s7", "s7": "s1"}[found[0]], reply)
    page = visit(scored([(row, swapped)], "--task", "sass-to-amdgcn"))
    expect(page.locator(".example .changed")).to_contain_text(["v_mul_f32"])
    expect(page.locator(".example")).to_contain_text("only in register numbers")


def test_it_breaks_down_by_model_and_says_what_has_no_prediction(visit, warpwave, demo, replies, tmp_path):
    records = [{"row_id": 0, "prediction": replies[name][1], "model": f"<b>{name}"} for name in ("right", "wrong")]
    (tmp_path / "p.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    warpwave("score", demo, tmp_path / "p.jsonl", "-o", tmp_path / "scored")
    page = visit((tmp_path / "scored" / "score.html").as_uri())
    expect(page.locator("tr", has_text="<b>right")).to_contain_text("100%")
    expect(page.locator("main")).to_contain_text("of the index without a prediction")
