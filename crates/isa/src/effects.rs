//! The registers that an instruction reads and writes.

use crate::register::{Location, Registers};

/// The registers that an instruction reads and writes.
///
/// `RZ`, `PT` and `null` hold nothing and are left out. A write under a guard or an exec mask counts as a write,
/// although some lanes keep their old value. A call's effects are those of the instruction, not of the callee.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    /// What it reads.
    pub reads: Vec<Access>,
    /// What it writes.
    pub writes: Vec<Access>,
}

/// Consecutive registers that an instruction reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    /// The registers.
    pub registers: Registers,
    /// The index of the operand that names them. It is `None` for a guard, and for what the opcode implies.
    pub operand: Option<usize>,
    /// Whether they are read to form an address.
    pub is_address: bool,
}

impl Effects {
    /// Each register that is read, once, in order of file and number.
    pub fn read_locations(&self) -> Vec<Location> {
        locations(&self.reads)
    }

    /// Each register that is written, once, in order of file and number.
    pub fn written_locations(&self) -> Vec<Location> {
        locations(&self.writes)
    }

    /// Adds registers that are read.
    #[inline]
    pub fn read(&mut self, registers: Registers, operand: Option<usize>) {
        self.reads.push(Access { registers, operand, is_address: false });
    }

    /// Adds registers that are written.
    #[inline]
    pub fn write(&mut self, registers: Registers, operand: Option<usize>) {
        self.writes.push(Access { registers, operand, is_address: false });
    }
}

fn locations(accesses: &[Access]) -> Vec<Location> {
    let mut all: Vec<Location> = accesses.iter().flat_map(|access| access.registers.locations()).collect();
    all.sort_unstable();
    all.dedup();
    all
}

/// `R2 R3 <- R4 P0`.
impl std::fmt::Display for Effects {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let names = |all: Vec<Location>| all.iter().map(Location::to_string).collect::<Vec<_>>().join(" ");
        out.write_str(format!("{} <- {}", names(self.written_locations()), names(self.read_locations())).trim())
    }
}
