// A strip beside a listing: the whole kernel from top to bottom, and where its run spent its time.

import { cssShare } from "../kit/charts.js";
import { el, fill } from "../kit/dom.js";
import { percent } from "../kit/wording.js";
import { timeShare } from "./kernels.js";

/** A band is then a few pixels high. */
const MOST_BANDS = 120;

/** A kernel that was not run shows how deep in loops each part is. A band's `data-block` is its hottest block. */
export function timeMap(kernel, listing, culprit) {
  const { lines } = kernel;
  const weight = (line) => (kernel.executed ? (line.executed ?? 0) : (kernel.loops[line.loop]?.depth ?? 0));
  const size = Math.max(1, Math.ceil(lines.length / MOST_BANDS));
  const bands = Array.from({ length: Math.ceil(lines.length / size) }, (_, at) => lines.slice(at * size, (at + 1) * size));
  const heat = (band) => band.reduce((sum, line) => sum + weight(line), 0) / band.length;
  const hottest = Math.max(...bands.map(heat));

  function drawBand(band) {
    const { block } = band.reduce((best, line) => (weight(line) > weight(best) ? line : best));
    const share = timeShare(kernel, band);
    const title = share == null ? `Block ${block}` : `Block ${block}: these lines are ${percent(share)} of the run`;
    const bar = heat(band) > 0 && el(`i.${kernel.ink}`, { style: `width: ${cssShare(heat(band) / hottest)}` });
    return el("span.band", { "data-block": block, title, style: `flex: ${band.length}` }, bar);
  }

  const stretch = (from, length) => `top: ${cssShare(from)}; height: ${cssShare(length)}`;
  const tick = (name) => (at) => el(`span.tick.at-${name}`, { style: stretch((at * size) / lines.length, size / lines.length) });
  const [layers, view] = [{ chosen: el("span"), lit: el("span") }, el("span.view")];
  const fault = culprit && tick("culprit")(Math.floor(culprit.index / size));
  const showView = () =>
    (view.style.cssText = stretch(listing.scrollTop / listing.scrollHeight, listing.clientHeight / listing.scrollHeight));
  listing.addEventListener("scroll", showView);
  new ResizeObserver(showView).observe(listing);

  const label = kernel.executed ? `Where the ${kernel.name} run spent its time` : `The loops of the ${kernel.name} listing`;
  return {
    element: el("div.map.controls", { role: "img", "aria-label": label }, bands.map(drawBand), Object.values(layers), fault, view),
    mark: (name, marked) => fill(layers[name], [...new Set(marked.map(({ index }) => Math.floor(index / size)))].map(tick(name))),
  };
}
