//! What the `pairs` table says: the funnel of kernels, and NVIDIA against AMD.

use std::collections::BTreeMap;

use arrow_array::{Array, Float64Array, Int64Array, StringArray};
use serde::Serialize;
use warpwave_analysis::record::{Class, Origin, PairStatus};
use warpwave_index::{Batch, Index, Result};

use super::duplicates::Dropped;
use super::sample::{Code, SHOWN, Shown};
use super::tally::{Counted, Distribution, Lowest, Values, commonest, entry, merged};
use super::{PairKey, fold, int, shuffled, text};
use crate::wording::clip;

/// Pairs in which opcodes are looked at together.
const STUDIED: usize = 2000;
/// Each side's prefix and its register column.
const SIDES: [(&str, &str); 2] = [("sass", "sass_registers"), ("amdgcn", "amdgcn_vgprs")];
const SIDE_COLUMNS: [&str; 4] = ["arch", "instructions", "occupancy", "occupancy_limiter"];

#[derive(Serialize)]
pub(crate) struct Comparison {
    /// True if the figures are over the distinct pairs; if there are none, they are over all kernels.
    pub of_distinct_pairs: bool,
    pub sass: Side,
    pub amdgcn: Side,
    pub median_instruction_ratio: Option<f64>,
    pub median_like_for_like_ratio: Option<f64>,
    /// Pairs by like-for-like ratio; key `k` is the ratios nearest to 2^(k/2).
    pub like_for_like_bins: BTreeMap<i32, u64>,
    /// Pairs by instructions on both sides: `[x, y, pairs]`, where SASS has from 2^(x/3) and AMDGCN from 2^(y/3).
    pub instruction_grid: Vec<[u64; 3]>,
}

#[derive(Serialize)]
pub(crate) struct Side {
    pub instructions: Distribution,
    pub registers: Distribution,
    /// Kernels by occupancy in tenths: up to 10%, up to 20%, and so on.
    pub occupancy_bins: [u64; 10],
    pub limiters: Vec<Counted>,
    /// Operations by class.
    pub mix: Vec<Counted>,
}

merged! {
    pub(crate) struct Counts {
        /// Compiled kernels, a pair counting once.
        pub kernels: u64,
        pub paired: u64,
        /// Paired user kernels in usable rows.
        pub usable: u64,
        pub distinct: u64,
    }
}

pub(crate) struct Pairs {
    pub counts: Counts,
    pub statuses: Vec<Counted>,
    pub comparison: Comparison,
    pub sample: Vec<Shown>,
    /// A sample of the distinct pairs, in order.
    pub studied: Vec<PairKey>,
}

merged! {
    struct SideTally {
        instructions: Values,
        registers: Values,
        occupancy: [u64; 10],
        limiters: BTreeMap<String, u64>,
        mix: [u64; Class::ALL.len()],
    }
}

merged! {
    struct Tally {
        counts: Counts,
        statuses: BTreeMap<String, u64>,
        sides: [SideTally; 2],
        /// The raw and the like-for-like ratio, in millionths.
        ratios: [Values; 2],
        ratio_bins: BTreeMap<i32, u64>,
        grid: BTreeMap<[u64; 2], u64>,
        sample: Lowest<(u64, PairKey), Shown, SHOWN>,
        studied: Lowest<(u64, PairKey), (), STUDIED>,
    }
}

/// One side's columns in a batch.
struct SideColumns<'a> {
    arch: &'a StringArray,
    instructions: &'a Int64Array,
    registers: &'a Int64Array,
    occupancy: &'a Float64Array,
    limiter: &'a StringArray,
    mix: Vec<&'a Int64Array>,
}

impl<'a> SideColumns<'a> {
    fn of(batch: &'a Batch, (isa, registers): (&str, &str)) -> Result<Self> {
        let [arch, instructions, occupancy, limiter] = SIDE_COLUMNS.map(|column| format!("{isa}_{column}"));
        Ok(Self {
            arch: batch.texts(&arch)?,
            instructions: batch.ints(&instructions)?,
            registers: batch.ints(registers)?,
            occupancy: batch.floats(&occupancy)?,
            limiter: batch.texts(&limiter)?,
            mix: Class::ALL.iter().map(|class| batch.ints(&format!("{isa}_mix_{class}"))).collect::<Result<_>>()?,
        })
    }
}

fn float(column: &Float64Array, at: usize) -> Option<f64> {
    column.is_valid(at).then(|| column.value(at))
}

impl SideTally {
    fn add(&mut self, side: &SideColumns, at: usize) {
        int(side.instructions, at).inspect(|&count| self.instructions.add(count));
        int(side.registers, at).inspect(|&count| self.registers.add(count));
        if let Some(occupancy) = float(side.occupancy, at) {
            self.occupancy[((occupancy * 10.0 - 1e-9) as usize).min(9)] += 1;
        }
        text(side.limiter, at).inspect(|limiter| *entry(&mut self.limiters, limiter) += 1);
        self.mix.iter_mut().zip(&side.mix).for_each(|(sum, column)| *sum += int(column, at).unwrap_or(0));
    }

