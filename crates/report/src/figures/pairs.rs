//! What the `pairs` table says: the funnel of kernels, and NVIDIA against AMD.

use std::collections::BTreeMap;

use serde::Serialize;
use warpwave_call::Result;
use warpwave_schema::record::{Class, Limiter, Mix, Origin, Pair, PairStatus};
use warpwave_schema::{ByVendor, projection};
use warpwave_store::{Index, PairKey};

use super::duplicates::ByKind;
use super::sample::{PairExcerpt, SHOWN, SampledPair};
use super::spread::{Distribution, ValueCounts};
use super::table::{Shuffled, fold, shuffled};
use super::tally::{Counted, Lowest, commonest, entry, merged};
use super::verdicts::ByConclusion;
use crate::fates::{Fate, FilterResults, Standing};
use crate::wording::clip;

/// Pairs in which opcodes are looked at together.
const STUDIED: usize = 2000;

#[derive(Serialize)]
pub struct VendorComparison {
    /// True if the figures are over the surviving pairs; if there are none, they are over all kernels.
    pub of_distinct_pairs: bool,
    pub sass: VendorSpread,
    pub amdgcn: VendorSpread,
    pub median_instruction_ratio: Option<f64>,
    pub median_like_for_like_ratio: Option<f64>,
    /// Pairs by like-for-like ratio; key `k` is the ratios nearest to 2^(k/2).
    pub like_for_like_bins: BTreeMap<i32, u64>,
    /// Pairs by instructions on both sides: `[x, y, pairs]`, where SASS has from 2^(x/3) and AMDGCN from 2^(y/3).
    pub instruction_grid: Vec<[u64; 3]>,
}

#[derive(Serialize)]
pub struct VendorSpread {
    pub instructions: Distribution,
    pub registers: Distribution,
    /// Kernels by occupancy in tenths: up to 10%, up to 20%, and so on.
    pub occupancy_bins: [u64; 10],
    pub limiters: Vec<Counted>,
    /// Operations by class.
    pub mix: Vec<Counted>,
}

merged! {
    pub struct PairCounts {
        pub by_fate: [u64; Fate::ALL.len()],
        /// Those whose fate is to be a copy of another kernel.
        pub copies: ByKind,
        /// Those that survive.
        pub by_verdict: ByConclusion,
    }
}

pub struct Pairs {
    pub counts: PairCounts,
    pub statuses: Vec<Counted>,
    pub comparison: VendorComparison,
    pub sample: Vec<SampledPair>,
    /// A sample of the surviving pairs, in order.
    pub studied: Vec<PairKey>,
}

merged! {
    struct SideTally {
        instructions: ValueCounts,
        registers: ValueCounts,
        occupancy: [u64; 10],
        limiters: BTreeMap<String, u64>,
        mix: [u64; Class::ALL.len()],
    }
}

merged! {
    struct PairTally {
        counts: PairCounts,
        statuses: BTreeMap<String, u64>,
        sass: SideTally,
        amdgcn: SideTally,
        /// In millionths, like the next.
        instruction_ratios: ValueCounts,
        like_for_like_ratios: ValueCounts,
        ratio_bins: BTreeMap<i32, u64>,
        grid: BTreeMap<[u64; 2], u64>,
        sample: Lowest<Shuffled, SampledPair, SHOWN>,
        studied: Lowest<Shuffled, (), STUDIED>,
    }
}

projection! {
    struct MeasuredListing {
        arch: Option<String>,
        instructions: u32,
        occupancy: Option<f64>,
        occupancy_limiter: Option<Limiter>,
        mix: Mix => "",
    }

    struct MeasuredPair from Pair {
        key: PairKey => "",
        filename: Option<String>,
        name: String,
        status: PairStatus,
        origin: Origin,
        usable: bool,
        instruction_ratio: Option<f64>,
        like_for_like_ratio: Option<f64>,
        sass: Option<MeasuredListing> => "sass_",
        sass_registers: Option<u32>,
        amdgcn: Option<MeasuredListing> => "amdgcn_",
        amdgcn_vgprs: Option<u32>,
    }
}

impl MeasuredPair {
    fn shown(&self, code: &PairExcerpt) -> SampledPair {
        let sides = ByVendor { nvidia: self.sass.as_ref(), amd: self.amdgcn.as_ref() };
        SampledPair {
            row_id: self.key.row_id,
            pair_id: self.key.pair_id,
            filename: self.filename.as_deref().map(clip),
            name: clip(&self.name),
            architectures: sides.map(|side| side?.arch.as_deref().map(clip)),
            instructions: sides.map(|side| Some(side?.instructions.into())),
            like_for_like_ratio: self.like_for_like_ratio,
            registers: ByVendor { nvidia: self.sass_registers.map(u64::from), amd: self.amdgcn_vgprs.map(u64::from) },
            occupancy: sides.map(|side| side?.occupancy),
            code: code.clone(),
        }
    }
}

