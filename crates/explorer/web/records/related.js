// What the pages of one row and one pair share: whether it is kept, in words, and its records in other lists.

import { PAGE_RECORDS, address, groupAddress } from "../data/address.js";
import { columnOf, howToSeeAll } from "../data/query.js";
import { isWhole, lookUp } from "../data/source.js";
import { card, facts, nothing, notice, table } from "../kit/cards.js";
import { el, link, prose } from "../kit/dom.js";
import { counted, number } from "../kit/wording.js";
import { withLinking } from "./list.js";
import { factsOf, shownValue, tableColumn, wordBadge } from "./values.js";

const ROW_FATES = {
  kept: () => "This row survives.",
  error: (row) => ["Dropped, because it has an error: ", shownValue("unusable_because", row), "."],
  copy: (row) => ["Dropped as a copy of ", shownValue("duplicate_of", row), "."],
  overlap: (row) => ["Dropped, because it overlaps another index: ", row.overlap_with, "."],
};

const PAIR_FATES = {
  kept: () => "This pair is no copy, and its row has no error.",
  not_compiled: () => "A source defines this kernel, and neither listing has it.",
  unpaired: () => "This kernel has no certain twin from the other vendor.",
  library: () => "A library brought this kernel in, so it is not the program's own.",
  error: () => "Its row is dropped, because it has an error.",
  copy: () => "Its row is dropped as a copy of another row.",
  kernel_copy: (pair) => ["Left out as a copy of ", shownValue("duplicate_of", pair), "."],
  overlap: () => "Its row is dropped, because it overlaps another index.",
};

/** `list` is `rows` or `pairs`. */
export const fateInWords = (list, record) => (list === "rows" ? ROW_FATES : PAIR_FATES)[record.fate](record);

/** The line under a page's heading: whether the record survives, and which copies it has. */
export function fateLine(list, record) {
  const copies = counted(record.group_size - 1, "copy", "copies");
  const group = record.group != null && [" It has ", link(groupAddress(list, record.group), copies), "."];
  // A pair whose twins differ must not look approved.
  if (record.fate === "kept" && record.verdict === "differs") return group && el("p.fate", group);
  return el("p.fate", wordBadge(record.fate, "fate"), " ", fateInWords(list, record), group);
}

/** The first records of a list that belong to one row. */
export function recordsOfRow(source, name, rowId, shown) {
  const columns = withLinking(source.about.lists[name], shown);
  return lookUp(source, name, { row_id: rowId }, { columns, limit: PAGE_RECORDS });
}

/** A card of some records of a row, which says so if there are more. */
export function relatedCard(source, { title, name, rowId, shown }, { total, records }) {
  const list = source.about.lists[name];
  const columns = shown.map((column) => tableColumn(columnOf(list, column)));
  const more = total > records.length && link(address(name, { row_id: rowId }), `See all ${number(total)}`);
  const doubt = !isWhole(list) && notice(prose(`This file holds a sample, so there may be more. ${howToSeeAll()}`));
  return card(title, more, records.length ? table(columns, records, { stacks: true }) : isWhole(list) && nothing("None."), doubt);
}

export function allFigures(list, record) {
  return el("details.card", el("summary", el("b", "Every column")), facts(factsOf(list, record)));
}

/** Content that may take a while or fail, in a box that stands in the page from the start. */
export function later(promise, draw) {
  const box = el("div.later", { "aria-busy": "true" }, nothing("Reading…"));
  const drawn = promise.then(draw).catch((error) => notice(prose(error.message)));
  const settled = drawn.then((content) => {
    box.replaceChildren(el("div", content));
    box.removeAttribute("aria-busy");
  });
  return { box, settled };
}
