// The sections about rows: copies, overlap, sizes and toolchains.

import { address, groupAddress, pairAddress, rowAddress } from "../data/address.js";
import { card, cards, chips, foldedTable, nothing, table, wide } from "../kit/cards.js";
import { asOneStop } from "../kit/charts.js";
import { el, link } from "../kit/dom.js";
import { bytes, counted, number } from "../kit/wording.js";
import { columnInWords, kernelName, rowLink, rowName } from "../records/values.js";
import { VENDORS, doublings } from "./vendors.js";

const TOOLCHAIN_ROLES = {
  sass_arch: "NVIDIA target",
  amdgcn_arch: "AMD target",
  cuda_host_compiler: "CUDA host",
  hip_host_compiler: "HIP host",
  hip_device_compiler: "HIP device",
};
const CELL_KINDS = { source: "Source", device: "Device listings", host: "Host assembly" };

const rowsWith = (filters) => address("rows", filters);

export function duplicatesSection({ duplicates, splits, contamination }) {
  const groups = (path, { groups: count }, members) => link(address(path), `${counted(count, "group")} of ${members}`);
  const lead = [
    ["The corpus has ", groups("row-groups", duplicates.rows, "rows"), " and ", groups("kernel-groups", duplicates.kernels, "kernels")],
    ". Rows that have a source are matched by it, so the listings of two copies can differ.",
  ];
  const parts = [
    duplicates.largest_groups.length > 0 && largestGroupsCard(duplicates.largest_groups),
    splits.length > 0 && splitsCard(splits),
    contamination && wide(overlapCard(contamination)),
  ];
  const gist = `${counted(duplicates.rows.groups, "group")} of rows and ${number(duplicates.kernels.groups)} of kernels.`;
  return { id: "duplicates", title: "Duplicates and leakage", gist, content: [el("p.note", lead), cards(parts.filter(Boolean).map(asOneStop))] };
}

function largestGroupsCard(groups) {
  const members = (text, { group }) => link(groupAddress("rows", group), text);
  const kept = (one) =>
    one.kept_row_id == null ? el("small", "none survives") : rowLink({ row_id: one.kept_row_id, filename: one.kept_filename });
  const columns = [
    { heading: "Group", cell: (one) => el("span.word", members(`group ${one.group}`, one)) },
    { heading: "Row kept", cell: kept },
    { heading: "Rows", isNumber: true, cell: (one) => members(number(one.rows), one) },
  ];
  return card("Largest groups", null, table(columns, groups));
}

function splitsCard(splits) {
  const count = (heading, key, filters) => ({
    heading,
    isNumber: true,
    cell: (one) => link(rowsWith({ split: one.split, ...filters }), number(one[key])),
  });
  const columns = [
    { heading: "Split", cell: (one) => one.split },
    count("Rows", "rows"),
    count("Usable", "usable_rows", { usable: true }),
    count("Overlapping", "overlapping_rows", { crosses_splits: true }),
  ];
  return card("Overlap between splits", "Rows with a copy or a shared kernel in another split.", table(columns, splits));
}

function overlapCard({ rows, kernels, examples }) {
  const note = [
    [link(rowsWith({ "overlap_with.known": true }), counted(rows, "row")), " and "],
    [link(address("pairs", { "overlap_with.known": true }), counted(kernels, "kernel")), " have a copy there."],
  ];
  const shared = (one) => (one.kernel == null ? link(rowAddress(one.row_id), "whole row") : link(pairAddress(one), kernelName(one.kernel)));
  const columns = [
    { heading: "Row", cell: rowLink },
    { heading: "Shares", cell: shared },
    { heading: "With", cell: (one) => `${one.other_index}: ${rowName({ row_id: one.other_row_id, filename: one.other_filename })}` },
    { heading: "Kind", cell: (one) => el("span.word", one.kind) },
  ];
  return card("Overlap with other indexes", note, rows ? foldedTable(columns, examples) : nothing("Nothing is shared."));
}

export function sizesSection({ sizes }) {
  const figure = (heading, valueOf) => ({
    heading,
    isNumber: true,
    cell: (size) => link(rowsWith({ sort: `-${size.column}_bytes` }), bytes(valueOf(size))),
  });
  const columns = [
    { heading: "Text", cell: (size) => el("span.word", columnInWords(size.column)) },
    figure("Median", (size) => size.bytes.median),
    figure("90th percentile", (size) => size.bytes.p90),
    figure("Largest", (size) => size.bytes.max),
    figure("Total", (size) => size.bytes.max && size.total_bytes),
  ];
  const chart = ([kind, title]) => {
    const series = VENDORS.map((vendor) => {
      const column = `${vendor.language}_${kind}`;
      return { ...vendor, column: `${column}_bytes`, bins: sizes.find((size) => size.column === column).bytes.bins };
    });
    return card(title, null, doublings({ across: "Cell size (log scale)", up: "Rows" }, series, { recordsOf: rowsWith, shown: bytes }));
  };
  const gist = `${bytes(sizes.reduce((sum, size) => sum + size.total_bytes, 0))} of text in all.`;
  const content = cards(asOneStop(card("Size of one row's text", null, table(columns, sizes))), Object.entries(CELL_KINDS).map(chart));
  return { id: "sizes", title: "Sizes", gist, content };
}

export function toolchainsSection({ toolchains, leftovers }) {
  const lines = toolchains.flatMap(({ column, distinct, rows }) => [
    ...rows.map(({ name, count }) => ({ column, name: el("code", name), rows: link(rowsWith({ [column]: name }), number(count)) })),
    ...(distinct > rows.length ? [{ column, name: link(rowsWith({ sort: column }), `and ${number(distinct - rows.length)} more`) }] : []),
  ]);
  const columns = [
    { heading: "Part", cell: (line) => el("span.word", TOOLCHAIN_ROLES[line.column]) },
    { heading: "Built for or by", cell: (line) => line.name },
    { heading: "Rows", isNumber: true, cell: (line) => line.rows },
  ];
  const note = ["CUDA names are left in the HIP sources of ", link(rowsWith({ "cuda_leftovers.gt": 0 }), counted(leftovers.rows, "row")), "."];
  const chip = ({ name, count }) => ({ name, count: number(count), href: address("leftovers", { name }) });
  const content = cards(
    asOneStop(card("Targets and compilers", null, foldedTable(columns, lines))),
    asOneStop(card("HIPIFY leftovers", note, chips(leftovers.names.map(chip)))),
  );
  const targets = toolchains.filter(({ column }) => column.endsWith("_arch")).flatMap(({ rows }) => rows.slice(0, 1));
  const gist = targets.length ? `Most rows are for ${targets.map(({ name }) => name).join(" and ")}.` : "What built the rows.";
  return { id: "toolchains", title: "Toolchains", gist, content };
}
