// The controls above a list. Each of them only changes the address.

import { address, changed, filtersOf, refiltered } from "../data/address.js";
import { columnOf } from "../data/query.js";
import { el, fill, menu } from "../kit/dom.js";
import { columnInWords, isShare, valueInWords } from "./values.js";

const TEST_WORDS = { is: "is", not: "is not", ge: "≥", gt: ">", le: "≤", lt: "<", in: "is one of", has: "contains" };
const TESTS_BY_KIND = { text: ["has", "is", "not", "in"], bool: ["is"], number: ["ge", "gt", "le", "lt", "is", "not"] };

function go(place, changes) {
  location.hash = changed(place, { ...changes, page: null });
}

/** A column is under the first heading whose pattern fits its name, and else under the last. */
const COLUMN_GROUPS = [
  ["Gaps between the vendors", /_gap$/],
  ["Ratios of AMD to NVIDIA", /_ratio$/],
  ["Copies", /^(group|leads_group|copy_kind|similarity|duplicate_of|overlap_with|crosses_splits)/],
  ["Runs and links", /verdict|coverage|executed|trips|linked|runs$/],
  ["SASS instruction mix", /^sass_mix_/],
  ["AMDGCN instruction mix", /^amdgcn_mix_/],
  ["Source and host code", /^(cuda|hip)_(source|host)|^source_|leftovers|renames/],
  ["Code size", /instructions$|code_bytes|flops|^(cuda|hip)_device/],
  ["Registers and occupancy", /register|gpr|predicates|occupancy|block_threads|wavefront|workgroup/],
  ["Memory", /bytes|loads|stores|accesses/],
  ["Control flow", /blocks|edges|loop|branches|predicated|divergent|subroutines/],
  ["Scheduling", /stall|yields|barrier|reuses|dual_issues|waits|delays|clauses/],
  ["Other", /^/],
];
/** A shorter menu needs no headings. */
const UNGROUPED_CHOICES = 20;

/** The columns that the list opens with come first. */
function columnChoices(list, labelOf = columnInWords) {
  const choice = (name) => [name, labelOf(name)];
  const names = list.columns.map(({ name }) => name);
  if (names.length <= UNGROUPED_CHOICES) return names.map(choice);
  const main = new Set([...list.shown, ...list.extremes]);
  const groupOf = (name) => (main.has(name) ? "Main" : COLUMN_GROUPS.find(([, pattern]) => pattern.test(name))[0]);
  const group = (heading) => ({ group: heading, choices: names.filter((name) => groupOf(name) === heading).map(choice) });
  return ["Main", ...COLUMN_GROUPS.map(([heading]) => heading)].map(group).filter(({ choices }) => choices.length);
}

/** A share is typed as the table shows it, as `50` or `50%`. Below 1, a bare number can only mean the fraction. */
function storedValue(name, typed) {
  const amount = Number(typed.replace(/[%×]\s*$/, "").replace("−", "-").replaceAll(",", "").trim() || NaN);
  if (!Number.isFinite(amount)) return typed;
  return String(isShare(name) && (typed.includes("%") || Math.abs(amount) >= 1) ? amount / 100 : amount);
}

/** A menu for each column that has few values. */
export function facetMenus(list, place) {
  const facet = ({ name, choices }) => {
    const onchange = (event) => go(place, { [name]: event.target.value || null });
    const all = [["", `${columnInWords(name)}: any`], ...choices.map((word) => [word, name === "split" ? word : valueInWords(name, word)])];
    return menu({ "aria-label": columnInWords(name), "data-stop": name, onchange }, all, place.parameters.get(name));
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
  const choices = columnChoices(list, (name) => `${shown.includes(name) ? "✓ " : ""}${columnInWords(name)}`);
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
    value.placeholder = { text: "text", bool: "true or false" }[kind] ?? (isShare(column.value) ? "percent" : "number");
    help.textContent = description.replaceAll("`", "");
  }

  function add() {
    const [chosen, wanted = value.value] = test.value.split("=");
    if (wanted === "") return value.focus();
    const isNumber = chosen !== "known" && !Object.hasOwn(TESTS_BY_KIND, columnOf(list, column.value).kind);
    const name = chosen === "is" ? column.value : `${column.value}.${chosen}`;
    location.hash = refiltered(place, { add: { name, value: isNumber ? storedValue(column.value, wanted) : wanted } });
  }

  describe();
  const fields = el("div.fields", column, test, value, el("button", { onclick: add }, "Add filter"));
  return el("details.builder", el("summary", { "data-stop": "filter" }, "Filter by any column"), fields, help);
}

/** The filters in force. Following one removes it. */
export function filterChips(place) {
  const filters = filtersOf(place.parameters);
  const chip = ({ name, column, test, value }) => {
    const isWord = ["fate", "copy_kind"].includes(column);
    const shown = isShare(column) ? `${+(100 * value).toPrecision(6)}%` : isWord ? valueInWords(column, value) : value;
    const condition = test === "known" ? (value === "false" ? "is unknown" : "is known") : `${TEST_WORDS[test]} ${shown}`;
    const text = column === "fate" && test === "is" ? `Only: ${shown}` : `${columnInWords(column)} ${condition}`;
    const href = refiltered(place, { without: { name, value } });
    return el("li", el("a", { href, "aria-label": `Remove the filter: ${text}` }, text, " ×"));
  };
  const clear = filters.length > 1 && el("li", el("a", { href: address(place.path) }, "Clear all"));
  return filters.length > 0 && el("ul.chips.filters", filters.map(chip), clear);
}
