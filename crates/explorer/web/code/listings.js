// Two listings in step. Pointing at an instruction lights up its twins.

import { changed, currentPlace, replaceAddress } from "../data/address.js";
import { nothing } from "../kit/cards.js";
import { el, fill, joined } from "../kit/dom.js";
import { counted, number } from "../kit/wording.js";
import { codeLine, coloured } from "./colours.js";

const ISAS = ["sass", "amdgcn"];
/** A longer listing is drawn in batches, so that the page stays quick. */
const STEPS_AT_ONCE = 2500;

const otherIsa = (isa) => (isa === "sass" ? "amdgcn" : "sass");

/** Each instruction's twins, by ISA and index. */
function twinsOf(code) {
  const twins = { sass: code.sass.map(() => []), amdgcn: code.amdgcn.map(() => []) };
  for (const [sass, amdgcn] of code.links) {
    twins.sass[sass].push(amdgcn);
    twins.amdgcn[amdgcn].push(sass);
  }
  return twins;
}

export function listingsInStep(code) {
  if (!code.steps.length) return { content: nothing("Neither listing has this kernel."), follow() {} };
  const twins = twinsOf(code);
  const drawn = { sass: [], amdgcn: [] };
  const listing = el("div.code.listing", { tabindex: 0, role: "group", "aria-label": "Both listings. The arrow keys choose an instruction." });
  const [more, status] = [el("p.pager"), el("p.twins.note", { "aria-live": "polite" })];
  let [stepsDrawn, chosen] = [0, null];

  function side(isa, index) {
    if (index == null) return el("div.gap");
    const { text, address, label, depth, is_foldable: isFoldable } = code[isa][index];
    const line = codeLine(address?.toString(16).padStart(4, "0") ?? index, coloured(text, "assembly"));
    line.classList.toggle("linked", twins[isa][index].length > 0);
    line.style.setProperty("--depth", depth);
    Object.assign(line.dataset, { isa, index });
    drawn[isa][index] = line;
    return el(isFoldable && !label ? "div.side.foldable" : "div.side", label && el("p.label", `${label}:`), line);
  }

  function drawUpTo(end) {
    for (const [sass, amdgcn] of code.steps.slice(stepsDrawn, end)) listing.append(el("div.step", side("sass", sass), side("amdgcn", amdgcn)));
    stepsDrawn = Math.max(stepsDrawn, Math.min(end, code.steps.length));
    const button = el("button.controls", { onclick: () => drawUpTo(stepsDrawn + STEPS_AT_ONCE) }, "Show more");
    more.hidden = stepsDrawn === code.steps.length;
    fill(more, `The first ${number(stepsDrawn)} of ${counted(code.steps.length, "line")}.`, button);
  }

  function light(instruction) {
    listing.querySelectorAll(".lit").forEach((line) => line.classList.remove("lit"));
    if (!instruction) return fill(status, code.links.length ? "Point at a tinted instruction to light up its twins." : "No instructions are linked.");
    const [other, indices] = [otherIsa(instruction.isa), twins[instruction.isa][instruction.index]];
    for (const line of [drawn[instruction.isa][instruction.index], ...indices.map((index) => drawn[other][index])]) line?.classList.add("lit");
    const texts = indices.slice(0, 3).map((index) => el("code", code[other][index].text));
    fill(status, indices.length ? [`${counted(indices.length, "twin")}: `, joined(texts, " · "), indices.length > 3 && " …"] : "This instruction has no twin.");
  }

  function choose(instruction) {
    listing.querySelector(".chosen")?.classList.remove("chosen");
    chosen = instruction;
    if (chosen) {
      drawUpTo(stepOf(chosen) + 1);
      drawn[chosen.isa][chosen.index].classList.add("chosen");
    }
    light(chosen);
  }

  const stepOf = ({ isa, index }) => code.steps.findIndex((step) => step[ISAS.indexOf(isa)] === index);
  const reveal = (block) => chosen && drawn[chosen.isa][chosen.index].scrollIntoView({ block });

  function pick(instruction) {
    choose(instruction);
    replaceAddress(changed(currentPlace(), { sass: null, amdgcn: null, [chosen.isa]: chosen.index }));
  }

  function instructionAt({ target }) {
    const line = target.closest(".line");
    return line && { isa: line.dataset.isa, index: Number(line.dataset.index) };
  }

  /** Up and down stay in one listing. Left and right go to the twin, or else to the nearest line across. */
  function nextTo({ isa, index }, key) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (step) return { isa, index: index + step };
    const wanted = key === "ArrowLeft" ? "sass" : "amdgcn";
    if (wanted === isa) return { isa, index };
    const across = code.steps.slice(stepOf({ isa, index })).map((one) => one[ISAS.indexOf(wanted)]);
    return { isa: wanted, index: twins[isa][index][0] ?? across.find((one) => one != null) };
  }

  listing.addEventListener("mouseover", (event) => light(instructionAt(event) ?? chosen));
  listing.addEventListener("mouseleave", () => light(chosen));
  listing.addEventListener("click", (event) => instructionAt(event) && pick(instructionAt(event)));
  listing.addEventListener("keydown", (event) => {
    if (!event.key.startsWith("Arrow") || event.altKey || event.metaKey) return;
    event.preventDefault();
    const next = chosen ? nextTo(chosen, event.key) : { isa: ISAS.find((isa) => code[isa].length), index: 0 };
    if (code[next.isa][next.index]) pick(next);
    reveal("nearest");
  });

  function follow({ parameters }) {
    const named = ISAS.map((isa) => ({ isa, index: parseInt(parameters.get(isa)) })).find(({ isa, index }) => code[isa][index]);
    if (named?.isa === chosen?.isa && named?.index === chosen?.index) return;
    choose(named);
    reveal("center");
  }

  drawUpTo(STEPS_AT_ONCE);
  light(null);
  const fold = el("input", { type: "checkbox", onchange: () => listing.classList.toggle("folded", fold.checked) });
  const canFold = ISAS.some((isa) => code[isa].some((line) => line.is_foldable));
  const tools = canFold && el("div.listing-tools.controls", el("label", fold, " Fold waits and runtime code"));
  return { tools, content: [listing, more, status], follow };
}
