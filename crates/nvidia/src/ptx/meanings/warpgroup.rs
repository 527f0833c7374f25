//! `wgmma`, with which four warps multiply matrices that lie in shared memory.
//!
//! Each warp has 16 of the 64 rows, and works through the columns in tiles of `mma`. The product is made at once, so
//! nothing is left to wait for.

use warpwave_lane::LaneFunction::{self, *};
use warpwave_lane::Width::Word;
use warpwave_lane::table::{A, B};
use warpwave_lane::{
    Action, Axis, Coordinate, Emitter, Fragment, Integer, LaneAddress, MatrixElement, MatrixProduct, Space, Src,
};

use super::collective::whole_warp;
use super::matrix::{element_named, index, load, places, read_fragment, sides};
use super::moves::joined;
use crate::matrix::MatrixShape;
use crate::ptx::lowering::{Lowering, Outcome};
use crate::ptx::types::DataType;

const WARP_ROWS: u32 = 16;
const TILE_COLUMNS: u32 = 8;
const MOST_COLUMNS: u32 = 256;
/// A matrix lies in core matrices of 8 rows of 16 bytes.
const CORE_ROWS: u32 = 8;
const CORE_BYTES: u32 = 16;

/// A matrix descriptor, taken apart.
struct SharedMatrix {
    start: Src,
    leading_offset: Src,
    stride_offset: Src,
    /// A swizzled row has `16 << swizzle` bytes.
    swizzle: Src,
    /// Whether neighbours in memory are neighbours along M or N, and not along K.
    is_transposed: bool,
}

fn field(emit: &mut Emitter, word: Src, offset: impl Into<Src>, bits: impl Into<Src>) -> Src {
    emit.compute(Extract(Integer::U32), &[word, offset.into(), bits.into()])
}

fn multiply_add(emit: &mut Emitter, a: Src, b: impl Into<Src>, c: Src) -> Src {
    emit.compute(MultiplyAdd(Word), &[a, b.into(), c])
}

impl SharedMatrix {
    fn new(it: &mut Lowering<'_, '_, '_>, descriptor: Src, is_transposed: bool) -> Self {
        let reason = it.unknown_operand();
        let emit = &mut *it.emit;
        let upper = descriptor.word(1);
        let base_offset = field(emit, upper, 17, 3);
        let condition = emit.test(Move(Word), &[base_offset]);
        emit.push(Action::Stop { condition, reason });
        let [start, leading_offset, stride_offset] =
            [(descriptor, 0), (descriptor, 16), (upper, 0)].map(|(word, offset)| {
                let units = field(emit, word, offset, 14);
                multiply_add(emit, units, CORE_BYTES, Src::ZERO)
            });
        // The modes 0 to 3 stand for rows of 16, 128, 64 and 32 bytes.
        let mode = field(emit, upper, 30, 2);
        let negated = emit.compute(Subtract(Word), &[Src::ZERO, mode]);
        Self { start, leading_offset, stride_offset, swizzle: field(emit, negated, 0, 2), is_transposed }
    }

    /// The address of the element that is `across` along M or N, and `deep` along K.
    fn address(&self, emit: &mut Emitter, across: Src, deep: Src, bytes: u32) -> Src {
        let is_swizzled = emit.test(Move(Word), &[self.swizzle]);
        let row_bits = emit.compute(Add(Word), &[self.swizzle, CORE_BYTES.ilog2().into()]);
        let (row, along) = if self.is_transposed { (deep, across) } else { (across, deep) };
        let [group_step, piece_step] = match self.is_transposed {
            true => [[self.stride_offset, self.leading_offset], [self.leading_offset, self.stride_offset]]
                .map(|[swizzled, plain]| emit.select(is_swizzled, swizzled, plain, Word)),
            false => [self.stride_offset, self.leading_offset],
        };
        let byte = multiply_add(emit, along, bytes, Src::ZERO);
        let byte_in_row = field(emit, byte, 0, row_bits);
        let piece = field(emit, byte, row_bits, 16);
        let row_in_group = field(emit, row, 0, CORE_ROWS.ilog2());
        let group = field(emit, row, CORE_ROWS.ilog2(), 16);
        let within = emit.compute(ShiftAdd(Word), &[row_in_group, row_bits, byte_in_row]);
        let with_piece = multiply_add(emit, piece, piece_step, within);
        let offset = multiply_add(emit, group, group_step, with_piece);
        let address = emit.compute(Add(Word), &[self.start, offset]);
        let line = field(emit, address, (CORE_ROWS * CORE_BYTES).ilog2(), self.swizzle);
        let flipped = multiply_add(emit, line, CORE_BYTES, Src::ZERO);
        emit.compute(LaneFunction::logic(A ^ B), &[address, flipped])
    }

