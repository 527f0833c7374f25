//! PTX's calls. Each lane has its own stack of them, and each call gets its function's registers as new.

use warpwave_lane::{Dst, MaskDst, Src};
use warpwave_nvidia::Routine;

use super::LOCAL_BYTES;
use super::control::Steering;
use crate::interpreter::Bits;
use crate::lanes::{Register, lanes_of};
use crate::stop::Stop;

/// No local variable asks for more.
const FRAME_ALIGNMENT: u32 = 128;
/// A GPU's stack of 1 KB has room for about 128 calls, and each lane of a warp may make its own.
const MOST_FRAMES: usize = 32 * 128;

/// A call that some lanes made together.
#[derive(Clone, PartialEq)]
pub(super) struct Frame {
    /// Those that have not returned.
    lanes: u32,
    routine: usize,
    return_to: u32,
    results: Box<[Dst]>,
    /// What the function's registers held, for an earlier call of it that is still open.
    vectors: Vec<Register>,
    predicates: Vec<Bits>,
}

/// The side of a call that the calling instruction states.
#[derive(Clone, Copy)]
pub(super) struct Caller<'c> {
    pub frame: Option<u16>,
    pub arguments: &'c [Src],
    pub results: &'c [Dst],
    pub return_to: u32,
}

impl Steering<'_, '_, '_, '_> {
    /// Functions keep their local variables from the end of local memory downwards.
    pub(super) fn enter(&mut self, lanes: u32, address: u64, caller: Caller<'_>) -> Result<(), Stop> {
        let number = address.wrapping_sub(Routine::address(0)) as usize;
        let fits =
            |it: &&Routine| it.parameters.len() == caller.arguments.len() && it.results.len() == caller.results.len();
        let routine = self.program.routines.get(number).filter(fits).ok_or(Stop::BadJump)?;
        let frame_register = routine.frame.ok_or(Stop::BadJump)?;
        let launch = self.interpreter.block.launch;
        let registers = &mut *self.interpreter.registers;

        let mut frame = registers.read(caller.frame.map_or(LOCAL_BYTES.into(), Src::Vector), 0);
        for lane in lanes_of(lanes) {
            let start = frame.lanes[lane].checked_sub(routine.frame_bytes).map(|start| start & !(FRAME_ALIGNMENT - 1));
            frame.lanes[lane] =
                start.filter(|&start| start >= self.program.routines[0].frame_bytes).ok_or(Stop::MemoryLimit)?;
        }
        let arguments: Vec<Register> = caller.arguments.iter().map(|&word| registers.read(word, 0)).collect();
        self.frames.push(Frame {
            lanes,
            routine: number,
            return_to: caller.return_to,
            results: caller.results.into(),
            vectors: registers.vectors(routine.vectors.start, 0, routine.vectors.len()).to_vec(),
            predicates: routine.predicates.clone().map(|number| registers.scalar(number, 1)).collect(),
        });
        let saved_bytes = self.frames.len() * routine.vectors.len() * size_of::<Register>();
        if self.frames.len() > MOST_FRAMES || saved_bytes as u64 > launch.limits.memory_bytes {
            return Err(Stop::MemoryLimit);
        }

        let unwritten = Register::unwritten(launch.garbage);
        routine.vectors.clone().for_each(|number| registers.vector_mut(number, 0).merge(&unwritten, lanes));
        let unwritten = Bits { bits: launch.garbage.into(), undefined: u64::MAX };
        for number in routine.predicates.clone() {
            registers.set_mask(MaskDst::Merged(number), unwritten, Bits::new(lanes.into()));
        }
        for (number, word) in routine.parameters.clone().zip(&arguments).chain([(frame_register, &frame)]) {
            registers.vector_mut(number, 0).merge(word, lanes);
        }
        self.schedule.jump(lanes, routine.entry);
        Ok(())
    }

    pub(super) fn leave(&mut self, mut left: u32) {
        let registers = &mut *self.interpreter.registers;
        for frame in self.frames.iter_mut().rev() {
            let lanes = frame.lanes & left;
            if lanes == 0 {
                continue;
            }
            left &= !lanes;
            frame.lanes &= !lanes;
            let routine = &self.program.routines[frame.routine];
            let results = registers.vectors(routine.results.start, 0, routine.results.len()).to_vec();
            for (number, saved) in routine.vectors.clone().zip(&frame.vectors) {
                registers.vector_mut(number, 0).merge(saved, lanes);
            }
            for (number, &saved) in routine.predicates.clone().zip(&frame.predicates) {
                registers.set_mask(MaskDst::Merged(number), saved, Bits::new(lanes.into()));
            }
            for (result, word) in frame.results.iter().zip(&results) {
                if let &Dst::Vector(number) = result {
                    registers.vector_mut(number, 0).merge(word, lanes);
                }
            }
            self.schedule.jump(lanes, frame.return_to);
        }
        self.frames.retain(|frame| frame.lanes != 0);
    }
}