    fn finish(self) -> Side {
        let counted = |(class, count): (Class, u64)| Counted { name: class.to_string(), count };
        Side {
            instructions: self.instructions.distribution(),
            registers: self.registers.distribution(),
            occupancy_bins: self.occupancy,
            limiters: commonest(self.limiters, usize::MAX),
            mix: Class::ALL.into_iter().zip(self.mix).map(counted).collect(),
        }
    }
}

impl Tally {
    fn compare(&mut self, sides: &[SideColumns; 2], ratios: [Option<f64>; 2], at: usize) {
        self.sides.iter_mut().zip(sides).for_each(|(tally, side)| tally.add(side, at));
        for (values, ratio) in self.ratios.iter_mut().zip(ratios) {
            ratio.inspect(|ratio| values.add((ratio * 1e6).round() as u64));
        }
        if let Some(ratio) = ratios[1].filter(|&ratio| ratio > 0.0) {
            *self.ratio_bins.entry((ratio.log2() * 2.0).round() as i32).or_default() += 1;
        }
        if let [Some(x), Some(y)] = sides.each_ref().map(|side| int(side.instructions, at)) {
            *self.grid.entry([x, y].map(|count| ((count as f64).log2() * 3.0) as u64)).or_default() += 1;
        }
    }

    fn add(&mut self, batch: &Batch, dropped: &Dropped, code: &BTreeMap<PairKey, Code>, all: bool) -> Result<()> {
        let (row_id, pair_id, usable) = (batch.ints("row_id")?, batch.ints("pair_id")?, batch.bools("usable")?);
        let (filename, name) = (batch.texts("filename")?, batch.texts("name")?);
        let (status, origin) = (batch.texts("status")?, batch.texts("origin")?);
        let ratios = [batch.floats("instruction_ratio")?, batch.floats("like_for_like_ratio")?];
        let sides = [SideColumns::of(batch, SIDES[0])?, SideColumns::of(batch, SIDES[1])?];
        for at in 0..row_id.len() {
            let key = (row_id.value(at), pair_id.value(at));
            let paired = status.value(at) == PairStatus::Paired.as_str();
            let usable = paired && usable.value(at) && origin.value(at) == Origin::User.as_str();
            let distinct = usable && !dropped.has_kernel(key);
            *entry(&mut self.statuses, status.value(at)) += 1;
            self.counts.kernels += u64::from(status.value(at) != PairStatus::SourceOnly.as_str());
            self.counts.paired += u64::from(paired);
            self.counts.usable += u64::from(usable);
            self.counts.distinct += u64::from(distinct);
            if distinct || all {
                self.compare(&sides, ratios.map(|column| float(column, at)), at);
            }
            if !distinct {
                continue;
            }
            self.studied.offer(shuffled(key), || ());
            if let Some(code) = code.get(&key) {
                self.sample.offer(shuffled(key), || Shown {
                    row_id: key.0,
                    pair_id: key.1,
                    filename: text(filename, at).map(clip),
                    name: clip(name.value(at)),
                    architectures: sides.each_ref().map(|side| text(side.arch, at).map(clip)),
                    instructions: sides.each_ref().map(|side| int(side.instructions, at)),
                    like_for_like_ratio: float(ratios[1], at),
                    registers: sides.each_ref().map(|side| int(side.registers, at)),
                    occupancy: sides.each_ref().map(|side| float(side.occupancy, at)),
                    code: code.clone(),
                });
            }
        }
        Ok(())
    }
}

pub(crate) fn read(index: &Index, dropped: &Dropped, code: &BTreeMap<PairKey, Code>) -> Result<Pairs> {
    let shared = ["row_id", "filename", "pair_id", "name", "status", "origin", "usable"];
    let mut columns: Vec<String> = shared.map(String::from).into();
    columns.extend(["instruction_ratio".into(), "like_for_like_ratio".into()]);
    for (isa, registers) in SIDES {
        columns.extend(SIDE_COLUMNS.map(|column| format!("{isa}_{column}")));
        columns.extend(Class::ALL.map(|class| format!("{isa}_mix_{class}")));
        columns.push(registers.into());
    }
    let over = |all| fold(index, "pairs", &columns, |tally: &mut Tally, batch| tally.add(batch, dropped, code, all));
    let mut tally = over(false)?;
    // A corpus of one vendor has no pairs, but its one side is still worth describing.
    if tally.counts.distinct == 0 {
        tally = over(true)?;
    }

    let [sass, amdgcn] = tally.sides.map(SideTally::finish);
    let [raw, like_for_like] = tally.ratios.map(|values| values.quantile(0.5).map(|median| median as f64 / 1e6));
    let comparison = Comparison {
        of_distinct_pairs: tally.counts.distinct > 0,
        sass,
        amdgcn,
        median_instruction_ratio: raw,
        median_like_for_like_ratio: like_for_like,
        like_for_like_bins: tally.ratio_bins,
        instruction_grid: tally.grid.into_iter().map(|([x, y], pairs)| [x, y, pairs]).collect(),
    };
    let mut studied: Vec<PairKey> = tally.studied.0.into_keys().map(|(_, key)| key).collect();
    studied.sort_unstable();
    let sample = tally.sample.0.into_values().collect();
    Ok(Pairs { counts: tally.counts, statuses: commonest(tally.statuses, usize::MAX), comparison, sample, studied })
}
