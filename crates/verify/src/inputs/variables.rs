//! `__device__`, `__constant__` and `__managed__` variables, which both kernels find in the same regions.

use warpwave_formats::fatbin::Address;
use warpwave_machine::{PAGE_BYTES, Region};

use super::buffer::Buffers;
use crate::element::Declared;
use crate::sides::{Side, Sides};
use crate::subject::{Subject, Variable};

const MOST_VARIABLES: usize = 512;

/// A variable of either kernel's program.
pub(crate) struct Placed<'a> {
    pub region: Region,
    /// As each side defines it. A side that does not is given the other's.
    pub defined: Sides<&'a Variable>,
}

impl Placed<'_> {
    pub fn bytes(&self) -> u64 {
        self.defined.reference.bytes.max(self.defined.candidate.bytes)
    }

    pub fn is_used(&self) -> bool {
        self.defined.iter().any(|variable| variable.is_used)
    }

    /// A variable that starts as zeros is one that the host fills, so it gets inputs like a buffer.
    fn is_input(&self) -> bool {
        self.defined.iter().all(|variable| is_filled_by_host(variable))
    }
}

fn is_filled_by_host(variable: &Variable) -> bool {
    !variable.is_read_only && variable.addresses.is_empty() && variable.initial.iter().all(|&byte| byte == 0)
}

/// The variables of a pair. They have the first regions, in order.
pub(crate) struct Variables<'a> {
    pub all: Vec<Placed<'a>>,
}

impl<'a> Variables<'a> {
    pub fn new(subjects: Sides<&'a Subject>, buffers: &mut Buffers) -> Self {
        let mut all: Vec<Placed> = Vec::new();
        for side in Side::BOTH {
            let others = all.len();
            for variable in subjects[side].variables.iter().take(MOST_VARIABLES / 2) {
                // A compiler numbers its own tables and strings, so the same name need not be the same one.
                let is_namesake = |it: &&mut Placed| {
                    let other = it.defined.reference;
                    other.name == variable.name && (other.bytes == variable.bytes || !variable.is_read_only)
                };
                if let Some(placed) = all[..others].iter_mut().find(is_namesake) {
                    placed.defined[side] = variable;
                } else if let Some(region) = buffers.add(format!("variable {}", variable.name), 1, Declared::UNKNOWN) {
                    all.push(Placed { region, defined: Sides::from_fn(|_| variable) });
                }
            }
        }
        for (placed, buffer) in all.iter().zip(&mut buffers.0) {
            buffer.bytes = Some(placed.bytes());
            buffer.has_initial_value = !placed.is_input();
        }
        Self { all }
    }

    /// Whether one kernel uses a variable that the host fills, for which the other has values of its own or nothing. A
    /// port may keep a table in its code, and only the host knows whether the two are equal.
    pub fn has_lone_input(&self, subjects: Sides<&Subject>) -> bool {
        let is_lone = |placed: &Placed, side: Side| {
            let own = placed.defined[side];
            let other = subjects[side.other()];
            let defines = |subject: &Subject, variable| subject.variables.iter().any(|it| std::ptr::eq(it, variable));
            let is_used =
                own.is_used && (subjects[side].cubin.is_none() || !subjects[side].usage.bank_reads.is_empty());
            let lacks = match defines(other, placed.defined[side.other()]) {
                true => !is_filled_by_host(placed.defined[side.other()]),
                // SASS without its cubin names no variable, so it may have any that it reads.
                false => other.cubin.is_some() || other.usage.bank_reads.is_empty(),
            };
            defines(subjects[side], own) && is_used && is_filled_by_host(own) && !own.is_runtime() && lacks
        };
        self.all.iter().any(|placed| Side::BOTH.into_iter().any(|side| is_lone(placed, side)))
    }

    pub fn with_symbol(&self, side: Side, symbol: &str) -> Option<&Placed<'a>> {
        self.all.iter().find(|placed| placed.defined[side].symbol == symbol)
    }

    /// The address that the loader would write, if it is a variable's.
    pub fn resolve(&self, side: Side, address: &Address) -> Option<u64> {
        Some(self.with_symbol(side, &address.symbol)?.region.address().wrapping_add_signed(address.addend))
    }

    /// Fills the page at `offset` of a variable with its initial value.
    pub fn fill(&self, side: Side, region: Region, offset: i64, page: &mut [u8; PAGE_BYTES]) {
        let (Some(placed), Ok(offset)) = (self.all.get(usize::from(region.0)), usize::try_from(offset)) else { return };
        let variable = placed.defined[side];
        let initial = variable.initial.get(offset..).unwrap_or_default();
        page.iter_mut().zip(initial).for_each(|(byte, initial)| *byte = *initial);
        for address in &variable.addresses {
            let place = (address.offset as usize).checked_sub(offset).and_then(|at| page.get_mut(at..)?.get_mut(..8));
            if let Some(place) = place {
                let value = self.resolve(side, address).unwrap_or(warpwave_machine::UNBOUND_ADDRESS);
                place.copy_from_slice(&value.to_le_bytes());
            }
        }
    }
}
