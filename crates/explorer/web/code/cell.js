// The text of one cell, with each finding at its place.

import { rowAddress } from "../data/address.js";
import { notice } from "../kit/cards.js";
import { el, prose } from "../kit/dom.js";
import { counted, number } from "../kit/wording.js";
import { toneOf, wordBadge } from "../records/values.js";
import { codeLine, coloured, grammarOf } from "./colours.js";

const [ENCODER, DECODER] = [new TextEncoder(), new TextDecoder("utf-8", { ignoreBOM: true })];

/** The part of a cell that holds the byte which the address names. */
export async function cellText(source, place, rowId, column, findings) {
  const at = Math.max(0, parseInt(place.parameters.get("at")) || 0);
  const read = (partNumber) => source.code(`cell/${rowId}/${column}/${partNumber}`);
  // A part starts at the first line that begins in its share of the bytes, so a byte may be in the part before.
  const partNumber = Math.floor(at / source.about.cell_part_bytes);
  let part = await read(partNumber);
  if (at < part.start || (part.start === part.bytes && partNumber > 0)) part = await read(partNumber - 1);

  const isTarget = (finding) => finding.check === place.parameters.get("check") && (finding.byte_offset ?? 0) === at;
  const isInPart = ({ byte_offset: offset }) => offset >= part.start && (offset < part.end || part.end === part.bytes);
  const placed = findings.filter((finding) => finding.byte_offset != null && isInPart(finding));
  return [
    findings.filter((finding) => finding.byte_offset == null).map((finding) => remark(finding, false)),
    part.repairs.length > 0 && notice(`This is the text as it was repaired: ${part.repairs.join("; ")}.`),
    partSteps(part, rowId, column),
    el("div.code", markedLines(part, grammarOf(column), placed, isTarget)),
    partSteps(part, rowId, column),
  ];
}

function remark(finding, isTarget) {
  const content = [wordBadge(finding.severity), " ", el("code", finding.check), " ", prose(finding.message)];
  return el(`p.remark.${toneOf(finding.severity)}`, { "data-target": isTarget }, content);
}

/** Offsets count bytes of UTF-8, and strings count code units, so each line is measured as it goes by. */
function markedLines(part, grammar, findings, isTarget) {
  const lines = part.text.replace(/\n$/, "").split("\n");
  let start = part.start;
  return lines.map((text, at) => {
    const encoded = ENCODER.encode(text);
    const [from, to] = [start, at === lines.length - 1 ? Infinity : start + encoded.length];
    start += encoded.length + 1;
    const here = findings.filter(({ byte_offset: offset }) => offset >= from && offset <= to);
    const line = text.replace(/\r$/, "");
    if (!here.length) return codeLine(part.first_line + at, coloured(line, grammar));
    const cut = DECODER.decode(encoded.subarray(0, (here.find(isTarget) ?? here[0]).byte_offset - from)).length;
    const [word] = line.slice(cut).match(/^\s*\S{0,80}/);
    const mark = el("mark", { "data-target": here.some(isTarget) }, word || " ");
    const marked = codeLine(part.first_line + at, line.slice(0, cut), mark, line.slice(cut + word.length));
    marked.classList.add("marked");
    return [marked, here.map((finding) => remark(finding, false))];
  });
}

function partSteps(part, rowId, column) {
  if (part.start === 0 && part.end === part.bytes) return null;
  const step = (label, at) => el("a.button.controls", { href: rowAddress(rowId, { cell: column, at }) }, label);
  const range = `Bytes ${number(part.start)} to ${number(part.end)} of ${counted(part.bytes, "byte")}`;
  const steps = [part.start > 0 && step("Earlier", part.start - 1), range, part.end < part.bytes && step("Later", part.end)];
  return el("nav.pager", { "aria-label": "Parts of the cell" }, steps);
}
