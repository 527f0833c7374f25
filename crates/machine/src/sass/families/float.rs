//! Arithmetic on floats and doubles.

use super::modifiers;
use crate::arithmetic::{Format, Function, Rounding, warp};
use crate::lanes::{Lanes, each, has, mask_of};
use crate::sass::decoder::{Decoded, Decoder, action};
use crate::sass::operand::{Number, Source};
use crate::sass::step::Step;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Arithmetic {
    Add,
    Multiply,
    Fused,
}

impl Arithmetic {
    pub fn flops(self) -> u32 {
        if self == Self::Fused { 2 } else { 1 }
    }
}

/// An operation with all that its modifiers ask for.
#[derive(Clone, Copy)]
pub(super) struct Recipe {
    pub arithmetic: Arithmetic,
    pub format: Format,
    pub rounding: Rounding,
    pub flushes: bool,
    pub saturates: bool,
    /// A product is scaled by 2 to this power.
    pub power: i32,
}

impl Recipe {
    /// The result for one lane. Only a fused operation reads `c`.
    pub fn apply(self, operands: [u64; 3]) -> u64 {
        let Self { format, rounding, .. } = self;
        let flush = |x: u64| if self.flushes { format.flush(x) } else { x };
        let [a, b, c] = operands.map(flush);
        let result = flush(match self.arithmetic {
            Arithmetic::Add => format.add(a, b, rounding),
            Arithmetic::Multiply if self.power == 0 => format.mul(a, b, rounding),
            // Adding a zero of the product's own sign changes nothing.
            Arithmetic::Multiply => format.scaled_fma(a, b, (a ^ b) & format.sign(), self.power, rounding),
            Arithmetic::Fused => format.fma(a, b, c, rounding),
        });
        if self.saturates { format.saturate(result) } else { result }
    }
}

fn scale(modifier: &str) -> Option<i32> {
    ["D8", "D4", "D2", "", "M2", "M4", "M8"]
        .iter()
        .zip(-3..)
        .find(|(name, _)| **name == modifier)
        .map(|(_, power)| power)
}

/// `FADD`, `FMUL`, `FFMA` and their namesakes for doubles.
pub(super) fn arithmetic(decoder: &mut Decoder<'_, '_>, arithmetic: Arithmetic, format: Format) -> Decoded {
    let is_single = format == Format::F32;
    let recipe = Recipe {
        arithmetic,
        format,
        rounding: decoder.choose(modifiers::rounding).unwrap_or(Rounding::Nearest),
        flushes: is_single && decoder.has("FTZ"),
        saturates: is_single && decoder.has("SAT"),
        power: if is_single && arithmetic == Arithmetic::Multiply { decoder.choose(scale).unwrap_or(0) } else { 0 },
    };
    let (destination, a, b) =
        (decoder.destination(if is_single { 1 } else { 2 })?, decoder.number(format)?, decoder.number(format)?);
    let c = if arithmetic == Arithmetic::Fused { decoder.number(format)? } else { Number::plain(Source::ZERO) };
    let is_plain = recipe.rounding == Rounding::Nearest && !recipe.saturates && recipe.power == 0;
    action(move |step| {
        step.block.count_flops(step.lanes.into(), arithmetic.flops());
        if is_plain && is_single && !step.block.is_noisy() {
            let result = plain_single(step, recipe, [a, b, c]);
            return step.write(destination, &result);
        }
        let [a, b, c] = [a, b, c].map(|number| step.read_number(number, format));
        let result = match arithmetic {
            _ if !is_plain || is_single => {
                step.map(|lane| [a[lane], b[lane], c[lane]], |operands| recipe.apply(operands))
            }
            Arithmetic::Add => warp::add_f64(&a, &b),
            Arithmetic::Multiply => warp::mul_f64(&a, &b),
            Arithmetic::Fused => warp::fma_f64(&a, &b, &c),
        };
        step.write_rounded(destination, format, &result);
    })
}

#[inline]
fn plain_single(step: &mut Step<'_, '_, '_>, recipe: Recipe, [a, b, c]: [Number; 3]) -> Lanes {
    let mut read =
        |number| if recipe.flushes { warp::flush_f32(&step.read_float(number)) } else { step.read_float(number) };
    let (a, b) = (read(a), read(b));
    let result = match recipe.arithmetic {
        Arithmetic::Add => warp::add_f32(&a, &b),
        Arithmetic::Multiply => warp::mul_f32(&a, &b),
        Arithmetic::Fused => warp::fma_f32(&a, &b, &read(c)),
    };
    if recipe.flushes { warp::flush_f32(&result) } else { result }
}

