//! Two runs side by side.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value};
use warpwave_call::{Error, Result};
use warpwave_store::Index;

use crate::figures::Figures;
use crate::study::Study;
use crate::text::Table;
use crate::wording::{UNKNOWN, clip, number, percent, ratio};

/// The figures that have a name, as any version's `report.json` holds them.
#[derive(Deserialize)]
pub(crate) struct NamedFigures {
    pub summary: Map<String, Value>,
    rows_by_check: BTreeMap<String, u64>,
}

impl NamedFigures {
    pub fn of(figures: &Figures) -> Self {
        Self { summary: figures.summary.by_name(), rows_by_check: figures.rows_by_check.clone() }
    }

    fn read(path: &Path) -> Result<Self> {
        if path.is_dir() {
            return Ok(Self::of(&Study::of(&Index::open(path)?, &[])?.figures));
        }
        let file = std::fs::File::open(path).map_err(|cause| Error::Io { path: path.into(), cause })?;
        serde_json::from_reader(std::io::BufReader::new(file)).map_err(|cause| Error::BadIndex {
            folder: path.into(),
            cause: format!("it is neither an index's folder nor its report.json ({cause})"),
        })
    }

    /// A figure of the summary, or the rows that a check found.
    pub fn get(&self, name: &str) -> Option<f64> {
        let rows = || self.rows_by_check.get(name).map_or(0.0, |&rows| rows as f64);
        self.summary.get(name).map_or_else(|| Some(rows()), Value::as_f64)
    }
}

pub(crate) fn table(figures: &Figures, earlier: &Path) -> Result<String> {
    let (before, after) = (NamedFigures::read(earlier)?, NamedFigures::of(figures));
    let checks: BTreeSet<&String> = before.rows_by_check.keys().chain(after.rows_by_check.keys()).collect();
    let row = |name: &String, [old, new]: [Option<f64>; 2]| {
        let [shown_old, shown_new] = [old, new].map(|value| show(name, value));
        vec![
            clip(name),
            shown_old,
            shown_new,
            old.zip(new).map_or(UNKNOWN.into(), |(old, new)| change(name, new - old)),
        ]
    };
    let summary = after
        .summary
        .iter()
        .map(|(name, new)| row(name, [before.summary.get(name).and_then(Value::as_f64), new.as_f64()]));
    let mut out = Table::new(["Figure", "Before", "After", "Change"], 1, summary).plain();
    if !checks.is_empty() {
        let rows = checks.into_iter().map(|name| row(name, [before.get(name), after.get(name)]));
        out += &format!("\n{}", Table::new(["Rows by check", "Before", "After", "Change"], 1, rows).plain());
    }
    Ok(out)
}

fn show(name: &str, value: Option<f64>) -> String {
    match name.rsplit('_').next() {
        Some("share") => percent(value),
        Some("ratio") => ratio(value),
        _ => value.map_or(UNKNOWN.into(), |value| number(value as u64)),
    }
}

fn change(name: &str, by: f64) -> String {
    match name.rsplit('_').next() {
        _ if by == 0.0 => "0".into(),
        Some("share") => format!("{:+.1} points", by * 100.0),
        Some("ratio") => format!("{by:+.2}"),
        _ => format!("{}{}", if by < 0.0 { '-' } else { '+' }, number(by.abs() as u64)),
    }
}
