// The first lines that the index keeps of some pairs, for a file that has no room for all the code.

import { codeBlock, linesOf } from "../code/colours.js";
import { howToSeeAll } from "../data/query.js";
import { nothing, notice } from "../kit/cards.js";
import { el, prose } from "../kit/dom.js";
import { counted, number } from "../kit/wording.js";

/** A last line of `…` marks a cut. */
const isCut = (text) => text.trimEnd().endsWith("…");

export function excerptPanes(pair, excerpt) {
  const pane = (title, text, grammar, missing) => {
    const body = text ? el("div.scroller", { tabindex: 0 }, codeBlock(text, grammar), isCut(text) && notice(missing)) : nothing("None.");
    return el("div.pane", el("p.pane-title", title), body);
  };
  const listing = (isa, ink) => {
    const shown = linesOf(excerpt[isa] ?? "").filter((line) => line !== "…" && !line.endsWith(":")).length;
    const missing = `These are the first ${number(shown)} of ${counted(pair[`${isa}_instructions`], "instruction")}.`;
    return pane([el(`i.${ink}`), isa.toUpperCase(), el("small", pair[`${isa}_arch`])], excerpt[isa], "assembly", missing);
  };
  const panes = [pane("Source", excerpt.source, "source", "The definition goes on."), listing("sass", "nvidia"), listing("amdgcn", "amd")];
  return [
    notice(prose(`This file holds only the first lines of this pair, without links between them. ${howToSeeAll()}`)),
    el("div.workbench.excerpt", el("div.panes", panes)),
  ];
}
