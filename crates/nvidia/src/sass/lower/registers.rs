//! Where SASS's registers lie among those of the lane operations. `R0` and up are the vector registers, and all others
//! are scalars.

use warpwave_lane::{Mask, MaskDst};

use crate::WarpProgram;
use crate::sass::operand::Predicate;

/// Two pairs that take a control's operands from a constant bank to where the control reads them.
pub(super) const FIRST_HELD: u16 = WarpProgram::RUNNING + 1;
const FIRST_PREDICATE: u16 = FIRST_HELD + 4;
const FIRST_UNIFORM_PREDICATE: u16 = FIRST_PREDICATE + Predicate::TRUE as u16;
/// `UR0`.
pub(super) const FIRST_UNIFORM: u16 = FIRST_UNIFORM_PREDICATE + Predicate::TRUE as u16;

fn register(predicate: Predicate) -> Option<u16> {
    let first = if predicate.uniform { FIRST_UNIFORM_PREDICATE } else { FIRST_PREDICATE };
    (predicate.number != Predicate::TRUE).then_some(first + u16::from(predicate.number))
}

pub(super) fn condition(predicate: Predicate) -> Mask {
    Mask { register: register(predicate), is_negated: predicate.negated }
}

pub(super) fn flag(predicate: Predicate) -> MaskDst {
    register(predicate).map_or(MaskDst::Nowhere, MaskDst::Merged)
}

/// Whether it is one of the warp's `UP` predicates.
pub(super) fn is_uniform(flag: MaskDst) -> bool {
    flag.register().is_some_and(|register| register >= FIRST_UNIFORM_PREDICATE)
}
