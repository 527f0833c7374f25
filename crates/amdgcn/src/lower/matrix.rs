//! Products of matrices, and how each generation spreads a matrix over the lanes.

use std::ops::Range;

use warpwave_lane::IndexBit::{self, Lane, Place};
use warpwave_lane::LaneFunction::{self, Insert};
use warpwave_lane::Width::Word;
use warpwave_lane::table::{A, B};
use warpwave_lane::{Action, Fragment, Mask, MatrixElement, MatrixProduct, Src};

use super::lowering::{Lowered, Lowering};
use super::{convert, integer, lanes};
use crate::generation::Generation;
use crate::table::{Number, Shape};

/// Where the bits of an element's indices go.
#[derive(Clone, Default)]
struct Layout {
    /// The row of a sum or of the first factor, or the column of the second factor.
    outer: Vec<IndexBit>,
    /// The column of a sum, or the index that the factors share.
    inner: Vec<IndexBit>,
    blocks: Vec<IndexBit>,
}

/// Hands out the bits of a lane's number from the lowest, and when none is left those of the place in the lane.
struct FreeBits {
    lanes: Range<u8>,
    places: Range<u8>,
}

impl FreeBits {
    fn new(warp_size: u32) -> Self {
        Self { lanes: 0..warp_size.ilog2() as u8, places: 0..u8::MAX }
    }

    /// The bits of an index below `count`.
    fn take(&mut self, count: u16) -> Vec<IndexBit> {
        (0..count.ilog2())
            .filter_map(|_| self.lanes.next().map(Lane).or_else(|| self.places.next().map(Place)))
            .collect()
    }

    fn take_places(&mut self, count: u16) -> Vec<IndexBit> {
        self.places.by_ref().take(count.ilog2() as usize).map(Place).collect()
    }
}

/// The layouts of a factor and of the sum. Both factors order the shared index alike, so its own order does not matter.
fn layouts(x: &Lowering<'_>, shape: Shape) -> Option<(Layout, Layout)> {
    let warp_size = x.around.setup.warp_size;
    let is_double = x.kind().bits == 64;
    let mut free = FreeBits::new(warp_size);
    let outer = free.take(shape.rows);
    let blocks = free.take(shape.blocks);
    let is_replicated = matches!(x.generation(), Generation::Rdna3 | Generation::Rdna3_5);
    let inner = if is_replicated { free.take_places(shape.depth) } else { free.take(shape.depth) };
    let factor = Layout { outer, inner, blocks };

    let mut free = FreeBits::new(warp_size);
    let inner = free.take(shape.columns);
    let sum = match x.generation() {
        _ if is_replicated => {
            // A sum of 16 bits has a register to itself.
            free.take_places(32 / x.slot(0).kind.bits);
            Layout { outer: free.take(shape.rows), inner, blocks: Vec::new() }
        }
        Generation::Rdna4 if warp_size == 64 => return None,
        Generation::Rdna4 => Layout { outer: [free.take_places(8), free.take(2)].concat(), inner, blocks: Vec::new() },
        _ if is_double => {
            let blocks = free.take(shape.blocks);
            Layout { outer: free.take(shape.rows), inner, blocks }
        }
        _ => {
            let outer = [free.take_places(4), free.take(shape.rows / 4)].concat();
            Layout { outer, inner, blocks: free.take(shape.blocks) }
        }
    };
    Some((factor, sum))
}

fn element(x: &mut Lowering<'_>, slot: usize) -> MatrixElement {
    let kind = x.slot(slot).kind;
    match (kind.number, kind.bits) {
        (Number::Float | Number::Coarse, 8) => MatrixElement::Float8(convert::float8(kind, x.generation())),
        (Number::Coarse, 32) => MatrixElement::Tf32,
        (Number::Float | Number::Coarse, _) => MatrixElement::Float(kind.format()),
        _ => MatrixElement::Integer(integer::element(x, kind, slot.saturating_sub(1) as u8)),
    }
}

/// gfx11 wants each row of 16 lanes to hold the same factor, and does not say what it computes otherwise.
fn require_replicas(x: &mut Lowering<'_>, factor: &Fragment) {
    let from = x.emitter.pattern(|lane| lane % 16);
    for word in 0..factor.words() {
        let of_first_row = x.emitter.temporary_vectors(1);
        lanes::fetch(x, of_first_row, factor.first.word(word), from);
        let differs = x.test(LaneFunction::logic(A ^ B), &[of_first_row.src(), factor.first.word(word)]);
        x.refuse_if(differs);
    }
}

pub(crate) fn multiply(x: &mut Lowering<'_>) -> Lowered {
    let (factor, sum) = layouts(x, x.form.opcode.shape()).ok_or_else(|| x.bad_opcode())?;
    // The matrix unit works on all lanes, whatever EXEC is.
    x.emitter.lanes = Mask::TRUE;
    let mut fragment = |slot: usize, rows: &[IndexBit], columns: &[IndexBit], blocks: &[IndexBit]| {
        Ok(Fragment {
            first: x.plain(slot)?,
            element: element(x, slot),
            rows: rows.into(),
            columns: columns.into(),
            blocks: blocks.into(),
        })
    };
    let a = fragment(1, &factor.outer, &factor.inner, &factor.blocks)?;
    let b = fragment(2, &factor.inner, &factor.outer, &factor.blocks)?;
    let mut c = fragment(3, &sum.outer, &sum.inner, &sum.blocks)?;
    let result = x.destination(0)?;
    let saturates = matches!(c.element, MatrixElement::Integer(_)) && x.take("clamp");
    let is_replicated = matches!(x.generation(), Generation::Rdna3 | Generation::Rdna3_5);
    if is_replicated {
        require_replicas(x, &a);
        require_replicas(x, &b);
    }
    if let Src::Constant(half) = c.first
        && c.element.bits() == 16
    {
        c.first = Src::Constant(half * 0x1_0001);
    }
    if !is_replicated || c.element.bits() != 16 {
        x.emitter.push(Action::Matrix(Box::new(MatrixProduct { result, a, b, c, saturates })));
        return Ok(());
    }

    // `op_sel` says which half of each register holds the sum. The other half is kept.
    let offset = if x.bits("op_sel").unwrap_or(0) & 4 == 0 { 0 } else { 16 };
    let words = c.words();
    let sums = x.emitter.temporary_vectors(words);
    for word in 0..words {
        let half = x.field(if c.first.is_vector() { c.first.word(word) } else { c.first }, offset, 16);
        x.emitter.assign(sums.word(word), half, Word);
    }
    x.emitter.push(Action::Matrix(Box::new(MatrixProduct {
        result: sums,
        a,
        b,
        c: Fragment { first: sums.src(), ..c },
        saturates,
    })));
    for word in 0..words {
        let sources = [result.src().word(word), sums.src().word(word)];
        x.emitter.compute_into(result.word(word), Insert { offset: offset as u8, bits: 16 }, &sources);
    }
    Ok(())
}
