// One group of copies: its members, which are kept and why, and how each differs from the one that stands for it.

import { difference } from "../code/difference.js";
import { PAGE_RECORDS, changed } from "../data/address.js";
import { columnOf, howToSeeAll } from "../data/query.js";
import { lookUp, recordOf } from "../data/source.js";
import { card, notice, table } from "../kit/cards.js";
import { el, link, prose } from "../kit/dom.js";
import { counted, number } from "../kit/wording.js";
import { pageOffset, pager, withLinking } from "./list.js";
import { fateInWords, later } from "./related.js";
import { rowLink, tableColumn } from "./values.js";

const MEMBER_COLUMNS = {
  rows: { shown: ["filename", "row_id"], unshown: ["unusable_because"] },
  pairs: { shown: ["name", "filename"], unshown: [] },
};
const COMPARED_BY = {
  rows: "Rows that have a source are matched by it, so their listings can still differ.",
  pairs: "Kernels are matched by their definitions and their machine code.",
};
const LIKENESS = ["fate", "copy_kind", "similarity"];

const keyOf = (member) => [member.row_id, member.pair_id].filter((id) => id != null).join("-");

/** `name` is `rows` or `pairs`. */
export async function groupView(source, place, name, group) {
  const list = source.about.lists[name];
  const shown = [...MEMBER_COLUMNS[name].shown, ...LIKENESS];
  const read = [...shown, ...MEMBER_COLUMNS[name].unshown, "duplicate_of", "overlap_with", "leads_group"];
  const page = { columns: withLinking(list, read), sort: "-leads_group", offset: pageOffset(place), limit: PAGE_RECORDS };
  const [leader, members] = await Promise.all([
    recordOf(source, name, { group, leads_group: true }, `group ${group}`),
    lookUp(source, name, { group }, page),
  ]);
  const others = members.records.filter((member) => !member.leads_group);
  const asked = others.find((member) => keyOf(member) === place.parameters.get("member"));
  const chosen = asked ?? others[0];
  const show = (member) =>
    member === chosen ? el("b", "Shown below") : link(changed(place, { member: keyOf(member) }), "Show");
  const columns = [
    ...shown.map((column) => tableColumn(columnOf(list, column))).map(ofCopiesOnly),
    { heading: "Why", cell: (member) => el("span.sentence", why(name, member)) },
    { heading: "Difference", cell: (member) => !member.leads_group && show(member) },
  ];
  const title = `Group ${group}: ${counted(leader.group_size, name === "rows" ? "row" : "kernel")}`;
  const missing = leader.group_size - members.total;
  const compared = chosen && differenceCard(source, chosen, leader, Boolean(asked));
  const content = [
    el("h1", title),
    el("p.lead", "A member is dropped only if it is similar to a member that is kept. Being in the group is not enough. " + COMPARED_BY[name]),
    missing > 0 && notice(prose(`This file leaves out ${number(missing)} of the members. ${howToSeeAll()}`)),
    el("div.card", table(columns, members.records), pager(place, members.total)),
    compared?.card,
  ];
  return { title, content, settled: compared?.settled };
}

/** The member that stands for a group is no copy of anything. */
function ofCopiesOnly(column) {
  if (!["copy_kind", "similarity"].includes(column.name)) return column;
  const heading = column.name === "similarity" ? "Code in common" : column.heading;
  // The kind says more than "100%", which would seem to cover the listings too.
  const isShown = (member) => !member.leads_group && (column.name === "copy_kind" || member.copy_kind === "near");
  return { ...column, heading, cell: (member) => isShown(member) && column.cell(member) };
}

function why(name, member) {
  if (member.fate !== "kept") return fateInWords(name, member);
  if (member.leads_group) return "Kept. Members without an error are kept first, then paired ones, and then input order decides.";
  return "Kept, because no kept member is both similar enough to it and built for the same architectures.";
}

/** A copy is compared with the member that stands for it, and a kept member with the group's first. */
function differenceCard(source, member, leader, isTarget) {
  const isCopy = member.duplicate_of != null;
  const other = isCopy ? { row_id: member.duplicate_of, pair_id: member.duplicate_of_pair_id } : leader;
  const ids = [other.row_id, member.row_id, other.pair_id, member.pair_id].filter((id) => id != null);
  const { box, settled } = later(source.code(`difference/${ids.join("/")}`), difference);
  const note = ["From ", rowLink({ row_id: other.row_id }), " on the left to ", rowLink({ row_id: member.row_id }), " on the right."];
  const element = card("The difference", note, box);
  element.toggleAttribute("data-target", isTarget);
  return { card: element, settled };
}
