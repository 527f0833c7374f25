//! How many consecutive registers a SASS operand covers. The text names only the first.

use super::decode;
use super::instruction::Modifiers;
use super::operand::Value;
use crate::matrix::MatrixShape;
use warpwave_isa::syntax::split_last;

/// How many consecutive registers each operand of a mnemonic covers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Widths {
    /// By position among the operands that are no predicates. The last also stands for any later one.
    pub operands: [u8; 5],
    /// A register in square brackets that states no width of its own.
    pub address: u8,
}

impl Widths {
    pub const SINGLE: Self = Self { operands: [1; 5], address: 1 };

    #[inline]
    pub fn at(&self, position: usize) -> u8 {
        self.operands[position.min(self.operands.len() - 1)]
    }

    /// A texture fetch ends in a mask of its results. From sm_70 on, the second operand takes the first two of them,
    /// and the first operand the others.
    pub fn of_texture(operands: &str, generation: Option<u32>) -> Self {
        let (_, last) = split_last(operands);
        let results = match decode::operand(last).value {
            Value::Integer(mask @ 0..=15) => mask.count_ones() as u8,
            _ => 4,
        };
        let operands = match generation {
            Some(..70) => [results, 1, 1, 1, 1],
            _ => [results.saturating_sub(2).max(1), results.clamp(1, 2), 1, 1, 1],
        };
        Self { operands, address: 1 }
    }
}

/// Two if one of these modifiers is a 64-bit type, and otherwise one.
pub(super) fn of_types<'a>(mut modifiers: impl Iterator<Item = &'a str>) -> u8 {
    if modifiers.any(|word| word.ends_with("64")) { 2 } else { 1 }
}

/// The rows, 8 columns and the depth of a warp's product, as in `16816` or `8x8x4`.
pub(super) fn matrix_shape(modifier: &str) -> Option<MatrixShape> {
    let digits = modifier.replace('x', "");
    let rows = if digits.starts_with("168") { 16 } else { 8 };
    let depth = digits.strip_prefix(if rows == 16 { "168" } else { "88" })?.parse::<u32>().ok()?;
    Some(MatrixShape { rows, depth: depth.min(256) })
}

/// D, A, B and C of `D = A * B + C`. A warp shares them, so a thread holds a 32nd of each.
pub(super) fn of_warp_matrix(modifiers: Modifiers, input_bits: u32) -> [u8; 4] {
    let MatrixShape { rows, depth } = matrix_shape(shape(modifiers)).unwrap_or(MatrixShape { rows: 8, depth: 8 });
    if (input_bits, rows, depth) == (16, 8, 4) {
        return [2; 4];
    }
    // A sparse A holds every other element.
    let depth_of_a = if modifiers.has("SP") { depth / 2 } else { depth };
    let share = |bits: u32| bits.div_ceil(32 * 32).min(8) as u8;
    let accumulators = share(rows * 8 * if input_bits == 64 { 64 } else { accumulator_bits(modifiers) });
    [accumulators, share(rows * depth_of_a * input_bits), share(8 * depth * input_bits), accumulators]
}

/// Four warps share a product such as `64x128x16`. A is in four registers, or with B behind a descriptor, so C is
/// the fourth operand or the third.
pub(super) fn of_warpgroup_matrix(modifiers: Modifiers) -> [u8; 4] {
    let columns: u32 = shape(modifiers).split('x').nth(1).and_then(|columns| columns.parse().ok()).unwrap_or(8);
    let accumulators = (columns.min(256) * accumulator_bits(modifiers) / 64) as u8;
    [accumulators, 4, accumulators, accumulators]
}

/// `LDTM.16dp256bit.x4` moves its shape four times. The plain shape is one register of each thread.
pub(super) fn of_tensor_memory(modifiers: Modifiers) -> u8 {
    let repeats = modifiers.iter().find_map(|word| word.strip_prefix('x')?.parse::<u8>().ok()).unwrap_or(1);
    match shape(modifiers) {
        "16dp256bit" => repeats.saturating_mul(4),
        "16dp128bit" => repeats.saturating_mul(2),
        _ => repeats,
    }
}

fn shape(modifiers: Modifiers<'_>) -> &str {
    modifiers.iter().find(|word| word.starts_with(|first: char| first.is_ascii_digit())).unwrap_or("")
}

fn accumulator_bits(modifiers: Modifiers) -> u32 {
    if modifiers.has("F16") && !modifiers.has("F32") { 16 } else { 32 }
}
