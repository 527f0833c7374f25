// One pair: its verdict and its code, above its figures and findings.

import { currentPlace, pairAddress, replaceAddress, rowAddress } from "../data/address.js";
import { MOST_RECORDS, lookUp, recordOf } from "../data/source.js";
import { card, nothing } from "../kit/cards.js";
import { el } from "../kit/dom.js";
import { counted, ratio } from "../kit/wording.js";
import { allFigures, fateLine, later, relatedCard } from "../records/related.js";
import { columnInWords, kernelName, rowLink, shownValue } from "../records/values.js";
import { excerptPanes } from "./excerpt.js";
import { pairPanes } from "./panes.js";
import { culpritsOf, verdictPart } from "./verdict.js";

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

export async function pairView(source, _place, rowId, pairId) {
  const key = { row_id: rowId, pair_id: pairId };
  const [pair, verdicts] = await Promise.all([
    recordOf(source, "pairs", key, `pair ${pairId} in row ${rowId}`),
    source.about.lists.verdicts && lookUp(source, "verdicts", key),
  ]);
  const findings = await findingsOfPair(source, pair);
  const [verdict] = verdicts?.records ?? [];
  const verdictBox = verdict && verdictPart(verdict);
  let panes = null;

  function draw(answer) {
    if (answer.excerpt) return excerptPanes(pair, answer.excerpt);
    if (answer.launch) verdictBox?.offerLaunch(answer.launch);
    panes = pairPanes(pair, answer, culpritsOf(verdict));
    return panes.element;
  }

  const code = later(source.code(`pair/${rowId}/${pairId}`), draw);
  const update = async (now) => panes?.follow(now);
  const findingsCard = { title: "Findings", name: "findings", rowId, shown: PAIR_FINDING_COLUMNS };
  const origin = el("p.note", `Pair ${pair.pair_id} of `, rowLink(pair), pair.match && ` · paired by ${pair.match}`);
  const listed = findings.length > 0 && relatedCard(source, findingsCard, { total: findings.length, records: findings });
  const toFindings = listed && el("button.controls", { onclick: () => listed.scrollIntoView() }, `${counted(findings.length, "finding")} ↓`);
  const content = [
    el("div.heading", el("h1.name", { title: pair.name }, kernelName(pair.name)), origin, toFindings),
    verdictBox?.element,
    code.box,
    fateLine("pairs", pair),
    headlineFigures(pair),
    listed,
    allFigures(source.about.lists.pairs, pair),
  ];
  return { title: pair.name, content, update, settled: code.settled.then(() => update(currentPlace())) };
}

async function findingsOfPair(source, pair) {
  const symbols = new Set([pair.cuda_symbol, pair.hip_symbol].filter((symbol) => symbol != null));
  const withSymbol = (symbol) => lookUp(source, "findings", { row_id: pair.row_id, symbol }, { limit: MOST_RECORDS });
  return (await Promise.all([...symbols].map(withSymbol))).flatMap(({ records }) => records);
}

function headlineFigures(pair) {
  const side = (ink, column) => el("span", { title: columnInWords(column) }, el(`i.${ink}`), shownValue(column, pair));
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
