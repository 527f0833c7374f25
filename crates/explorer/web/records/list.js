// A list of records that can be searched, filtered, sorted and paged.

import { PAGE_RECORDS, address, changed, filtersOf, replaceAddress } from "../data/address.js";
import { columnOf, howToSeeAll } from "../data/query.js";
import { MOST_RECORDS, isWhole } from "../data/source.js";
import { nothing, notice, table, tabs } from "../kit/cards.js";
import { el, fill, link, prose } from "../kit/dom.js";
import { counted, number } from "../kit/wording.js";
import { columnMenu, facetMenus, filterBuilder, filterChips, firstSort, sortMenu } from "./controls.js";
import { columnInWords, tableColumn } from "./values.js";

const TYPING_PAUSE_MS = 200;

/** The lists by their address. A list of groups is the list of the members that lead them. */
export const LISTS = {
  rows: { title: "Rows", noun: "row" },
  pairs: { title: "Pairs", noun: "kernel" },
  verdicts: { title: "Verdicts", noun: "verdict" },
  findings: { title: "Findings", noun: "finding" },
  "row-groups": { title: "Groups of rows", noun: "group", of: "rows", shown: ["group", "group_size", "filename"] },
  "kernel-groups": {
    title: "Groups of kernels",
    noun: "group",
    of: "pairs",
    shown: ["group", "group_size", "name", "filename"],
  },
  opcodes: { title: "Opcodes by function", noun: "record" },
  alignments: { title: "Linked instructions", noun: "link" },
  leftovers: { title: "CUDA names left in HIP sources", noun: "record" },
};

/** Columns that links are made from, whether they are shown or not. */
const LINKING = ["row_id", "pair_id", "filename", "check", "byte_offset", "group", "duplicate_of_pair_id"];

export const pageOffset = (place) => Math.max(0, (parseInt(place.parameters.get("page")) || 1) - 1) * PAGE_RECORDS;

export function withLinking(list, names) {
  return [...new Set([...names, ...LINKING.filter((name) => list.columns.some((column) => column.name === name))])];
}

/** The list's page. Its `update` leaves the search field alone, so that typing goes on while results arrive. */
export async function listView(source, firstPlace) {
  const kind = LISTS[firstPlace.path];
  const list = source.about.lists[kind.of ?? firstPlace.path];
  if (!list) throw new Error(`This index has no ${kind.title.toLowerCase()}.`);
  const [kinds, menus, results] = [kind.of && el("div"), el("div.menus"), el("div.results")];
  const status = el("output", { id: "matches" });
  let [latest, typing] = [firstPlace, null];

  const search = el("input", {
    type: "search",
    id: "search",
    "aria-label": `Search ${kind.title.toLowerCase()}`,
    placeholder: `Search ${list.searched.map((name) => columnInWords(name).toLowerCase()).join(", ")}`,
    oninput() {
      clearTimeout(typing);
      typing = setTimeout(() => {
        typing = null;
        if (!search.isConnected) return;
        const href = changed(latest, { q: search.value || null, page: null });
        // A search is one step for Back, however many letters it has.
        if (latest.parameters.has("q")) replaceAddress(href);
        else location.hash = href;
      }, TYPING_PAUSE_MS);
    },
  });

  async function update(place) {
    latest = place;
    if (!typing) search.value = place.parameters.get("q") ?? "";
    const { shown, query } = plan(kind, list, place);
    const answer = await (kind.of ? groupsFound(source, kind.of, query) : source.list(place.path, query)).catch((error) => ({ error }));
    if (place !== latest) return;
    if (kinds) fill(kinds, groupTabs(place));
    fill(menus, facetMenus(list, place), sortMenu(list, place, query.sort), columnMenu(list, place, shown));
    fill(status, answer.error ? "" : matchCount(kind, list, answer.total));
    fill(
      results,
      el("div.controls", filterBuilder(list, place)),
      filterChips(place),
      answer.isCut && notice(`These are the groups of the first ${number(MOST_RECORDS)} members that match.`),
      checkAdvice(source.about.figures, place),
      !isWhole(list) && sampleNotice(list, query.sort),
      answer.error
        ? notice(prose(answer.error.message))
        : el("div.card", resultTable(list, place, shown, query.sort, answer.records), pager(place, answer.total)),
    );
  }

  await update(firstPlace);
  const heading = el("div.heading", el("h1", kind.title), status);
  const content = [heading, kinds, el("div.controls.toolbar", search, menus), results];
  return { title: kind.title, content, update };
}