impl SideTally {
    fn add(&mut self, side: Option<&MeasuredListing>, registers: Option<u32>) {
        let Some(side) = side else { return };
        self.instructions.add(side.instructions.into());
        if let Some(registers) = registers {
            self.registers.add(registers.into());
        }
        if let Some(occupancy) = side.occupancy {
            self.occupancy[((occupancy * 10.0 - 1e-9) as usize).min(9)] += 1;
        }
        if let Some(limiter) = side.occupancy_limiter {
            *entry(&mut self.limiters, limiter.as_str()) += 1;
        }
        for (sum, class) in self.mix.iter_mut().zip(Class::ALL) {
            *sum += u64::from(side.mix[class]);
        }
    }

    fn finish(self) -> VendorSpread {
        VendorSpread {
            instructions: self.instructions.distribution(),
            registers: self.registers.distribution(),
            occupancy_bins: self.occupancy,
            limiters: commonest(self.limiters, usize::MAX),
            mix: Counted::each(Class::ALL, self.mix),
        }
    }
}

impl PairTally {
    fn compare(&mut self, kernel: &MeasuredPair) {
        self.sass.add(kernel.sass.as_ref(), kernel.sass_registers);
        self.amdgcn.add(kernel.amdgcn.as_ref(), kernel.amdgcn_vgprs);
        let millionths = |ratio: f64| (ratio * 1e6).round() as u64;
        if let Some(ratio) = kernel.instruction_ratio {
            self.instruction_ratios.add(millionths(ratio));
        }
        if let Some(ratio) = kernel.like_for_like_ratio {
            self.like_for_like_ratios.add(millionths(ratio));
            if ratio > 0.0 {
                *self.ratio_bins.entry((ratio.log2() * 2.0).round() as i32).or_default() += 1;
            }
        }
        if let (Some(sass), Some(amdgcn)) = (&kernel.sass, &kernel.amdgcn) {
            let cell = [sass, amdgcn].map(|side| (f64::from(side.instructions).log2() * 3.0) as u64);
            *self.grid.entry(cell).or_default() += 1;
        }
    }

    fn add(&mut self, kernel: MeasuredPair, fates: &FilterResults, code: &BTreeMap<PairKey, PairExcerpt>, all: bool) {
        let MeasuredPair { key, status, origin, usable, .. } = kernel;
        let fate = fates.of_kernel(Standing { key, status, origin, usable });
        *entry(&mut self.statuses, status.as_str()) += 1;
        self.counts.by_fate[fate as usize] += 1;
        if fate == Fate::KernelCopy
            && let Some(member) = fates.kernel_groups.member(key)
        {
            self.counts.copies[member.kind as usize] += 1;
        }
        if fate == Fate::Kept || all {
            self.compare(&kernel);
        }
        if fate == Fate::Kept {
            if let Some(verdict) = fates.verdict(key) {
                self.counts.by_verdict[verdict as usize] += 1;
            }
            self.studied.offer(shuffled(kernel.key), || ());
            if let Some(code) = code.get(&kernel.key) {
                self.sample.offer(shuffled(kernel.key), || kernel.shown(code));
            }
        }
    }
}

pub fn read(index: &Index, fates: &FilterResults, code: &BTreeMap<PairKey, PairExcerpt>) -> Result<Pairs> {
    let over = |all| fold(index, |tally: &mut PairTally, kernel| tally.add(kernel, fates, code, all));
    let mut tally = over(false)?;
    // A corpus of one vendor has no pairs, but its one side is still worth describing.
    let any_survives = tally.counts.by_fate[Fate::Kept as usize] > 0;
    if !any_survives {
        tally = over(true)?;
    }

    let median = |millionths: &ValueCounts| millionths.median().map(|median| median.round() / 1e6);
    let comparison = VendorComparison {
        of_distinct_pairs: any_survives,
        sass: tally.sass.finish(),
        amdgcn: tally.amdgcn.finish(),
        median_instruction_ratio: median(&tally.instruction_ratios),
        median_like_for_like_ratio: median(&tally.like_for_like_ratios),
        like_for_like_bins: tally.ratio_bins,
        instruction_grid: tally.grid.into_iter().map(|([x, y], pairs)| [x, y, pairs]).collect(),
    };
    let mut studied: Vec<PairKey> = tally.studied.0.into_keys().map(|shuffled| shuffled.key).collect();
    studied.sort_unstable();
    let sample = tally.sample.0.into_values().collect();
    Ok(Pairs { counts: tally.counts, statuses: commonest(tally.statuses, usize::MAX), comparison, sample, studied })
}
