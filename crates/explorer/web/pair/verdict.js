// What running a pair's two kernels showed.

import { pairAddress } from "../data/address.js";
import { facts, table } from "../kit/cards.js";
import { el, joined, link, prose, saveFile } from "../kit/dom.js";
import { counted, inLowerWords, inWords, number, percent } from "../kit/wording.js";
import { shownValue, toneOf, wordBadge } from "../records/values.js";
import { ISAS } from "./kernels.js";

const LAUNCH_COLUMNS = ["launch", "arguments", "inputs", "hazard"];
const SIDE_COLUMNS = ["executed_instructions", "executed_flops", "executed_global_bytes", "loop_trips"];

/** The first that fits names the evidence. Code that never ran can hide any fault, and a launch or two can agree by luck. */
const STRENGTHS = [
  { name: "Strong", coverage: 0.9, launches: 8 },
  { name: "Fair", coverage: 0.6, launches: 3 },
  { name: "Weak", coverage: 0, launches: 0 },
];

/** Indexes of earlier releases have no explanation. */
const GENERAL_CURE = "Index the corpus again with `--verify` to learn what would let them run.";

function evidence(verdict) {
  const { agreeing_runs: agreeing, runs } = verdict;
  const reached = Math.min(...ISAS.map((isa) => verdict[`${isa}_coverage`] ?? 0));
  const { name } = STRENGTHS.find(({ coverage, launches }) => reached >= coverage && agreeing >= launches);
  const shares = ISAS.map((isa) => `${percent(verdict[`${isa}_coverage`])} of the ${isa.toUpperCase()}`).join(" and ");
  return [
    el("b", `${name} evidence, not proof.`),
    ` The kernels wrote the same values in ${counted(agreeing, "launch", "launches")} on the CPU, which ran ${shares}, and differed in none.`,
    runs > agreeing && ` ${number(runs - agreeing)} more could not be judged, since their made-up inputs broke a run or led to no output.`,
  ];
}

/** What one side did, in a few words; `null` if the other side alone is at fault. */
function deed(verdict, isa) {
  const value = verdict[`${isa}_value`];
  if (verdict[`${isa}_instruction`] == null) return value == null ? null : `leaves ${value} in ${verdict.element}`;
  return value == null ? verdict.reason : `writes ${value} to ${verdict.element}`;
}

/** By ISA, the instruction that a counterexample points at, as `{ index, note }`. */
export function culpritsOf(verdict) {
  const marked = ISAS.filter((isa) => verdict?.verdict === "differs" && verdict[`${isa}_instruction_index`] != null);
  return Object.fromEntries(marked.map((isa) => [isa, { index: verdict[`${isa}_instruction_index`], note: `✗ ${deed(verdict, isa)}` }]));
}

function counterexample(verdict) {
  const side = (isa) => {
    const [index, instruction] = [verdict[`${isa}_instruction_index`], verdict[`${isa}_instruction`]];
    const place = instruction && [" at ", link(index != null && `${pairAddress(verdict)}?${isa}=${index}`, el("code", instruction))];
    return deed(verdict, isa) && el("span", `${isa.toUpperCase()}${verdict[`${isa}_value`] == null ? ":" : ""} ${deed(verdict, isa)}`, place);
  };
  const inputs = verdict.input_kind && ` Inputs that show it: ${inLowerWords(verdict.input_kind)}.`;
  return [el("b", `${inWords(verdict.reason)}.`), " ", joined(ISAS.map(side), "; "), ".", inputs];
}

const MEANINGS = {
  same: evidence,
  differs: counterexample,
  unknown: ({ reason, explanation }) => [el("b", `The pair could not be verified: ${reason}.`), " ", prose(explanation ?? GENERAL_CURE)],
};

/** The verdict as `element`. `offerLaunch` takes the counterexample as the text of a launch file. */
export function verdictPart(verdict) {
  const sentence = el("p", wordBadge(verdict.verdict), " ", MEANINGS[verdict.verdict](verdict));
  const element = el(`div.card.${toneOf(verdict.verdict)}`, { id: "verdict" }, sentence, launchDetails(verdict));

  function offerLaunch(text) {
    const name = `launch-${verdict.row_id}-${verdict.pair_id}.json`;
    const title = `Replay it with: warpwave run LISTING ${name}`;
    element.prepend(el("button.controls", { title, onclick: () => saveFile(name, "application/json", text) }, "Save the launch"));
  }

  return { element, offerLaunch };
}

function launchDetails(verdict) {
  const launch = LAUNCH_COLUMNS.filter((name) => verdict[name] != null).map((name) => [name, el("code", verdict[name])]);
  const side = (isa) => (name) => shownValue(`${isa}_${name}`, verdict);
  const columns = [
    { heading: "In this launch", cell: inWords },
    { heading: "NVIDIA", isNumber: true, cell: side("sass") },
    { heading: "AMD", isNumber: true, cell: side("amdgcn") },
  ];
  const known = SIDE_COLUMNS.filter((name) => ISAS.some((isa) => verdict[`${isa}_${name}`] != null));
  const summary = el("summary", verdict.launch ? ["The launch ", el("code", verdict.launch)] : "What spoiled the runs");
  return launch.length > 0 && el("details", summary, el("div.cards", facts(launch), known.length > 0 && table(columns, known)));
}
