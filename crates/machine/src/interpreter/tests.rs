//! Every instruction set shares these operations, so a fault in one would cancel between two kernels. Each is therefore
//! held to a reference that is written apart from it: Rust's own arithmetic, or a loop over single bits.

mod functions;
mod lanes;

use warpwave_lane::{Emitter, LaneCode, Mask};

use super::{Bits, CodePlan, Interpreter, RegisterFile};
use crate::block::{Block, Layout};
use crate::{Dimensions, Launch, Memory, PAGE_BYTES, Region, Run};

/// The scalar registers that say which lanes run.
const RUNNING: u16 = 30;

/// Lowers one instruction for a warp of `warp_size` lanes.
fn lowered(warp_size: u32, emit: impl FnOnce(&mut Emitter)) -> LaneCode {
    let mut emitter = Emitter::new(warp_size);
    emitter.code.vectors = 16;
    emitter.code.scalars = 32;
    emitter.begin(Mask::of(RUNNING));
    emit(&mut emitter);
    assert!(emitter.is_well_formed());
    emitter.end(Ok(()));
    emitter.finish()
}

fn registers_for(code: &LaneCode, garbage: u32) -> RegisterFile {
    RegisterFile::new(code, &CodePlan::new(code), garbage)
}

/// Runs it in `lanes`. Region 0 has 1,024 bytes, each of which is its offset's lowest byte.
fn run(code: &LaneCode, registers: &mut RegisterFile, lanes: u64) -> Run {
    let mut memory =
        Memory::new(&|_: Region, _: i64, page: &mut [u8; PAGE_BYTES]| *page = std::array::from_fn(|at| at as u8));
    memory.add_region(0..1024);
    let launch = Launch::new(Dimensions::new(3, 5, 7), Dimensions::new(6, 4, 3), &[]);
    let layout = Layout { warp_size: code.warp_size, launch_data: (0..64).collect(), ..Layout::default() };
    let mut block = Block::new(&launch, layout, &mut memory, None);
    block.begin(52);
    registers.set_scalar(RUNNING, 2, Bits::new(lanes));
    let outcome = Interpreter::new(code, &CodePlan::new(code), registers, &mut block).run(0..1);
    block.finish(outcome.err())
}

/// Gives each lane of a pair of vector registers a value.
fn fill(registers: &mut RegisterFile, first: u16, value: impl Fn(usize) -> u64) {
    for half in 0..registers.halves().into() {
        for word in 0..2 {
            let lanes = crate::lanes::each(|lane| (value(32 * half + lane) >> (32 * word)) as u32);
            *registers.vector_mut(first + word, half) = crate::lanes::Register { lanes, undefined: 0 };
        }
    }
}

fn random(seed: u64) -> u64 {
    let mixed = (seed + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ (mixed >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    mixed ^ (mixed >> 32)
}
