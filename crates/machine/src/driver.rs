//! Runs the blocks of a grid, and the warps of a block from barrier to barrier.

use crate::block::{Block, Layout, Votes};
use crate::hazard::HazardKind;
use crate::launch::Launch;
use crate::memory::Memory;
use crate::run::Run;
use crate::stop::Stop;
use crate::trace::Tracer;

const MOST_THREADS_PER_BLOCK: u64 = 1024;

/// A decoded kernel of either vendor.
pub trait Executable {
    /// Runs one launch, and leaves what it wrote in `memory`.
    fn run(&self, launch: &Launch<'_>, memory: &mut Memory<'_>, tracer: Option<&mut dyn Tracer>) -> Run;
}

/// What the core needs from an instruction set. Whatever implements it is an [`Executable`].
pub(crate) trait InstructionSet {
    /// The registers and the position of one warp.
    type Warp: Clone + PartialEq;

    /// What the kernel needs for this launch, or why it cannot be launched.
    fn layout(&self, launch: &Launch<'_>) -> Result<Layout<'_>, Stop>;

    /// The warp whose lane 0 is the block's thread `first_thread`, before its first instruction. `lanes` has a bit for
    /// each of its threads.
    fn start(&self, block: &Block<'_, '_>, first_thread: u32, lanes: u64) -> Self::Warp;

    /// Runs `warp` until it must pause, calling [`Block::begin_steps`] before its instructions.
    fn resume(&self, warp: &mut Self::Warp, block: &mut Block<'_, '_>) -> Result<Pause, Stop>;
}

/// Why a warp hands control back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    /// All of its threads have ended.
    Exited,
    /// It lets the other warps run, because it sleeps or [`Block::should_yield`].
    Yielded,
    /// It has reached a barrier, and will go on from the next instruction.
    Barrier(Arrival),
}

/// A warp's arrival at a barrier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Arrival {
    /// Which of the block's 16 barriers it is.
    pub barrier: u8,
    /// How many threads the barrier waits for, if not for all that are left.
    pub threads: Option<u32>,
    /// Whether the warp goes on without waiting.
    pub passes: bool,
    /// What the warp adds to the barrier's reduction.
    pub votes: Votes,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Ready,
    Waiting { barrier: u8 },
    Exited,
}

#[derive(Clone, PartialEq)]
struct Resident<Warp> {
    /// Only from its first turn to its end, so that the next warp finds its registers in the cache.
    warp: Option<Box<Warp>>,
    lanes: u64,
    first_thread: u32,
    state: State,
    /// The reduction of the barrier that it last left.
    votes: Votes,
}

/// Finds by Brent's method that a block's warps are as they were some rounds ago. If memory is too, they never end.
struct Recurrence<Warp> {
    earlier: Vec<Resident<Warp>>,
    rounds: u64,
}

impl<Warp> Default for Recurrence<Warp> {
    fn default() -> Self {
        Self { earlier: Vec::new(), rounds: 0 }
    }
}

impl<Warp: Clone + PartialEq> Recurrence<Warp> {
    fn has_seen(&mut self, residents: &[Resident<Warp>]) -> bool {
        let is_same = self.earlier == residents;
        self.rounds += 1;
        if self.rounds.is_power_of_two() {
            self.earlier = residents.to_vec();
        }
        is_same
    }
}

/// A barrier at which some warps have arrived.
struct Barrier {
    number: u8,
    instruction: u32,
    threads: Option<u32>,
    warps: u32,
    votes: Votes,
}

