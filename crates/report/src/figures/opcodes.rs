//! Opcode coverage, and the opcodes that go together across vendors.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;
use warpwave_analysis::record::{Class, Isa};
use warpwave_index::{Batch, Index, Result};

use super::tally::{Merge, entry, merged};
use super::{PairKey, fold, int};
use crate::wording::clip;

const COMMONEST: usize = 10;
/// An opcode in this many functions or fewer is rare.
pub(crate) const RARE_FUNCTIONS: u64 = 3;
const RARE_LISTED: usize = 24;
const TOGETHER_LISTED: usize = 12;
/// Two opcodes must meet in this many pairs before their correlation means anything.
const LEAST_TOGETHER: u32 = 5;
/// The commonest opcodes of each side that are correlated, which bounds the work.
const CORRELATED: usize = 400;

#[derive(Serialize)]
pub(crate) struct Coverage {
    pub isa: &'static str,
    pub distinct: usize,
    pub uses: u64,
    pub unclassified_uses: u64,
    /// How many of the commonest opcodes make 99% of the uses.
    pub covering_99_percent: usize,
    pub commonest: Vec<Opcode>,
    pub rare_count: usize,
    pub rare: Vec<Opcode>,
}

#[derive(Clone, Serialize)]
pub(crate) struct Opcode {
    pub opcode: String,
    pub uses: u64,
    pub functions: u64,
}

#[derive(Serialize)]
pub(crate) struct Together {
    pub pairs_studied: usize,
    pub strongest: Vec<Association>,
}

#[derive(Serialize)]
pub(crate) struct Association {
    pub sass: String,
    pub amdgcn: String,
    /// Pairs that have both.
    pub pairs: u32,
    /// The phi coefficient: 1 if each appears exactly when the other does.
    pub correlation: f64,
}

merged! {
    struct Uses {
        uses: u64,
        unclassified: u64,
        functions: u64,
        /// The studied pairs that have it.
        studied: Vec<usize>,
    }
}

/// By ISA and opcode.
type Tally = [BTreeMap<String, Uses>; Isa::ALL.len()];

/// `studied` are the pairs, in order, in which opcodes are correlated.
pub(crate) fn read(index: &Index, studied: &[PairKey]) -> Result<(Vec<Coverage>, Together)> {
    let kernels = fold(index, "kernels", &["row_id", "kernel_id", "pair_id"], |kernels: &mut Vec<_>, batch| {
        let (row_id, kernel_id, pair_id) = (batch.ints("row_id")?, batch.ints("kernel_id")?, batch.ints("pair_id")?);
        kernels.extend((0..row_id.len()).filter_map(|at| {
            let place = studied.binary_search(&(row_id.value(at), int(pair_id, at)? as i64)).ok()?;
            Some(((row_id.value(at), kernel_id.value(at)), place))
        }));
        Ok(())
    })?;
    let kernels: FxHashMap<_, _> = kernels.into_iter().collect();
    let columns = ["row_id", "kernel_id", "count", "isa", "opcode", "class"];
    let step = |tally: &mut Tally, batch: &Batch| add(tally, batch, &kernels);
    let tally = index.fold("opcodes", &columns, &columns[3..], step, Tally::merge)?;
    let present = Isa::ALL.into_iter().zip(&tally).filter(|(_, opcodes)| !opcodes.is_empty());
    let together = together([&tally[Isa::Sass as usize], &tally[Isa::Amdgcn as usize]], studied.len());
    Ok((present.map(|(isa, opcodes)| coverage(isa, opcodes)).collect(), together))
}

