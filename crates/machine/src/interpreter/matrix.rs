//! Products of matrices that are spread over the lanes of a warp.

use warpwave_lane::{Fragment, IndexBit, MatrixElement, MatrixProduct, Rounding};

use super::{Bits, Interpreter};
use crate::lanes::{LANES, Register};

/// Where an element lies: its lane, and its first bit among that lane's registers.
#[derive(Clone, Copy, Default)]
struct Spot {
    lane: usize,
    bit: usize,
}

/// The spot of each element, block by block and row by row.
fn spots(fragment: &Fragment) -> Vec<Spot> {
    let mut spots = vec![Spot::default()];
    for &bit in fragment.columns.iter().chain(&fragment.rows).chain(&fragment.blocks) {
        let moved = |&spot: &Spot| match bit {
            IndexBit::Lane(bit) => Spot { lane: spot.lane + (1 << bit), ..spot },
            IndexBit::Place(bit) => Spot { bit: spot.bit + ((fragment.element.bits() as usize) << bit), ..spot },
        };
        let further: Vec<_> = spots.iter().map(moved).collect();
        spots.extend(further);
    }
    spots
}

/// The elements of a matrix, in the order of [`spots`].
struct Elements {
    values: Vec<f64>,
    is_undefined: bool,
}

impl Interpreter<'_, '_, '_> {
    fn elements(&self, fragment: &Fragment) -> Elements {
        let words = fragment.element.bits().div_ceil(32) as u16;
        let mut is_undefined = false;
        let value = |spot: Spot| {
            let word = if fragment.first.is_vector() { (spot.bit / 32) as u16 } else { 0 };
            let held = self.registers.of_lane(fragment.first.word(word), words, spot.lane);
            is_undefined |= held.undefined != 0;
            fragment.element.value(held.bits >> (spot.bit % 32))
        };
        let values = spots(fragment).into_iter().map(value).collect();
        Elements { values, is_undefined }
    }

    #[inline(never)]
    pub(super) fn multiply_matrices(&mut self, product: &MatrixProduct, lanes: Bits) {
        let [a, b, c] = [&product.a, &product.b, &product.c].map(|fragment| self.elements(fragment));
        let rows = 1 << product.c.rows.len();
        let columns = 1 << product.c.columns.len();
        let depth = 1 << product.a.columns.len();
        let undefined = u32::from(a.is_undefined || b.is_undefined || c.is_undefined).wrapping_neg();
        let mut results = vec![[Register { undefined, ..Register::ZERO }; 2]; product.c.words().into()];
        for (index, spot) in spots(&product.c).into_iter().enumerate() {
            let row = index / columns;
            let first_of_b = row / rows * depth * columns + index % columns;
            let terms = (0..depth).map(|step| a.values[row * depth + step] * b.values[first_of_b + step * columns]);
            let sum = c.values[index] + terms.sum::<f64>();
            let bits = match product.c.element {
                MatrixElement::Float(format) => {
                    let rounded = format.encode(sum, Rounding::Nearest);
                    self.block.noise().map_or(rounded, |noise| noise.moved(format, rounded))
                }
                MatrixElement::Integer(integer) if product.saturates => integer.clamp(sum as i128),
                _ => sum as i64 as u64,
            };
            let words = product.c.element.bits().div_ceil(32) as usize;
            for (word, result) in results[spot.bit / 32..][..words].iter_mut().enumerate() {
                result[spot.lane / LANES].lanes[spot.lane % LANES] |= ((bits >> (32 * word)) as u32) << (spot.bit % 32);
            }
        }
        if matches!(product.c.element, MatrixElement::Float(_)) {
            self.block.count_flops(lanes.bits, (2 * depth * c.values.len()) as u32 / self.code.warp_size);
        }
        for (word, result) in (0..).zip(results) {
            self.write_halves(product.result.word(word), lanes, |half| result[half]);
        }
    }
}