impl<T: InstructionSet> Executable for T {
    fn run(&self, launch: &Launch<'_>, memory: &mut Memory<'_>, tracer: Option<&mut dyn Tracer>) -> Run {
        let threads = launch.block.count().saturating_mul(launch.grid.count());
        let fits =
            launch.block.count() <= MOST_THREADS_PER_BLOCK && threads > 0 && launch.grid.count() <= u32::MAX.into();
        let layout = match if fits { self.layout(launch) } else { Err(Stop::BadLaunch) } {
            Ok(layout) => layout,
            Err(stop) => return Run { stop: Some(stop), ..Run::default() },
        };
        let mut block = Block::new(launch, layout, memory, tracer.map(|tracer| tracer as &mut dyn Tracer));
        let count = launch.blocks.map_or(launch.grid.count() as usize, <[u32]>::len);
        let stop = (0..count).try_for_each(|turn| {
            let turn = if launch.is_reversed { count - 1 - turn } else { turn };
            let number = launch.blocks.map_or(turn as u32, |blocks| blocks[turn]);
            if u64::from(number) >= launch.grid.count() {
                return Err(Stop::BadLaunch);
            }
            block.begin(number);
            run_block(self, &mut block)
        });
        block.finish(stop.err())
    }
}

fn run_block<T: InstructionSet>(isa: &T, block: &mut Block<'_, '_>) -> Result<(), Stop> {
    let threads = block.launch.block.count() as u32;
    let warp_size = block.layout.warp_size;
    let running = block.launch.threads.map_or(0..threads, |part| part.start..part.end.min(threads));
    let start = |first_thread: u32| {
        let lanes_below = |thread: u32| !u64::MAX.unbounded_shl(thread.saturating_sub(first_thread).min(warp_size));
        let lanes = lanes_below(running.end) & !lanes_below(running.start);
        (lanes != 0).then(|| Resident { warp: None, lanes, first_thread, state: State::Ready, votes: Votes::default() })
    };
    let mut residents: Vec<_> = (0..threads).step_by(warp_size as usize).filter_map(start).collect();
    if block.launch.is_reversed {
        residents.reverse();
    }
    let mut barriers = Vec::new();
    let mut left = residents.len() as u32;
    let mut recurrence = Recurrence::default();
    while left > 0 {
        let mut any_ran = false;
        let mut have_all_yielded = true;
        for turn in 0..residents.len() {
            let resident = &mut residents[turn];
            if resident.state != State::Ready {
                continue;
            }
            any_ran = true;
            block.switch_to(resident.first_thread, resident.votes);
            let warp =
                resident.warp.get_or_insert_with(|| Box::new(isa.start(block, resident.first_thread, resident.lanes)));
            let pause = isa.resume(warp, block)?;
            have_all_yielded &= pause == Pause::Yielded;
            match pause {
                Pause::Yielded => {}
                Pause::Exited => {
                    resident.state = State::Exited;
                    resident.warp = None;
                    left -= 1;
                }
                Pause::Barrier(arrival) => {
                    arrive(&mut barriers, arrival, block);
                    if !arrival.passes {
                        resident.state = State::Waiting { barrier: arrival.barrier };
                    }
                }
            }
            // Both vendors count a warp that has ended as one that has arrived.
            let is_full = |barrier: &Barrier| barrier.warps >= barrier.threads.map_or(left, |n| n.div_ceil(warp_size));
            if let Some(full) = barriers.iter().position(is_full) {
                let barrier = barriers.swap_remove(full);
                block.synchronise();
                have_all_yielded = false;
                for waiter in residents.iter_mut().filter(|it| it.state == State::Waiting { barrier: barrier.number }) {
                    waiter.state = State::Ready;
                    waiter.votes = barrier.votes;
                }
            }
        }
        if !any_ran {
            return Err(Stop::Deadlock);
        } else if block.take_change() || !have_all_yielded {
            recurrence = Recurrence::default();
        } else if recurrence.has_seen(&residents) {
            return Err(block.reach_limit());
        }
    }
    Ok(())
}

fn arrive(barriers: &mut Vec<Barrier>, arrival: Arrival, block: &mut Block<'_, '_>) {
    let instruction = block.instruction();
    let Some(barrier) = barriers.iter_mut().find(|barrier| barrier.number == arrival.barrier) else {
        let Arrival { barrier: number, threads, votes, .. } = arrival;
        return barriers.push(Barrier { number, instruction, threads, warps: 1, votes });
    };
    if barrier.instruction != instruction && barrier.threads.is_none() {
        block.flag(HazardKind::DivergentBarrier);
    }
    barrier.warps += 1;
    barrier.votes.yes += arrival.votes.yes;
    barrier.votes.no += arrival.votes.no;
}
