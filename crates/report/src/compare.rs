//! Two runs side by side.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value, json};
use warpwave_index::{Error, Index, Result};

use crate::Report;
use crate::figures::Figures;
use crate::figures::findings::Check;
use crate::figures::summary::Summary;
use crate::text::Table;
use crate::wording::{UNKNOWN, clip, number, percent, ratio};

/// The figures that have a name, as any version's `report.json` holds them.
#[derive(Deserialize)]
pub(crate) struct Named {
    pub summary: Map<String, Value>,
    findings: Vec<Found>,
}

#[derive(Deserialize)]
struct Found {
    check: String,
    rows: u64,
}

impl Named {
    pub fn of(summary: &Summary, findings: &[Check]) -> Self {
        let Value::Object(summary) = json!(summary) else { unreachable!("a struct is a JSON object") };
        Self { summary, findings: findings.iter().map(|it| Found { check: it.check.clone(), rows: it.rows }).collect() }
    }

    fn read(path: &Path) -> Result<Self> {
        if path.is_dir() {
            let Figures { summary, findings, .. } = Report::of(&Index::open(path)?, &[])?.figures;
            return Ok(Self::of(&summary, &findings));
        }
        let file = std::fs::File::open(path).map_err(|cause| Error::Io { path: path.into(), cause })?;
        serde_json::from_reader(std::io::BufReader::new(file)).map_err(|cause| Error::BadIndex {
            folder: path.into(),
            cause: format!("it is neither an index's folder nor its report.json ({cause})"),
        })
    }

    /// A figure of the summary, or the rows that a check found.
    pub fn get(&self, name: &str) -> Option<f64> {
        let rows = || self.findings.iter().filter(|it| it.check == name).fold(0.0, |sum, it| sum + it.rows as f64);
        self.summary.get(name).map_or_else(|| Some(rows()), Value::as_f64)
    }
}

pub(crate) fn table(figures: &Figures, earlier: &Path) -> Result<String> {
    let (before, after) = (Named::read(earlier)?, Named::of(&figures.summary, &figures.findings));
    let mut checks: Vec<&String> = before.findings.iter().chain(&after.findings).map(|it| &it.check).collect();
    checks.sort();
    checks.dedup();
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
