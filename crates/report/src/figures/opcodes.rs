//! Opcode coverage, and the opcodes that go together across vendors.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use arrow_array::RecordBatch;
use arrow_array::cast::AsArray;
use arrow_array::types::{Int32Type, Int64Type};
use compact_str::CompactString;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;
use warpwave_call::Result;
use warpwave_schema::projection;
use warpwave_schema::record::{self, Class, Isa};
use warpwave_schema::table::Record;
use warpwave_store::{Index, PairKey, PartReader};

use super::table::fold;
use super::tally::{Merge, merged};
use crate::wording::clip;

const COMMONEST: usize = 10;
/// A rare opcode is in at most this many functions, and in at most one of every [`RARE_ONE_IN`].
const RARE_FUNCTIONS: u64 = 3;
const RARE_ONE_IN: u64 = 20;
const RARE_LISTED: usize = 24;
const TOGETHER_LISTED: usize = 12;
/// Two opcodes must meet in this many pairs before their correlation means anything.
const LEAST_TOGETHER: u32 = 5;
/// The commonest opcodes of each side that are correlated, which bounds the work.
const CORRELATED: usize = 400;

#[derive(Serialize)]
pub struct OpcodeCoverage {
    pub isa: &'static str,
    pub functions: u64,
    pub distinct: usize,
    pub uses: u64,
    pub unclassified_uses: u64,
    /// How many of the commonest opcodes make 99% of the uses.
    pub covering_99_percent: usize,
    pub commonest: Vec<CountedOpcode>,
    /// The most functions that a rare opcode is in; 0 if there are too few functions to tell.
    pub rare_limit: u64,
    pub rare_count: usize,
    pub rare: Vec<CountedOpcode>,
}

#[derive(Clone, Serialize)]
pub struct CountedOpcode {
    pub opcode: String,
    pub uses: u64,
    pub functions: u64,
}

#[derive(Serialize)]
pub struct Together {
    pub pairs_studied: usize,
    pub strongest: Vec<Association>,
}

#[derive(Serialize)]
pub struct Association {
    pub sass: String,
    pub amdgcn: String,
    /// Pairs that have both.
    pub pairs: u32,
    /// The phi coefficient: 1 if each appears exactly when the other does.
    pub correlation: f64,
}

merged! {
    struct OpcodeUses {
        uses: u64,
        unclassified: u64,
        functions: u64,
        /// The studied pairs that have it.
        studied: Vec<usize>,
    }
}

merged! {
    struct FunctionTally {
        by_isa: [u64; Isa::ALL.len()],
        /// Those of the studied pairs, each with its pair's place.
        studied: Vec<(CountedKey, usize)>,
    }
}

projection! {
    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    struct CountedKey {
        row_id: i64,
        kernel_id: u32,
    }

    struct CountedFunction from record::Kernel {
        key: CountedKey => "",
        pair_id: Option<u32>,
        isa: Isa,
    }
}

/// By ISA and opcode.
type OpcodeTally = [FxHashMap<CompactString, OpcodeUses>; Isa::ALL.len()];
type ByOpcode = BTreeMap<CompactString, OpcodeUses>;

/// `studied` are the pairs, in order, in which opcodes are correlated.
pub fn read(index: &Index, studied: &[PairKey]) -> Result<(Vec<OpcodeCoverage>, Together)> {
    let functions = fold(index, |functions: &mut FunctionTally, CountedFunction { key, pair_id, isa }| {
        functions.by_isa[isa as usize] += 1;
        if let Some(pair_id) = pair_id
            && let Ok(place) = studied.binary_search(&PairKey { row_id: key.row_id, pair_id })
        {
            functions.studied.push((key, place));
        }
    })?;
    let places: FxHashMap<CountedKey, usize> = functions.studied.into_iter().collect();
    let parts = index.part_readers(record::Opcode::TABLE)?;
    let tally =
        parts.par_iter().map(|part| tally(part, &places)).try_reduce(OpcodeTally::default, |mut sum, later| {
            sum.merge(later);
            Ok(sum)
        })?;
    index.check_count::<record::Opcode>(tally.iter().flat_map(FxHashMap::values).map(|it| it.functions).sum())?;
    let tally = tally.map(ByOpcode::from_iter);
    let present = Isa::ALL.into_iter().zip(&tally).filter(|(_, opcodes)| !opcodes.is_empty());
    let together = together(&tally[Isa::Sass as usize], &tally[Isa::Amdgcn as usize], studied.len());
    Ok((present.map(|(isa, opcodes)| coverage(isa, opcodes, functions.by_isa[isa as usize])).collect(), together))
}

