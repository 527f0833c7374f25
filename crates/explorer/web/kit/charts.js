// Charts made of links. They are HTML and not pictures, so their text keeps its size at any width.

import { nothing } from "./cards.js";
import { el } from "./dom.js";
import { number } from "./wording.js";

const MOST_TICKS = 6;

export const cssShare = (share) => `${(100 * (share || 0)).toFixed(2)}%`;

/** Names for inks, each `{ name, ink }`. */
export function legend(series) {
  return el("p.legend", series.map(({ name, ink }) => el("span", el(`i.${ink}`), name)));
}

/** A bar from `start` to `start + length`, both from 0 to 1. */
export function track({ ink, start = 0, length }) {
  const style = `margin-left: ${cssShare(start)}; width: ${cssShare(length)}`;
  return el("span.track", length > 0 && el(`i.${ink}`, { style }));
}

/** Labelled bars. A line is `{ label, fills }`, and a fill `{ ink, length, value, href }`. */
export function bars(lines) {
  const bar = (label) => (fill) =>
    el(fill.href ? "a" : "p", { href: fill.href, "aria-label": `${label}: ${fill.value}` }, track(fill), fill.value);
  const line = ({ label, fills }) => el("li", el("span.label", label), el("div", fills.map(bar(label))));
  return lines.length ? asOneStop(el("ul.bars", lines.map(line))) : nothing();
}

/** Columns over bins. A bin is `{ tick, marks }`, and a mark `{ ink, count, label, href }`. */
export function histogram({ across, up }, bins) {
  const most = Math.max(0, ...bins.flatMap((bin) => bin.marks.map((mark) => mark.count)));
  if (!most) return nothing();
  const top = roundedUp(most);
  const column = ({ ink, count, label, href }) =>
    count ? mark(label, href, {}, el(`i.${ink}`, { style: `height: ${cssShare(count / top)}` })) : el("span");
  const plot = el("div.plot.columns", bins.map((bin) => el("div", bin.marks.map(column))));
  const ticks = bins.map((bin, at) => ({ text: bin.tick, place: (at + (bin.tickPlace ?? 0)) / bins.length }));
  const heights = [0, 0.5, 1].map((place) => ({ text: number(top * place), place }));
  return framed(plot, { title: across, ticks }, { title: up, ticks: heights });
}

/** Squares on two equal axes. An axis has `ticks[step]`, and a cell is `{ x, y, count, label, href }` in steps. */
export function heatMap({ across, up }, ticks, cells) {
  const most = Math.max(...cells.map((cell) => cell.count));
  const side = cssShare(1 / ticks.length);
  const square = ({ x, y, count, label, href }) => {
    const place = `left: ${cssShare(x / ticks.length)}; bottom: ${cssShare(y / ticks.length)}`;
    const strength = 0.3 + (0.7 * Math.log1p(count)) / Math.log1p(most);
    const style = `${place}; width: ${side}; height: ${side}`;
    return mark(label, href, { style }, el("i.both", { style: `opacity: ${strength}` }));
  };
  const placed = ticks.map((text, at) => ({ text, place: at / ticks.length }));
  const plot = el("div.plot.squares", cells.map(square));
  return framed(plot, { title: across, ticks: placed }, { title: up, ticks: placed });
}

function mark(label, href, attributes, shape) {
  return el(href ? "a.mark" : "span.mark", { href, title: label, "aria-label": label, ...attributes }, shape);
}

/** The next even round number, so that half of it is whole too. */
function roundedUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return [1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10].map((step) => step * power).find((top) => top >= value && top % 2 === 0);
}

function framed(plot, across, up) {
  const axis = (side, edge, { ticks }) => {
    const named = ticks.filter((tick) => tick.text != null);
    const shown = named.filter((_, at) => at % Math.ceil(named.length / MOST_TICKS) === 0);
    const tick = ({ text, place }) => el("span", { style: `${edge}: ${cssShare(place)}` }, text);
    return el(`div.axis.${side}`, { "aria-hidden": "true" }, shown.map(tick));
  };
  const titles = [el("p.title.up", up.title), el("p.title.across", across.title)];
  return asOneStop(el("figure.chart", titles, axis("up", "bottom", up), plot, axis("across", "left", across)));
}

/** Makes a chart or a table one stop of the Tab key. The arrow keys move among its links. */
export function asOneStop(chart) {
  const marks = [...chart.querySelectorAll("a")];
  const stopAt = (chosen) => marks.forEach((one) => (one.tabIndex = one === chosen ? 0 : -1));
  stopAt(marks[0]);
  chart.addEventListener("focusin", (event) => stopAt(event.target));
  chart.addEventListener("keydown", (event) => {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    marks[marks.indexOf(event.target) + step]?.focus();
  });
  return chart;
}
