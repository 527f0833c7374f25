//! The functions that a GPU approximates in hardware. Here each is computed as a double and rounded to nearest.

use std::f64::consts::TAU;

use super::format::{Format, Rounding};

/// A function that a GPU approximates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "most variants are named for what they do")]
pub enum Approximation {
    Reciprocal,
    Sqrt,
    ReciprocalSqrt,
    Exp2,
    Log2,
    /// The sine of an angle given in whole turns.
    SinTurns,
    CosTurns,
    Tanh,
}

impl Format {
    /// The function's value.
    #[inline]
    pub fn evaluate(self, function: Approximation, x: u64) -> u64 {
        let x = self.value(x);
        let result = match function {
            Approximation::Reciprocal => 1.0 / x,
            Approximation::Sqrt => x.sqrt(),
            Approximation::ReciprocalSqrt => 1.0 / x.sqrt(),
            Approximation::Exp2 => libm::exp2(x),
            Approximation::Log2 => libm::log2(x),
            Approximation::SinTurns if x == 0.0 => x,
            Approximation::SinTurns => sin_turns(x, 0),
            Approximation::CosTurns => sin_turns(x, 1),
            Approximation::Tanh => libm::tanh(x),
        };
        self.encode(result, Rounding::Nearest)
    }
}

/// The sine, some quarter turns further on. Taking out whole quarters first is exact, so the zeros are too.
fn sin_turns(turns: f64, quarters_on: i32) -> f64 {
    let turns = turns - turns.trunc();
    let quarters = (turns * 4.0).round_ties_even();
    let angle = (turns - quarters / 4.0) * TAU;
    match (quarters as i32 + quarters_on) & 3 {
        0 => libm::sin(angle),
        1 => libm::cos(angle),
        2 => 0.0 - libm::sin(angle),
        _ => -libm::cos(angle),
    }
}
