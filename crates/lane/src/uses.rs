//! The registers that an operation reads and writes.

use crate::operand::{Dst, LaneAddress, Mask, MaskDst, ModeSrc, Src};
use crate::operation::{Action, Coordinate, LaneOperation};

/// One of a warp's two files of registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum RegisterKind {
    /// A value in each lane.
    Vector,
    /// One value for the warp.
    Scalar,
}

/// Consecutive registers that an operation reads or writes.
#[derive(Debug)]
pub struct RegisterUse<'o> {
    /// Their file.
    pub kind: RegisterKind,
    /// The number of the first, which the visitor may change.
    pub first: &'o mut u16,
    /// How many there are.
    pub words: u16,
    /// Whether they are written.
    pub is_written: bool,
}

struct Visitor<F> {
    visit: F,
    mask_words: u16,
}

impl<F: FnMut(RegisterUse<'_>)> Visitor<F> {
    fn see(&mut self, kind: RegisterKind, first: &mut u16, words: u16, is_written: bool) {
        (self.visit)(RegisterUse { kind, first, words, is_written });
    }

    fn read(&mut self, source: &mut Src, words: u16) {
        match source {
            Src::Vector(first) => self.see(RegisterKind::Vector, first, words, false),
            Src::Scalar(first) => self.see(RegisterKind::Scalar, first, words, false),
            Src::Constant(_) => {}
        }
    }

    fn write(&mut self, result: &mut Dst, words: u16) {
        match result {
            Dst::Vector(first) => self.see(RegisterKind::Vector, first, words, true),
            Dst::Scalar(first) => self.see(RegisterKind::Scalar, first, words, true),
            Dst::Nowhere => {}
        }
    }

    fn test(&mut self, mask: &mut Mask) {
        if let Some(first) = &mut mask.register {
            self.see(RegisterKind::Scalar, first, self.mask_words, false);
        }
    }

    fn set(&mut self, result: &mut MaskDst) {
        if let MaskDst::Merged(first) | MaskDst::Cleared(first) = result {
            self.see(RegisterKind::Scalar, first, self.mask_words, true);
        }
    }

    fn address(&mut self, address: &mut LaneAddress) {
        self.read(&mut address.base, address.base_width.words());
        self.read(&mut address.uniform, address.width.words());
    }
}

impl LaneOperation {
    /// Shows `visit` each run of registers that it names, in a warp of `warp_size` lanes. Reads come before writes.
    pub fn visit_registers(&mut self, warp_size: u32, visit: impl FnMut(RegisterUse<'_>)) {
        let mut visitor = Visitor { visit, mask_words: (warp_size / 32) as u16 };
        let words = |bytes: &u8| u16::from(bytes.div_ceil(4));
        visitor.test(&mut self.lanes);
        match &mut self.action {
            Action::Compute(compute) => {
                if compute.is_uniform {
                    visitor.mask_words = 1;
                }
                for (source, kind) in compute.sources.iter_mut().zip(compute.signature.sources) {
                    visitor.read(source, kind.words());
                }
                if let ModeSrc::Scalar(register) = &mut compute.mode {
                    visitor.see(RegisterKind::Scalar, register, 1, false);
                }
                visitor.test(&mut compute.condition);
                visitor.write(&mut compute.result, compute.signature.result.words());
                visitor.set(&mut compute.flag);
            }
            Action::Combine { result, masks, is_uniform, .. } => {
                if *is_uniform {
                    visitor.mask_words = 1;
                }
                masks.iter_mut().for_each(|mask| visitor.test(mask));
                visitor.set(result);
            }
            Action::Locate { result, coordinate: Coordinate::Arguments } => visitor.write(result, 2),
            Action::Locate { result, .. } | Action::Pattern { result, .. } => visitor.write(result, 1),
            Action::ReadLane { result, value, lane } => {
                visitor.read(value, 1);
                lane.iter_mut().for_each(|lane| visitor.read(lane, 1));
                visitor.write(result, 1);
            }
            Action::WriteLane { result, value, lane } => {
                visitor.read(value, 1);
                visitor.read(lane, 1);
                visitor.write(result, 1);
            }
            Action::Gather { result, reached, value, from, readable, .. } => {
                visitor.read(value, 1);
                visitor.read(from, 1);
                visitor.test(readable);
                visitor.write(result, 1);
                visitor.set(reached);
            }
            Action::Scatter { result, value, to } => {
                visitor.read(value, 1);
                visitor.read(to, 1);
                visitor.write(result, 1);
            }
            Action::ReadIndexed { result, first, count, index } => {
                visitor.read(first, *count);
                visitor.read(index, 1);
                visitor.write(result, 1);
            }
            Action::WriteIndexed { first, count, index, value } => {
                visitor.read(value, 1);
                visitor.read(index, 1);
                visitor.write(first, *count);
            }
            Action::Reduce { result, value, .. } => {
                visitor.read(value, 1);
                visitor.write(result, 1);
            }
            Action::Match { result, value, width } => {
                visitor.read(value, width.words());
                visitor.write(result, 1);
            }
            Action::Matrix(product) => {
                for fragment in [&mut product.a, &mut product.b, &mut product.c] {
                    let words = fragment.words();
                    visitor.read(&mut fragment.first, words);
                }
                visitor.write(&mut product.result, product.c.words());
            }
            Action::Load { result, address, bytes, limit, .. } => {
                visitor.address(address);
                limit.iter_mut().for_each(|limit| visitor.read(limit, 1));
                visitor.write(result, words(bytes));
            }
            Action::LoadBank { result, offset, bytes, .. } => {
                visitor.address(offset);
                visitor.write(result, words(bytes));
            }
            Action::Store { address, value, bytes, .. } => {
                visitor.address(address);
                visitor.read(value, words(bytes));
            }
            Action::Atomic { result, address, value, compare, bytes, .. } => {
                visitor.address(address);
                visitor.read(value, words(bytes));
                visitor.read(compare, words(bytes));
                visitor.write(result, words(bytes));
            }
            Action::Stop { condition, .. } => visitor.test(condition),
        }
    }
}
