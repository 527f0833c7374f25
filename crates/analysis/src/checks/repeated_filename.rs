use warpwave_schema::record::Severity;

use super::corpus::{Corpus, CorpusReport};
use super::{Check, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "repeated_filename",
    scope: Scope::Corpus,
    severity: Severity::Note,
    finds: "A row whose `filename` another row has too.",
    remedy: "Join on `row_id`. If the rows are also duplicates, two trees of one data set may have been read.",
    rule: Rule::Corpus(run),
};

fn run(corpus: &Corpus, report: &mut CorpusReport) {
    let name = |place: &u32| corpus.rows.filenames.at(*place as usize);
    let mut by_name: Vec<u32> = (0..corpus.rows.ids.len() as u32).filter(|place| name(place).is_some()).collect();
    by_name.sort_unstable_by_key(name);
    let namesakes = by_name.chunk_by(|a, b| name(a) == name(b)).filter(|places| places.len() > 1);
    let mut repeated: Vec<_> = namesakes.flat_map(|places| places.iter().map(|&place| (place, places.len()))).collect();
    repeated.sort_unstable();
    for (place, rows) in repeated {
        report.add(corpus.rows.ids[place as usize], None, format!("{rows} rows have this filename"));
    }
}
