// Colours for source and assembly, by the look of each token alone.

import { el } from "../kit/dom.js";

/** A longer line stays plain, since a cell that lost its line breaks would need an element for each token. */
const LONGEST_COLOURED = 2000;

const KEYWORDS =
  "auto bool break case char class const constexpr continue default do double else enum extern float for if inline " +
  "int long namespace return short size_t sizeof static struct switch template typedef typename unsigned using void " +
  "volatile while __global__ __device__ __host__ __shared__ __constant__ __restrict__ __forceinline__";

const NUMBER = String.raw`(?<literal>"(?:[^"\\]|\\.)*"|(?<![\w.])\d[\w.]*)`;

const GRAMMARS = {
  source: new RegExp(
    String.raw`(?<comment>//.*|/\*.*?(?:\*/|$))|(?<keyword>^\s*#\s*\w+|\b(?:${KEYWORDS.replaceAll(" ", "|")})\b)|${NUMBER}`,
    "g",
  ),
  assembly: new RegExp(
    String.raw`(?<comment>/\*.*?\*/|//.*|[;#]\s+\S.*)|(?<keyword>(?<=^\s*(?:/\*\w+\*/\s*)?(?:@!?\w+\s+)?|:: )[A-Za-z][\w.]*)|` +
      String.raw`(?<register>\b(?:U?[RP](?:\d+|[ZT])|[vsa]\d+|vcc\w*|exec\w*)\b|\b[vsa]\[\d+:\d+\]|%\w+)|${NUMBER}`,
    "g",
  ),
};

export const grammarOf = (column) => (column.endsWith("source") ? "source" : "assembly");

/** One line as text and coloured spans. `grammar` is `source` or `assembly`. */
export function coloured(line, grammar) {
  if (line.length > LONGEST_COLOURED) return line;
  const parts = [];
  let done = 0;
  for (const token of line.matchAll(GRAMMARS[grammar])) {
    const kind = Object.keys(token.groups).find((name) => token.groups[name] != null);
    parts.push(line.slice(done, token.index), el(`span.${kind}`, token[0]));
    done = token.index + token[0].length;
  }
  return [parts, line.slice(done)];
}

/** A numbered line of code. The number is drawn by the stylesheet, so that copying leaves it out. */
export function codeLine(lineNumber, ...content) {
  return el("div.line", { "data-number": lineNumber ?? "" }, el("span", content));
}

export function codeBlock(text, grammar, firstLine) {
  const line = (one, at) => codeLine(firstLine == null ? null : firstLine + at, coloured(one, grammar));
  return el("div.code", linesOf(text).map(line));
}

export const linesOf = (text) => text.replace(/\r?\n$/, "").split(/\r?\n/);
