use warpwave_schema::ColumnName;
use warpwave_schema::record::Severity;

use super::corpus::{Corpus, CorpusReport};
use super::{Check, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "mixed_compilers",
    scope: Scope::Corpus,
    severity: Severity::Note,
    finds: "A row from other compilers than most of the corpus.",
    remedy: "Group by the compiler columns of `rows` before you compare.",
    rule: Rule::Corpus(run),
};

fn run(corpus: &Corpus, report: &mut CorpusReport) {
    for (vendor, compilers) in corpus.rows.host_compilers.iter() {
        report.unusual(corpus.rows, compilers, ColumnName::HOSTS[vendor]);
    }
    report.unusual(corpus.rows, &corpus.rows.hip_device_compilers, ColumnName::HipDevice);
}
