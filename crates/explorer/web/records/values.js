// How each column of a record is shown, and where it leads.

import { address, findingAddress, groupAddress, pairAddress, rowAddress, symbolAddress } from "../data/address.js";
import { badge } from "../kit/cards.js";
import { el, joined, link, prose } from "../kit/dom.js";
import { UNKNOWN, bytes, inWords, number, percent, ratio } from "../kit/wording.js";

const TONES = {
  good: ["kept", "paired", "same", "complete"],
  bad: ["error", "differs", "unrecognised"],
  warn: ["warning", "copy", "kernel_copy", "overlap", "partial", "ambiguous", "cuda_only", "hip_only", "unpaired"],
};

export const toneOf = (word) => Object.keys(TONES).find((tone) => TONES[tone].includes(word)) ?? "plain";

export const wordBadge = (word) => badge(toneOf(word), word.replaceAll("_", " "));

export const rowName = (record) => record.filename ?? `row ${record.row_id}`;

export const rowLink = (record) => el("a.file", { href: rowAddress(record.row_id) }, rowName(record));

export const checkLink = (check) => link(address("findings", { check }), el("code", check));

/** A kernel's name, with what follows its bare name set back. */
export function kernelName(name) {
  const cut = name.slice(1).search(/[<(]/) + 1 || name.length;
  return el("code.kernel", name.slice(0, cut) || "(no name)", el("small", name.slice(cut)));
}

function findingPlace(finding) {
  const byte = finding.byte_offset != null && el("small", ` byte\u00a0${number(finding.byte_offset)}`);
  return el("a.place", { href: findingAddress(finding) }, el("code", finding.column ?? "whole row"), byte);
}

function original(record) {
  const copied = { row_id: record.duplicate_of, pair_id: record.duplicate_of_pair_id };
  if (copied.pair_id == null) return link(rowAddress(copied.row_id), `row ${copied.row_id}`);
  return link(pairAddress(copied), `row ${copied.row_id}, pair ${copied.pair_id}`);
}

const symbolLink = (symbol, record) => link(symbolAddress(record.row_id, symbol), el("code", symbol));
const groupLink = (text, record) => link(groupAddress("pair_id" in record ? "pairs" : "rows", record.group), text);

/** The first rule whose pattern fits a column's name shows its known values. */
const RULES = [
  [/^row_id$/, (id) => link(rowAddress(id), String(id))],
  [/^name$/, (name, record) => ("pair_id" in record ? link(pairAddress(record), kernelName(name)) : el("code", name))],
  [/symbol$/, symbolLink],
  [/^check$/, checkLink],
  [/^unusable_because$/, (checks) => joined(checks.split(",").map(checkLink), ", ")],
  [/^(message|reason)$/, (text) => el("span.sentence", prose(text))],
  [/^(fate|severity|verdict)$|status$/, wordBadge],
  [/^group$/, (group, record) => groupLink(`group ${group}`, record)],
  [/^group_size$/, (size, record) => groupLink(number(size), record)],
  [/^duplicate_of$/, (_, record) => original(record)],
  [/_gap$/, (gap) => (gap > 0 ? `+${number(gap)}` : number(gap))],
  [/_ratio$/, ratio],
  [/_share$|_coverage$|similarity$|^(sass|amdgcn)_occupancy$/, percent],
  [/^(cuda|hip)_(source|host|device)_bytes$/, bytes],
  [/_hash$|_id$|_index$/, String],
];

export function shownValue(name, record) {
  const value = record[name];
  if (name === "filename") return rowLink(record);
  if (name === "column" && "check" in record) return findingPlace(record);
  if (value == null) return el("small", UNKNOWN);
  const rule = RULES.find(([pattern]) => pattern.test(name));
  if (rule) return rule[1](value, record);
  if (typeof value === "boolean") return value ? "yes" : "no";
  return typeof value === "number" ? number(value) : el("code.word", value);
}

const HEADINGS = { row_id: "Row", filename: "File", column: "Place", unusable_because: "Errors", like_for_like_ratio: "Like\u00a0for\u00a0like ratio" };

/** A column of a list, as `table` takes it. */
export function tableColumn({ name, kind }) {
  const isNumber = (kind === "int" || kind === "float") && !["group", "duplicate_of"].includes(name);
  return { name, heading: HEADINGS[name] ?? inWords(name), isNumber, cell: (record) => shownValue(name, record) };
}

/** A record's known values that `wanted` picks by name, as `facts` takes them. */
export function factsOf(list, record, wanted = () => true) {
  const known = list.columns.filter(({ name }) => record[name] != null && wanted(name));
  return known.map(({ name, description }) => [name, shownValue(name, record), description]);
}
