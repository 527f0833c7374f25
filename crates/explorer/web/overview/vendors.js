// NVIDIA against AMD.

import { address } from "../data/address.js";
import { card, cards, nothing } from "../kit/cards.js";
import { bars, heatMap, histogram, legend } from "../kit/charts.js";
import { el, joined, link } from "../kit/dom.js";
import { counted, inLowerWords, number, percent, ratio } from "../kit/wording.js";
import { shareBars, sumOf } from "./top.js";

export const VENDORS = [
  { name: "NVIDIA", ink: "nvidia", isa: "sass", language: "cuda", registers: "sass_registers" },
  { name: "AMD", ink: "amd", isa: "amdgcn", language: "hip", registers: "amdgcn_vgprs" },
];
const CLASSES_SHOWN = 10;

const range = (from, to) => Array.from({ length: to - from + 1 }, (_, at) => from + at);

/** A histogram with a bin for each doubling. A series is `{ name, ink, column, bins }`. */
export function doublings(titles, series, { recordsOf, shown = number }) {
  const starts = series.flatMap(({ bins }) => Object.keys(bins).map(Number));
  if (!starts.length) return nothing();
  const power = (start) => (start ? Math.log2(start) : -1);
  const bin = (exponent) => {
    const [start, end] = [Math.floor(2 ** exponent), 2 ** (exponent + 1)];
    const mark = ({ name, ink, column, bins }) => ({
      ink,
      count: bins[start] ?? 0,
      label: `${name}: ${number(bins[start])} from ${shown(start)} to under ${shown(end)}`,
      href: recordsOf({ [`${column}.ge`]: start, [`${column}.lt`]: end }),
    });
    return { tick: shown(start), marks: series.map(mark) };
  };
  return [legend(series), histogram(titles, range(power(Math.min(...starts)), power(Math.max(...starts))).map(bin))];
}

export function vendorsSection({ vendors, pair_statuses: statuses, summary }) {
  const population = vendors.of_distinct_pairs ? { fate: "kept" } : {};
  const pairs = (filters) => address("pairs", { ...population, ...filters });
  const lead = vendors.of_distinct_pairs
    ? ["Static counts over the ", link(pairs(), counted(summary.surviving_pairs, "surviving pair")), "."]
    : "No pair survives, so these are static counts over all kernels.";
  const content = cards(
    instructionsCard(vendors, pairs),
    likeForLikeCard(vendors, pairs),
    registersCard(vendors, pairs),
    card("Theoretical occupancy", "At the launch's block size, or else at 256 threads.", occupancy(vendors, pairs)),
    card(
      "Instruction mix",
      "The commonest classes, as shares of each vendor's operations.",
      sharesByVendor(vendors, "mix", (isa, name) => pairs({ [`${isa}_mix_${name}.gt`]: 0, sort: `-${isa}_mix_${name}` })),
    ),
    card(
      "What limits occupancy",
      "Shares of each vendor's kernels.",
      sharesByVendor(vendors, "limiters", (isa, name) => pairs({ [`${isa}_occupancy_limiter`]: name })),
      statusPart(statuses),
    ),
  );
  const size = vendors.median_like_for_like_ratio;
  const gist = size == null ? "Size, registers and occupancy." : `AMD's median kernel is ${ratio(size)} the size of its twin, like for like.`;
  return { id: "vendors", title: "NVIDIA against AMD", gist, content: [el("p.note", lead), content] };
}

function statusPart(statuses) {
  const pairs = (status) => address("pairs", { status });
  const uncompiled = statuses.find(({ name }) => name === "source_only");
  const more = uncompiled && [" Besides, ", link(pairs("source_only"), counted(uncompiled.count, "definition")), " never compiled."];
  const compiled = shareBars(statuses.filter((status) => status !== uncompiled), pairs);
  return [el("h3", "How kernels pair"), el("p.note", "Every compiled kernel.", more), compiled];
}

function medians(vendors, figure, columnOf, pairs) {
  const median = (vendor) => {
    const value = number(vendors[vendor.isa][figure].median);
    return link(pairs({ sort: `-${columnOf(vendor)}` }), `${value} for ${vendor.name}`);
  };
  return ["The median is ", joined(VENDORS.map(median), " and "), "."];
}

function spread(vendors, figure, columnOf, across, pairs) {
  const series = VENDORS.map((vendor) => ({ ...vendor, column: columnOf(vendor), bins: vendors[vendor.isa][figure].bins }));
  return doublings({ across, up: "Kernels" }, series, { recordsOf: pairs });
}

function registersCard(vendors, pairs) {
  const columnOf = (vendor) => vendor.registers;
  const note = [medians(vendors, "registers", columnOf, pairs), " AMD's are VGPRs."];
  return card("Registers per thread", note, spread(vendors, "registers", columnOf, "Registers (log scale)", pairs));
}

