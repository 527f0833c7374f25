//! What an export wrote, and what it left out.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use warpwave_store::Index;

use crate::example::Example;
use crate::options::Options;
use crate::reason::Reason;
use crate::split::Splits;
use crate::tokenizer::is_hub_name;

/// What an export wrote, and what it left out. Examples and dropped kernels add up to `kernels`, if the pieces of a
/// kernel count as one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// Rows in the index.
    pub rows: u64,
    /// Rows with an error. Some list no kernel, and so add nothing to `dropped`.
    pub rows_with_errors: u64,
    /// Kernels in the index, as `warpwave index` counts them: a pair once, and none that only a source defines.
    pub kernels: u64,
    /// What each split holds.
    #[serde(serialize_with = "by_name")]
    pub splits: Vec<SplitSummary>,
    /// Whether those are the input's own splits.
    pub keeps_input_splits: bool,
    /// Kernels left out.
    pub dropped: BTreeMap<Reason, u64>,
    /// Examples that use a function or variable that they do not define.
    pub with_outside_symbols: u64,
    /// Examples whose output uses a function or variable that their input does not name.
    pub with_unseen_symbols: u64,
    /// Examples whose output is the same text as their input.
    pub with_equal_sides: u64,
    /// Examples whose output was found not to be judgeable by running.
    pub unjudgeable: u64,
    /// Examples whose `judgeable` is null.
    pub untested: u64,
    /// Kernels that were cut into pieces.
    pub cut_kernels: u64,
    /// Examples that are a piece of one of those.
    pub pieces: u64,
    /// What the user should know before training, such as that a split is empty.
    pub warnings: Vec<String>,
}

/// What one split holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SplitSummary {
    /// Its name, which is also its folder's.
    #[serde(skip)]
    pub name: String,
    /// Examples.
    pub examples: u64,
    /// Their tokens, if there was a tokenizer.
    pub tokens: Option<u64>,
}

fn by_name<S: Serializer>(splits: &[SplitSummary], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(splits.iter().map(|split| (&split.name, split)))
}

impl Summary {
    pub(crate) fn new(index: &Index, splits: &Splits, counts_tokens: bool) -> Self {
        let counts = &index.manifest().counts;
        let records = |table| counts.tables.get(table).copied().unwrap_or(0);
        let empty =
            |name: &String| SplitSummary { name: name.clone(), examples: 0, tokens: counts_tokens.then_some(0) };
        Self {
            rows: records("rows"),
            rows_with_errors: records("rows").saturating_sub(counts.usable_rows),
            kernels: counts.kernels(),
            splits: splits.names.iter().map(empty).collect(),
            keeps_input_splits: splits.shares.is_none(),
            dropped: BTreeMap::new(),
            with_outside_symbols: 0,
            with_unseen_symbols: 0,
            with_equal_sides: 0,
            unjudgeable: 0,
            untested: 0,
            cut_kernels: 0,
            pieces: 0,
            warnings: Vec::new(),
        }
    }

    /// Examples in all splits.
    pub fn examples(&self) -> u64 {
        self.splits.iter().map(|split| split.examples).sum()
    }

    pub(crate) fn drop(&mut self, reason: Reason, kernels: u64) {
        if kernels > 0 {
            *self.dropped.entry(reason).or_default() += kernels;
        }
    }

    pub(crate) fn add(&mut self, split: usize, example: &Example) {
        self.with_outside_symbols += u64::from(example.outside_symbols.is_some());
        self.with_unseen_symbols += u64::from(example.unseen_symbols.is_some());
        self.with_equal_sides += u64::from(example.equal_sides);
        self.unjudgeable += u64::from(example.judgeable == Some(false));
        self.untested += u64::from(example.judgeable.is_none());
        self.cut_kernels += u64::from(example.piece == Some(0));
        self.pieces += u64::from(example.piece.is_some());
        let split = &mut self.splits[split];
        split.examples += 1;
        split.tokens = split.tokens.zip(example.tokens()).map(|(sum, tokens)| sum + tokens as u64);
    }

    /// Each count of examples that deserve a look, with what it counts.
    pub fn marks(&self) -> impl Iterator<Item = (u64, &'static str)> {
        let untested = (self.untested, "were not tested for that; --drop-unjudgeable tests all");
        let always = [
            (self.with_outside_symbols, "use a symbol that they do not define"),
            (self.with_unseen_symbols, "use a symbol in the output that the input does not show"),
            (self.with_equal_sides, "have two equal sides"),
            (self.unjudgeable, "have an output that no translation can be run against"),
        ];
        always.into_iter().chain((self.untested > 0).then_some(untested))
    }

    /// Adds the warnings, once every example has been counted.
    pub(crate) fn warn(&mut self, splits: &Splits) {
        if splits.input_has_splits && splits.shares.is_some() {
            let effect =
                "so rows that the input holds out may now be in train; leave out --split and --split-by to keep them";
            self.warnings.push(format!("the input has splits of its own, and the call has made new ones, {effect}"));
        }
        if let Some(kernels) = self.dropped.get(&Reason::Misplaced) {
            self.warnings.push(format!(
                "{kernels} kernel(s) were not found where the index says; if an input or warpwave has changed since, \
                 index the inputs again"
            ));
        }
        if self.examples() == 0 {
            return self
                .warnings
                .push("no kernel is left, so the data set is empty and `datasets` cannot load it".into());
        }
        let cure = if self.keeps_input_splits { "filter less" } else { "give it a larger share, filter less" };
        for (number, SplitSummary { name, examples, .. }) in self.splits.iter().enumerate() {
            if *examples == 0 && splits.is_expected(number) {
                let effect = "so `datasets` will not list it";
                self.warnings.push(format!("the {name} split is empty, {effect}; {cure}, or index more rows"));
            }
        }
    }

    /// What `export.json` says of the export.
    pub(crate) fn json(&self, index: &Index, options: &Options) -> Value {
        // Folders on this machine are of no use to whoever gets the data set, and need not be UTF-8.
        let last_part = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let against = options.against.iter().map(|path| last_part(path).into());
        let tokenizer =
            options.tokenizer.clone().map(|name| if is_hub_name(&name) { name } else { last_part(name.as_ref()) });
        let options = Options { against: against.collect(), tokenizer, ..options.clone() };
        json!({ "index": index.manifest().identity(), "options": options, "summary": self })
    }
}
