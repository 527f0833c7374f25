// The difference between two copies, side by side.

import { notice } from "../kit/cards.js";
import { el } from "../kit/dom.js";
import { counted } from "../kit/wording.js";
import { codeLine, grammarOf } from "./colours.js";

const TOKEN = /\w+|\s+|[^]/gu;

/** One box for each text that was compared. The first that differs starts open. */
export function difference(texts) {
  const first = texts.find((text) => text.hunks.length);
  return texts.map((text) => {
    const name = el("code", text.name);
    if (!text.hunks.length) return el("p.compared", name, " is the same.");
    const counts = `: ${counted(text.removed, "line")} removed, and ${counted(text.added, "line")} added.`;
    const cut = text.left_out > 0 && notice(`${counted(text.left_out, "more changed line")} cannot be shown here.`);
    const hunks = el(`div.hunks.${grammarOf(text.name)}`, { tabindex: 0 }, text.hunks.map(hunk));
    return el("details.compared", { open: text === first }, el("summary", name, counts), hunks, cut);
  });
}

/** A hunk is runs of lines. A run with `same` is context, and the others have `before` and `after`. */
function hunk({ before_line, after_line, runs }) {
  const next = { before: before_line, after: after_line };
  const side = (name, line, content) => (line == null ? el("div.gap") : codeLine(next[name]++, content));
  const rows = runs.map(({ same, before = same, after = same }) =>
    Array.from({ length: Math.max(before.length, after.length) }, (_, at) => {
      const [left, right] = same ? [before[at], after[at]] : withChangesMarked(before[at], after[at]);
      return el(same ? "div.step" : "div.step.changed", side("before", before[at], left), side("after", after[at], right));
    }),
  );
  return el("div.code.hunk", rows);
}

/** Marks the tokens that differ: one by one if the lines have as many, else all between their common ends. */
function withChangesMarked(before, after) {
  if (before == null || after == null) return [before, after];
  const [left, right] = [before, after].map((line) => line.match(TOKEN) ?? []);
  const marked = (tokens, others) => {
    if (tokens.length === others.length) return tokens.map((token, at) => (token === others[at] ? token : el("mark", token)));
    const shortest = Math.min(tokens.length, others.length);
    let [head, tail] = [0, 0];
    while (head < shortest && tokens[head] === others[head]) head++;
    while (head + tail < shortest && tokens.at(-1 - tail) === others.at(-1 - tail)) tail++;
    const text = (from, to) => tokens.slice(from, to).join("");
    return [text(0, head), el("mark", text(head, tokens.length - tail)), text(tokens.length - tail)];
  };
  return [marked(left, right), marked(right, left)];
}
