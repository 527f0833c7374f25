//! Thresholds on figures, for a CI job.

use std::str::FromStr;

use warpwave_analysis::checks::{self, Scope};
use warpwave_call::{Bound, Threshold};
use warpwave_schema::record::Vendor;
use warpwave_schema::{ByVendor, ColumnName};

use crate::Report;
use crate::compare::NamedFigures;
use crate::figures::Figures;
use crate::figures::summary::Summary;

const OF_VERDICTS: [&str; 8] = [
    "different_results",
    "same_pairs",
    "differing_pairs",
    "unknown_pairs",
    "verified_pairs",
    "same_share",
    "differing_share",
    "unknown_share",
];

/// A figure's name and a limit for it, written `usable_share=0.95`, `usable_share=95%` or `errors=0`.
///
/// A name is a key of `summary` in `report.json`, or a check, which stands for the rows that it found.
#[derive(Clone, Debug, PartialEq)]
pub struct Gate(Threshold);

impl FromStr for Gate {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_share = |name: &str| {
            let figures = Summary::default().by_name();
            if figures.contains_key(name) || checks::ALL.iter().any(|check| check.name == name) {
                return Ok(name.ends_with("_share"));
            }
            let names: Vec<&str> = figures.keys().map(String::as_str).collect();
            Err(format!("no figure is called {name:?}; give a check's name or one of {}", names.join(", ")))
        };
        Threshold::parse(text, is_share).map(Self)
    }
}

impl Gate {
    /// Why the report fails this gate, if it does. A figure that is unknown fails, and so does a count of faults in a
    /// corpus that has nothing to find them in.
    pub fn failure(&self, bound: Bound, report: &Report) -> Option<String> {
        let (name, figures) = (&self.0.name, &report.study.figures);
        let unknown = |cause: &str| Some(format!("{name} is unknown: {cause}"));
        if OF_VERDICTS.contains(&name.as_str()) && figures.verdicts.is_none() {
            return unknown("index the corpus with --verify");
        }
        match NamedFigures::of(figures).get(name) {
            Some(value) => {
                let on_nothing = || unknown(lack(name, figures).filter(|_| bound == Bound::Max)?);
                self.0.failure(bound, value).or_else(on_nothing)
            }
            None if name.starts_with("contaminated") => Some(format!("{name} is unknown without --against")),
            None => unknown("the corpus has nothing to measure it on"),
        }
    }
}

/// What the corpus lacks, if a figure or a check could not have counted anything in it.
fn lack(name: &str, figures: &Figures) -> Option<&'static str> {
    let summary = &figures.summary;
    let has = |column: ColumnName| figures.sizes.iter().any(|it| it.column == column.as_str() && it.total_bytes > 0);
    let of_both = |columns: ByVendor<ColumnName>| has(columns.nvidia) && has(columns.amd);
    let of_either = |columns: ByVendor<ColumnName>| has(columns.nvidia) || has(columns.amd);
    let has_source_and_listing = |vendor| has(ColumnName::SOURCES[vendor]) && has(ColumnName::DEVICES[vendor]);
    let is_of_pairs = checks::ALL.iter().any(|check| check.name == name && check.scope == Scope::Pair);
    let (has_it, lack) = match name {
        _ if summary.rows == 0 => (false, "the corpus has no rows"),
        "differing_pairs" | "differing_share" | "different_results" => {
            (summary.same_pairs > Some(0) || summary.differing_pairs > Some(0), "no pair could be verified")
        }
        "split_overlap" | "split_overlap_rows" => (figures.splits.len() > 1, "the corpus has no two splits"),
        "duplicate_kernels" | "contaminated_kernels" | "library_only" | "dangling_branch" | "mixed_architectures" => {
            (summary.kernels > 0, "the corpus has no kernels")
        }
        "no_kernel" | "unparsed_lines" => (of_either(ColumnName::DEVICES), "the corpus has no listings"),
        "one_sided_kernel" | "ambiguous_match" | "device_mismatch" => {
            (of_both(ColumnName::DEVICES), "the corpus lacks a vendor's listings")
        }
        "email_address" => (of_either(ColumnName::SOURCES), "the corpus has no sources"),
        "cuda_leftovers" | "untranslated_source" => (has(ColumnName::HipSource), "the corpus has no HIP sources"),
        "foreign_translation" => (of_both(ColumnName::SOURCES), "the corpus lacks a vendor's sources"),
        "source_mismatch" => {
            (Vendor::ALL.into_iter().any(has_source_and_listing), "no vendor has both sources and listings")
        }
        "host_mismatch" | "bad_fatbin" => (of_either(ColumnName::HOSTS), "the corpus has no host assembly"),
        _ if is_of_pairs || name == "unknown_pairs" => (summary.paired_kernels > 0, "no kernel is paired"),
        _ => return None,
    };
    (!has_it).then_some(lack)
}
