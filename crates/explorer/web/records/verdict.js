// What running a pair's two kernels showed.

import { pairAddress } from "../data/address.js";
import { facts, table } from "../kit/cards.js";
import { el, link } from "../kit/dom.js";
import { counted, inWords, number } from "../kit/wording.js";
import { shownValue, wordBadge } from "./values.js";

const LAUNCH_COLUMNS = ["launch", "arguments", "inputs", "element", "hazard"];
const SIDE_COLUMNS = ["value", "instruction", "coverage", "executed_instructions", "executed_flops", "executed_global_bytes", "loop_trips"];

const MEANINGS = {
  same: ({ agreeing_runs: agreeing, runs }) =>
    `Both kernels wrote the same values in ${number(agreeing)} of ${counted(runs, "run")} on the CPU. That is evidence, and no proof.`,
  differs: ({ reason }) => `The kernels do not do the same: ${reason}. This is the counterexample.`,
  unknown: ({ reason }) => `The kernels could not be compared: ${reason}.`,
};

/** A counterexample is open, and the details of another verdict are one step away. */
export function verdictCard(verdict) {
  const launch = LAUNCH_COLUMNS.filter((name) => verdict[name] != null).map((name) => [name, el("code", verdict[name])]);
  const side = (isa) => (name) => {
    const index = name === "instruction" ? verdict[`${isa}_instruction_index`] : null;
    return link(index != null && `${pairAddress(verdict)}?${isa}=${index}`, shownValue(`${isa}_${name}`, verdict));
  };
  const columns = [
    { heading: "In this launch", cell: inWords },
    { heading: "NVIDIA", cell: side("sass") },
    { heading: "AMD", cell: side("amdgcn") },
  ];
  const known = SIDE_COLUMNS.filter((name) => (verdict[`sass_${name}`] ?? verdict[`amdgcn_${name}`]) != null);
  const summary = el("summary", wordBadge(verdict.verdict), " ", MEANINGS[verdict.verdict](verdict));
  const differs = verdict.verdict === "differs";
  const details = el("div.cards", facts(launch), known.length > 0 && table(columns, known));
  return el(differs ? "details.card.counterexample" : "details.card", { id: "verdict", open: differs }, summary, details);
}
