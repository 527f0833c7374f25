"""The first page of the report."""

import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize("unit", ["rows", "pairs"])
def test_the_losses_are_ranked_add_up_and_lead_to_as_many_records(visit, site, unit):
    page = visit(site, f"#/?unit={unit}")
    steps = page.eval_on_selector_all(
        ".funnel li", "all => all.map(it => [+it.querySelector('b').textContent.replace('−', ''), it.firstChild.hash])"
    )
    whole, *losses, left = (count for count, _ in steps)
    assert len(losses) > 3 and losses == sorted(losses, reverse=True) and whole - sum(losses) == left
    for count, address in steps:
        page.evaluate("address => location.hash = address", address)
        expect(page.locator("#matches")).to_have_text(re.compile(rf"^{count} "))


def test_it_is_short_and_its_menu_unfolds_a_section(visit, report):
    page = visit(report)
    stops = "all => all.filter(it => it.tabIndex >= 0 && it.checkVisibility()).length"
    assert page.evaluate("document.documentElement.scrollHeight") < 1400
    assert page.eval_on_selector_all("a, button, input, summary", stops) < 45
    assert not re.search(r"\bfate\b|_", " ".join(page.locator("th, h2, h3, .funnel").all_text_contents()), re.I)
    page.get_by_role("navigation", name="Sections").get_by_role("link", name="Toolchains").click()
    expect(page.get_by_text("Targets and compilers")).to_be_in_viewport()


def test_it_says_when_the_kernels_were_not_run(visit, index, demo_table, report):
    page = visit((index(demo_table.slice(0, 1)) / "report.html").as_uri())
    expect(page.locator(".notice")).to_contain_text("were not run")
    expect(visit(report).locator("main")).not_to_contain_text("were not run")


def test_a_chart_mark_leads_to_its_kernels(visit, site):
    page = visit(site, "#/?section=vendors")
    for chart in (".columns", ".squares"):
        mark = page.locator(f"#vendors {chart} a.mark").first
        count = re.search(r"(\d+) (?:pair|kernel)", mark.get_attribute("aria-label"))[1]
        mark.click()
        expect(page.locator("#matches")).to_have_text(re.compile(rf"^{count} of"))
        page.evaluate("history.back()")


def test_a_chart_is_saved_as_svg(visit, report, saved):
    page = visit(report, "#/?section=vendors")
    svg = ElementTree.fromstring(saved(page, page.get_by_label("Save as SVG: Registers per thread")))
    bars = page.locator(".card:has(> h3:text('Registers per thread')) .columns i").count()
    assert len(svg.findall("{*}rect")) > bars > 2
    assert {"Registers per thread", "NVIDIA", "Kernels"} <= {text.text.strip() for text in svg.findall("{*}text")}


def test_the_phrase_book_leads_to_its_example(visit, report):
    page = visit(report, "#/?section=opcodes")
    page.locator("#opcodes").get_by_role("button", name="Show all").click()
    page.locator("a.example", has_text="FFMA").first.click()
    expect(page.locator(".chosen")).to_contain_text("FFMA")
