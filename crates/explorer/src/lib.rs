//! Turns an index into pages: `report.html`, and the answers behind `warpwave serve`.
//!
//! This crate is internal, and changes freely. Programs use `warpwave_index`.

mod code;
mod explorer;
mod lists;
mod page;

pub use code::{Difference, Room, TextLine};
pub use explorer::Explorer;
pub use page::Document;
use warpwave_call::Result;
use warpwave_report::Report;
use warpwave_store::Index;

/// Works out an index's report, and saves it.
pub fn write(index: &Index) -> Result<Report> {
    let report = Report::of(index, &[])?;
    save(&report)?;
    Ok(report)
}

/// Writes `report.html` and `report.json` into the index's folder, each whole or not at all. An index that is too old
/// to have `overview` gets that too.
pub fn save(report: &Report) -> Result<()> {
    let index = &report.study.index;
    warpwave_report::overview::add_if_missing(index)?;
    let page = page::Offline::of(&report.study)?;
    page.keep_code(index)?;
    index.write_file("report.html", page.html.as_bytes())?;
    index.write_file("report.json", report.json().as_bytes())
}

/// The page: one document that needs nothing else. If the tables can no longer be read, it has the figures only.
pub fn html(report: &Report) -> String {
    page::Offline::of(&report.study).map_or_else(|error| page::figures_only(&report.study, &error), |page| page.html)
}
