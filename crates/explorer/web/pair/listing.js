// One kernel's listing, in a pane that scrolls by itself.

import { codeLine, coloured } from "../code/colours.js";
import { nothing } from "../kit/cards.js";
import { el } from "../kit/dom.js";
import { number, percent } from "../kit/wording.js";
import { loopShare, timesPerThread } from "./kernels.js";
import { timeMap } from "./map.js";

/** Lines are drawn in batches. Past the first few, a batch stays plain text until it is near the view. */
const BATCH_LINES = 250;
const BATCHES_AT_ONCE = 10;
const TARGET_OPERAND = /[^\s,]+$/;

const asListed = ({ label, text }) => (label ? `${label}:\n${text}` : text);

/** The address that a branch would name, or without one the line's index. */
export const placeOfLine = (line) => line.address?.toString(16).padStart(4, "0") ?? String(line.index);

/** `linkTo(choice)` gives a choice's address. `culprit` is `{ index, note }` for a counterexample's instruction. */
export function listingPane(kernel, { arch, linkTo, culprit }) {
  const { isa, lines } = kernel;
  const label = `${kernel.name} listing. The arrow keys choose an instruction, and Enter follows a branch.`;
  const listing = el("div.code.listing", { tabindex: 0, role: "group", "aria-label": label, "data-isa": isa });
  const [drawn, marks] = [[], new Map()];

  function drawLine(line) {
    const cut = line.target == null ? line.text.length : line.text.search(TARGET_OPERAND);
    const jump = { href: linkTo({ isa, kind: "instruction", id: line.target }), tabindex: -1, draggable: "false" };
    const target = line.target != null && el("a.target", jump, line.text.slice(cut));
    const element = codeLine(placeOfLine(line), coloured(line.text.slice(0, cut), "assembly"), target);
    element.dataset.index = line.index;
    element.style.setProperty("--depth", kernel.loops[line.loop]?.depth ?? 0);
    element.classList.toggle("linked", line.twins.length > 0);
    element.classList.toggle("foldable", Boolean(line.is_foldable));
    element.classList.toggle("unreached", kernel.executed > 0 && !line.executed);
    for (const [name, marked] of marks) element.classList.toggle(name, marked.has(line));
    if (line.index === culprit?.index) {
      element.classList.add("culprit");
      element.dataset.note = culprit.note;
    }
    drawn[line.index] = element;
    return [(line.block !== lines[line.index - 1]?.block || line.label) && blockHeading(kernel, line), element];
  }

  const batches = Array.from({ length: Math.ceil(lines.length / BATCH_LINES) }, (_, at) => {
    const own = lines.slice(at * BATCH_LINES, (at + 1) * BATCH_LINES);
    return { own, element: el("div.undrawn", own.map(asListed).join("\n")) };
  });

  function drawBatch({ own, element }) {
    if (!element.matches(".undrawn")) return;
    element.classList.remove("undrawn");
    element.replaceChildren(el("div", own.map(drawLine)));
  }

  function elementOf({ index }) {
    const at = Math.floor(index / BATCH_LINES);
    batches.slice(Math.max(0, at - 1), at + 2).forEach(drawBatch);
    return drawn[index];
  }

  const drawNear = (entries) =>
    batches.filter(({ element }) => entries.some((one) => one.isIntersecting && one.target === element)).forEach(drawBatch);
  const watcher = new IntersectionObserver(drawNear, { root: listing, rootMargin: "100%" });
  batches.slice(0, BATCHES_AT_ONCE).forEach(drawBatch);
  batches.slice(BATCHES_AT_ONCE).forEach(({ element }) => watcher.observe(element));
  listing.append(...batches.map(({ element }) => element));

  const map = timeMap(kernel, listing, culprit);
  const title = el("p.pane-title", el(`i.${kernel.ink}`), kernel.name, el("small", arch), lines.length > 0 && copyButton(kernel, listing));
  const body = lines.length ? el("div.pane-body", listing, map.element) : nothing("The listing does not have this kernel.");
  const distanceFromTop = (line) => elementOf(line).getBoundingClientRect().top - listing.getBoundingClientRect().top;

  return {
    element: el("div.pane", { id: isa }, title, body),
    listing,
    map: map.element,
    distanceFromTop,
    /** Scrolls until a line is this far below the pane's top, or as near to that as can be seen. */
    place(line, distance) {
      const room = listing.clientHeight - elementOf(line).offsetHeight;
      listing.scrollTop += distanceFromTop(line) - Math.max(0, Math.min(distance, room));
    },
    /** Gives a class to these lines alone. */
    mark(name, wanted) {
      marks.get(name)?.forEach((line) => drawn[line.index]?.classList.remove(name));
      marks.set(name, new Set(wanted));
      wanted.forEach((line) => drawn[line.index]?.classList.add(name));
      if (name !== "pointed") map.mark(name, wanted);
    },
  };
}

/** Only the label is text. The stylesheet draws the rest, so that copying leaves it out. */
function blockHeading(kernel, line) {
  const loop = kernel.loops[line.loop];
  const startsLoop = loop?.header === line.index;
  const share = startsLoop ? loopShare(kernel, loop) : null;
  const times = timesPerThread(kernel, line);
  const parts = [
    startsLoop ? loop.caption : `block ${line.block}`,
    times != null && (times ? `${number(+times.toPrecision(3))}× a thread` : "not reached"),
    share > 0 && `${percent(share)} of the run`,
  ];
  const choice = startsLoop ? { "data-loop": loop.id } : { "data-block": line.block };
  return el("p.block", { ...choice, "data-caption": parts.filter(Boolean).join(" · ") }, line.label && `${line.label}:`);
}

function copyButton(kernel, listing) {
  async function onclick({ currentTarget: button }) {
    try {
      await navigator.clipboard.writeText(`${kernel.lines.map(asListed).join("\n")}\n`);
      button.textContent = "Copied";
    } catch {
      // A notebook's frame may not write to the clipboard.
      getSelection().selectAllChildren(listing);
      button.textContent = "Press Ctrl+C";
    }
  }
  const onblur = ({ currentTarget: button }) => (button.textContent = "Copy");
  return el("button.controls", { onclick, onblur, "aria-label": `Copy the ${kernel.name} listing` }, "Copy");
}
