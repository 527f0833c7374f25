//! A PTX kernel that is ready to run, and what the driver gives it.

use warpwave_formats::ptx::{Function, Module};
use warpwave_lane::LaneCode;
use warpwave_nvidia::Routine;
use warpwave_nvidia::ptx::{
    DYNAMIC_SHARED_BYTES_FIELD, DYNAMIC_SHARED_START_FIELD, InitialData, LoweredEntry, VARIABLES_FIELD, lower,
};

use crate::block::{Block, LAUNCH_DATA, Layout, PROGRAM_DATA};
use crate::driver::{InstructionSet, Pause};
use crate::lanes::LANES;
use crate::launch::{Dimensions, Launch};
use crate::memory::{PAGE_BYTES, UNBOUND_ADDRESS};
use crate::nvidia::{LOCAL_BYTES, Warp, WarpPlan};
use crate::stop::Stop;

/// The most that the machine keeps of a listing's own tables.
const MOST_DATA_BYTES: u64 = 1 << 24;

/// A PTX kernel that is ready to run.
pub struct Program {
    lowered: LoweredEntry,
    plan: WarpPlan,
    /// A read-only copy of each variable that has an initialiser, for a launch that does not give it.
    data: Vec<u8>,
    /// Where each variable lies in `data`, if it does.
    offsets: Vec<Option<usize>>,
    required_block: Option<Dimensions>,
    most_threads: u64,
}

impl Program {
    /// Lowers a kernel with the functions of `module` that it can reach. An instruction that the machine does not know
    /// stops only a run that executes it.
    pub fn decode<'a>(kernel: &Function<'a>, module: &Module<'a>) -> Self {
        let lowered = lower(kernel, module);
        let mut data = Vec::new();
        let place = |variable: &InitialData| {
            let start = data.len().next_multiple_of(PAGE_BYTES);
            (!variable.initial.is_empty() && start as u64 + variable.bytes <= MOST_DATA_BYTES).then(|| {
                data.resize(start, 0);
                data.extend(&variable.initial);
                data.resize(start + variable.bytes as usize, 0);
                start
            })
        };
        let offsets = lowered.variables.iter().map(place).collect();
        let required_block = kernel.required_block.map(|[x, y, z]| Dimensions::new(x, y, z));
        let most_threads = kernel.max_threads.map_or(u64::MAX, u64::from);
        let mut program =
            Self { plan: WarpPlan::new(&lowered.program), lowered, data, offsets, required_block, most_threads };
        for (variable, start) in program.lowered.variables.iter().zip(&program.offsets) {
            let Some(start) = start else { continue };
            for pointer in &variable.pointers {
                let address = program.own_address(&pointer.symbol).wrapping_add_signed(pointer.addend);
                program.data[start + pointer.offset..][..8].copy_from_slice(&address.to_le_bytes());
            }
        }
        program
    }

    /// Its lane operations.
    pub fn code(&self) -> &LaneCode {
        &self.lowered.program.code
    }

    /// The `.global` and `.const` variables that it can reach.
    pub fn variables(&self) -> &[InitialData] {
        &self.lowered.variables
    }

    /// The bytes of its own shared variables.
    pub fn static_shared_bytes(&self) -> u32 {
        self.lowered.shared_bytes
    }

    /// The address of a function, or of a variable in the read-only copy.
    fn own_address(&self, symbol: &str) -> u64 {
        let routine = self.lowered.program.routines.iter().position(|routine| *routine.symbol == *symbol);
        let variable = self.variables().iter().position(|variable| *variable.symbol == *symbol);
        routine.map(Routine::address).or_else(|| self.copy_address(variable?)).unwrap_or(UNBOUND_ADDRESS)
    }

    fn copy_address(&self, variable: usize) -> Option<u64> {
        Some(PROGRAM_DATA + self.offsets[variable]? as u64)
    }

    fn variable_address(&self, variable: usize, launch: &Launch<'_>) -> Option<u64> {
        let given = launch.variables.iter().find(|given| *given.symbol == *self.variables()[variable].symbol);
        given.map(|given| given.region.address()).or(self.copy_address(variable))
    }

    fn bank_0(&self, launch: &Launch<'_>) -> Vec<u8> {
        let parameters = self.code().first_parameter as usize;
        // A load of the last parameter can be wider than it.
        let mut bank = vec![0; (parameters + launch.arguments.len()).next_multiple_of(4)];
        let mut put = |offset: usize, bytes: &[u8]| bank[offset..][..bytes.len()].copy_from_slice(bytes);
        put(DYNAMIC_SHARED_BYTES_FIELD, &launch.dynamic_shared_bytes.to_le_bytes());
        put(DYNAMIC_SHARED_START_FIELD, &self.static_shared_bytes().to_le_bytes());
        for number in 0..self.variables().len() {
            let address = self.variable_address(number, launch).unwrap_or(UNBOUND_ADDRESS);
            put(VARIABLES_FIELD + 8 * number, &address.to_le_bytes());
        }
        put(parameters, launch.arguments);
        bank
    }
}

impl InstructionSet for Program {
    type Warp = Warp;

    fn layout(&self, launch: &Launch<'_>) -> Result<Layout<'_>, Stop> {
        if self.required_block.is_some_and(|block| block != launch.block) || launch.block.count() > self.most_threads {
            return Err(Stop::BadLaunch);
        }
        Ok(Layout {
            warp_size: LANES as u32,
            instructions: self.code().instructions(),
            shared_bytes: self.static_shared_bytes().saturating_add(launch.dynamic_shared_bytes),
            local_bytes: if let [kernel] = &self.lowered.program.routines[..] {
                kernel.frame_bytes
            } else {
                LOCAL_BYTES
            },
            launch_data: self.bank_0(launch),
            arguments_address: LAUNCH_DATA + u64::from(self.code().first_parameter),
            program_data: &self.data,
            ..Layout::default()
        })
    }

    fn start(&self, block: &Block<'_, '_>, _first_thread: u32, lanes: u64) -> Warp {
        Warp::new(&self.lowered.program, &self.plan, lanes as u32, block.launch.garbage)
    }

    fn resume(&self, warp: &mut Warp, block: &mut Block<'_, '_>) -> Result<Pause, Stop> {
        warp.resume(&self.lowered.program, &self.plan, block).map_err(|stop| match stop {
            Stop::UnboundAddress => {
                let mut unbound = self.variables().iter().enumerate().filter(|&(number, variable)| {
                    self.variable_address(number, block.launch).is_none() || !variable.pointers.is_empty()
                });
                unbound.next().map_or(stop, |(_, variable)| Stop::MissingSymbol(variable.symbol.clone()))
            }
            stop => stop,
        })
    }
}
