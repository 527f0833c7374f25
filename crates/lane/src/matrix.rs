//! Products of matrices whose elements are spread over the lanes of a warp.
//!
//! In every vendor's layout, each bit of an element's row and column is a bit of its lane's number or of its place in
//! the lane's registers. So a layout is a short list, and one operation serves all of them.

use crate::float::{Float8, Format};
use crate::operand::{Dst, Src};
use crate::types::Integer;

/// `result = a * b + c`. Vendors leave the order of a float sum open, so it is taken in doubles and rounded once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MatrixProduct {
    /// Where the result goes. It is laid out as `c` is.
    pub result: Dst,
    /// M rows and K columns.
    pub a: Fragment,
    /// K rows and N columns.
    pub b: Fragment,
    /// M rows and N columns.
    pub c: Fragment,
    /// Whether an integer sum is clamped to its type.
    pub saturates: bool,
}

/// The type of a matrix's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatrixElement {
    /// A float of 16, 32 or 64 bits.
    Float(Format),
    /// An f32 whose lowest 13 bits are ignored.
    Tf32,
    /// A float of 8 bits.
    Float8(Float8),
    /// An integer of 4, 8 or 32 bits.
    Integer(Integer),
}

impl MatrixElement {
    /// The room that one takes.
    pub const fn bits(self) -> u32 {
        match self {
            Self::Float(format) => format.bits(),
            Self::Tf32 => 32,
            Self::Float8(_) => 8,
            Self::Integer(integer) => integer.bits(),
        }
    }

    /// The number in the lowest bits of `bits`. A double holds each exactly.
    pub fn value(self, bits: u64) -> f64 {
        match self {
            Self::Float(format) => format.value(bits & format.mask()),
            Self::Tf32 => Format::F32.value(bits & 0xffff_e000),
            Self::Float8(format) => format.value(bits as u8),
            Self::Integer(integer) => integer.value(bits) as f64,
        }
    }
}

/// Where one bit of a row's or a column's number goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IndexBit {
    /// To this bit of the lane's number.
    Lane(u8),
    /// To this bit of the element's place in the lane, counted in elements from the first register's lowest bit.
    Place(u8),
}

/// One matrix in registers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fragment {
    /// Its first register. A constant stands in every word.
    pub first: Src,
    /// The type of its elements.
    pub element: MatrixElement,
    /// Where each bit of a row's number goes, from the lowest.
    pub rows: Vec<IndexBit>,
    /// The same for a column's number.
    pub columns: Vec<IndexBit>,
    /// The same for the number of a product, if the instruction makes several that are independent.
    pub blocks: Vec<IndexBit>,
}

impl Fragment {
    /// How many registers of each lane it takes.
    pub fn words(&self) -> u16 {
        let place_bits = self.rows.iter().chain(&self.columns).chain(&self.blocks).map(|bit| match bit {
            IndexBit::Lane(_) => 0,
            IndexBit::Place(bit) => bit + 1,
        });
        (self.element.bits() << place_bits.max().unwrap_or(0)).div_ceil(32) as u16
    }
}