/// The table has more records than all the others together, so its text is tallied by dictionary key.
fn tally(part: &PartReader, places: &FxHashMap<CountedKey, usize>) -> Result<OpcodeTally> {
    let mut tally = OpcodeTally::default();
    for batch in part.read(&["row_id", "kernel_id", "isa", "opcode", "class", "count"], None)? {
        let batch = batch?;
        tally_batch(&batch, places, &mut tally).ok_or_else(|| part.unreadable())?;
    }
    Ok(tally)
}

fn tally_batch(batch: &RecordBatch, places: &FxHashMap<CountedKey, usize>, tally: &mut OpcodeTally) -> Option<()> {
    let column = |name| batch.column_by_name(name).filter(|column| column.null_count() == 0);
    let numbers = |name| Some(&column(name)?.as_primitive_opt::<Int64Type>()?.values()[..]);
    let texts = |name| {
        let texts = column(name)?.as_dictionary_opt::<Int32Type>()?;
        Some((&texts.keys().values()[..], Vec::from_iter(texts.values().as_string_opt::<i32>()?.iter().flatten())))
    };
    let (row_ids, kernel_ids, counts) = (numbers("row_id")?, numbers("kernel_id")?, numbers("count")?);
    let ((isa_keys, isas), (opcode_keys, opcodes)) = (texts("isa")?, texts("opcode")?);
    let (class_keys, classes) = texts("class")?;
    let isas: Vec<Isa> = isas.into_iter().map(Isa::from_word).collect::<Option<_>>()?;
    let classes: Vec<Class> = classes.into_iter().map(Class::from_word).collect::<Option<_>>()?;

    let mut by_key = Isa::ALL.map(|_| Vec::from_iter(opcodes.iter().map(|_| OpcodeUses::default())));
    let (mut function, mut place) = (None, None);
    for at in 0..batch.num_rows() {
        let key = CountedKey { row_id: row_ids[at], kernel_id: kernel_ids[at] as u32 };
        if function.replace(key) != Some(key) {
            place = places.get(&key).copied();
        }
        let sum = &mut by_key[isas[isa_keys[at] as usize] as usize][opcode_keys[at] as usize];
        sum.uses += counts[at] as u64;
        if classes[class_keys[at] as usize] == Class::Unclassified {
            sum.unclassified += counts[at] as u64;
        }
        sum.functions += 1;
        if let Some(place) = place {
            sum.studied.push(place);
        }
    }
    for (by_name, by_key) in tally.iter_mut().zip(by_key) {
        for (&opcode, uses) in opcodes.iter().zip(by_key).filter(|(_, uses)| uses.functions > 0) {
            by_name.entry(opcode.into()).or_default().merge(uses);
        }
    }
    Some(())
}

fn coverage(isa: Isa, opcodes: &ByOpcode, functions: u64) -> OpcodeCoverage {
    let opcode = |(name, it): (&CompactString, &OpcodeUses)| CountedOpcode {
        opcode: clip(name),
        uses: it.uses,
        functions: it.functions,
    };
    let mut all: Vec<CountedOpcode> = opcodes.iter().map(opcode).collect();
    all.sort_by_key(|opcode| Reverse(opcode.uses));
    let uses: u64 = all.iter().map(|opcode| opcode.uses).sum();
    let before = all.iter().scan(0, |sum, opcode| Some(std::mem::replace(sum, *sum + opcode.uses)));
    let rare_limit = RARE_FUNCTIONS.min(functions / RARE_ONE_IN);
    let mut rare: Vec<&CountedOpcode> =
        all.iter().skip(COMMONEST).filter(|opcode| opcode.functions <= rare_limit).collect();
    rare.sort_by_key(|opcode| (opcode.functions, opcode.uses));
    OpcodeCoverage {
        isa: isa.as_str(),
        functions,
        distinct: all.len(),
        uses,
        unclassified_uses: opcodes.values().map(|it| it.unclassified).sum(),
        covering_99_percent: before.take_while(|&before| before * 100 < uses * 99).count(),
        commonest: all.iter().take(COMMONEST).cloned().collect(),
        rare_limit,
        rare_count: rare.len(),
        rare: rare.into_iter().take(RARE_LISTED).cloned().collect(),
    }
}

/// For each of a side's commonest opcodes, a bit per studied pair that has it, and how many are set.
fn presence(opcodes: &ByOpcode, pairs: usize) -> Vec<(&str, Vec<u64>, u32)> {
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

fn together(sass: &ByOpcode, amdgcn: &ByOpcode, pairs_studied: usize) -> Together {
    let (sass, amdgcn) = (presence(sass, pairs_studied), presence(amdgcn, pairs_studied));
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
