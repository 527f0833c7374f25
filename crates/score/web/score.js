// The page of `warpwave score`.

import { codeLine } from "../../explorer/web/code/colours.js";
import { hunksOf } from "../../explorer/web/code/difference.js";
import { badge, card, cards, facts, nothing, notice, section, table, tiles, wide } from "../../explorer/web/kit/cards.js";
import { legend, track } from "../../explorer/web/kit/charts.js";
import { el, fill, prose } from "../../explorer/web/kit/dom.js";
import { offerSvg } from "../../explorer/web/kit/svg.js";
import { counted, inLowerWords, number, percent, ratio } from "../../explorer/web/kit/wording.js";

/** In the order of a group's `counts`. */
const VERDICTS = [
  { name: "same", ink: "good" },
  { name: "differs", ink: "bad" },
  { name: "invalid", ink: "invalid" },
  { name: "missing", ink: "warn" },
  { name: "unknown", ink: "plain" },
];

const MOST_GROUPS = 30;

const interval = ({ low, high }) => `${percent(low)} to ${percent(high)}`;
const inkOf = (name) => VERDICTS.find((verdict) => verdict.name === name).ink;
const verdictBadge = (name) => badge(inkOf(name), name);

/** An `unknown` is no failure of the model's, so it leads only if nothing else does. */
const mainCause = (causes) => causes.find(({ verdict }) => verdict !== "unknown") ?? causes[0];

function mainSentence(causes, { scores }) {
  const main = mainCause(causes);
  if (!main) return scores ? `Nothing failed: all ${counted(scores, "score")} are “same”.` : "There was nothing to score.";
  const share = `${number(main.count)} of ${counted(scores, "score")} (${percent(main.count / scores)})`;
  if (main.verdict === "unknown") return `No failure was shown, but ${share} have no verdict: ${main.cause}.`;
  return `The main failure is “${main.cause}”, in ${share}.`;
}

function headline({ summary, by_cause: causes, predictions: file, index }) {
  const { tasks, predictions, kernels, scores, verdicts } = summary;
  const tile = (one) => ({ figure: percent(one.share), label: [verdictBadge(one.verdict), " ", number(one.count), el("small", interval(one))] });
  const lead = [
    [`${counted(predictions, "prediction")} in `, el("code", file), `, for ${counted(kernels, "kernel")} of the index `, el("code", index)],
    `, make ${counted(scores, "score")} for ${tasks.join(" and ")}. `,
    prose("Each range is a 95% confidence interval. `same` is evidence from runs on a CPU, not proof."),
  ];
  const echoes = summary.may_be_echoes && notice("Every prediction is the reference itself. If the model was to translate the other way, it only echoed its input.");
  return [el("h1", mainSentence(causes, summary)), el("p.lead", lead), echoes, coverage(summary), tiles(verdicts.map(tile))];
}

function coverage({ examples, without_prediction: unanswered, cut_off: cutOff }) {
  const sentences = [
    unanswered > 0 && examples != null && `${number(unanswered)} of the ${counted(examples, "example")} lack a prediction, and count as missing. `,
    unanswered > 0 && examples == null && `Not counted: ${counted(unanswered, "paired kernel")} of the index without a prediction. `,
    cutOff > 0 && `Cut off before the kernel's end, and so unfinished rather than wrong: ${counted(cutOff, "score")}.`,
  ].filter(Boolean);
  return sentences.length > 0 && el("p.note", sentences);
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
    { heading, cell: (group) => inLowerWords(group.label) },
    { heading: "Verdicts", cell: stack },
    { heading: "Scores", isNumber: true, cell: (group) => number(total(group)) },
    { heading: "Same", isNumber: true, cell: (group) => percent(group.same.share) },
    { heading: "Interval", isNumber: true, cell: (group) => interval(group.same) },
  ];
  return wide(card(title, note, groups.length ? [legend(VERDICTS), table(columns, groups)] : nothing("Only machine code has this.")));
}

