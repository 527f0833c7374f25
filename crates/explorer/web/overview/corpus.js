// The sections about rows: copies, overlap, sizes and toolchains.

import { address, groupAddress, pairAddress, rowAddress } from "../data/address.js";
import { card, cards, chips, nothing, section, table, wide } from "../kit/cards.js";
import { el, link } from "../kit/dom.js";
import { bytes, counted, number } from "../kit/wording.js";
import { kernelName, rowLink, rowName } from "../records/values.js";
import { shareBars, sumOf } from "./top.js";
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
  const content = cards(
    copiesCard("Rows dropped as copies", duplicates.rows, { list: "rows", fate: "copy", groups: "row-groups" }),
    copiesCard("Pairs left out as copies", duplicates.kernels, { list: "pairs", fate: "kernel_copy", groups: "kernel-groups" }),
    duplicates.largest_groups.length > 0 && largestGroupsCard(duplicates.largest_groups),
    splits.length > 0 && splitsCard(splits),
    contamination && wide(overlapCard(contamination)),
  );
  return section("duplicates", "Duplicates and leakage", "Copies, by how they differ from the one that is kept.", content);
}

/** The bars count what the funnel counts. Copies that it counts under an earlier reason are named apart. */
function copiesCard(title, { groups, copies, dropped_by_kind: byKind }, { list, fate, groups: groupList }) {
  const others = copies - sumOf(byKind);
  const otherCopies = address(list, { "duplicate_of.known": true, "fate.not": fate });
  const note = [
    ["The corpus has ", link(address(groupList), counted(groups, "group")), " of copies."],
    others > 0 && [" ", link(otherCopies, `${number(others)} more`), " are copies too, and count under an earlier reason."],
  ];
  return card(title, note, shareBars(byKind, (kind) => address(list, { fate, copy_kind: kind })));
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
  return card("Overlap with other indexes", note, rows ? table(columns, examples) : nothing("Nothing is shared."));
}

export function sizesSection({ sizes }) {
  const figure = (heading, valueOf) => ({
    heading,
    isNumber: true,
    cell: (size) => link(rowsWith({ sort: `-${size.column}_bytes` }), bytes(valueOf(size))),
  });
  const columns = [
    { heading: "Column", cell: (size) => el("code.word", size.column) },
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
  const lead = `${bytes(sizes.reduce((sum, size) => sum + size.total_bytes, 0))} of text in all.`;
  const content = cards(card("Cells by column", null, table(columns, sizes)), Object.entries(CELL_KINDS).map(chart));
  return section("sizes", "Sizes", lead, content);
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
    card("Targets and compilers", null, table(columns, lines)),
    card("HIPIFY leftovers", note, chips(leftovers.names.map(chip))),
  );
  return section("toolchains", "Toolchains", "What built and translated the rows.", content);
}
