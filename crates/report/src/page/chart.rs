//! Charts with axes, as SVG.

use std::ops::Range;

use askama::Template;

use crate::wording::{counted, number};

/// The plot's edges within the picture, which is 400 by 230.
const X: Range<f64> = 50.0..388.0;
const Y: Range<f64> = 186.0..10.0;
const MOST_LABELS: usize = 6;

#[derive(Template)]
#[template(path = "chart.html")]
pub(super) struct Chart {
    x_title: &'static str,
    y_title: &'static str,
    x_ticks: Vec<(f64, String)>,
    y_ticks: Vec<(f64, String)>,
    marks: Vec<Mark>,
    /// A dashed line from one point to another.
    guide: Option<[f64; 4]>,
}

struct Mark {
    /// Left, top, width and height.
    area: [f64; 4],
    ink: &'static str,
    opacity: f64,
    tip: String,
}

/// One bin of a histogram.
pub(super) struct Bin {
    /// What its tick says, if it has one.
    pub tick: Option<String>,
    pub range: String,
    /// A count per series.
    pub counts: Vec<u64>,
}

/// The place that lies `share` of the way along an edge.
fn along(edge: &Range<f64>, share: f64) -> f64 {
    edge.start + (edge.end - edge.start) * share
}

impl Chart {
    /// Bars side by side for each of `series`, given as name and ink. `tick_at` is how far into its bin a tick is.
    pub fn histogram(titles: [&'static str; 2], series: &[(&str, &'static str)], bins: &[Bin], tick_at: f64) -> Self {
        let highest = bins.iter().flat_map(|bin| &bin.counts).copied().max().unwrap_or(0).max(1);
        let steps = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
        let step = steps.into_iter().find(|step| highest.div_ceil(*step) <= 5).unwrap_or(highest);
        let top = highest.next_multiple_of(step);
        let x = |bin: f64| along(&X, bin / bins.len() as f64);
        let y = |count: u64| along(&Y, count as f64 / top as f64);
        let width = (x(1.0) - x(0.0)) * 0.84 / series.len() as f64;
        let mut marks = Vec::new();
        for (place, bin) in bins.iter().enumerate() {
            for (slot, (&count, (name, ink))) in bin.counts.iter().zip(series).enumerate().filter(|it| *it.1.0 > 0) {
                // One row among 100,000 must still show.
                let height = (Y.start - y(count)).max(1.0);
                let area = [x(place as f64 + 0.08) + width * slot as f64, Y.start - height, width, height];
                marks.push(Mark { area, ink, opacity: 1.0, tip: format!("{name}, {}: {}", bin.range, number(count)) });
            }
        }
        let ticks = bins.iter().enumerate().filter_map(|(at, bin)| Some((x(at as f64 + tick_at), bin.tick.clone()?)));
        Self {
            x_title: titles[0],
            y_title: titles[1],
            x_ticks: thinned(ticks.collect()),
            y_ticks: (0..=top / step).map(|tick| (y(tick * step), brief(tick * step))).collect(),
            marks,
            guide: None,
        }
    }

    /// Cells of a third of a doubling on both axes, darker where they hold more pairs, and the line of equality.
    pub fn grid(titles: [&'static str; 2], cells: &[[u64; 3]]) -> Self {
        let places = || cells.iter().flat_map(|&[x, y, _]| [x, y]);
        let (low, high) = (places().min().unwrap_or(0) / 3 * 3, (places().max().unwrap_or(0) + 1).next_multiple_of(3));
        let at = |edge, cell: u64| along(edge, (cell - low) as f64 / (high - low) as f64);
        let fullest = cells.iter().map(|cell| cell[2]).max().unwrap_or(1).max(2) as f64;
        let start = |cell: u64| number((cell as f64 / 3.0).exp2().ceil() as u64);
        let mark = |&[x, y, pairs]: &[u64; 3]| Mark {
            area: [at(&X, x), at(&Y, y + 1), at(&X, x + 1) - at(&X, x) - 0.6, at(&Y, y) - at(&Y, y + 1) - 0.6],
            ink: "both",
            opacity: 0.3 + 0.7 * (pairs as f64).log(fullest),
            tip: format!("SASS from {}, AMDGCN from {}: {}", start(x), start(y), counted(pairs, "pair")),
        };
        let ticks =
            |edge| thinned((low..=high).step_by(3).map(|cell| (at(edge, cell), power_of_two(cell / 3))).collect());
        Self {
            x_title: titles[0],
            y_title: titles[1],
            x_ticks: ticks(&X),
            y_ticks: ticks(&Y),
            marks: cells.iter().map(mark).collect(),
            guide: Some([X.start, Y.start, X.end, Y.end]),
        }
    }
}

fn thinned(ticks: Vec<(f64, String)>) -> Vec<(f64, String)> {
    let stride = ticks.len().div_ceil(MOST_LABELS).max(1);
    ticks.into_iter().step_by(stride).collect()
}

fn power_of_two(power: u64) -> String {
    format!("{}{}", 1 << (power % 10), ["", "K", "M"].get(power as usize / 10).unwrap_or(&"G"))
}

/// A round count in few characters.
fn brief(count: u64) -> String {
    match count {
        1_000_000.. => format!("{}M", count as f64 / 1e6),
        1000.. => format!("{}k", count as f64 / 1e3),
        _ => count.to_string(),
    }
}
