//! Lays a pair out in as many columns as the terminal has room for.

use warpwave_analysis::view::PairView;
use warpwave_schema::record::Vendor;

use super::selection::Selection;
use super::styled::{Line, Role, cell, trim_end};
use super::{figures, listings, verdict};
use crate::find::Match;
use crate::text::{fit, table_lines, wrap};

const SEPARATOR: &str = " │ ";
const LINKED: &str = " = ";
const SEPARATOR_WIDTH: usize = 3;
const NARROWEST_COLUMN: usize = 38;
/// From this width on, the source stands beside the listings and not above them.
const THREE_COLUMNS: usize = 180;

const LEGEND: [(&str, Role); 7] = [
    ("float", Role::Float),
    ("memory", Role::Memory),
    ("control", Role::Control),
    ("sync", Role::Sync),
    ("convert", Role::Convert),
    ("wait, runtime", Role::Faint),
    ("integer, move", Role::Plain),
];
const LINK_LEGEND: &str = "= does the same work as its neighbour · → ← its twin is on another line · + it has several";

pub fn lines(view: &PairView, found: &Match, selection: &Selection, width: usize) -> Vec<Line> {
    let mut out = header(view, found, width);
    out.push(vec![]);
    if width >= THREE_COLUMNS {
        let each = (width - 2 * SEPARATOR_WIDTH) / 3;
        out.extend(beside(source(view, each), in_step(view, selection, each), each));
    } else {
        out.extend(source(view, width));
        out.push(vec![]);
        match (width - SEPARATOR_WIDTH) / 2 {
            each @ NARROWEST_COLUMN.. => out.extend(in_step(view, selection, each)),
            _ => out.extend(one_after_the_other(view, selection, width)),
        }
    }
    out.push(vec![]);
    let legend = LEGEND.map(|(name, role)| vec![role.span(name)]);
    let per_line = if width < 80 { 4 } else { legend.len() };
    out.extend(legend.chunks(per_line).map(|names| names.join(&Role::Plain.span(" · "))));
    if !view.links.is_empty() && width >= 2 * NARROWEST_COLUMN + SEPARATOR_WIDTH {
        out.extend(paragraph(LINK_LEGEND, Role::Faint, width));
    }
    out.into_iter().map(trim_end).collect()
}

fn header(view: &PairView, found: &Match, width: usize) -> Vec<Line> {
    let pair = &view.pair;
    let mut out: Vec<Line> = paragraph(&pair.name, Role::Heading, width).take(3).collect();
    let rule = pair.rule.map_or(String::new(), |rule| format!(" by {rule}"));
    let about = format!("{}{rule}, {} kernel, row {} ({})", pair.status, pair.origin, found.key.row_id, found.filename);
    out.push(vec![Role::Plain.span(fit(&about, width))]);
    let sentences = view.verdict.iter().flat_map(verdict::sentences);
    out.extend(sentences.flat_map(|sentence| paragraph(&sentence, Role::Plain, width)));
    out.push(vec![]);
    let rows: Vec<_> = figures::rows(pair).into_iter().chain(view.verdict.iter().flat_map(verdict::rows)).collect();
    let (heading, body) = table_lines(&["", "NVIDIA", "AMD"], &rows, width);
    out.push(vec![Role::Heading.span(heading)]);
    out.extend(body.into_iter().map(|line| vec![Role::Plain.span(line)]));
    out
}

pub fn paragraph(text: &str, role: Role, width: usize) -> impl Iterator<Item = Line> + use<> {
    wrap(text, width).into_iter().map(move |line| vec![role.span(line)])
}

fn blank(width: usize) -> Line {
    vec![Role::Plain.span(" ".repeat(width))]
}

fn in_step(view: &PairView, selection: &Selection, each: usize) -> Vec<Line> {
    let join = |row: listings::ListingsLine| {
        let sides = row.sides.map(|side| side.unwrap_or_else(|| blank(each)));
        [sides.nvidia, sides.amd].join(&Role::Plain.span(if row.is_linked { LINKED } else { SEPARATOR }))
    };
    listings::rows(view, selection, each).into_iter().map(join).collect()
}

fn one_after_the_other(view: &PairView, selection: &Selection, width: usize) -> Vec<Line> {
    let rows = listings::rows(view, selection, width);
    let side = |vendor: Vendor| rows.iter().filter_map(move |row| row.sides[vendor].clone());
    side(Vendor::Cuda).chain([vec![]]).chain(side(Vendor::Hip)).collect()
}

/// Two columns, of which the left has lines of `left_width`.
fn beside(left: Vec<Line>, right: Vec<Line>, left_width: usize) -> Vec<Line> {
    let height = left.len().max(right.len());
    let (mut left, mut right) = (left.into_iter(), right.into_iter());
    let mut line = || [left.next().unwrap_or_else(|| blank(left_width)), right.next().unwrap_or_default()];
    (0..height).map(|_| line().join(&Role::Plain.span(SEPARATOR))).collect()
}

fn source(view: &PairView, width: usize) -> Vec<Line> {
    let (language, source) = match (&view.sources.nvidia, &view.sources.amd) {
        (None, Some(hip)) => ("HIP", Some(hip)),
        (cuda, _) => ("CUDA", cuda.as_ref()),
    };
    let header = source.and_then(|source| source.header.as_ref()).map(|header| format!(", {header}"));
    let line = source.and_then(|source| source.line).map(|line| format!(", line {line}"));
    let place: String = header.into_iter().chain(line).collect();
    let mut lines = vec![cell("", Role::Heading.span(format!("{language} source{place}")), width)];
    for line in source.map_or("(not in the source)", |source| &source.text).lines() {
        lines.extend(wrap(line.trim_end(), width).into_iter().map(|piece| cell("", Role::Plain.span(piece), width)));
    }
    lines
}
