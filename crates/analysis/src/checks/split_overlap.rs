use rustc_hash::{FxHashMap, FxHashSet};
use warpwave_schema::record::Severity;

use super::corpus::{Corpus, CorpusReport, GroupMember};
use super::{Check, Rule, Scope};

pub(super) const CHECK: Check = Check {
    name: "split_overlap",
    scope: Scope::Corpus,
    severity: Severity::Warning,
    finds: "A row that has a copy or near copy, or shares a kernel that is not trivial, in another split of the input.",
    remedy: "Scores on that split are inflated. Let `export` make the splits.",
    rule: Rule::Corpus(run),
};

/// The split that a group belongs to, and its first row there.
struct Home<'a> {
    split: &'a str,
    row_id: i64,
}

/// A group belongs to `train` if it is there, else to its first split. Its rows in other splits are reported, once.
fn run(corpus: &Corpus, report: &mut CorpusReport) {
    if corpus.rows.splits.distinct() < 2 {
        return;
    }
    let members = corpus.copies.iter().filter_map(|member| Some((member, corpus.rows.split(member.row_id)?)));
    let group = |member: &GroupMember| (member.pair_id.is_some(), member.group);
    let mut homes = FxHashMap::default();
    for (member, split) in members.clone() {
        let home = homes.entry(group(member)).or_insert(Home { split, row_id: member.row_id });
        if split == "train" && home.split != "train" {
            *home = Home { split, row_id: member.row_id };
        }
    }
    let mut reported = FxHashSet::default();
    for (member, split) in members {
        let Home { split: home, row_id } = homes[&group(member)];
        if split != home && reported.insert(member.row_id) {
            let what = member.pair_id.map_or("this row".into(), |pair_id| format!("the kernel of pair {pair_id}"));
            let name = corpus.rows.filename(row_id).map(|name| format!(" ({name})")).unwrap_or_default();
            let message = format!("{what}, in {split}, is in one group of copies with row {row_id}{name} in {home}");
            report.add(member.row_id, None, message);
        }
    }
}
