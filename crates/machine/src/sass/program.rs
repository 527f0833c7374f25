//! A SASS kernel that is ready to run, and what the driver gives it.

use warpwave_formats::sass::{Function, generation};
use warpwave_lane::{LOCAL_WINDOW, LaneCode, SHARED_WINDOW};
use warpwave_nvidia::WarpProgram;
use warpwave_nvidia::sass::{Convention, LaunchField, lower, parameters_start, reserved_shared_bytes};

use crate::block::{Block, Layout};
use crate::driver::{InstructionSet, Pause};
use crate::lanes::LANES;
use crate::launch::{Dimensions, Launch};
use crate::nvidia::{LOCAL_BYTES, Warp, WarpPlan};
use crate::stop::Stop;

/// What a listing that names no architecture is taken for.
const USUAL_GENERATION: u32 = 89;

/// A SASS kernel that is ready to run.
pub struct Program {
    lowered: WarpProgram,
    plan: WarpPlan,
    convention: Convention,
    /// Why it cannot be run at all.
    refusal: Option<Stop>,
}

impl Program {
    /// Lowers a kernel with its subroutines. An instruction that the machine does not know stops only a run that
    /// executes it.
    pub fn decode(function: &Function<'_>) -> Self {
        let arch = function.arch.as_deref();
        match arch.map_or(Some(USUAL_GENERATION), generation).and_then(Convention::of) {
            Some(convention) => Self::new(function, convention, None),
            None => {
                let convention = Convention { generation: USUAL_GENERATION, fields: Vec::new() };
                let refusal = Some(Stop::UnsupportedArchitecture(arch.unwrap_or_default().into()));
                Self::new(&Function::default(), convention, refusal)
            }
        }
    }

    fn new(function: &Function<'_>, convention: Convention, refusal: Option<Stop>) -> Self {
        let lowered = lower(function, &convention);
        Self { plan: WarpPlan::new(&lowered), lowered, convention, refusal }
    }

    /// Its lane operations.
    pub fn code(&self) -> &LaneCode {
        &self.lowered.code
    }

    fn bank_0(&self, launch: &Launch<'_>) -> Vec<u8> {
        let parameters = parameters_start(self.convention.generation) as usize;
        // A load of the last parameter can be wider than it.
        let widest_load = if self.convention.generation >= 100 { 16 } else { 8 };
        let mut bank = vec![0; (parameters + launch.arguments.len()).next_multiple_of(widest_load)];
        let mut put = |offset: usize, bytes: &[u8]| bank[offset..][..bytes.len()].copy_from_slice(bytes);
        let sizes = |Dimensions { x, y, z }| [x, y, z].map(u32::to_le_bytes);
        for &(field, offset) in &self.convention.fields {
            match field {
                LaunchField::BlockSize => put(offset, sizes(launch.block).as_flattened()),
                LaunchField::GridSize => put(offset, sizes(launch.grid).as_flattened()),
                LaunchField::SharedWindow => put(offset, &SHARED_WINDOW.to_le_bytes()),
                LaunchField::LocalWindow => put(offset, &LOCAL_WINDOW.to_le_bytes()),
                LaunchField::StackTop => put(offset, &LOCAL_BYTES.to_le_bytes()),
                LaunchField::DynamicSharedBytes => put(offset, &launch.dynamic_shared_bytes.to_le_bytes()),
                LaunchField::Descriptor => {}
            }
        }
        put(parameters, launch.arguments);
        bank
    }
}

impl InstructionSet for Program {
    type Warp = Warp;

    fn layout(&self, launch: &Launch<'_>) -> Result<Layout<'_>, Stop> {
        self.refusal.clone().map_or(Ok(()), Err)?;
        // Dynamic shared memory starts at the next multiple of 16.
        let own = launch.static_shared_bytes.and_then(|bytes| bytes.checked_next_multiple_of(16)).unwrap_or(u32::MAX);
        let reserved = reserved_shared_bytes(self.convention.generation);
        Ok(Layout {
            warp_size: LANES as u32,
            instructions: self.lowered.steps.len(),
            shared_bytes: own.saturating_add(launch.dynamic_shared_bytes).saturating_add(reserved),
            local_bytes: LOCAL_BYTES,
            launch_data: self.bank_0(launch),
            driver_fields: self.convention.driver_fields(),
            ..Layout::default()
        })
    }

    fn start(&self, block: &Block<'_, '_>, _first_thread: u32, lanes: u64) -> Warp {
        Warp::new(&self.lowered, &self.plan, lanes as u32, block.launch.garbage)
    }

    fn resume(&self, warp: &mut Warp, block: &mut Block<'_, '_>) -> Result<Pause, Stop> {
        warp.resume(&self.lowered, &self.plan, block)
    }
}
