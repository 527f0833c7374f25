//! Reads the sources of a vector instruction, applies its rule, and writes the results.

use super::dpp::Dpp;
use super::rule::{Context, Inputs, Output, Rule};
use super::source::{Place, Source, flush, map_floats};
use crate::amdgcn::operands::Uniform;
use crate::amdgcn::wave::{SCC, Scalar, Target, Wave};
use crate::arithmetic::Format;
use crate::block::Block;
use crate::hazard::HazardKind;
use crate::lanes::{Register, mask_of, select};

/// Room for an instruction's intermediate values, so that it need not be cleared for each.
pub(in crate::amdgcn) struct Buffers {
    sources: [[Register; 2]; 3],
    output: Output,
    /// The result of the first half of a dual-issue line, until the second half has read.
    held: Register,
}

impl Default for Buffers {
    fn default() -> Self {
        Self { sources: [[Register::ZERO; 2]; 3], output: Output::ZERO, held: Register::ZERO }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Destination {
    Nowhere,
    /// `is_upper` places a result of 16 bits.
    Vector {
        first: u8,
        is_upper: bool,
    },
    /// The second half of the dual-issue line writes it.
    Held,
    /// The scalar ALU of gfx115x has floating-point instructions, which run as one lane whatever EXEC is.
    Scalar(u8),
}

#[derive(Debug)]
pub(in crate::amdgcn) struct VectorOperation {
    pub(super) rule: Rule,
    pub(super) destination: Destination,
    pub(super) sources: [Source; 3],
    /// The sources of a packed instruction's upper half.
    pub(super) upper_sources: Option<Box<[Source; 3]>>,
    /// The lane mask that it reads.
    pub(super) mask: Uniform,
    /// The register of the lane mask that it writes.
    pub(super) flags: Option<u8>,
    pub(super) dpp: Option<Box<Dpp>>,
    /// Whether a float result is clamped to 0..=1.
    pub(super) saturates: bool,
    /// The register to which it writes the held result.
    pub(super) releases: Option<u8>,
}

/// What [`VectorOperation::compute`] leaves besides its output.
struct Computed {
    lanes: u32,
    undefined_flags: u32,
}

impl VectorOperation {
    /// Joins the halves of a dual-issue line, both of which read before either writes.
    pub fn issue_with(&mut self, second: &mut Self) {
        if let Destination::Vector { first, .. } = self.destination
            && second.sources.iter().any(|source| matches!(source.place, Place::Vector(number) if number == first))
        {
            (self.destination, second.releases) = (Destination::Held, Some(first));
        }
    }

    pub fn execute(&self, wave: &mut Wave, block: &mut Block<'_, '_>, buffers: &mut Buffers) {
        if let Destination::Scalar(number) = self.destination {
            return self.execute_scalar(number, wave, block, buffers);
        }
        let mut flags = Scalar::default();
        for (half, active) in wave.active_halves() {
            let Computed { lanes, undefined_flags } = self.compute(&self.sources, wave, half, active, block, buffers);
            if let Some(upper_sources) = &self.upper_sources {
                let lower = buffers.output.words[0];
                self.compute(upper_sources, wave, half, active, block, buffers);
                let both = &mut buffers.output.words[0];
                both.lanes
                    .iter_mut()
                    .zip(lower.lanes)
                    .for_each(|(upper, lower)| *upper = *upper << 16 | lower & 0xffff);
                both.undefined |= lower.undefined;
            }
            let Output { words, flags: set } = &mut buffers.output;
            flags.bits |= u64::from(*set & lanes) << (32 * half);
            flags.undefined |= u64::from(undefined_flags & lanes) << (32 * half);
            match self.destination {
                Destination::Vector { first, is_upper } => {
                    let to = Target { first: first.into(), half, lanes };
                    if self.rule.result.bits() == 16 && self.upper_sources.is_none() {
                        wave.complete_word(to, is_upper, &mut words[0]);
                    }
                    wave.write_vectors(to, &words[..self.rule.result.words() as usize], block);
                }
                Destination::Held => {
                    buffers.held = words[0];
                    block.trace_write(half, lanes, 0, &words[0].lanes);
                }
                Destination::Nowhere | Destination::Scalar(_) => {}
            }
            if let Some(number) = self.releases {
                wave.vector_mut(number.into(), half).merge(&buffers.held, lanes);
            }
        }
        if let Some(number) = self.flags {
            wave.write_mask(number, flags, block);
        }
    }

    fn execute_scalar(&self, number: u8, wave: &mut Wave, block: &mut Block<'_, '_>, buffers: &mut Buffers) {
        let computed = self.compute(&self.sources, wave, 0, 1, block, buffers);
        let mut value = Scalar::of_lane(&buffers.output.words[0], 0);
        if number == SCC {
            value =
                Scalar { bits: (buffers.output.flags & 1).into(), undefined: (computed.undefined_flags & 1).into() };
        } else if self.rule.result.bits() == 16 {
            value.bits &= 0xffff;
        }
        wave.write_scalar(number, 1, value, block);
    }

    /// Leaves the result of one half of the wave in the buffers' output.
    #[inline(always)]
    fn compute(
        &self,
        sources: &[Source; 3],
        wave: &Wave,
        half: u32,
        mut lanes: u32,
        block: &mut Block<'_, '_>,
        buffers: &mut Buffers,
    ) -> Computed {
        let Buffers { sources: [spare_a, spare_b, spare_c], output, .. } = buffers;
        let rule = &self.rule;
        let mut read = [
            sources[0].read(wave, half, spare_a),
            sources[1].read(wave, half, spare_b),
            sources[2].read(wave, half, spare_c),
        ];
        let moved;
        if let Some(dpp) = &self.dpp {
            (moved, lanes) = dpp.apply(read[0][0], half, lanes);
            read[0][0] = &moved;
        }
        let mask = self.mask.read(wave).word(half);
        let format = rule.sources[0].format().or(rule.result.format()).unwrap_or(Format::F32);
        let rounding = wave.mode.rounding(rule.result.format().unwrap_or(format));
        let inputs = Inputs {
            low: read.map(|[low, _]| &low.lanes),
            high: read.map(|[_, high]| &high.lanes),
            mask: mask.bits as u32,
            lanes,
            half,
            context: Context { format, result: rule.result, rounding, variant: rule.variant },
        };
        (rule.compute)(&inputs, output);
        if block.is_traced()
            && rule.result == crate::amdgcn::operands::Type::Absent
            && rule.sources[0] == rule.sources[1]
        {
            use crate::amdgcn::operands::Type;
            use warpwave_lane::{Integer, LaneType, Relation};
            let kind = match rule.sources[0] {
                Type::Float(format) => LaneType::Float(format),
                other => LaneType::Integer(Integer::new(other.bits(), other.is_signed())),
            };
            let numbers = |source| {
                inputs
                    .all_wide(source)
                    .map(|bits| if let LaneType::Integer(it) = kind { it.value(bits) as u64 } else { bits })
            };
            let orders = [Relation::LESS, Relation::EQUAL, Relation::GREATER, Relation::UNORDERED];
            let never = Relation::AT_MOST.or(Relation::GREATER).or(Relation::UNORDERED).opposite();
            let relation =
                (0..4).filter(|bit| (rule.variant >> bit) & 1 == 1).fold(never, |all, bit| all.or(orders[bit]));
            let (left, right, holds) = (&numbers(0), &numbers(1), output.flags & lanes);
            block.trace_comparison(
                half,
                lanes,
                crate::Comparison { kind, relation, is_choice: false, left, right, holds },
            );
        }

        let undefined = read.as_flattened().iter().fold(0, |all, word| all | word.undefined) & lanes;
        let spoiled =
            if undefined != 0 && rule.moves_bits { self.spoiled(&inputs, &read, output) } else { [undefined; 2] };
        output.words[0].undefined = spoiled[0] | mask.undefined as u32;
        output.words[1].undefined = spoiled[1] | mask.undefined as u32;
        if let Some(format) = rule.result.format() {
            block.count_flops(lanes.into(), rule.flops.into());
            if rule.divides_integers && lanes & mask_of(|lane| inputs.low[0][lane] == 0) != 0 {
                block.flag(HazardKind::DivisionByZero);
            }
            if block.is_noisy() && rule.flops > 0 {
                map_floats(format, &mut output.words, |format, bits| block.with_noise(format, bits));
            }
            if self.saturates {
                map_floats(format, &mut output.words, Format::saturate);
            }
            if wave.mode.flushes_results(format) {
                flush(format, &mut output.words);
            }
        }
        Computed { lanes, undefined_flags: undefined | mask.undefined as u32 }
    }

    /// The lanes of each word of the result that change with an undefined source. Compilers leave a source unwritten
    /// where they do not need its bits, as in the upper word of a 64-bit addend.
    #[cold]
    fn spoiled(&self, inputs: &Inputs<'_>, read: &[[&Register; 2]; 3], output: &Output) -> [u32; 2] {
        let mut spoiled = [0; 2];
        for fills in [[0, 0, 0], [u32::MAX; 3], [0x5555_5555, 0x3333_3333, 0x0f0f_0f0f]] {
            let filled: [_; 3] = std::array::from_fn(|source| {
                read[source].map(|word| select(word.undefined, &Register::splat(fills[source]).lanes, &word.lanes))
            });
            let (low, high) = (filled.each_ref().map(|[low, _]| low), filled.each_ref().map(|[_, high]| high));
            let mut other = *output;
            (self.rule.compute)(&Inputs { low, high, ..*inputs }, &mut other);
            for (word, spoiled) in spoiled.iter_mut().enumerate() {
                *spoiled |= mask_of(|lane| other.words[word].lanes[lane] != output.words[word].lanes[lane]);
            }
        }
        spoiled
    }
}
