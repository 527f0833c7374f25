// The difference between two texts, side by side.

import { notice } from "../kit/cards.js";
import { el } from "../kit/dom.js";
import { counted, inWords } from "../kit/wording.js";
import { codeLine, coloured, grammarOf } from "./colours.js";

const TOKEN = /\w+|\s+|[^]/gu;

/** One box for each text that was compared. The first that differs starts open. */
export function difference(texts) {
  const first = texts.find((text) => text.hunks.length);
  return texts.map((text) => {
    const name = el("b", inWords(text.name));
    if (!text.hunks.length) return el("p.compared", name, " is the same.");
    const counts = `: ${counted(text.removed, "line")} removed, and ${counted(text.added, "line")} added.`;
    const cut = text.left_out > 0 && notice(`${counted(text.left_out, "more changed line")} cannot be shown here.`);
    return el("details.compared", { open: text === first }, el("summary", name, counts), hunksOf(text, grammarOf(text.name)), cut);
  });
}

/** A hunk's rows, each with a line `before`, `after` or both. A line is `{ number, text }`. */
function rowsOfHunk({ before, after, is_changed: isChanged, text }) {
  const texts = text.split("\n").values();
  const line = (number) => (number == null ? null : { number, text: texts.next().value });
  return isChanged.map((_, at) => ({ before: line(before[at]), after: line(after[at]), isChanged: isChanged[at] }));
}

export function hunksOf({ hunks }, grammar, faultyLine) {
  const row = ({ before, after, isChanged }) => {
    const texts = [before?.text, after?.text];
    const [left, right] = isChanged ? withChangesMarked(...texts) : texts.map((text) => coloured(text, grammar));
    const sides = [[before, left], [after, right]].map(([line, content]) => (line ? codeLine(line.number, content) : el("div.gap")));
    sides[1].classList.toggle("faulty", after != null && after.number === faultyLine);
    return el(isChanged ? "div.step.changed" : "div.step", sides);
  };
  return el(`div.hunks.${grammar}`, hunks.map((hunk) => el("div.code.hunk", rowsOfHunk(hunk).map(row))));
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