/** The columns to show, and the query. What is sorted or filtered by a range is always shown. */
function plan(kind, list, place) {
  const { parameters } = place;
  const filters = filtersOf(parameters);
  const sort = parameters.get("sort") ?? (kind.of && "-group_size");
  const chosen = parameters.get("columns")?.split(",") ?? (kind.of ? [...kind.shown, "fate"] : list.shown);
  const ranged = filters.filter(({ test }) => !["is", "in"].includes(test)).map(({ column }) => column);
  const wanted = new Set([...chosen, sort?.replace(/^-/, ""), ...ranged]);
  const shown = [...wanted].filter((name) => list.columns.some((column) => column.name === name));
  const tests = filters.map(({ column, test, value }) => ({ column, test, value }));
  const page = { offset: pageOffset(place), limit: PAGE_RECORDS, columns: withLinking(list, shown) };
  return { shown, query: { search: parameters.get("q") ?? "", filters: tests, sort: sort || undefined, ...page } };
}

/** The groups in which any member matches, each as the member that leads it. */
async function groupsFound(source, name, query) {
  const leads = { column: "leads_group", test: "is", value: "true" };
  if (!query.search.trim() && query.filters.every(({ column }) => column.startsWith("group"))) {
    return source.list(name, { ...query, filters: [...query.filters, leads] });
  }
  const filters = [...query.filters, { column: "group", test: "known", value: "true" }];
  const members = await source.list(name, { search: query.search, filters, columns: ["row_id", "group"], limit: MOST_RECORDS });
  if (!members.total) return members;
  const among = { column: "group", test: "in", value: [...new Set(members.records.map(({ group }) => group))].join(",") };
  const found = await source.list(name, { ...query, search: "", filters: [leads, among] });
  return { ...found, isCut: members.total > MOST_RECORDS };
}

function matchCount(kind, list, total) {
  if (!isWhole(list)) return `${counted(total, kind.noun)} in this file`;
  if (kind.of || total === list.records) return counted(total, kind.noun);
  return `${number(total)} of ${counted(list.records, kind.noun)}`;
}

function groupTabs(place) {
  const tab = (path) => ({ label: LISTS[path].title, href: address(path, { q: place.parameters.get("q") }), isCurrent: path === place.path });
  return tabs("Kinds of group", ["row-groups", "kernel-groups"].map(tab));
}

/** What a check finds and what to do, above a list of its findings. */
function checkAdvice(figures, place) {
  const name = place.path === "findings" && place.parameters.get("check");
  const check = figures.findings.find((one) => one.check === name);
  if (!check) return null;
  const found = el("h3", el("code", name), ` found ${counted(figures.rows_by_check[name], "row")}`);
  return el("div.card", found, el("p", prose(check.finds)), el("p", el("b", "What to do: "), prose(check.remedy)));
}

function sampleNotice(list, sort) {
  const name = sort?.replace(/^-/, "");
  const extremes = list.extremes.includes(name)
    ? `Without a search or filter, the first ${list.extreme_records} by this column are those of the whole index.`
    : name && "By this column, the index may have more extreme records than these.";
  const held = `This file holds ${number(list.held)} of the index's ${number(list.records)} records of this list.`;
  return notice(prose([held, extremes, howToSeeAll()].filter(Boolean).join(" ")));
}

function resultTable(list, place, shown, sort, records) {
  const sortable = (name) => {
    const described = columnOf(list, name);
    const column = tableColumn(described);
    const order = { [name]: "ascending", [`-${name}`]: "descending" }[sort];
    const next = { ascending: `-${name}`, descending: name }[order] ?? firstSort(described);
    const href = changed(place, { sort: next, page: null });
    const title = described.description.replaceAll("`", "");
    const heading = el("a", { href, title, "data-stop": `sort ${name}` }, column.heading);
    return { ...column, header: el(column.isNumber ? "th.number" : "th", { scope: "col", "aria-sort": order }, heading) };
  };
  return records.length ? table(shown.map(sortable), records) : nothing("No record matches.");
}

export function pager(place, total) {
  const offset = pageOffset(place);
  const [page, pages] = [offset / PAGE_RECORDS + 1, Math.ceil(total / PAGE_RECORDS)];
  if (pages <= 1 && page === 1) return null;
  const step = (label, to) => {
    if (to < 1 || to > pages || to === page) return el("span.button.off.controls", label);
    return el("a.button.controls", { href: changed(place, { page: to }), "data-stop": label }, label);
  };
  const range = link(null, `Page ${number(page)} of ${number(pages)}`);
  const steps = [step("First", 1), step("Previous", page - 1), range, step("Next", page + 1), step("Last", pages)];
  return el("nav.pager", { "aria-label": "Pages" }, steps);
}
