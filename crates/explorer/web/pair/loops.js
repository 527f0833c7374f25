// The loops of both kernels, hottest first.

import { nothing, table } from "../kit/cards.js";
import { asOneStop, track } from "../kit/charts.js";
import { el, prose } from "../kit/dom.js";
import { UNKNOWN, counted, number, percent } from "../kit/wording.js";
import { ISAS, loopShare, otherIsa, timesPerThread } from "./kernels.js";

export function loopsPane(kernels, linkTo) {
  const loopsOf = (kernel) => kernel.loops.map((loop) => ({ kernel, loop, share: loopShare(kernel, loop) }));
  const all = ISAS.flatMap((isa) => loopsOf(kernels[isa]));
  all.sort((a, b) => b.share - a.share || b.loop.depth - a.loop.depth || b.loop.lines.length - a.loop.lines.length);
  const wasRun = ISAS.some((isa) => kernels[isa].executed);
  const jump = ({ isa, ink, name }, id, text) =>
    el("a", { href: linkTo({ isa, kind: "loop", id }), "aria-label": `${name} loop ${id}` }, el(`i.${ink}`), text);
  const trips = ({ kernel, loop }) => {
    const times = timesPerThread(kernel, kernel.lines[loop.header]);
    return times == null ? UNKNOWN : number(+times.toPrecision(3));
  };
  const twin = ({ kernel, loop }) => {
    const other = kernels[otherIsa(kernel.isa)];
    if (loop.twin != null) return jump(other, loop.twin, `loop ${loop.twin}`);
    // The other compiler may have unrolled it whole.
    const twins = new Set(loop.lines.flatMap((line) => line.twins));
    return twins.size ? el("a", { href: linkTo({ isa: kernel.isa, kind: "loop", id: loop.id }) }, el(`i.${other.ink}`), counted(twins.size, "line")) : UNKNOWN;
  };
  const columns = [
    { heading: "Loop", cell: ({ kernel, loop }) => jump(kernel, loop.id, `${kernel.name} ${loop.id}`) },
    { heading: "Size", isNumber: true, cell: ({ loop }) => number(loop.lines.length) },
    wasRun && { heading: "Trips", isNumber: true, cell: trips },
    wasRun && { heading: "Of the run", isNumber: true, cell: ({ kernel, share }) => [percent(share), track({ ink: kernel.ink, length: share })] },
    { heading: "Twin", cell: twin },
  ];
  const note = wasRun
    ? "Size is in instructions. Trips are for the average thread in one launch, and a share counts executed instructions outside inner loops."
    : "Size is in instructions. Trips are known only for kernels that ran, with `index --verify`.";
  const list = all.length ? [asOneStop(table(columns.filter(Boolean), all, { stacks: false })), el("p.note", prose(note))] : nothing("Neither kernel has a loop.");
  return el("div.pane", { id: "loops" }, el("p.pane-title", "Loops", el("small", wasRun ? "hottest first" : "deepest first")), el("div.scroller", list));
}