/// How a minimum or maximum treats its operands.
#[derive(Clone, Copy)]
pub(super) struct Extreme {
    format: Format,
    flushes: bool,
    keeps_nan: bool,
}

impl Extreme {
    pub fn decode(decoder: &mut Decoder<'_, '_>, format: Format) -> Self {
        Self { format, flushes: decoder.has("FTZ"), keeps_nan: decoder.has("NAN") }
    }

    #[inline]
    pub fn apply(self, a: u64, b: u64, takes_least: bool) -> u64 {
        let format = self.format;
        let (a, b) = if self.flushes { (format.flush(a), format.flush(b)) } else { (a, b) };
        match takes_least {
            _ if self.keeps_nan && (format.is_nan(a) || format.is_nan(b)) => format.nan(),
            true => format.min(a, b),
            false => format.max(a, b),
        }
    }
}

/// `FMNMX d, a, b, p` is the minimum where `p` holds, and the maximum elsewhere.
pub(super) fn extreme(decoder: &mut Decoder<'_, '_>) -> Decoded {
    let (extreme, destination) = (Extreme::decode(decoder, Format::F32), decoder.destination(1)?);
    let (a, b, takes_least) = (decoder.number(Format::F32)?, decoder.number(Format::F32)?, decoder.predicate()?);
    action(move |step| {
        let (a, b, takes_least) = (step.read_float(a), step.read_float(b), step.test(takes_least));
        let extreme = Extreme { format: Format::F32, ..extreme };
        step.write(
            destination,
            &each(|lane| extreme.apply(a[lane].into(), b[lane].into(), has(takes_least, lane)) as u32),
        );
    })
}

/// `FCHK p, a, b` sends a division to its slow path, which is right for all operands. The hardware's bounds are not
/// published, so the machine keeps to the fast path only where no step of it can overflow or underflow.
pub(super) fn check_division(decoder: &mut Decoder<'_, '_>) -> Decoded {
    let (is_slow, a, b) = (decoder.predicate()?, decoder.number(Format::F32)?, decoder.number(Format::F32)?);
    action(move |step| {
        let is_extreme = |bits: u32| (bits >> 23 & 0xff).wrapping_sub(127 - 48) > 2 * 48;
        let (a, b) = (step.read_float(a), step.read_float(b));
        // Both paths give the same quotient, so the choice hides nothing that is undefined.
        step.undefined = 0;
        step.set(is_slow, mask_of(|lane| is_extreme(a[lane]) | is_extreme(b[lane])));
    })
}

/// `MUFU`, as the correctly rounded function. The forms that end in `64H` map the upper word of a double to an upper word.
pub(super) fn function(decoder: &mut Decoder<'_, '_>) -> Decoded {
    let (function, format) = decoder.require(|modifier| {
        Some(match modifier {
            "RCP" => (Function::Reciprocal, Format::F32),
            "RSQ" => (Function::ReciprocalSqrt, Format::F32),
            "SQRT" => (Function::Sqrt, Format::F32),
            "EX2" => (Function::Exp2, Format::F32),
            "LG2" => (Function::Log2, Format::F32),
            "SIN" => (Function::SinTurns, Format::F32),
            "COS" => (Function::CosTurns, Format::F32),
            "TANH" => (Function::Tanh, Format::F32),
            "RCP64H" => (Function::Reciprocal, Format::F64),
            "RSQ64H" => (Function::ReciprocalSqrt, Format::F64),
            _ => return None,
        })
    })?;
    let format = if format == Format::F32 && decoder.has("F16") { Format::F16 } else { format };
    let destination = decoder.destination(1)?;
    if format == Format::F64 {
        let a = decoder.upper_word()?;
        return action(move |step| {
            let a = step.read_float(a);
            let evaluate = |a: u32| format.flush(format.evaluate(function, format.flush(u64::from(a) << 32))) >> 32;
            step.block.count_flops(step.lanes.into(), 1);
            step.write_bits(destination, 32, &step.map(|lane| a[lane], evaluate));
        });
    }
    let a = decoder.number(format)?;
    let flush = move |x: u64| if format == Format::F32 && function != Function::Tanh { format.flush(x) } else { x };
    action(move |step| {
        let a = step.read_number(a, format);
        step.block.count_flops(step.lanes.into(), 1);
        step.write_rounded(
            destination,
            format,
            &step.map(|lane| a[lane], |a| flush(format.evaluate(function, flush(a)))),
        );
    })
}
