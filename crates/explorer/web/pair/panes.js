// A pair's source, loops and listings. Choosing something in one listing brings its twin beside it in the other.

import { changed, currentPlace, replaceAddress } from "../data/address.js";
import { el, fill, joined } from "../kit/dom.js";
import { counted, number } from "../kit/wording.js";
import { divider } from "./divider.js";
import { ISAS, choiceIn, choiceParameters, kernelsOf, meaningOf, otherIsa } from "./kernels.js";
import { listingPane, placeOfLine } from "./listing.js";
import { loopsPane } from "./loops.js";
import { sourcePane } from "./source.js";

const TWINS_NAMED = 6;
/** Where in its pane a line lands after a jump: below its block's heading, or with what leads up to it in view. */
const LANDING = { instruction: 1 / 3, line: 1 / 3, block: 1 / 10, loop: 1 / 10 };
const HINT = "Choose an instruction, a block's heading or a loop, and its twin comes beside it. The strips map each whole kernel.";

/** The panes as `element`, and `follow(place)`, which shows what an address chooses. `culprits` are by ISA. */
export function pairPanes(pair, code, culprits) {
  const kernels = kernelsOf(code);
  const opened = currentPlace();
  const linkTo = (choice) => changed(opened, choiceParameters(choice));
  const paneOf = (isa) => listingPane(kernels[isa], { arch: pair[`${isa}_arch`], linkTo, culprit: culprits[isa] });
  const panes = { sass: paneOf("sass"), amdgcn: paneOf("amdgcn") };
  const source = sourcePane(pair, kernels, (choice) => pick(choice, { jumps: true }));
  const status = el("div.status", { "aria-live": "polite" });
  const nextTwin = el("button.controls", { hidden: true, onclick: showNextTwin }, "Next twins");
  let [chosen, isNew] = [null, true];

  /** Marks a choice and its twins, and says what they are. */
  function highlight(choice, { ownMark, twinMark }) {
    const meaning = choice && meaningOf(choice, kernels);
    for (const isa of ISAS) {
      const isOwn = isa === choice?.isa;
      panes[isa].mark(isOwn ? twinMark : ownMark, []);
      panes[isa].mark(isOwn ? ownMark : twinMark, meaning?.[isOwn ? "own" : "twins"] ?? []);
    }
    const told = choice ?? chosen;
    const { own, twins } = meaning ?? (told ? meaningOf(told, kernels) : {});
    source.light(told ? { [told.isa]: own, [otherIsa(told.isa)]: own.some((line) => line.source_line != null) ? [] : twins } : {});
    fill(status, told ? explanation(told, { own, twins }, kernels, linkTo) : el("p.note", HINT));
    return meaning;
  }

  const point = (choice) => highlight(choice, { ownMark: "pointed", twinMark: "pointed" });

  /** A choice that `jumps` is scrolled to. Another stays where it is, unless it is out of view. */
  function choose(choice, { jumps }) {
    chosen = choice;
    const meaning = highlight(choice, { ownMark: "chosen", twinMark: "lit" });
    nextTwin.hidden = true;
    if (!meaning) return;
    const [pane, [first]] = [panes[choice.isa], meaning.own];
    pane.place(first, jumps ? pane.listing.clientHeight * LANDING[choice.kind] : pane.distanceFromTop(first));
    if (meaning.beside) level(choice.isa, first, meaning.beside, { mayMove: jumps });
    nextTwin.hidden = meaning.twins.length < 2;
    source.reveal();
  }

  /** Brings a line of the other listing level with one of `isa`'s. Near a listing's end, only moving both can do that. */
  function level(isa, line, twin, { mayMove }) {
    const [pane, across] = [panes[isa], panes[otherIsa(isa)]];
    across.place(twin, pane.distanceFromTop(line));
    if (mayMove) pane.place(line, across.distanceFromTop(twin));
  }

  /** Goes on to the first twin below the view, and from the last back to the first. An unrolled loop has many. */
  function showNextTwin() {
    const { own, twins } = meaningOf(chosen, kernels);
    const across = panes[otherIsa(chosen.isa)];
    const next = twins.find((line) => across.distanceFromTop(line) >= across.listing.clientHeight) ?? twins[0];
    level(chosen.isa, own[0], next, { mayMove: false });
  }

  function pick(choice, options) {
    choose(choice, options);
    replaceAddress(linkTo(choice));
  }

  /** Up and down stay in one listing. Left and right go across, and Enter follows a branch. */
  function onKey(isa, event) {
    const { own, beside } = chosen?.isa === isa ? meaningOf(chosen, kernels) : { own: [] };
    const here = own[0] ?? (chosen && meaningOf(chosen, kernels).beside);
    const isShown = (line) => !(fold.checked && line.is_foldable);
    const instruction = (side, line) => line && { isa: side, kind: "instruction", id: line.index };
    const across = (side) => instruction(side, side === isa || !own.length ? side === isa && here : beside);
    const next = {
      ArrowDown: () => instruction(isa, kernels[isa].lines.find((line) => line.index > (here?.index ?? -1) && isShown(line))),
      ArrowUp: () => instruction(isa, kernels[isa].lines.findLast((line) => line.index < here?.index && isShown(line))),
      ArrowLeft: () => across("sass"),
      ArrowRight: () => across("amdgcn"),
      Enter: () => instruction(isa, kernels[isa].lines[here?.target]),
    }[event.key];
    if (event.key === "a" && (event.ctrlKey || event.metaKey)) getSelection().selectAllChildren(panes[isa].listing);
    else if (!next || event.altKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const choice = next?.();
    if (!choice) return;
    pick(choice, { jumps: event.key === "Enter" });
    panes[choice.isa].listing.focus({ preventScroll: true });
  }

  for (const isa of ISAS) {
    const { listing, map } = panes[isa];
    const onClick = (jumps) => (event) => {
      const choice = choiceAt(isa, event.target);
      if (choice && !event.target.closest("a") && (jumps || getSelection().isCollapsed)) pick(choice, { jumps });
    };
    listing.addEventListener("click", onClick(false));
    map.addEventListener("click", onClick(true));
    listing.addEventListener("mousemove", onNewTarget((target) => point(choiceAt(isa, target))));
    listing.addEventListener("mouseleave", () => point(null));
    listing.addEventListener("keydown", (event) => onKey(isa, event));
  }

  function follow({ parameters }) {
    const named = choiceIn(parameters, kernels);
    if (isNew) element.style.setProperty("--above", `${element.getBoundingClientRect().top + scrollY}px`);
    if (isNew || JSON.stringify(named) !== JSON.stringify(chosen)) choose(named, { jumps: true });
    const faulty = named ? [] : ISAS.map((isa) => ({ isa, line: kernels[isa].lines[culprits[isa]?.index] })).filter(({ line }) => line);
    faulty.forEach(({ isa, line }) => panes[isa].place(line, panes[isa].listing.clientHeight * LANDING.instruction));
    if (faulty.length === ISAS.length) level("sass", faulty[0].line, faulty[1].line, { mayMove: true });
    isNew = false;
  }

  function onchange() {
    element.classList.toggle("folded", fold.checked);
    choose(chosen, { jumps: true });
  }

  const fold = el("input", { type: "checkbox", onchange });
  const canFold = ISAS.some((isa) => kernels[isa].lines.some((line) => line.is_foldable));
  const aside = el("div.aside", source.element, divider("horizontal", "Source and loops"), loopsPane(kernels, linkTo));
  const listings = [panes.sass.element, divider("vertical", "The two listings"), panes.amdgcn.element];
  const foot = el("div.foot", status, nextTwin, canFold && el("label.controls", fold, " Fold waits and runtime code"));
  const element = el("div.workbench", el("div.panes", aside, divider("vertical", "Source and listings"), listings), foot);
  // A link to what is already chosen changes no address, and must still lead there.
  element.addEventListener("click", ({ target }) => {
    if (!target.closest("a[href^='#/pair/']")) return;
    if (target.closest("a").hash === location.hash) choose(chosen, { jumps: true });
    if (target.closest("#loops")) panes.sass.element.scrollIntoView({ block: "nearest" });
  });
  return { element, follow };
}

/** What an element of a listing or its map stands for. */
function choiceAt(isa, target) {
  const { index, block, loop } = target.closest("[data-index], [data-block], [data-loop]")?.dataset ?? {};
  const [kind, id] = Object.entries({ instruction: index, block, loop }).find(([, value]) => value != null) ?? [];
  return kind ? { isa, kind, id: Number(id) } : null;
}

/** Scrolling moves lines under a pointer that rests, and that is no pointing. */
function onNewTarget(handle) {
  let last = null;
  return ({ target, movementX, movementY }) => {
    if (target !== last && (movementX || movementY || !last)) handle((last = target));
  };
}

function explanation({ isa, kind, id }, { own, twins }, kernels, linkTo) {
  const [kernel, other] = [kernels[isa], kernels[otherIsa(isa)]];
  if (kind === "instruction") {
    const meanings = own[0].opcodes.map((opcode) => [el("code.keyword", opcode), kernel.help[opcode] && ` ${kernel.help[opcode]}`]);
    const twinLink = (line) => el("a", { href: linkTo({ isa: other.isa, kind, id: line.index }), title: line.text, tabindex: -1 }, `${placeOfLine(line)} ${line.opcodes[0]}`);
    const named = [joined(twins.slice(0, TWINS_NAMED).map(twinLink), " · "), twins.length > TWINS_NAMED && " …"];
    return [el("p.help", joined(meanings.map((one) => el("span", one)), " :: ")), el("p.note", twins.length ? [`${counted(twins.length, "twin")} in ${other.name}: `, named] : "It has no twin.")];
  }
  const twinLoop = kind === "loop" ? kernel.loops[id].twin : null;
  const what = { block: `block ${id}`, loop: `loop ${id}`, line: `for source line ${id}` }[kind];
  const across =
    twinLoop == null
      ? `${number(twins.length)} in ${other.name} ${twins.length === 1 ? "does" : "do"} the same work.`
      : `Its twin is ${other.name} loop ${twinLoop}, of ${counted(twins.length, "instruction")}.`;
  return [el("p.help", `${kernel.name} ${what}: ${counted(own.length, "instruction")}.`), el("p.note", twins.length ? across : "It has no twin.")];
}
