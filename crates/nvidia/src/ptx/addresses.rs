//! The values of names that are not registers, and the places that addresses name.

use warpwave_formats::ptx::{Space as StateSpace, Variable};
use warpwave_lane::LaneFunction::{Add, Join};
use warpwave_lane::Width::{Pair, Word};
use warpwave_lane::{
    Action, Axis, Coordinate, LOCAL_WINDOW, LaneAddress, Relation, SHARED_WINDOW, Space, Src, Unsupported,
};

use super::kernel::{DYNAMIC_SHARED_BYTES_FIELD, DYNAMIC_SHARED_START_FIELD};
use super::link::parameter_offsets;
use super::lowering::{Held, Lowering, Outcome};
use super::operand::{Named, Operand};
use super::types::DataType;
use crate::Routine;
use crate::bits::prepared;
use crate::warp::lane_mask;

/// The state space that a modifier names. A cluster has one block here, so its shared memory is that block's.
pub(super) fn state_space(modifier: &str) -> Option<StateSpace> {
    Some(match modifier {
        "global" => StateSpace::Global,
        "const" => StateSpace::Constant,
        "local" => StateSpace::Local,
        "shared" | "shared::cta" | "shared::cluster" => StateSpace::Shared,
        "param" | "param::entry" | "param::func" => StateSpace::Parameter,
        _ => return None,
    })
}

/// What an instruction accesses.
#[derive(Clone, Copy)]
pub(super) enum Accessed {
    Memory(Space, LaneAddress),
    /// The kernel's parameters.
    Bank(LaneAddress),
    /// A function's parameter, at this offset.
    Registers(Held, u32),
}

