//! A launch file bound to one kernel: its arguments, its variables and its constant banks.

use warpwave_machine::{self as machine, Bank, Launch, Limits, Memory, Region, Run, Service, Tracer, UNBOUND_ADDRESS};

use super::variables::find;
use crate::element::Declared;
use crate::launch_file::{Formal, LaunchError, LaunchFile, Placed, Takes};
use crate::subject::Subject;

const BANK_BYTES: u64 = 64 << 10;
const ADDRESS_BYTES: u64 = size_of::<u64>() as u64;
/// How many slots of bank 4 a call to the runtime may come through.
const RUNTIME_SLOTS: u64 = 32;

/// One kernel with one launch, ready to be run any number of times.
pub struct Staged<'a> {
    /// The launch's buffers and arguments.
    pub placed: Placed<'a>,
    subject: &'a Subject<'a>,
    launch: &'a LaunchFile,
    blocks: Option<Vec<u32>>,
    variables: Vec<machine::Variable<'a>>,
    /// Constant banks 3 and 4.
    constants: Vec<u8>,
    addresses: Vec<u8>,
}

impl<'a> Staged<'a> {
    /// `launch` must hold every variable that the kernel needs, as [`with_variables`](super::with_variables) makes it.
    pub fn new(subject: &'a Subject<'a>, launch: &'a LaunchFile) -> Result<Self, LaunchError> {
        let placed = Placed::new(launch, formals(subject).as_deref())?;
        let blocks = block_numbers(launch)?;
        let mut staged = Self {
            placed,
            subject,
            launch,
            blocks,
            variables: Vec::new(),
            constants: Vec::new(),
            addresses: Vec::new(),
        };
        if subject.cubin.is_none() && subject.usage.bank_reads.iter().any(|read| read.bank == 4 && read.is_indexed) {
            // The code indexes bank 4 only to call the runtime, and that is taken for `printf`.
            (0..RUNTIME_SLOTS).for_each(|slot| staged.set_address(slot * ADDRESS_BYTES, Service::Print.address()));
        }
        for given in &launch.variables {
            let name = given.buffer.name.as_deref().unwrap_or_default();
            let Some(region) = staged.placed.region(name) else { continue };
            let symbol = find(subject, name).map(|variable| variable.symbol.as_str());
            staged.variables.extend(symbol.map(|symbol| machine::Variable { symbol, region }));
            let stated = subject.cubin.map(|data| data.variables.iter().find(|it| Some(&*it.symbol) == symbol));
            let bank3_offset = stated.map_or(given.bank3_offset.map(u64::from), |stated| stated?.bank_offset);
            bank3_offset.map(|offset| staged.set_constant(offset, region, name)).transpose()?;
            given.bank4_offset.inspect(|&offset| staged.set_address(offset.into(), region.address()));
        }
        for address in subject.cubin.iter().flat_map(|data| &data.addresses) {
            let bound = staged.variables.iter().find(|variable| variable.symbol == address.symbol);
            let bound = bound.map(|variable| variable.region.address().wrapping_add_signed(address.addend));
            let value = Service::named(&address.symbol).map(Service::address).or(bound);
            staged.set_address(address.offset, value.unwrap_or(UNBOUND_ADDRESS));
        }
        Ok(staged)
    }

    fn set_constant(&mut self, offset: u64, region: Region, name: &str) -> Result<(), LaunchError> {
        let bytes = self.placed.buffers[usize::from(region.0)].extent().end.max(0) as u64;
        if offset.saturating_add(bytes) > BANK_BYTES {
            return Err(LaunchError(format!("variable {name:?} ends past the 64 KiB of constant memory")));
        }
        let place = offset as usize..(offset + bytes) as usize;
        self.constants.resize(self.constants.len().max(place.end), 0);
        self.placed.memory().read(region, 0, &mut self.constants[place]);
        Ok(())
    }

    fn set_address(&mut self, offset: u64, address: u64) {
        if offset < BANK_BYTES {
            let place = offset as usize..(offset + ADDRESS_BYTES) as usize;
            while self.addresses.len() < place.end {
                self.addresses.extend(UNBOUND_ADDRESS.to_le_bytes());
            }
            self.addresses[place].copy_from_slice(&address.to_le_bytes());
        }
    }

    /// Runs the launch, once `adjust` has set what the file does not say, such as the order of the threads.
    pub fn run(
        &self,
        limits: Limits,
        adjust: impl FnOnce(&mut Launch),
        tracer: Option<&mut dyn Tracer>,
    ) -> (Run, Memory<'_>) {
        let banks = [(2, self.subject.literals), (3, &self.constants[..]), (4, &self.addresses[..])];
        let banks = banks.into_iter().filter(|(_, bytes)| !bytes.is_empty());
        let banks: Vec<Bank> = banks.map(|(number, bytes)| Bank { number, bytes }).collect();
        let mut launch = Launch {
            dynamic_shared_bytes: self.launch.shared_bytes,
            static_shared_bytes: self.subject.static_shared_bytes,
            variables: &self.variables,
            banks: &banks,
            blocks: self.blocks.as_deref(),
            limits,
            ..Launch::new(self.launch.grid, self.launch.block, &self.placed.arguments)
        };
        adjust(&mut launch);
        let mut memory = self.placed.memory();
        (self.subject.run(&launch, &mut memory, tracer), memory)
    }
}

/// The linear numbers of the blocks that the launch names.
fn block_numbers(launch: &LaunchFile) -> Result<Option<Vec<u32>>, LaunchError> {
    let grid = launch.grid;
    let number = |at: &machine::Dimensions| {
        let is_inside = at.x < grid.x && at.y < grid.y && at.z < grid.z;
        let number = || at.z.checked_mul(grid.y)?.checked_add(at.y)?.checked_mul(grid.x)?.checked_add(at.x);
        let outside = || LaunchError(format!("`blocks` has [{}, {}, {}], which is outside the grid", at.x, at.y, at.z));
        number().filter(|_| is_inside).ok_or_else(outside)
    };
    launch.blocks.as_ref().map(|blocks| blocks.iter().map(number).collect()).transpose()
}

/// The kernel's parameters, if its metadata or its symbol lists them.
fn formals(subject: &Subject) -> Option<Vec<Formal>> {
    let by_type = |declared: &Declared| Formal {
        offset: None,
        bytes: declared.bytes(),
        alignment: declared.alignment(),
        takes: match (declared.indirections, declared.base) {
            (0, Some(base)) if base.width == 1 => base.element.number_type().map_or(Takes::Unknown, Takes::Number),
            (0, _) => Takes::Unknown,
            (1, Some(base)) => Takes::Pointer(base.element.number_type()),
            _ => Takes::Pointer(None),
        },
    };
    let declared: Option<Vec<Formal>> = subject.declared().map(|all| all.iter().map(by_type).collect());
    let Some(slots) = &subject.slots else { return declared };
    let declared = declared.filter(|declared| declared.len() == slots.len());
    let placed = slots.iter().enumerate().map(|(index, slot)| {
        let untyped = if slot.is_pointer { Takes::Pointer(None) } else { Takes::Unknown };
        let typed = declared.as_ref().map(|all| all[index]).filter(|it| it.bytes == Some(slot.bytes));
        Formal {
            offset: Some(slot.offset),
            bytes: Some(slot.bytes),
            alignment: None,
            takes: typed.map_or(untyped, |it| it.takes),
        }
    });
    Some(placed.collect())
}
