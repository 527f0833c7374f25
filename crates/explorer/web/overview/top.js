// The top of the overview: the corpus's fitness, what is lost and why, what the runs showed, and the findings.

import { address } from "../data/address.js";
import { card, cards, foldedTable, nothing, notice, tabs, tiles } from "../kit/cards.js";
import { asOneStop, bars, track } from "../kit/charts.js";
import { el, fill, link, prose } from "../kit/dom.js";
import { counted, inLowerWords, number, percent } from "../kit/wording.js";
import { checkLink, toneOf, wordBadge } from "../records/values.js";

const VERDICT_TONES = { fit: "good", fit_after_filtering: "warn", unfit: "bad" };
const UNITS = { rows: "Rows", pairs: "Kernels" };
const REASONS_SHOWN = 3;
const NOT_RUN = "The kernels were not run, so nothing here says that twins compute the same. `warpwave index --verify` runs them.";

/** The first screen as `content`, and `showUnit`, which counts the losses in `rows` or in `pairs`. */
export function summaryPart(about, linkToUnit) {
  const { summary, verdict, losses, verdicts } = about.figures;
  const caution = ({ text, records }) => el("li", link(records && `#/${records}`, text));
  const rows = { figure: number(summary.surviving_rows), label: `of ${counted(summary.rows, "row")} survive` };
  const [unitTabs, ranking] = [el("div.controls"), el("div", el("ul.funnel"))];

  function showUnit(asked) {
    const unit = Object.hasOwn(UNITS, asked) ? asked : summary.rows_to_drop ? "rows" : "pairs";
    const tab = ([name, label]) => ({ label, href: linkToUnit(name), isCurrent: name === unit });
    const hadFocus = unitTabs.contains(document.activeElement);
    fill(unitTabs, tabs("What is counted", Object.entries(UNITS).map(tab)));
    fill(ranking, lossList(losses[unit]));
    if (hadFocus) unitTabs.querySelector("[aria-current]").focus();
  }

  const lossNote = "The largest first. Each counts under one reason only, so they add up.";
  const content = [
    el("p.note", "Quality report for ", el("code", about.corpus)),
    el(`h1.verdict.${VERDICT_TONES[verdict.level]}`, verdict.headline),
    verdict.cautions.length > 0 && el("ul.cautions", verdict.cautions.map(caution)),
    !verdicts && summary.paired_kernels > 0 && notice(prose(NOT_RUN)),
    tiles([
      { ...rows, href: address("rows", { fate: "kept" }) },
      { figure: number(summary.rows_to_drop), label: "rows to drop", href: address("rows", { "fate.not": "kept" }) },
      { figure: percent(summary.paired_share), label: "of kernels are paired", href: address("pairs", { status: "paired" }) },
      { figure: number(summary.surviving_pairs), label: "distinct, usable pairs", href: address("pairs", { fate: "kept" }) },
      summary.verified_pairs != null && {
        figure: number(summary.verified_pairs),
        label: "of them ran the same",
        href: address("pairs", { fate: "kept", verdict: "same" }),
      },
    ]),
    cards(card("What is lost, and why", lossNote, unitTabs, ranking), verdicts && verdictsCard(verdicts, summary)),
  ];
  return { content, showUnit };
}

/** A total, its losses, and what is left. The losses' bars are to the scale of the largest. */
function lossList(steps) {
  const [whole, largest] = [steps[0].count, Math.max(...steps.filter((step) => step.is_loss).map((step) => step.count))];
  const line = ({ label, count, is_loss: isLoss, records }) => {
    const bar = isLoss ? track({ ink: "warn", length: count / largest }) : el("span");
    const figures = [el("b", isLoss ? `−${number(count)}` : number(count)), el("small", percent(count / whole))];
    return el(isLoss ? "li.loss" : "li", link(`#/${records}`, el("span", label), bar, figures));
  };
  return asOneStop(el("ul.funnel", steps.map(line)));
}

function verdictsCard(verdicts, summary) {
  const note = "Both sides of every pair were run on the CPU. Agreement is evidence, not proof.";
  const byVerdict = shareBars(verdicts.by_verdict, (verdict) => address("verdicts", { verdict }), { inkOf: toneOf });
  const byReason = (title, verdict, reasons, whole) => {
    const hrefOf = (reason) => address("verdicts", { verdict, reason });
    return whole > 0 && [el("h3", title), shareBars(reasons.slice(0, REASONS_SHOWN), hrefOf, { whole, inkOf: () => toneOf(verdict) })];
  };
  return card("Do the twins compute the same?", note, byVerdict, [
    byReason("How they differ most often", "differs", verdicts.differing_reasons, summary.differing_pairs),
    byReason("Why a verdict is most often unknown", "unknown", verdicts.unknown_reasons, summary.unknown_pairs),
  ]);
}

export function findingsSection({ findings, summary }) {
  const found = ({ check, severity }) => address("findings", { check, severity });
  const columns = [
    { heading: "Check", cell: ({ check }) => el("span.word", checkLink(check)) },
    { heading: "Severity", cell: ({ severity }) => wordBadge(severity) },
    { heading: "What it finds", cell: ({ finds }) => el("span.note", prose(finds)) },
    { heading: "Findings", isNumber: true, cell: (check) => link(found(check), number(check.findings)) },
    { heading: "Rows", isNumber: true, cell: (check) => number(check.rows) },
    { heading: "Of all rows", isNumber: true, cell: (check) => percent(check.rows / summary.rows) },
  ];
  const gist = `${counted(summary.errors, "error")}, ${counted(summary.warnings, "warning")} and ${counted(summary.notes, "note")}.`;
  const note = el("p.note", "A row with an error must not be trained on. One row can have findings of several checks.");
  const body = findings.length ? [note, foldedTable(columns, findings)] : nothing("No check found anything.");
  return { id: "findings", title: "Findings", gist, content: asOneStop(el("div.card", body)) };
}

export const sumOf = (counts) => counts.reduce((sum, { count }) => sum + count, 0);

/** Bars for counts that are parts of one whole. `hrefOf` gives the records of a name. */
export function shareBars(counts, hrefOf, { inkOf = () => "both", whole = sumOf(counts) } = {}) {
  const line = ({ name, count }) => {
    const value = `${number(count)} · ${percent(count / whole)}`;
    return { label: inLowerWords(name), fills: [{ ink: inkOf(name), length: count / whole, value, href: hrefOf(name) }] };
  };
  return whole ? bars(counts.map(line)) : nothing();
}
