// The top of the overview: the verdict, what survives, and the findings.

import { address } from "../data/address.js";
import { card, cards, nothing, section, table, tiles } from "../kit/cards.js";
import { bars, track } from "../kit/charts.js";
import { el, link, prose } from "../kit/dom.js";
import { counted, number, percent } from "../kit/wording.js";
import { checkLink, toneOf, wordBadge } from "../records/values.js";

const VERDICT_TONES = { fit: "good", fit_after_filtering: "warn", unfit: "bad" };

export function verdictSection(about) {
  const { summary, verdict, funnels, contamination } = about.figures;
  const against = contamination && ", with the `--against` that this report had";
  const caution = ({ text, records }) => el("li", link(records && `#/${records}`, text));
  const rows = { figure: number(summary.surviving_rows), label: `of ${counted(summary.rows, "row")} survive` };
  return [
    el("p.note", "Quality report for ", el("code", about.corpus)),
    el(`h1.verdict.${VERDICT_TONES[verdict.level]}`, verdict.headline),
    verdict.cautions.length > 0 && el("ul.cautions", verdict.cautions.map(caution)),
    tiles([
      { ...rows, href: address("rows", { fate: "kept" }) },
      { figure: number(summary.rows_to_drop), label: "rows to drop", href: address("rows", { "fate.not": "kept" }) },
      { figure: percent(summary.paired_share), label: "of kernels are paired", href: address("pairs", { status: "paired" }) },
      { figure: number(summary.surviving_pairs), label: "pairs survive", href: address("pairs", { fate: "kept" }) },
      summary.verified_pairs != null && {
        figure: number(summary.verified_pairs),
        label: "of them ran the same",
        href: address("pairs", { fate: "kept", verdict: "same" }),
      },
    ]),
    cards(
      card(
        "Which rows survive",
        prose(`A row counts under its first reason only. \`warpwave report DIR --drop\` lists them${against || ""}.`),
        funnel(funnels.rows),
      ),
      card("Which pairs survive", "A kernel and its twin count as one.", funnel(funnels.pairs)),
    ),
  ];
}

/** Each loss is drawn where it leaves the total above it, so the bars add up as the numbers do. */
function funnel(steps) {
  const whole = steps[0].count;
  let left = whole;
  const line = ({ label, count, is_loss: isLoss, records }) => {
    left = isLoss ? left - count : count;
    const bar = track({ ink: isLoss ? "warn" : "both", start: isLoss ? left / whole : 0, length: count / whole });
    const figures = [el("b", isLoss && count ? `−${number(count)}` : number(count)), el("small", percent(count / whole))];
    return el(isLoss ? "li.loss" : "li", link(`#/${records}`, el("span", label), bar, figures));
  };
  return el("ul.funnel", steps.map(line));
}

export function findingsSection({ findings, summary }) {
  const found = ({ check, severity }) => address("findings", { check, severity });
  const columns = [
    { heading: "Check", cell: ({ check }) => el("span.word", checkLink(check)) },
    { heading: "Severity", cell: ({ severity }) => wordBadge(severity) },
    { heading: "What it finds", cell: ({ finds }) => el("span.note", prose(finds)) },
    { heading: "Findings", isNumber: true, cell: (check) => link(found(check), number(check.findings)) },
    { heading: "Rows", isNumber: true, cell: (check) => link(found(check), number(check.rows)) },
    { heading: "Of all rows", isNumber: true, cell: (check) => percent(check.rows / summary.rows) },
  ];
  const lead = "A row with an error must not be trained on. One row can have findings of several checks.";
  const body = findings.length ? table(columns, findings) : nothing("No check found anything.");
  return section("findings", "Findings", lead, el("div.card", body));
}

export const sumOf = (counts) => counts.reduce((sum, { count }) => sum + count, 0);

/** Bars for counts that are parts of one whole. `hrefOf` gives the records of a name. */
export function shareBars(counts, hrefOf, { inkOf = () => "both", whole = sumOf(counts) } = {}) {
  const line = ({ name, count }) => {
    const value = `${number(count)} · ${percent(count / whole)}`;
    return { label: name, fills: [{ ink: inkOf(name), length: count / whole, value, href: hrefOf(name) }] };
  };
  return whole ? bars(counts.map(line)) : nothing();
}

export function verdictsSection({ verdicts, summary }) {
  if (!verdicts) return null;
  const lead = "Both kernels of each pair were run on the CPU. Agreement is evidence, and no proof.";
  const byVerdict = shareBars(verdicts.by_verdict, (verdict) => address("verdicts", { verdict }), { inkOf: toneOf });
  const byReason = (verdict, reasons, whole) => shareBars(reasons, (reason) => address("verdicts", { verdict, reason }), { whole });
  const differing = byReason("differs", verdicts.differing_reasons, summary.differing_pairs);
  const content = cards(
    card("Verdicts", "Over every paired kernel, also those that do not survive.", byVerdict, el("h3", "How twins differ"), differing),
    card("Why a verdict is unknown", "The commonest reasons.", byReason("unknown", verdicts.unknown_reasons, summary.unknown_pairs)),
  );
  return section("verdicts", "Do the twins compute the same?", lead, content);
}
