// The controls above a list. Each of them only changes the address.

import { address, changed, filtersOf } from "../data/address.js";
import { columnOf } from "../data/query.js";
import { el, fill, menu } from "../kit/dom.js";
import { inWords } from "../kit/wording.js";

const TEST_WORDS = { is: "is", not: "is not", ge: "≥", gt: ">", le: "≤", lt: "<", in: "is one of", has: "contains" };
const TESTS_BY_KIND = { text: ["has", "is", "not", "in"], bool: ["is"], number: ["ge", "gt", "le", "lt", "is", "not"] };

function go(place, changes) {
  location.hash = changed(place, { ...changes, page: null });
}

const columnChoices = (list) => list.columns.map(({ name }) => [name, inWords(name)]);

/** A menu for each column that has few values. */
export function facetMenus(list, place) {
  const facet = ({ name, choices }) => {
    const onchange = (event) => go(place, { [name]: event.target.value || null });
    const all = [["", `${inWords(name)}: any`], ...choices.map((word) => [word, word])];
    return menu({ "aria-label": inWords(name), "data-stop": name, onchange }, all, place.parameters.get(name));
  };
  return list.columns.filter((column) => column.choices?.length).map(facet);
}

/** Sorts by any column, also one that is not shown. */
export function sortMenu(list, place, sort) {
  const name = sort?.replace(/^-/, "");
  const onchange = ({ target: { value } }) => go(place, { sort: value && firstSort(columnOf(list, value)) });
  const choices = [["", "Sort: as indexed"], ...columnChoices(list)];
  const isDown = sort?.startsWith("-");
  const reverse = { href: changed(place, { sort: isDown ? name : `-${name}`, page: null }), "data-stop": "reverse" };
  return [
    menu({ "aria-label": "Sort by", "data-stop": "sort", onchange }, choices, name),
    name ? el("a.button", reverse, isDown ? "↓ Largest first" : "↑ Smallest first") : null,
  ];
}

/** Text sorts from A, and numbers from the largest. */
export const firstSort = (column) => (column.kind === "text" ? column.name : `-${column.name}`);

export function columnMenu(list, place, shown) {
  const onchange = ({ target: { value } }) => {
    const columns = shown.includes(value) ? shown.filter((name) => name !== value) : [...shown, value];
    location.hash = changed(place, { columns: columns.join(",") || null });
  };
  const choices = columnChoices(list).map(([name, label]) => [name, shown.includes(name) ? `✓ ${label}` : label]);
  const attributes = { "aria-label": "Show or hide a column", "data-stop": "columns", onchange };
  return menu(attributes, [["", "Columns"], ...choices]);
}

/** Adds a filter on any column. It has no form, since a notebook's frame may not submit one. */
export function filterBuilder(list, place) {
  const [test, help] = [el("select", { "aria-label": "Test" }), el("p.note")];
  const onkeydown = (event) => event.key === "Enter" && add();
  const value = el("input", { "aria-label": "Value", size: 14, onkeydown });
  const column = menu({ "aria-label": "Column to filter", onchange: describe }, columnChoices(list), list.shown[0]);

  function describe() {
    const { kind, description } = columnOf(list, column.value);
    const tests = (TESTS_BY_KIND[kind] ?? TESTS_BY_KIND.number).map((name) => [name, TEST_WORDS[name]]);
    const all = [...tests, ["known=true", "is known"], ["known=false", "is unknown"]];
    fill(test, all.map(([name, label]) => el("option", { value: name }, label)));
    value.placeholder = { text: "text", bool: "true or false" }[kind] ?? "number";
    help.textContent = description.replaceAll("`", "");
  }

  function add() {
    const [chosen, wanted = value.value] = test.value.split("=");
    if (wanted === "") value.focus();
    else go(place, { [chosen === "is" ? column.value : `${column.value}.${chosen}`]: wanted });
  }

  describe();
  const fields = el("div.fields", column, test, value, el("button", { onclick: add }, "Add filter"));
  return el("details.builder", el("summary", { "data-stop": "filter" }, "Filter by any column"), fields, help);
}

/** The filters in force. Following one removes it. */
export function filterChips(place) {
  const filters = filtersOf(place.parameters);
  const chip = ({ name, column, test, value }) => {
    const condition = test === "known" ? (value === "false" ? "is unknown" : "is known") : `${TEST_WORDS[test]} ${value}`;
    const text = `${inWords(column)} ${condition}`;
    const href = changed(place, { [name]: null, page: null });
    return el("li", el("a", { href, "aria-label": `Remove the filter: ${text}` }, text, " ×"));
  };
  const clear = filters.length > 1 && el("li", el("a", { href: address(place.path) }, "Clear all"));
  return filters.length > 0 && el("ul.chips.filters", filters.map(chip), clear);
}
