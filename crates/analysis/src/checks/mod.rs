//! The quality checks: one file each, and one registry from which findings, the report and the docs come.

use rustc_hash::FxHashSet;
use warpwave_features::cell::Parsed;
use warpwave_features::row::ParsedRow;
use warpwave_schema::record::{Conclusion, Finding};
use warpwave_verify::Verified;

pub use check::{Check, Scope};
use check::{Report, Rule};

mod ambiguous_match;
mod ambiguous_text;
mod assumes_32_lanes;
mod bad_fatbin;
mod check;
pub mod corpus;
mod cuda_leftovers;
mod cut_short;
mod dangling_branch;
mod device_mismatch;
mod different_parameters;
mod different_results;
mod email_address;
mod empty_cell;
mod foreign_translation;
mod home_path;
mod host_mismatch;
mod invalid_utf8;
mod library_only;
mod missing_cell;
mod mixed_architectures;
mod mixed_compilers;
mod no_kernel;
mod one_sided_atomics;
mod one_sided_barriers;
mod one_sided_body;
mod one_sided_flush;
mod one_sided_fp64;
mod one_sided_kernel;
mod over_limit;
mod overlong_row;
mod pasted_text;
pub mod personal;
mod repeated_filename;
mod size_ratio;
mod source_mismatch;
mod split_overlap;
mod tool_message;
mod unparsed_lines;
mod unreadable_cell;
mod untranslated_source;
mod wrong_kind;

/// Every check, in the order in which a row's findings are written.
pub const ALL: &[Check] = &[
    missing_cell::CHECK,
    empty_cell::CHECK,
    unreadable_cell::CHECK,
    over_limit::CHECK,
    invalid_utf8::CHECK,
    cut_short::CHECK,
    wrong_kind::CHECK,
    tool_message::CHECK,
    unparsed_lines::CHECK,
    bad_fatbin::CHECK,
    dangling_branch::CHECK,
    pasted_text::CHECK,
    ambiguous_text::CHECK,
    no_kernel::CHECK,
    library_only::CHECK,
    one_sided_kernel::CHECK,
    ambiguous_match::CHECK,
    different_parameters::CHECK,
    different_results::CHECK,
    one_sided_body::CHECK,
    one_sided_barriers::CHECK,
    one_sided_atomics::CHECK,
    one_sided_fp64::CHECK,
    one_sided_flush::CHECK,
    assumes_32_lanes::CHECK,
    size_ratio::CHECK,
    source_mismatch::CHECK,
    host_mismatch::CHECK,
    device_mismatch::CHECK,
    untranslated_source::CHECK,
    foreign_translation::CHECK,
    cuda_leftovers::CHECK,
    overlong_row::CHECK,
    home_path::CHECK,
    email_address::CHECK,
    repeated_filename::CHECK,
    mixed_architectures::CHECK,
    mixed_compilers::CHECK,
    split_overlap::CHECK,
];

/// A row's findings.
pub(crate) fn run(row: &ParsedRow, verified: &[Verified]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for check in ALL {
        let mut report = Report { check, column: None, kernel: None, findings: &mut findings };
        match check.rule {
            Rule::Cell(run) => row.cells.iter().for_each(|cell| {
                report.column = Some(cell.column);
                run(cell, &mut report);
            }),
            Rule::Twin(run) => row.program.twins.iter().for_each(|twin| run(twin, row.codes(twin), &mut report)),
            Rule::Paired(run) => row.program.twins.iter().for_each(|twin| {
                if let Some(codes) = row.codes(twin).both() {
                    report.kernel = Some(codes.nvidia);
                    run(codes, &mut report);
                }
            }),
            Rule::Verdict(run) => verified.iter().for_each(|verified| run(verified, &mut report)),
            Rule::Unjudged(run) => {
                let judged = verified.iter().map(|it| &it.verdict).filter(|it| it.verdict != Conclusion::Unknown);
                let judged: FxHashSet<&str> = judged.map(|verdict| &*verdict.hip_symbol).collect();
                for twin in &row.program.twins {
                    let unjudged = row.codes(twin).amd.filter(|code| !judged.contains(&*code.symbol));
                    unjudged.inspect(|code| run(twin, code, &mut report));
                }
            }
            Rule::Row(run) => run(row, &mut report),
            Rule::Corpus(_) => {}
        }
    }
    findings
}

/// The findings of a text that stands in no row.
pub(crate) fn run_on_cell(cell: &Parsed) -> Vec<Finding> {
    let mut findings = Vec::new();
    for check in ALL {
        if let (Rule::Cell(run), Scope::Cell) = (&check.rule, check.scope) {
            run(cell, &mut Report { check, column: None, kernel: None, findings: &mut findings });
        }
    }
    findings
}

/// The findings of the checks that compare rows, each with its `row_id` and in that order.
pub fn run_on_corpus(corpus: &corpus::Corpus) -> Vec<(i64, Finding)> {
    let mut findings = Vec::new();
    for check in ALL {
        if let Rule::Corpus(run) = check.rule {
            run(
                corpus,
                &mut corpus::CorpusReport { check: check.name, severity: check.severity, findings: &mut findings },
            );
        }
    }
    findings.sort_by_key(|(row_id, _)| *row_id);
    findings
}