    /// Loads the fragment of A or B that starts at `first` along M or N.
    fn load(&self, it: &mut Lowering<'_, '_, '_>, fragment: Fragment, is_a: bool, first: Src) -> Fragment {
        let [across, deep] =
            if is_a { [&fragment.rows, &fragment.columns] } else { [&fragment.columns, &fragment.rows] };
        let element_bytes = fragment.element.bits() / 8;
        let bytes = if self.is_transposed { element_bytes } else { 4 };
        let piece = |place: u32| {
            let [across, deep] = [across, deep].map(|bits| it.emit.pattern(|lane| index(bits, lane, place)));
            let across = it.emit.compute(Add(Word), &[first, across]);
            let address = LaneAddress::new(self.address(it.emit, across, deep, element_bytes), Word, 0);
            load(it.emit, Space::Shared, address, bytes as u8)
        };
        let pieces: Vec<Src> =
            (0..1 << places(&fragment)).step_by((bytes / element_bytes) as usize).map(piece).collect();
        Fragment { first: joined(it, 8 * bytes, &pieces), ..fragment }
    }
}

/// The first of the running warp's rows.
fn first_row(emit: &mut Emitter) -> Src {
    let thread = [Axis::Z, Axis::Y, Axis::X].into_iter().fold(Src::ZERO, |outer, axis| {
        let [size, position] = [Coordinate::BlockSize(axis), Coordinate::Thread(axis)].map(|it| emit.locate(it));
        multiply_add(emit, outer, size, position)
    });
    let warp_in_group = field(emit, thread, 5, 2);
    multiply_add(emit, warp_in_group, WARP_ROWS, Src::ZERO)
}

/// `wgmma.mma_async d, a, b, adds_d, [scale_a, scale_b], [transposes_a], [transposes_b]`.
pub fn multiply(it: &mut Lowering<'_, '_, '_>) -> Outcome {
    if it.pick(&[("fence", ()), ("commit_group", ()), ("wait_group", ())]).is_some() {
        it.ignore_all();
        return Ok(());
    }
    whole_warp(it);
    it.pick_one(&[("mma_async", ())])?;
    let [_, columns, depth] = it.require(|word| {
        sides(word).filter(|&[rows, columns, _]| {
            rows == 4 * WARP_ROWS && columns <= MOST_COLUMNS && columns % TILE_COLUMNS == 0
        })
    })?;
    let [sum, left, right] = [it.require(element_named)?, it.require(element_named)?, it.require(element_named)?];
    let tile = MatrixShape { rows: WARP_ROWS, depth };
    let fits =
        |element: MatrixElement| element.bits() >= 8 && depth.checked_mul(element.bits()) == Some(2 * 8 * CORE_BYTES);
    let fragments = tile.a(Src::ZERO, left).zip(tile.b(Src::ZERO, right)).filter(|_| fits(left) && fits(right));
    let (a, b) = fragments.filter(|_| matches!(sum.bits(), 16 | 32)).ok_or_else(|| it.unknown_operand())?;
    let saturates = matches!(sum, MatrixElement::Integer(_)) && it.has("satfinite");

    let result = it.next()?;
    let words = tile.c(Src::ZERO, sum).words();
    let count = columns / TILE_COLUMNS * u32::from(words);
    let addends = it.read_elements(result, DataType::WORD, count)?;
    let a_operand = it.next()?;
    let is_a_held = a_operand.parts().len() > 1;
    let b_descriptor = it.source(DataType::PAIR)?;
    let adds = it.condition()?;
    if !matches!(sum, MatrixElement::Integer(_)) && [it.constant()?, it.constant()?] != [1, 1] {
        return it.refuse();
    }
    let transposes_a = left.bits() == 16 && !is_a_held && it.constant()? != 0;
    let transposes_b = right.bits() == 16 && it.constant()? != 0;

    let a = if is_a_held {
        read_fragment(it, a_operand, a)?
    } else {
        let descriptor = it.read(a_operand, DataType::PAIR)?;
        let first = first_row(it.emit);
        SharedMatrix::new(it, descriptor, transposes_a).load(it, a, true, first)
    };
    let b_matrix = SharedMatrix::new(it, b_descriptor, transposes_b);
    let sums = it.emit.temporary(count as u16);
    for (addends, number) in addends.chunks(words.into()).zip(0..) {
        let b = b_matrix.load(it, b.clone(), false, (u32::from(number) * TILE_COLUMNS).into());
        let addends: Vec<Src> = addends.iter().map(|&word| it.emit.select(adds, word, Src::ZERO, Word)).collect();
        let c = tile.c(joined(it, 32, &addends), sum);
        let product = MatrixProduct { result: sums.word(number * words), a: a.clone(), b, c, saturates };
        it.emit.push(Action::Matrix(Box::new(product)));
    }
    let sinks = it.sinks(result, count)?;
    sinks.into_iter().zip(0..).try_for_each(|(sink, word)| it.write(sink, sums.src().word(word), DataType::WORD))
}
