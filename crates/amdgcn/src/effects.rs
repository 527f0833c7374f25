//! The registers that an AMDGCN instruction reads and writes.

use super::facts::Facts;
use super::form::{Form, Used};
use super::instruction::Instruction;
use super::table::Use;
use warpwave_isa::{Access, Effects};

impl Instruction<'_> {
    /// What follows from its opcode.
    pub fn facts(&self) -> Facts {
        Facts::of(self.opcode)
    }

    /// The registers that it reads and writes. `wavefront_size` decides whether an implied `vcc` or `exec` is one
    /// register or two.
    pub fn effects(&self, wavefront_size: u32) -> Effects {
        let mut effects = Effects::default();
        Form::nearest(self).visit_registers(
            if wavefront_size > 32 { 2 } else { 1 },
            |Used { registers, usage, operand }| {
                if matches!(usage, Use::Written | Use::Updated | Use::Returned) {
                    effects.write(registers, operand);
                }
                if matches!(usage, Use::Read | Use::Updated | Use::Address) {
                    effects.reads.push(Access { registers, operand, is_address: usage == Use::Address });
                }
            },
        );
        effects
    }
}
