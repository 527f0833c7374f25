// A kernel's definition. Where a listing has line tables, its lines lead to their instructions.

import { codeBlock } from "../code/colours.js";
import { rowAddress } from "../data/address.js";
import { nothing } from "../kit/cards.js";
import { el, fill, link } from "../kit/dom.js";
import { ISAS, sourceLineIn } from "./kernels.js";

const SOURCE_NAMES = { cuda_source: "CUDA", hip_source: "HIP" };

/** `pick(choice)` is called for a line that has instructions. */
export function sourcePane(pair, kernels, pick) {
  const sides = ISAS.map((isa) => kernels[isa]);
  const sources = sides.map((kernel) => kernel.source).filter(Boolean);
  const [title, text] = [el("p.pane-title", "Source"), el("div.scroller", { tabindex: 0, role: "group", "aria-label": "Source" })];
  const element = el("div.pane.sources", title, sources.length ? text : nothing("This row has no source for it."));
  let [shown, litLines] = [null, {}];

  const lineElement = (number) => text.querySelector(`[data-number="${number}"]`);
  const numbersIn = (kernel, lines) =>
    [...new Set(lines.map((line) => line.source_line))].map((id) => ({ id, number: sourceLineIn(shown, kernel.source, id) }));

  function show(source) {
    shown = source;
    const onclick = (other) => () => {
      show(other);
      title.querySelector("[aria-pressed=true]").focus();
    };
    const choice = (one) => el("button", { "aria-pressed": String(one === source), onclick: onclick(one) }, SOURCE_NAMES[one.column]);
    fill(title, "Source", sources.map(choice), link(rowAddress(pair.row_id, { cell: source.column }), el("span.controls", "Whole file")));
    fill(text, codeBlock(source.text, "source", source.first_line));
    for (const kernel of sides) {
      for (const { id, number } of numbersIn(kernel, kernel.lines)) {
        const line = lineElement(number);
        if (!line || line.matches(".linked")) continue;
        line.classList.add("linked");
        line.addEventListener("click", () => getSelection().isCollapsed && pick({ isa: kernel.isa, kind: "line", id }));
      }
    }
    light(litLines);
  }

  /** Lights the source of some lines of the listings, given by ISA. */
  function light(linesByIsa) {
    litLines = linesByIsa;
    text.querySelectorAll(".lit").forEach((line) => line.classList.remove("lit"));
    const numbers = sides.flatMap((kernel) => numbersIn(kernel, linesByIsa[kernel.isa] ?? []));
    numbers.forEach(({ number }) => lineElement(number)?.classList.add("lit"));
  }

  function reveal() {
    const [first, frame] = [text.querySelector(".lit")?.getBoundingClientRect(), text.getBoundingClientRect()];
    if (first && (first.top < frame.top || first.bottom > frame.bottom)) text.scrollTop += first.top - frame.top - frame.height / 3;
  }

  // The source that a listing has line tables for comes first.
  const traced = sides.find((kernel) => kernel.source && kernel.lines.some((line) => line.source_line != null));
  if (sources.length) show(traced?.source ?? sources[0]);
  return { element, light, reveal };
}
