// One pair: its figures, its verdict, and its source beside both listings.

import { pairCode } from "../code/panes.js";
import { pairAddress, replaceAddress, rowAddress } from "../data/address.js";
import { lookUp, recordOf } from "../data/source.js";
import { card, nothing } from "../kit/cards.js";
import { el } from "../kit/dom.js";
import { inWords, ratio } from "../kit/wording.js";
import { allFigures, fateLine, later, recordsOfRow, relatedCard } from "./related.js";
import { kernelName, rowLink, shownValue } from "./values.js";
import { verdictCard } from "./verdict.js";

const PAIR_FINDING_COLUMNS = ["check", "severity", "column", "message"];

/** The figures at the top: a label, NVIDIA's column and AMD's. */
const HEADLINE_FIGURES = [
  ["Instructions", "sass_instructions", "amdgcn_instructions"],
  ["Registers", "sass_registers", "amdgcn_vgprs"],
  ["Occupancy", "sass_occupancy", "amdgcn_occupancy"],
  ["Loops", "sass_loops", "amdgcn_loops"],
  ["Shared bytes", "sass_shared_bytes", "amdgcn_lds_bytes"],
  ["Stack bytes", "sass_stack_bytes", "amdgcn_scratch_bytes"],
];

export async function pairView(source, place, rowId, pairId) {
  const key = { row_id: rowId, pair_id: pairId };
  const [pair, findings, verdicts] = await Promise.all([
    recordOf(source, "pairs", key, `pair ${pairId} in row ${rowId}`),
    recordsOfRow(source, "findings", rowId, [...PAIR_FINDING_COLUMNS, "symbol"]),
    source.about.lists.verdicts && lookUp(source, "verdicts", key),
  ]);
  const own = findings.records.filter(({ symbol }) => symbol != null && [pair.cuda_symbol, pair.hip_symbol].includes(symbol));
  const findingsCard = { title: "Findings", name: "findings", rowId, shown: PAIR_FINDING_COLUMNS };
  const [verdict] = verdicts?.records ?? [];
  let panes = null;
  const code = later(source.code(`pair/${rowId}/${pairId}`), (answer) => (panes = pairCode(pair, answer)).element);
  const update = async (now) => panes?.follow(now);
  const content = [
    el("p.note", `Pair ${pair.pair_id} of `, rowLink(pair), pair.match && ` · paired by ${pair.match}`),
    el("h1.name", kernelName(pair.name)),
    fateLine("pairs", pair),
    headlineFigures(pair),
    verdict && verdictCard(verdict),
    own.length > 0 && relatedCard(source, findingsCard, { total: own.length, records: own }),
    code.box,
    allFigures(source.about.lists.pairs, pair),
  ];
  return { title: pair.name, content, update, settled: code.settled.then(() => update(place)) };
}

function headlineFigures(pair) {
  const side = (ink, column) => el("span", { title: inWords(column) }, el(`i.${ink}`), shownValue(column, pair));
  const known = HEADLINE_FIGURES.filter(([, ...columns]) => columns.some((column) => pair[column] != null));
  const figure = ([label, nvidia, amd]) => el("div", el("dt", label), el("dd", side("nvidia", nvidia), side("amd", amd)));
  const size = pair.like_for_like_ratio != null && el("div", el("dt", "Like for like"), el("dd", ratio(pair.like_for_like_ratio)));
  const key = el("div", el("dt", "Vendors"), el("dd", el("span", el("i.nvidia"), "NVIDIA"), el("span", el("i.amd"), "AMD")));
  return known.length > 0 && el("dl.card.versus", key, known.map(figure), size);
}

/** Goes on to the pair that has a symbol, or to its row if no pair has. */
export async function symbolView(source, place, rowId) {
  const withSymbol = (column) => lookUp(source, "pairs", { row_id: rowId, [column]: place.parameters.get("symbol") });
  const [pair] = (await Promise.all(["cuda_symbol", "hip_symbol"].map(withSymbol))).flatMap(({ records }) => records);
  replaceAddress(pair ? pairAddress(pair) : rowAddress(rowId));
  return { title: "Looking", content: card("Looking for the symbol", null, nothing("")) };
}
