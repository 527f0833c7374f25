//! The sections about rows: sizes, copies, overlap and toolchains.

use super::card::{Body, Card, Section, VENDORS};
use super::doublings;
use crate::figures::Figures;
use crate::figures::contamination::Contamination;
use crate::figures::duplicates::Copies;
use crate::figures::rows::Size;
use crate::wording::{bytes, counted, number};

pub(super) fn funnels(figures: &Figures) -> Vec<Card> {
    let card = |(title, steps): (&str, [(&str, u64); 4])| Card::new(title, "", Body::shares(steps, steps[0].1));
    ["From rows to distinct rows", "From kernels to distinct pairs"]
        .into_iter()
        .zip(figures.summary.funnels())
        .map(card)
        .collect()
}

/// `sizes` are those of the six columns, CUDA's first.
pub(super) fn sizes(sizes: &[Size]) -> Section {
    let (cuda, hip) = sizes.split_at(sizes.len() / 2);
    let chart = |(title, (cuda, hip)): (&str, (&Size, &Size))| {
        let titles = ["Cell size (log scale)", "Rows"];
        Card::new(title, "", doublings(titles, &VENDORS, &[&cuda.bytes, &hip.bytes], |it| bytes(Some(it)))).by_vendor()
    };
    let row = |size: &Size| {
        let figures = [size.bytes.median, size.bytes.p90, size.bytes.max, size.bytes.max.and(Some(size.total_bytes))];
        [size.column.into()].into_iter().chain(figures.map(bytes)).collect()
    };
    let headings = &[("Column", "code"), ("Median", "n"), ("90th pct.", "n"), ("Largest", "n"), ("Total", "n")];
    let mut cards = vec![Card::new("Cells by column", "", Body::Table(headings, sizes.iter().map(row).collect()))];
    cards.extend(["Source", "Host assembly", "Device listings"].into_iter().zip(cuda.iter().zip(hip)).map(chart));
    let total = bytes(Some(sizes.iter().map(|size| size.total_bytes).sum()));
    Section { id: "sizes", title: "Sizes", lead: format!("{total} of text in all."), cards }
}

fn row_name(filename: &Option<String>, row_id: i64) -> String {
    filename.clone().unwrap_or_else(|| format!("row {row_id}"))
}

pub(super) fn duplicates(figures: &Figures) -> Section {
    let found = &figures.duplicates;
    let kinds = |title: &str, copies: &Copies, more: String| {
        let note = format!("{} to drop, in {}.{more}", number(copies.copies), counted(copies.groups, "group"));
        let bars = Body::counted(&copies.by_kind, copies.copies);
        Card::new(title, note, if copies.copies == 0 { Body::Nothing("No copies.") } else { bars })
    };
    let trivial = format!(" Tiny or from a library: {}.", number(found.trivial_kernels));
    let mut cards =
        vec![kinds("Copied rows", &found.rows, "".into()), kinds("Copied kernels", &found.kernels, trivial)];
    if !found.largest_groups.is_empty() {
        let rows = (found.largest_groups.iter())
            .map(|it| vec![row_name(&it.kept_filename, it.kept_row_id), it.group.to_string(), number(it.rows)]);
        let table = Body::Table(&[("Row kept", "code"), ("Group", "n"), ("Rows", "n")], rows.collect());
        cards.push(Card::new("Largest groups", "", table));
    }
    let splits = (figures.splits.iter())
        .map(|it| vec![it.split.clone(), number(it.rows), number(it.usable_rows), number(it.overlapping_rows)]);
    if !figures.splits.is_empty() {
        let table =
            Body::Table(&[("Split", ""), ("Rows", "n"), ("Usable", "n"), ("Overlapping", "n")], splits.collect());
        cards.push(Card::new("Overlap between splits", "Rows with a copy or a shared kernel in another split.", table));
    }
    cards.extend(figures.contamination.as_ref().map(contamination));
    let splits = if figures.splits.is_empty() { " The input has no splits that could overlap." } else { "" };
    let lead = format!("Copies, by how they differ from the one that is kept.{splits}");
    Section { id: "duplicates", title: "Duplicates and leakage", lead, cards }
}

fn contamination(found: &Contamination) -> Card {
    let rows = found.examples.iter().map(|it| {
        let kernel = it.kernel.clone().unwrap_or_else(|| "whole row".into());
        let other = format!("{}: {}", it.other_index, row_name(&it.other_filename, it.other_row_id));
        vec![row_name(&it.filename, it.row_id), kernel, other, it.kind.clone()]
    });
    let body = match found.rows {
        0 => Body::Nothing("Nothing is shared."),
        _ => Body::Table(&[("Row", "code"), ("Kernel", "code"), ("Copy in", "code"), ("Kind", "")], rows.collect()),
    };
    let (rows, kernels) = (counted(found.whole_rows, "whole row"), counted(found.kernels, "kernel"));
    Card::new("Overlap with other indexes", format!("{rows} and {kernels}; the first are listed."), body).wide()
}

pub(super) fn toolchains(figures: &Figures) -> Section {
    let roles = ["NVIDIA target", "AMD target", "CUDA host", "HIP host", "HIP device"];
    let mut rows = Vec::new();
    for (role, found) in roles.into_iter().zip(&figures.toolchains) {
        rows.extend(found.rows.iter().map(|it| vec![role.into(), it.name.clone(), number(it.count)]));
        if found.distinct > found.rows.len() {
            rows.push(vec![role.into(), format!("and {} more", found.distinct - found.rows.len()), "".into()]);
        }
    }
    let table = Body::unless_empty(rows, |rows| {
        Body::Table(&[("Part", "word"), ("Built for or by", "code"), ("Rows", "n")], rows)
    });
    let left = &figures.leftovers;
    let note = format!("CUDA names left in HIP sources, by rows. In all: {}.", counted(left.rows, "row"));
    let cards = vec![
        Card::new("Targets and compilers", "", table),
        Card::new("HIPIFY leftovers", note, Body::unless_empty(left.names.clone(), Body::Chips)),
    ];
    Section { id: "toolchains", title: "Toolchains", lead: "What built and translated the rows.".into(), cards }
}