/** The grid has three steps to a doubling. */
function instructionsCard(vendors, pairs) {
  const columnOf = ({ isa }) => `${isa}_instructions`;
  const note = medians(vendors, "instructions", columnOf, pairs);
  const grid = vendors.instruction_grid;
  if (!grid.length) return card("Instructions", note, spread(vendors, "instructions", columnOf, "Instructions (log scale)", pairs));
  const steps = grid.flatMap(([x, y]) => [x, y]);
  const [low, high] = [Math.floor(Math.min(...steps) / 3) * 3, Math.max(...steps) + 1];
  const start = (step) => (step ? Math.ceil(2 ** (step / 3)) : 0);
  const bounds = (isa, step) => ({ [`${isa}_instructions.ge`]: start(step), [`${isa}_instructions.lt`]: start(step + 1) });
  const span = (step) => `${number(start(step))} to ${number(start(step + 1) - 1)}`;
  const cell = ([x, y, count]) => ({
    x: x - low,
    y: y - low,
    count,
    label: `${counted(count, "pair")} with ${span(x)} SASS and ${span(y)} AMDGCN instructions`,
    href: pairs({ ...bounds("sass", x), ...bounds("amdgcn", y) }),
  });
  const ticks = range(low, high).map((step) => (step % 3 ? null : number(2 ** (step / 3))));
  const chart = heatMap({ across: "SASS instructions (log scale)", up: "AMDGCN instructions" }, ticks, grid.map(cell));
  return card("Instructions", [note, " A stronger cell holds more pairs, and the line marks equal size."], chart);
}

/** Bin `key` holds the ratios nearest to 2^(key / 2). */
function likeForLikeCard(vendors, pairs) {
  const found = vendors.like_for_like_bins;
  const reach = Math.ceil(Math.max(4, ...Object.keys(found).map(Math.abs)) / 4) * 4;
  const stride = reach / 2;
  const edge = (key) => +(2 ** (key / 2)).toPrecision(10);
  const bin = (key) => ({
    tick: key % stride ? null : `${key < 0 ? "1/" : ""}${number(2 ** Math.abs(key / 2))}×`,
    tickPlace: 0.5,
    marks: [{
      ink: "both",
      count: found[key] ?? 0,
      label: `${counted(found[key], "pair")} from ${ratio(edge(key - 0.5))} to ${ratio(edge(key + 0.5))}`,
      href: pairs({ "like_for_like_ratio.ge": edge(key - 0.5), "like_for_like_ratio.lt": edge(key + 0.5) }),
    }],
  });
  const median = (column) => link(pairs({ sort: `-${column}` }), ratio(vendors[`median_${column}`]));
  const note = [
    ["The median is ", median("like_for_like_ratio"), " with callees and without waits and runtime code, and "],
    [median("instruction_ratio"), " by the raw count."],
  ];
  const chart = histogram({ across: "AMDGCN over SASS (log scale)", up: "Pairs" }, range(-reach, reach).map(bin));
  return card("Like-for-like size", note, chart);
}

function occupancy(vendors, pairs) {
  const bin = (tenth) => {
    const mark = ({ name, ink, isa }) => {
      const count = vendors[isa].occupancy_bins[tenth];
      const bounds = { [`${isa}_occupancy.gt`]: tenth ? tenth / 10 : null, [`${isa}_occupancy.le`]: (tenth + 1) / 10 };
      return { ink, count, label: `${name}: ${number(count)} over ${tenth * 10}% and up to ${tenth + 1}0%`, href: pairs(bounds) };
    };
    return { tick: tenth % 2 ? `${tenth + 1}0%` : null, tickPlace: 1, marks: VENDORS.map(mark) };
  };
  const titles = { across: "Resident warps or waves, of the hardware's most", up: "Kernels" };
  return [legend(VENDORS), histogram(titles, range(0, 9).map(bin))];
}

/** Two bars for each of the commonest names: its share of either vendor's total. */
function sharesByVendor(vendors, figure, hrefOf) {
  const counts = (isa) => vendors[isa][figure];
  const share = (isa, wanted) => (counts(isa).find(({ name }) => name === wanted)?.count ?? 0) / sumOf(counts(isa));
  const larger = (name) => Math.max(...VENDORS.map(({ isa }) => share(isa, name) || 0));
  const names = [...new Set(VENDORS.flatMap(({ isa }) => counts(isa).map(({ name }) => name)))].filter(larger);
  names.sort((a, b) => larger(b) - larger(a));
  const fill = (name) => ({ ink, isa }) => {
    const length = share(isa, name) / larger(names[0]);
    return { ink, length, value: percent(share(isa, name)), href: hrefOf(isa, name) };
  };
  return [legend(VENDORS), bars(names.slice(0, CLASSES_SHOWN).map((name) => ({ label: inLowerWords(name), fills: VENDORS.map(fill(name)) })))];
}
