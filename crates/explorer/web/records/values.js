// How each column of a record is shown, and where it leads.

import { address, findingAddress, groupAddress, pairAddress, rowAddress, symbolAddress } from "../data/address.js";
import { badge } from "../kit/cards.js";
import { el, joined, link, prose } from "../kit/dom.js";
import { UNKNOWN, bytes, inLowerWords, inWords, number, percent, ratio } from "../kit/wording.js";

const TONES = {
  good: ["kept", "paired", "same", "complete"],
  bad: ["error", "differs", "unrecognised"],
  warn: ["warning", "copy", "kernel_copy", "overlap", "partial", "ambiguous", "cuda_only", "hip_only", "unpaired"],
};

export const toneOf = (word) => Object.keys(TONES).find((tone) => TONES[tone].includes(word)) ?? "plain";

/** The values whose stored names say too little, by column. */
const VALUE_WORDS = {
  fate: {
    not_compiled: "never compiled",
    unpaired: "no twin",
    library: "from a library",
    error: "error in row",
    copy: "copied row",
    kernel_copy: "copied kernel",
    overlap: "in another index",
  },
  copy_kind: { exact: "same source", reformatted: "source reformatted", near: "similar source", variant: "same source, other build" },
};

/** A stored word, such as a status, as a reader would say it. */
export const valueInWords = (column, word) => (Object.hasOwn(VALUE_WORDS[column] ?? {}, word) ? VALUE_WORDS[column][word] : inLowerWords(word));

export const wordBadge = (word, column) => badge(toneOf(word), valueInWords(column, word));

/** The columns that hold a number from 0 to 1, or the gap between two such, and are shown as a percentage. */
export const isShare = (name) => /(share|coverage|similarity)(_gap)?$|^(sass|amdgcn)_occupancy$|^occupancy_gap$/.test(name);

export const rowName = (record) => record.filename ?? `row ${record.row_id}`;

export const rowLink = (record) => el("a.file", { href: rowAddress(record.row_id) }, rowName(record));

export const checkLink = (check) => link(address("findings", { check }), inWords(check));

/** A kernel's name, with what follows its bare name set back. */
export function kernelName(name) {
  const cut = name.slice(1).search(/[<(]/) + 1 || name.length;
  return el("code.kernel", name.slice(0, cut) || "(no name)", el("small", name.slice(cut)));
}

function findingPlace(finding) {
  const byte = finding.byte_offset != null && el("small", ` byte\u00a0${number(finding.byte_offset)}`);
  return el("a.place", { href: findingAddress(finding) }, finding.column ? columnInWords(finding.column) : "Whole row", byte);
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
  [/^(fate|severity|verdict)$|status$/, (word, _, name) => wordBadge(word, name)],
  [/^(copy_kind|class)$|_limiter$/, (word, _, name) => el("span.word", valueInWords(name, word))],
  [/^group$/, (group, record) => groupLink(`group ${group}`, record)],
  [/^group_size$/, (size, record) => groupLink(number(size), record)],
  [/^duplicate_of$/, (_, record) => original(record)],
  [/_gap$/, (gap, _, name) => ["−", "", "+"][Math.sign(gap) + 1] + (isShare(name) ? percent : number)(Math.abs(gap))],
  [/_ratio$/, ratio],
  [{ test: isShare }, percent],
  [/^(cuda|hip)_(source|host|device)_bytes$/, bytes],
  [/_hash$|_id$|_index$/, String],
];

export function shownValue(name, record) {
  const value = record[name];
  if (name === "filename") return rowLink(record);
  if (name === "column" && "check" in record) return findingPlace(record);
  if (value == null) return el("small", UNKNOWN);
  const rule = RULES.find(([pattern]) => pattern.test(name));
  if (rule) return rule[1](value, record, name);
  if (typeof value === "boolean") return value ? "yes" : "no";
  return typeof value === "number" ? number(value) : el("code.word", value);
}

const HEADINGS = {
  row_id: "Row",
  pair_id: "Pair",
  filename: "File",
  column: "Place",
  fate: "Kept or dropped",
  unusable_because: "Errors",
  copy_kind: "Kind of copy",
  duplicate_of: "Copy of",
  duplicate_of_pair_id: "Copy of pair",
  leads_group: "Stands for its group",
  match: "Paired by",
  like_for_like_ratio: "Like\u2011for\u2011like ratio",
  cuda_device: "NVIDIA listing",
  hip_device: "AMD listing",
  cuda_host: "CUDA host assembly",
  hip_host: "HIP host assembly",
};

/** A column's name as a reader would say it: `hip_device_bytes` is "AMD listing size". */
export function columnInWords(name) {
  const [, cell, figure] = name.match(/^((?:cuda|hip)_(?:source|device|host))_(bytes|lines|status|kind)$/) ?? [];
  if (cell) return `${columnInWords(cell)} ${figure === "bytes" ? "size" : figure}`;
  return Object.hasOwn(HEADINGS, name) ? HEADINGS[name] : inWords(name.replace(/mix_(\w+?)(_gap)?$/, "$1_operations$2"));
}

/** A column of a list, as `table` takes it. */
export function tableColumn({ name, kind }) {
  const isNumber = (kind === "int" || kind === "float") && !["group", "duplicate_of"].includes(name);
  return { name, heading: columnInWords(name), isNumber, cell: (record) => shownValue(name, record) };
}

/** A record's known values that `wanted` picks by name, as `facts` takes them. */
export function factsOf(list, record, wanted = () => true) {
  const known = list.columns.filter(({ name }) => record[name] != null && wanted(name));
  return known.map(({ name, description }) => [columnInWords(name), shownValue(name, record), `${name}: ${description}`]);
}