/** The scores by a column of the user's own. */
function columnCard({ column, values, groups }) {
  const columns = [
    { heading: column, cell: (group) => String(group.value ?? "–") },
    { heading: "Kernels", isNumber: true, cell: (group) => number(group.kernels) },
    { heading: "pass@1", isNumber: true, cell: (group) => percent(group.pass_at_1.share) },
    { heading: "Interval", isNumber: true, cell: (group) => interval(group.pass_at_1) },
    { heading: "Cut off", isNumber: true, cell: (group) => number(group.cut_off) },
  ];
  const shown = groups.slice(0, MOST_GROUPS);
  const note = shown.length < values ? `The ${shown.length} largest of ${number(values)} values.` : "The largest first.";
  return wide(card(`By ${column}`, note, table(columns, shown)));
}

/** Some lines of a reply, with a rule wherever others are left out. */
function replyLines(lines, faultyLine) {
  const drawn = lines.map(({ number: at, text }, place) => {
    const line = codeLine(at, text);
    line.classList.toggle("faulty", at === faultyLine);
    line.classList.toggle("after-gap", place > 0 && at > lines[place - 1].number + 1);
    return line;
  });
  return [el("p.sides", "The reply"), el("div.code.hunk", drawn)];
}

function comparison({ difference, reply, line }) {
  if (reply.length) return replyLines(reply, line);
  if (!difference) return el("p.note", "The reply is empty.");
  if (!difference.hunks.length) return el("p.note", "Its kernel is written as the reference's is, so the cause lies elsewhere in the reply.");
  const rest = difference.left_out > 0 && el("p.note", `${counted(difference.left_out, "more changed line")} not shown.`);
  const sides = el("p.sides.step", el("span", "The reference"), el("span", "The reply, with its own line numbers"));
  const ignored = difference.ignoring && el("p.note", `Lines that differ only in ${difference.ignoring} are not marked.`);
  return [sides, hunksOf(difference, difference.name, line), rest, ignored];
}

function example(one) {
  const shown = el("div", comparison(one));
  const [before, after] = (one.reason ?? "").split(new RegExp(`\\bline ${one.line}\\b(.*)`, "s"));
  const onclick = () => shown.querySelector(".faulty")?.scrollIntoView({ block: "center" });
  const reason = [prose(before), after != null && [el("button.jump", { onclick }, `line ${one.line}`), prose(after)]];
  const head = el("p", one.name && el("b", el("code", one.name)), " ", el("small", `${one.prediction_id == null ? "" : `prediction ${one.prediction_id}, `}row ${one.row_id}`));
  return el("div.example", head, el("p.reason", reason), shown);
}

function causesCard(causes, { scores }) {
  const opened = mainCause(causes);
  const cause = (one) => {
    const bar = track({ ink: inkOf(one.verdict), length: one.count / causes[0].count });
    const parts = [el("span", verdictBadge(one.verdict), " ", one.cause), el("b", number(one.count)), el("small", percent(one.count / scores)), bar];
    const onclick = () => {
      show(one);
      examples.firstChild.scrollIntoView({ block: "nearest" });
    };
    return el("li", el("button", { onclick }, parts));
  };
  const [ranking, examples] = [el("ol.causes", causes.map(cause)), el("div.card", { id: "examples" })];

  function show(one) {
    [...ranking.querySelectorAll("button")].forEach((button, at) => button.setAttribute("aria-pressed", causes[at] === one));
    const note = el("p.note", "Each is from another kernel.");
    fill(examples, el("h3", "Examples of ", verdictBadge(one.verdict), ` ${one.cause}`), one.examples.length ? [note, one.examples.map(example)] : nothing("Only the first causes keep examples."));
  }

  if (!opened) return null;
  show(opened);
  return el("div.failures", card("Causes of failure", "The commonest first. Choose one for its examples.", ranking), examples);
}

export function start(data) {
  const { summary, by_length: byLength, by_class: byClass, by_cause: byCause } = data;
  const breakdown = cards(
    ...summary.breakdowns.map(columnCard),
    groupsCard("By kernel length", "The operations in the reference.", "Operations", byLength),
    groupsCard("By opcode class", "The kernels whose reference uses the class, hardest first.", "Class", byClass),
  );
  const content = [
    headline(data),
    causesCard(byCause, summary),
    section("measures", "Measures", null, cards(passCard(summary), measuresCard(summary))),
    section("breakdown", "Which kernels are hard", null, breakdown),
  ];
  document.body.append(offerSvg(el("main", content)));
}