/// The table has 150 records a row, so a batch is summed by dictionary code before any text is looked at.
fn add(tally: &mut Tally, batch: &Batch, studied: &FxHashMap<(i64, i64), usize>) -> Result<()> {
    let (row_id, kernel_id, count) = (batch.ints("row_id")?, batch.ints("kernel_id")?, batch.ints("count")?);
    let ((isa_codes, isas), (codes, opcodes)) = (batch.coded("isa")?, batch.coded("opcode")?);
    let (class_codes, classes) = batch.coded("class")?;
    let isas: Vec<Option<Isa>> = isas.iter().map(|word| Isa::from_word(word?)).collect();
    let unclassified: Vec<bool> = classes.iter().map(|word| word == Some(Class::Unclassified.as_str())).collect();
    let mut sums: Vec<[Uses; Isa::ALL.len()]> = opcodes.iter().map(|_| Default::default()).collect();
    let (mut function, mut pair) = (None, None);
    for (at, &count) in count.values().iter().enumerate() {
        let key = (row_id.value(at), kernel_id.value(at));
        if function.replace(key) != Some(key) {
            pair = studied.get(&key).copied();
        }
        let Some(isa) = isas[isa_codes.value(at) as usize] else { continue };
        let sum = &mut sums[codes.value(at) as usize][isa as usize];
        sum.uses += count as u64;
        sum.unclassified += if unclassified[class_codes.value(at) as usize] { count as u64 } else { 0 };
        sum.functions += 1;
        sum.studied.extend(pair);
    }
    for (code, sums) in sums.into_iter().enumerate() {
        let met = tally.iter_mut().zip(sums).filter(|(_, sum)| sum.functions > 0);
        met.for_each(|(known, sum)| entry(known, opcodes.value(code)).merge(sum));
    }
    Ok(())
}

fn coverage(isa: Isa, opcodes: &BTreeMap<String, Uses>) -> Coverage {
    let opcode = |(name, it): (&String, &Uses)| Opcode { opcode: clip(name), uses: it.uses, functions: it.functions };
    let mut all: Vec<Opcode> = opcodes.iter().map(opcode).collect();
    all.sort_by_key(|opcode| Reverse(opcode.uses));
    let uses: u64 = all.iter().map(|opcode| opcode.uses).sum();
    let before = all.iter().scan(0, |sum, opcode| Some(std::mem::replace(sum, *sum + opcode.uses)));
    let mut rare: Vec<&Opcode> = all.iter().filter(|opcode| opcode.functions <= RARE_FUNCTIONS).collect();
    rare.sort_by_key(|opcode| (opcode.functions, opcode.uses));
    Coverage {
        isa: isa.as_str(),
        distinct: all.len(),
        uses,
        unclassified_uses: opcodes.values().map(|it| it.unclassified).sum(),
        covering_99_percent: before.take_while(|&before| before * 100 < uses * 99).count(),
        commonest: all.iter().take(COMMONEST).cloned().collect(),
        rare_count: rare.len(),
        rare: rare.into_iter().take(RARE_LISTED).cloned().collect(),
    }
}

/// For each of a side's commonest opcodes, a bit per studied pair that has it, and how many are set.
fn presence(opcodes: &BTreeMap<String, Uses>, pairs: usize) -> Vec<(&str, Vec<u64>, u32)> {
    let mut common: Vec<_> = opcodes.iter().filter(|(_, it)| it.studied.len() >= LEAST_TOGETHER as usize).collect();
    common.sort_by_key(|(_, it)| Reverse(it.studied.len()));
    let present = common.into_iter().take(CORRELATED).map(|(name, it)| {
        let mut bits = vec![0u64; pairs.div_ceil(64)];
        it.studied.iter().for_each(|pair| bits[pair / 64] |= 1 << (pair % 64));
        let count = bits.iter().map(|word| word.count_ones()).sum();
        (name.as_str(), bits, count)
    });
    present.collect()
}

fn together(sides: [&BTreeMap<String, Uses>; 2], pairs_studied: usize) -> Together {
    let [sass, amdgcn] = sides.map(|opcodes| presence(opcodes, pairs_studied));
    let all = pairs_studied as f64;
    let best_partner = |(name, bits, count): &(&str, Vec<u64>, u32)| {
        let scored = amdgcn.iter().filter_map(|(partner, partner_bits, partner_count)| {
            let both: u32 = bits.iter().zip(partner_bits).map(|(a, b)| (a & b).count_ones()).sum();
            let (a, b) = (f64::from(*count), f64::from(*partner_count));
            let correlation = (all * f64::from(both) - a * b) / (a * (all - a) * b * (all - b)).sqrt();
            (both >= LEAST_TOGETHER && correlation > 0.0).then_some((correlation, both, *partner))
        });
        let (correlation, pairs, partner) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Association { sass: clip(name), amdgcn: clip(partner), pairs, correlation })
    };
    let mut strongest: Vec<Association> = sass.iter().filter_map(best_partner).collect();
    strongest.sort_by(|a, b| b.correlation.total_cmp(&a.correlation));
    strongest.truncate(TOGETHER_LISTED);
    Together { pairs_studied, strongest }
}
