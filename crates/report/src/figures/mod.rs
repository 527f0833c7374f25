//! The figures, worked out from the tables. `report.json` is these structs, and the page is drawn from them.
//!
//! Tables are streamed a part per thread.

pub(crate) mod duplicates;
pub(crate) mod findings;
mod fitness;
pub(crate) mod funnel;
pub(crate) mod leftovers;
mod losses;
pub(crate) mod opcodes;
pub(crate) mod pairs;
mod phrase_book;
pub(crate) mod rows;
pub(crate) mod sample;
mod spread;
pub(crate) mod summary;
mod table;
pub(crate) mod tally;
mod verdicts;

use std::collections::BTreeMap;

use serde::Serialize;
use warpwave_call::Result;
use warpwave_compare::vendors::Review;
use warpwave_input::Location;
use warpwave_store::{Index, PairKey};

use crate::fates::FilterResults;
use crate::fates::overlaps::Contamination;
use crate::wording::clip;
use fitness::{Fitness, FitnessEvidence};
use funnel::Funnels;
use losses::Losses;
use summary::Summary;

/// The version of `report.json`'s layout. New keys do not change it.
const FORMAT_VERSION: u32 = 1;
const INPUTS_NAMED: usize = 20;
const KERNELS_REVIEWED: usize = 20;

/// What `report.json` holds.
#[derive(Serialize)]
pub struct Figures {
    pub(crate) format_version: u32,
    pub(crate) tool_version: String,
    /// How many inputs the job had.
    pub input_count: usize,
    /// The names of the first of them.
    pub inputs: Vec<String>,
    pub(crate) skipped_inputs: usize,
    pub(crate) verdict: Fitness,
    pub(crate) summary: Summary,
    pub(crate) funnels: Funnels,
    pub(crate) losses: Losses,
    /// The rows that each check found.
    pub rows_by_check: BTreeMap<String, u64>,
    pub(crate) findings: Vec<findings::CheckFindings>,
    pub(crate) sizes: Vec<rows::ColumnSizes>,
    pub(crate) pair_statuses: Vec<tally::Counted>,
    pub(crate) verdicts: Option<verdicts::Verdicts>,
    pub(crate) review: Review,
    pub(crate) review_headline: String,
    pub(crate) vendors: pairs::VendorComparison,
    pub(crate) opcodes: Vec<opcodes::OpcodeCoverage>,
    pub(crate) opcodes_together: opcodes::Together,
    pub(crate) phrase_book: Option<phrase_book::PhraseBook>,
    pub(crate) duplicates: duplicates::Duplicates,
    pub(crate) splits: Vec<rows::SplitCounts>,
    pub(crate) contamination: Option<Contamination>,
    pub(crate) toolchains: Vec<rows::ToolchainCounts>,
    pub(crate) leftovers: leftovers::Leftovers,
    pub(crate) sample: Vec<sample::SampledPair>,
    /// The rows with a `split_overlap` finding, in order.
    #[serde(skip)]
    pub across_splits: Vec<i64>,
}

impl Figures {
    /// The rows that the figures give as examples.
    pub fn named_rows(&self) -> impl Iterator<Item = i64> {
        (self.sample.iter().map(|pair| pair.row_id))
            .chain(self.review.kernels.iter().map(|kernel| kernel.row_id))
            .chain(self.phrase_book.iter().flat_map(|book| book.example_rows()))
            .chain(self.duplicates.largest_groups.iter().filter_map(|group| group.kept_row_id))
            .chain(self.contamination.iter().flat_map(|shared| &shared.examples).map(|example| example.row_id))
    }

    /// The first lines of the sampled pairs.
    pub fn excerpts(&self) -> impl Iterator<Item = (PairKey, &impl Serialize)> {
        self.sample.iter().map(|pair| (pair.code.key, &pair.code))
    }

    /// The names of the largest splits.
    pub fn split_names(&self) -> impl Iterator<Item = &str> {
        self.splits.iter().map(|split| split.split.as_str())
    }

    /// Bytes of text in all cells.
    pub fn text_bytes(&self) -> u64 {
        self.sizes.iter().map(|size| size.total_bytes).sum()
    }

    /// Bytes of text in the largest cell.
    pub fn largest_cell_bytes(&self) -> u64 {
        self.sizes.iter().filter_map(|size| size.bytes.max).max().unwrap_or(0)
    }

    /// How many records of `api_use` are leftovers.
    pub fn leftover_records(&self) -> u64 {
        self.leftovers.records
    }

    pub(crate) fn of(index: &Index, fates: &FilterResults) -> Result<Self> {
        let findings = findings::read(index)?;
        let rows = rows::read(index, fates, &findings.across_splits)?;
        let pairs = pairs::read(index, fates, &sample::read(index, fates)?)?;
        let duplicates = duplicates::read(index, fates, pairs.counts.copies)?;
        let (opcodes, opcodes_together) = opcodes::read(index, &pairs.studied)?;
        let contamination = fates.overlaps.contamination();
        let verdicts = verdicts::read(index)?;
        let summary =
            Summary::of(&rows.counts, &pairs, &findings, &duplicates, contamination.as_ref(), verdicts.as_ref());
        let inputs = &index.manifest().inputs;
        let skipped_inputs = inputs.iter().filter(|input| input.skipped.is_some()).count();
        let evidence = FitnessEvidence {
            summary: &summary,
            rows: &rows.counts,
            pairs: &pairs.counts,
            rows_by_check: &findings.rows_by_check,
            skipped_inputs,
        };
        let mut review = Review::of_worst(index, KERNELS_REVIEWED)?;
        for kernel in &mut review.kernels {
            kernel.name = clip(&kernel.name);
            kernel.filename = kernel.filename.as_deref().map(clip);
        }
        let mut verdict = evidence.fitness();
        // Whoever indexes their own files asks first how the port went.
        if review.compared > 0 && inputs.iter().all(|input| matches!(input.location, Location::Loose { .. })) {
            let as_corpus = std::mem::replace(&mut verdict.headline, review.headline());
            verdict.reasons.insert(0, format!("As a corpus: {}.", as_corpus.to_lowercase()));
        }
        let funnels = Funnels::of(&summary, &pairs.counts);
        Ok(Self {
            format_version: FORMAT_VERSION,
            tool_version: env!("CARGO_PKG_VERSION").into(),
            input_count: inputs.len(),
            inputs: inputs.iter().take(INPUTS_NAMED).map(|input| clip(&input.name)).collect(),
            skipped_inputs,
            verdict,
            review_headline: review.headline(),
            review,
            losses: Losses::of(&funnels, &rows.errors, &duplicates.rows),
            funnels,
            summary,
            rows_by_check: findings.rows_by_check,
            findings: findings.checks,
            sizes: rows.sizes,
            pair_statuses: pairs.statuses,
            verdicts,
            vendors: pairs.comparison,
            opcodes,
            opcodes_together,
            phrase_book: phrase_book::read(index)?,
            duplicates,
            splits: rows.splits,
            contamination,
            toolchains: rows.toolchains,
            leftovers: leftovers::read(index, rows.counts.with_leftovers)?,
            sample: pairs.sample,
            across_splits: findings.across_splits,
        })
    }
}
