// The first page: whether the corpus is fit to train on and what is lost, above a menu of the other figures.

import { address, changed } from "../data/address.js";
import { el } from "../kit/dom.js";
import { offerSvg } from "../kit/svg.js";
import { duplicatesSection, sizesSection, toolchainsSection } from "./corpus.js";
import { opcodesSection } from "./opcodes.js";
import { reviewSection } from "./review.js";
import { findingsSection, summaryPart } from "./top.js";
import { vendorsSection } from "./vendors.js";

/** Each gives an `id`, a `title`, a `gist` that shows while it is folded, and its `content`. */
const SECTIONS = [findingsSection, reviewSection, vendorsSection, duplicatesSection, opcodesSection, sizesSection, toolchainsSection];

/** The sections that are unfolded, which stay so when the reader comes back. */
const unfolded = new Set();

export async function overviewView({ about }, firstPlace) {
  const sections = SECTIONS.map((draw) => draw(about.figures));
  const folds = new Map(sections.map((section) => [section.id, foldOf(section)]));
  const entry = ({ id, title }) => el("a", { href: address("", { section: id }), onclick: () => open(id) }, title);
  const summary = summaryPart(about, (unit) => changed(firstPlace, { section: null, unit }));

  function open(id) {
    const fold = folds.get(id);
    if (!fold) return;
    fold.open = true;
    fold.scrollIntoView();
    fold.firstChild.focus({ preventScroll: true });
  }

  async function update({ parameters }) {
    summary.showUnit(parameters.get("unit"));
    open(parameters.get("section"));
  }

  const asked = folds.get(firstPlace.parameters.get("section"));
  asked?.toggleAttribute("open", true);
  asked?.toggleAttribute("data-target", true);
  summary.showUnit(firstPlace.parameters.get("unit"));
  const menu = el("nav.sections.controls", { "aria-label": "Sections" }, sections.map(entry));
  return { title: "Quality report", content: offerSvg(el("div.overview", menu, summary.content, [...folds.values()])), update };
}

function foldOf({ id, title, gist, content }) {
  const ontoggle = ({ target }) => unfolded[target.open ? "add" : "delete"](id);
  return el("details.fold", { id, open: unfolded.has(id), ontoggle }, el("summary", el("h2", title), el("span.lead", gist)), content);
}
