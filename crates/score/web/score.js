// The page of `warpwave score`.

import { badge, card, cards, facts, nothing, section, table, tiles, wide } from "../../explorer/web/kit/cards.js";
import { legend } from "../../explorer/web/kit/charts.js";
import { el, prose } from "../../explorer/web/kit/dom.js";
import { bytes, counted, number, percent, ratio } from "../../explorer/web/kit/wording.js";

/** In the order of a group's `counts`. */
const VERDICTS = [
  { name: "same", ink: "good" },
  { name: "differs", ink: "bad" },
  { name: "invalid", ink: "invalid" },
  { name: "missing", ink: "warn" },
  { name: "unknown", ink: "plain" },
];

const interval = ({ low, high }) => `${percent(low)} to ${percent(high)}`;
const verdictBadge = (name) => badge(VERDICTS.find((verdict) => verdict.name === name).ink, name);

function headline({ tasks, predictions, kernels, scores, verdicts }) {
  const tile = (one) => ({ figure: percent(one.share), label: [verdictBadge(one.verdict), " ", number(one.count), el("small", interval(one))] });
  const lead =
    `${counted(predictions, "prediction")} for ${counted(kernels, "kernel")} make ${counted(scores, "score")}. ` +
    "Each range is a 95% confidence interval. `same` is evidence from runs on a CPU, not proof.";
  return [el("h1", `Scores for ${tasks.join(" and ")}`), el("p.lead", prose(lead)), tiles(verdicts.map(tile))];
}

function passCard({ pass_at: passes }) {
  const columns = [
    { heading: "k", cell: (one) => number(one.k) },
    { heading: "pass@k", isNumber: true, cell: (one) => percent(one.share) },
    { heading: "Interval", isNumber: true, cell: interval },
    { heading: "If unknown passed", isNumber: true, cell: (one) => percent(one.with_unknown) },
  ];
  return card("pass@k", prose("The share of kernels for which one of k predictions is `same`."), table(columns, passes));
}

function measuresCard(summary) {
  const figures = [
    ["exact match", summary.exact_match && percent(summary.exact_match.share)],
    ["mean chrF", summary.chrf?.toFixed(1)],
    ["opcode edits per operation", summary.opcode_edit_ratio?.toFixed(2)],
    ["registers, median of those that are same", summary.register_ratio && ratio(summary.register_ratio)],
    ["executed instructions, likewise", summary.executed_ratio && ratio(summary.executed_ratio)],
    ["with CUDA leftovers", summary.leftover_share == null ? null : percent(summary.leftover_share)],
  ];
  return card("Beside the verdict", "Against the reference.", facts(figures.filter(([, value]) => value != null)));
}

function groupsCard(title, note, heading, groups) {
  const total = (group) => group.counts.reduce((a, b) => a + b);
  const stack = (group) => {
    const label = VERDICTS.map(({ name }, at) => `${number(group.counts[at])} ${name}`).join(", ");
    const parts = VERDICTS.map(({ ink }, at) => el(`i.${ink}`, { style: `flex: ${group.counts[at]}` }));
    return el("span.stack", { role: "img", "aria-label": label, title: label }, parts);
  };
  const columns = [
    { heading, cell: (group) => group.label },
    { heading: "Verdicts", cell: stack },
    { heading: "Scores", isNumber: true, cell: (group) => number(total(group)) },
    { heading: "Same", isNumber: true, cell: (group) => percent(group.same.share) },
    { heading: "Interval", isNumber: true, cell: (group) => interval(group.same) },
  ];
  return wide(card(title, note, groups.length ? [legend(VERDICTS), table(columns, groups)] : nothing("Only machine code has this.")));
}

function example({ prediction_id: id, row_id: row, name, reason, reference, prediction }) {
  const text = (title, { text, bytes_left_out: leftOut }) =>
    el("div", el("h3", title), text ? el("pre", { tabindex: 0 }, text) : nothing("None."), leftOut > 0 && el("p.note", `${bytes(leftOut)} more is left out.`));
  const head = el("p", el("b", `Prediction ${id}`), `, row ${row}`, name && [", ", el("code", name)]);
  return el("div.example", head, el("p.note", prose(reason)), el("div.texts", text("Reference", reference), text("Prediction", prediction)));
}

function causesCard(causes) {
  const cause = (one, at) =>
    el("details.cause", { open: at === 0 }, el("summary", verdictBadge(one.verdict), ` ${one.cause} `, el("small", number(one.count))), one.examples.map(example));
  return wide(card("By cause of failure", "Open a cause for its first examples.", causes.length ? causes.map(cause) : nothing("Nothing failed.")));
}

export function start({ summary, by_length: byLength, by_class: byClass, by_cause: byCause }) {
  const breakdown = cards(
    groupsCard("By kernel length", "The operations in the reference.", "Operations", byLength),
    groupsCard("By opcode class", "The kernels whose reference uses the class, hardest first.", "Class", byClass),
    causesCard(byCause),
  );
  const content = [headline(summary), cards(passCard(summary), measuresCard(summary)), section("breakdown", "Where it fails", null, breakdown)];
  document.body.append(el("main", content));
}
