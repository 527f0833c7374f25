use warpwave_schema::ColumnName;
use warpwave_schema::record::Severity;

use super::corpus::{Corpus, CorpusReport};
use super::{Check, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "mixed_architectures",
    scope: Scope::Corpus,
    severity: Severity::Warning,
    finds: "A row compiled for other architectures than most of the corpus.",
    remedy: "Models do worse on an architecture that they saw little of. Filter on `sass_arch` and `amdgcn_arch`.",
    rule: Rule::Corpus(run),
};

fn run(corpus: &Corpus, report: &mut CorpusReport) {
    for (vendor, architectures) in corpus.rows.architectures.iter() {
        report.unusual(corpus.rows, architectures, ColumnName::DEVICES[vendor]);
    }
}
