// A pair's source beside its listings.

import { rowAddress } from "../data/address.js";
import { howToSeeAll } from "../data/query.js";
import { nothing, notice } from "../kit/cards.js";
import { el, fill, link, prose } from "../kit/dom.js";
import { bytes, counted, number } from "../kit/wording.js";
import { codeBlock, linesOf } from "./colours.js";
import { listingsInStep } from "./listings.js";

const SOURCE_NAMES = { cuda_source: "CUDA", hip_source: "HIP" };
const LISTING_SIDES = [
  { isa: "sass", ink: "nvidia", name: "SASS" },
  { isa: "amdgcn", ink: "amd", name: "AMDGCN" },
];

/** The panes as `element`, and `follow(place)`, which shows the instruction that an address names. */
export function pairCode(pair, code) {
  const title = ({ isa, ink, name }) => el("p.pane-title", el(`i.${ink}`), `${name} `, el("small", pair[`${isa}_arch`]));
  const titles = el("div.step.titles", LISTING_SIDES.map(title));
  if (code.excerpt) return { element: excerptPanes(pair, code.excerpt, titles), follow() {} };
  const listings = listingsInStep(code);
  const panes = el("div.panes", sourcePane(pair, code.sources), el("div.card", listings.tools, titles, listings.content));
  return { element: panes, follow: listings.follow };
}

function sourcePane(pair, sources) {
  const [title, text] = [el("p.pane-title"), el("div")];
  function show(chosen) {
    const choice = (source) =>
      el("button", { "aria-pressed": String(source === chosen), onclick: () => choose(source) }, SOURCE_NAMES[source.column]);
    const whole = rowAddress(pair.row_id, { cell: chosen.column });
    fill(title, "Source ", sources.map(choice), link(whole, el("span.controls", "Whole file")));
    fill(text, codeBlock(chosen.text, "source", chosen.first_line));
    text.firstChild.tabIndex = 0;
  }
  function choose(source) {
    show(source);
    title.querySelector("[aria-pressed=true]").focus();
  }
  if (!sources.length) return el("div.card.sources", el("p.pane-title", "Source"), nothing("This row has no source for it."));
  show(sources[0]);
  return el("div.card.sources", title, text);
}

/** The first lines that the index keeps of some pairs. A last line of `…` marks a cut. */
function excerptPanes(pair, excerpt, titles) {
  const isCut = (text) => text.trimEnd().endsWith("…");
  const listing = ({ isa }) => {
    const text = excerpt[isa] ?? "";
    const shown = linesOf(text).filter((line) => line !== "…" && !line.endsWith(":")).length;
    const missing = `These are the first ${number(shown)} of ${counted(pair[`${isa}_instructions`], "instruction")}.`;
    return el("div", codeBlock(text, "assembly"), isCut(text) && notice(missing));
  };
  const whole = (pair.cuda_source_end ?? pair.hip_source_end) - (pair.cuda_source_start ?? pair.hip_source_start);
  const source = excerpt.source ?? "";
  const cut = isCut(source) && notice(`This is the first ${bytes(source.length)} of ${bytes(whole)}.`);
  return [
    notice(prose(`This file holds only the first lines of this pair, and not in step. ${howToSeeAll()}`)),
    el(
      "div.panes.excerpt",
      el("div.card.sources", el("p.pane-title", "Source"), source ? codeBlock(source, "source") : nothing("None."), cut),
      el("div.card", titles, el("div.step", LISTING_SIDES.map(listing))),
    ),
  ];
}