impl<'m, 'a> Lowering<'_, 'm, 'a> {
    pub fn special_or_address(&mut self, named: Named<'a>, kind: DataType) -> Outcome<Src> {
        if let Some(value) = self.special(named.name).filter(|_| named.offset == 0 && kind.bits() <= 32) {
            return Ok(value);
        }
        let (address, is_short) = match self.variable(named.name) {
            Some(variable) => (self.address_of(variable)?, !is_in_global_memory(variable.space)),
            None => match self.linker.routine(named.name) {
                Some(number) => (Src::Constant(Routine::address(number)), false),
                // Clocks and the numbers of multiprocessors have no value that two runs would share.
                None if named.name.starts_with('%') => return Err(Unsupported::Operand(named.name.into())),
                None => return Err(Unsupported::Symbol(named.name.into())),
            },
        };
        if kind.bits() == 64 || (kind.bits() == 32 && is_short) {
            Ok(self.offset(address, named.offset))
        } else {
            self.refuse()
        }
    }

    fn special(&mut self, name: &str) -> Option<Src> {
        let (stem, axis) = name.split_once('.').unwrap_or((name, ""));
        let axis = [("x", Axis::X), ("y", Axis::Y), ("z", Axis::Z)].into_iter().find(|(known, _)| *known == axis);
        let coordinate = match (stem, axis.map(|(_, axis)| axis)) {
            ("%tid", Some(axis)) => Coordinate::Thread(axis),
            ("%ntid", Some(axis)) => Coordinate::BlockSize(axis),
            ("%ctaid", Some(axis)) => Coordinate::Block(axis),
            ("%nctaid", Some(axis)) => Coordinate::GridSize(axis),
            _ if name == "%laneid" => Coordinate::Lane,
            _ if name == "%dynamic_smem_size" => return Some(self.launch_field(DYNAMIC_SHARED_BYTES_FIELD, 4)),
            _ => {
                let relation = match name.strip_prefix("%lanemask_")? {
                    "eq" => Relation::EQUAL,
                    "lt" => Relation::LESS,
                    "le" => Relation::AT_MOST,
                    "gt" => Relation::GREATER,
                    "ge" => Relation::AT_LEAST,
                    _ => return None,
                };
                return Some(lane_mask(self.emit, relation));
            }
        };
        Some(self.emit.locate(coordinate))
    }

    fn launch_field(&mut self, offset: usize, bytes: u8) -> Src {
        let result = self.emit.uniformly(true, |emit| emit.temporary(2));
        let offset = LaneAddress::new(Src::ZERO, Word, offset as i64);
        self.emit.push(Action::LoadBank { result, bank: 0, offset, bytes, is_signed: false });
        result.src()
    }

    /// A declaration that is no register's.
    fn variable(&self, name: &str) -> Option<&'m Variable<'a>> {
        let found = self.names.variable(name, self.index).or_else(|| self.linker.declaration(name));
        found.filter(|variable| variable.space != StateSpace::Register)
    }

    /// A pair plus a number.
    pub fn offset(&mut self, address: Src, offset: i64) -> Src {
        match address {
            _ if offset == 0 => address,
            Src::Constant(address) => Src::Constant(address.wrapping_add_signed(offset)),
            _ => prepared(self.emit, Add(Pair), &[address, Src::Constant(offset as u64)]),
        }
    }

    /// A variable's address in its own state space, as a pair.
    fn address_of(&mut self, variable: &'m Variable<'a>) -> Outcome<Src> {
        let missing = || Unsupported::Symbol(variable.name.into());
        let constant = |offset: Option<u32>| offset.map(Src::from).ok_or_else(missing);
        match variable.space {
            StateSpace::Global | StateSpace::Constant => {
                let slot = self.linker.slot(variable).ok_or_else(missing)?;
                Ok(self.launch_field(slot, 8))
            }
            StateSpace::Shared if variable.bytes.is_none() => {
                self.linker.dynamic_alignment = self.linker.dynamic_alignment.max(Some(variable.align));
                let start = self.launch_field(DYNAMIC_SHARED_START_FIELD, 4);
                Ok(prepared(self.emit, Join, &[start]))
            }
            StateSpace::Shared => constant(self.linker.shared.offset(variable)),
            StateSpace::Parameter if self.names.is_kernel => {
                let offset = self.names.parameter_number(variable).and_then(|number| {
                    parameter_offsets(self.names.function).get(number)?.checked_add(self.linker.first_parameter)
                });
                constant(offset)
            }
            StateSpace::Local | StateSpace::Parameter | StateSpace::Register => {
                let offset = constant(self.frame.offset(variable))?;
                let Some(frame) = self.frame_register else { return Ok(offset) };
                let lower = self.emit.compute(Add(Word), &[Src::Vector(frame), offset]);
                Ok(self.emit.compute(Join, &[lower]))
            }
        }
    }

    /// To take the address of a function's parameter copies it to local memory. That may happen in one place only.
    pub fn spill_parameter(&mut self, operand: &Operand<'a>) -> Outcome<Option<Src>> {
        let variable = operand.name().and_then(|name| self.variable(name));
        let Some(variable) = variable.filter(|it| it.space == StateSpace::Parameter && !self.names.is_kernel) else {
            return Ok(None);
        };
        let is_first = !self.frame.holds(variable) && self.names.parameter_number(variable).is_some();
        let held = self.held(variable.name, false).filter(|_| is_first).ok_or_else(|| self.unknown_operand())?;
        let start = self.address_of(variable)?;
        for word in 0..held.words() {
            let address = LaneAddress::new(start, Word, 4 * i64::from(word));
            let bytes = (variable.bytes.unwrap_or(0) - 4 * u32::from(word)).min(4) as u8;
            let value = Src::Vector(held.first + word);
            self.emit.push(Action::Store { space: Space::Local, address, value, bytes, alignment: 1 });
        }
        Ok(Some(start))
    }

    /// What is added to an address of this state space to make it generic. Constants lie in global memory.
    pub fn window(&mut self, space: StateSpace) -> Src {
        match space {
            StateSpace::Shared => Src::Constant(SHARED_WINDOW),
            StateSpace::Parameter if self.names.is_kernel => {
                let arguments = self.emit.locate(Coordinate::Arguments);
                self.offset(arguments, -i64::from(self.linker.first_parameter))
            }
            StateSpace::Local | StateSpace::Parameter => Src::Constant(LOCAL_WINDOW),
            StateSpace::Global | StateSpace::Constant | StateSpace::Register => Src::ZERO,
        }
    }

    /// Reads `[address]` for an access to a state space, or for a generic one.
    pub fn accessed(&mut self, space: Option<StateSpace>, is_written: bool) -> Outcome<Accessed> {
        let &Operand::Address(Named { name, offset }) = self.next()? else { return self.refuse() };
        let width = if space.is_none_or(is_in_global_memory) { Pair } else { Word };
        let base = match self.variable(name) {
            _ if name.is_empty() => Src::ZERO,
            Some(variable) if space.is_some_and(|space| space != variable.space) => return self.refuse(),
            Some(variable) if let Some(held) = self.held(variable.name, is_written) => {
                let offset = offset.try_into().ok().filter(|_| space.is_some() && !self.frame.holds(variable));
                return offset.map_or(self.refuse(), |offset| Ok(Accessed::Registers(held, offset)));
            }
            Some(variable) => {
                let address = self.address_of(variable)?;
                match if space.is_none() { self.window(variable.space) } else { Src::ZERO } {
                    Src::ZERO => address,
                    window => prepared(self.emit, Add(Pair), &[address, window]),
                }
            }
            None => self.read(&Operand::Name(Named { name, offset: 0 }), width.unsigned().into())?,
        };
        let address = match base {
            Src::Constant(start) => LaneAddress::new(Src::ZERO, width, offset.wrapping_add_unsigned(start)),
            _ => LaneAddress::new(base, width, offset),
        };
        Ok(match space {
            None => Accessed::Memory(Space::Generic, address),
            Some(StateSpace::Shared) => Accessed::Memory(Space::Shared, address),
            Some(StateSpace::Parameter) if self.names.is_kernel => Accessed::Bank(address),
            Some(StateSpace::Local | StateSpace::Parameter) => Accessed::Memory(Space::Local, address),
            Some(_) => Accessed::Memory(Space::Global, address),
        })
    }

    /// Reads an address that must be one in memory.
    pub fn address(&mut self, space: Option<StateSpace>) -> Outcome<(Space, LaneAddress)> {
        if let Accessed::Memory(space, address) = self.accessed(space, false)? {
            Ok((space, address))
        } else {
            self.refuse()
        }
    }
}

/// Whether a name is that of a thread's position or of a launch's size.
pub(super) fn is_position(name: &str) -> bool {
    matches!(name.split('.').next(), Some("%tid" | "%ntid" | "%ctaid" | "%nctaid" | "%laneid"))
}

fn is_in_global_memory(space: StateSpace) -> bool {
    matches!(space, StateSpace::Global | StateSpace::Constant)
}
