//! All that an instruction can reach outside its own warp.

use std::ops::Range;

use crate::hazard::HazardKind;
use crate::lanes::{LANES, LaneCount, Lanes, Register};
use crate::launch::{Dimensions, Launch};
use crate::memory::host_calls::{host_call_word, is_host_call};
pub(crate) use crate::memory::{Access, LAUNCH_DATA, LOCAL_WINDOW, PROGRAM_DATA, SHARED_WINDOW};
use crate::memory::{Addresses, Constants, Memory, Part, Space, Spaces, UnfinishedStores};
use crate::noise::Noise;
use crate::run::{Count, Run};
use crate::stop::Stop;
use crate::trace::{Direction, Interest, LaneComparison, Site, Touch, Tracer};

/// How many instructions a warp runs before another gets a turn, so that one that spins on a flag is released.
const TURN_STEPS: u64 = 1 << 14;

/// What a kernel needs for one launch.
#[derive(Debug, Default)]
pub struct Layout<'a> {
    /// 32 or 64.
    pub warp_size: u32,
    /// How many instructions there are, with those of callees.
    pub instructions: usize,
    /// The block's shared memory, static and dynamic.
    pub shared_bytes: u32,
    /// Each thread's local memory.
    pub local_bytes: u32,
    /// Read-only bytes at [`LAUNCH_DATA`], such as the arguments and the dispatch packet.
    pub launch_data: Vec<u8>,
    /// The address of the arguments among those, for code that reaches them by an address.
    pub arguments_address: u64,
    /// For code that reads those bytes as constant bank 0, the offsets of what only the driver knows.
    pub driver_fields: Vec<Range<usize>>,
    /// Read-only bytes at [`PROGRAM_DATA`], such as the listing's tables and strings.
    pub program_data: &'a [u8],
}

impl Layout<'_> {
    fn constants(&self) -> Constants<'_> {
        Constants { launch: &self.launch_data, program: self.program_data }
    }
}

/// How the threads at a barrier voted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Votes {
    /// Those whose predicate was true.
    pub yes: u32,
    /// Those whose predicate was false.
    pub no: u32,
}

/// The block that is running.
pub(crate) struct Block<'a, 'm> {
    /// The launch that it belongs to.
    pub launch: &'a Launch<'a>,
    /// What the kernel asked for.
    pub layout: Layout<'a>,
    /// Its position in the grid.
    pub position: Dimensions,
    /// The reduction of the barrier that the running warp last left.
    pub votes: Votes,
    spaces: Spaces<'a, 'm>,
    tracer: Option<&'a mut dyn Tracer>,
    is_fully_traced: bool,
    /// The tracer's interest in each instruction that has been begun.
    interests: Vec<Option<Interest>>,
    /// Until it is finished, each instruction's warps and threads are counted as their excess over the one's before.
    run: Run,
    /// The instructions that were begun last end before this one, and so many threads run them.
    begun_end: u32,
    begun_threads: u64,
    /// The number in the grid of the block's first thread.
    block_start: u32,
    /// The number in the block of the running warp's first thread.
    warp_start: u32,
    turn_end: u64,
    lane_count: LaneCount,
}

impl<'a, 'm> Block<'a, 'm> {
    pub(crate) fn new(
        launch: &'a Launch<'a>,
        layout: Layout<'a>,
        memory: &'a mut Memory<'m>,
        tracer: Option<&'a mut dyn Tracer>,
    ) -> Self {
        let is_fully_traced = tracer.as_ref().is_some_and(|tracer| !tracer.is_brief());
        Self {
            spaces: Spaces::new(memory, launch, layout.warp_size, layout.shared_bytes, layout.local_bytes),
            run: Run { counts: vec![Count::default(); layout.instructions + 1], ..Run::default() },
            begun_end: 0,
            begun_threads: 0,
            position: Dimensions::new(0, 0, 0),
            votes: Votes::default(),
            block_start: 0,
            warp_start: 0,
            turn_end: 0,
            lane_count: LaneCount::default(),
            is_fully_traced,
            interests: vec![None; if is_fully_traced { layout.instructions } else { 0 }],
            launch,
            layout,
            tracer,
        }
    }

    pub(crate) fn begin(&mut self, number: u32) {
        self.position = self.launch.grid.position(number);
        self.block_start = number.wrapping_mul(self.launch.block.count() as u32);
        self.spaces.begin_block();
    }

    pub(crate) fn switch_to(&mut self, first_thread: u32, votes: Votes) {
        self.warp_start = first_thread;
        self.votes = votes;
        self.turn_end = self.run.steps + TURN_STEPS;
        if self.is_fully_traced && self.tracer.as_ref().is_some_and(|tracer| tracer.is_brief()) {
            self.is_fully_traced = false;
        }
    }

    pub(crate) fn synchronise(&mut self) {
        self.run.barriers += 1;
        self.spaces.synchronise();
    }

    /// Whether memory has changed since this was last asked.
    pub(crate) fn take_change(&mut self) -> bool {
        self.spaces.take_change()
    }

    /// Ends a run that would only repeat itself until its limit.
    pub(crate) fn reach_limit(&mut self) -> Stop {
        self.run.steps = self.launch.limits.steps;
        Stop::StepLimit
    }

    /// Says that the next barrier does not order these stores of the running warp.
    pub fn leave_unfinished(&mut self, stores: UnfinishedStores) {
        self.spaces.unfinished.global |= stores.global;
        self.spaces.unfinished.shared |= stores.shared;
    }

    /// Runs what belongs to no instruction, and so is not shown to the tracer.
    pub fn untraced<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let tracer = self.tracer.take();
        let instruction = self.instruction();
        let outcome = run(self);
        self.come_to(instruction);
        self.tracer = tracer;
        outcome
    }

    pub(crate) fn finish(mut self, stop: Option<Stop>) -> Run {
        // A run that stopped did not reach the last of the instructions that it had begun.
        let reached = self.instruction() + 1;
        if reached < self.begun_end {
            self.count(self.begun_end, reached, self.begun_threads);
        }
        let mut before = Count::default();
        for count in &mut self.run.counts {
            count.warps = count.warps.wrapping_add(before.warps);
            count.threads = count.threads.wrapping_add(before.threads);
            before = *count;
        }
        self.run.counts.pop();
        Run { stop, last_instruction: self.instruction(), hazards: self.spaces.hazards.found, ..self.run }
    }

    /// The instruction that is running.
    pub fn instruction(&self) -> u32 {
        self.spaces.hazards.instruction
    }

    /// Says which of the instructions that were begun is running.
    #[inline(always)]
    pub fn come_to(&mut self, instruction: u32) {
        self.spaces.hazards.instruction = instruction;
    }

    /// Begins up to `most` instructions from `first` on for the `active` lanes of the running warp, and gives those.
    /// There is at least one.
    #[inline(always)]
    pub fn begin_steps(&mut self, first: u32, most: u32, active: u64) -> Result<Range<u32>, Stop> {
        let allowed = self.launch.limits.steps.saturating_sub(self.run.steps);
        if allowed == 0 {
            return Err(Stop::StepLimit);
        } else if first as usize >= self.layout.instructions {
            return Err(Stop::BadJump);
        }
        self.come_to(first);
        let mut end = first + allowed.min(most.into()) as u32;
        if self.is_fully_traced {
            end = self.trace_start(first..end, active);
        }
        self.begun_end = end;
        self.begun_threads = self.lane_count.of(active);
        self.count(first, end, self.begun_threads);
        Ok(first..end)
    }

    /// Counts one warp in each instruction from `first` to before `end`, or takes that back if they are swapped.
    #[inline(always)]
    fn count(&mut self, first: u32, end: u32, threads: u64) {
        let at_first = &mut self.run.counts[first as usize];
        at_first.warps = at_first.warps.wrapping_add(1);
        at_first.threads = at_first.threads.wrapping_add(threads);
        let at_end = &mut self.run.counts[end as usize];
        at_end.warps = at_end.warps.wrapping_sub(1);
        at_end.threads = at_end.threads.wrapping_sub(threads);
        self.run.steps = self.run.steps + u64::from(end) - u64::from(first);
    }

    /// Whether the running warp has had its turn. Ask at a backward branch.
    #[inline]
    pub fn should_yield(&self) -> bool {
        self.run.steps >= self.turn_end
    }

    /// Counts the lanes that take the running branch.
    #[inline]
    pub fn count_taken(&mut self, lanes: u64) {
        if let Some(count) = self.run.counts.get_mut(self.spaces.hazards.instruction as usize) {
            count.taken += self.lane_count.of(lanes);
        }
    }

    /// Counts `each` floating-point operations in each of `lanes`. Additions, multiplications and transcendental
    /// functions are one, and a fused multiply-add is two. Comparisons, minima and conversions are none.
    #[inline]
    pub fn count_flops(&mut self, lanes: u64, each: u32) {
        self.run.flops += self.lane_count.of(lanes) * u64::from(each);
    }

    /// Counts an operation that does not round to nearest.
    pub fn count_directed_rounding(&mut self) {
        self.run.directed_roundings += 1;
    }

    /// Notes that a thread printed.
    pub fn note_print(&mut self) {
        self.run.has_printed = true;
    }

    /// The number in the block of the running warp's first thread.
    pub fn first_thread(&self) -> u32 {
        self.warp_start
    }

    /// One of NVIDIA's constant banks, if the launch gives it.
    #[inline]
    pub fn bank(&self, number: u8) -> Option<&[u8]> {
        match number {
            0 => Some(&self.layout.launch_data),
            _ => self.launch.banks.iter().find(|bank| bank.number == number).map(|bank| bank.bytes),
        }
    }

    /// How the rounded results of the running instruction move, if they do.
    #[inline(always)]
    pub fn noise(&self) -> Option<Noise> {
        self.launch.noise.map(|seed| Noise::new(seed, self.instruction()))
    }

    /// Records a hazard at the running instruction.
    #[inline]
    pub fn flag(&mut self, kind: HazardKind) {
        self.spaces.flag(kind);
    }

    /// Whether a tracer watches the run.
    #[inline(always)]
    pub fn is_traced(&self) -> bool {
        self.tracer.is_some()
    }

    /// Whether it is told of the results of an instruction that has been begun.
    #[inline(always)]
    pub fn traces_results(&self, instruction: u32) -> bool {
        self.is_fully_traced
            && self.interests.get(instruction as usize).is_some_and(|interest| interest.is_some_and(|it| it.in_results))
    }

    /// Tells the tracer of a register that the running instruction wrote. `half` is 1 for lanes 32 to 63.
    #[inline]
    pub fn trace_write(&mut self, half: u32, lanes: u32, word: u32, values: &Lanes) {
        let site = &self.site(half, lanes);
        if let Some(tracer) = &mut self.tracer {
            tracer.wrote(site, word, values);
        }
    }

    /// Tells the tracer of a comparison.
    #[inline]
    pub fn trace_comparison(&mut self, half: u32, lanes: u32, compared: &LaneComparison<'_>) {
        let site = &self.site(half, lanes);
        if let Some(tracer) = &mut self.tracer {
            tracer.compared(site, compared);
        }
    }

    /// Loads one register of `into` for each 32 bits, and changes only the lanes of the access. Fewer than 4 bytes are
    /// extended with zeros.
    #[inline(always)]
    pub fn load(&mut self, access: &Access<'_>, into: &mut [Register]) -> Result<(), Stop> {
        let into = &mut into[..access.bytes.div_ceil(4) as usize];
        if self.serves_host_call(access, into)? {
            return Ok(());
        }
        self.in_parts(
            access,
            Direction::Load,
            &[],
            #[inline(always)]
            |block, part| block.spaces.load(part, block.layout.constants(), into),
        )
    }

    /// Loads words from one global address for a whole warp, as a scalar load does.
    pub fn load_scalar(&mut self, address: u64, active: u64, into: &mut [u32]) -> Result<(), Stop> {
        if is_host_call(address)? {
            into.iter_mut().zip((address..).step_by(4)).for_each(|(word, address)| *word = host_call_word(address));
            return Ok(());
        }
        let bytes = 4 * into.len() as u32;
        let space = if matches!(address >> 32 << 32, LAUNCH_DATA | PROGRAM_DATA) {
            self.spaces.load_constants(address, self.layout.constants(), into);
            Space::Constant
        } else {
            self.spaces.load_scalar(
                address,
                self.warp_start + active.trailing_zeros() % self.layout.warp_size,
                into,
            )?;
            self.run.global.loaded += u64::from(bytes) * self.lane_count.of(active);
            Space::Global
        };
        if self.traces(space, Direction::Load) {
            for (half, lanes) in halves(active) {
                let access = Access { space, half, lanes, addresses: Addresses::same(address), bytes, alignment: 4 };
                self.trace_touch(&access, Direction::Load, &[]);
            }
        }
        Ok(())
    }

    /// Stores one register of `values` for each 32 bits.
    #[inline(always)]
    pub fn store(&mut self, access: &Access<'_>, values: &[Register]) -> Result<(), Stop> {
        let values = &values[..access.bytes.div_ceil(4) as usize];
        if self.serves_host_call(access, &mut [])? {
            return Ok(());
        }
        self.in_parts(access, Direction::Store, values, |block, part| block.spaces.store(part, values))
    }

    /// Stores once more within one space what has been counted and traced as a store already.
    pub fn store_again(&mut self, access: &Access<'_>, values: &[Register]) -> Result<(), Stop> {
        self.spaces.store(&mut Part::new(access, access.lanes, self.warp_start + access.half * LANES as u32), values)
    }

    /// Replaces 4 or 8 bytes by `update(lane, old)`, lane by lane, and gives the old values' lower and upper words.
    /// `is_ordered` says that the order of threads can show: the old value is used, or the operation is an exchange.
    /// The caller flags an operand that is undefined.
    pub fn atomic(
        &mut self,
        access: &Access<'_>,
        is_ordered: bool,
        update: &mut dyn FnMut(usize, u64) -> u64,
    ) -> Result<[Register; 2], Stop> {
        let mut old = [Register::ZERO; 2];
        if self.serves_host_call(access, &mut old)? {
            return Ok(old);
        }
        self.in_parts(access, Direction::Atomic, &[], |block, part| {
            block.spaces.atomic(part, is_ordered, update, &mut old)
        })?;
        Ok(old)
    }

    /// Allocates as `malloc` does on the device.
    pub fn allocate(&mut self, bytes: u64) -> u64 {
        self.spaces.allocate(bytes)
    }

    /// Whether an access goes to AMD's buffer for calls to the host. If so, `into` gets what that holds.
    #[inline(always)]
    fn serves_host_call(&mut self, access: &Access<'_>, into: &mut [Register]) -> Result<bool, Stop> {
        let first = access.addresses.of(access.lanes.trailing_zeros() as usize);
        if access.lanes == 0 || !is_host_call(first)? {
            return Ok(false);
        }
        std::hint::cold_path();
        self.note_print();
        for (word, address) in into.iter_mut().zip((first..).step_by(4)) {
            word.merge(&Register::splat(host_call_word(address)), access.lanes);
        }
        Ok(true)
    }

    /// Counts, traces and carries out an access, in one space after another.
    #[inline(always)]
    fn in_parts(
        &mut self,
        access: &Access<'_>,
        direction: Direction,
        stored: &[Register],
        mut carry_out: impl FnMut(&mut Self, &mut Part<'_>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let mut left = access.lanes;
        while left != 0 {
            let mut room = None;
            let part = &mut Part::new(access, left, self.warp_start + access.half * LANES as u32);
            part.resolve(&mut room);
            left &= !part.lanes;
            self.run.count_bytes(part.space, direction, access.bytes * self.lane_count.of(part.lanes.into()) as u32);
            if self.traces(part.space, direction) {
                let Part { space, lanes, addresses, .. } = *part;
                self.trace_touch(&Access { space, lanes, addresses, ..*access }, direction, stored);
            }
            carry_out(self, part)?;
        }
        Ok(())
    }

    /// Whether the tracer is told of such an access.
    #[inline(always)]
    pub fn traces(&self, space: Space, direction: Direction) -> bool {
        self.is_fully_traced || self.is_traced() && space == Space::Global && direction == Direction::Load
    }

    #[inline(always)]
    fn site(&self, half: u32, lanes: u32) -> Site {
        let first_thread = self.block_start.wrapping_add(self.warp_start + half * LANES as u32);
        Site { instruction: self.instruction(), first_thread, lanes }
    }

    /// Tells the tracer of the first instruction's start, if it asks for that. Gives the next of which it does, or the end.
    #[inline(never)]
    fn trace_start(&mut self, instructions: Range<u32>, active: u64) -> u32 {
        let Some(tracer) = &self.tracer else { return instructions.end };
        let mut is_watched =
            |&at: &u32| self.interests[at as usize].get_or_insert_with(|| tracer.interest(at)).in_start;
        let end = (instructions.start + 1..instructions.end).find(&mut is_watched).unwrap_or(instructions.end);
        if is_watched(&instructions.start) {
            for (half, lanes) in halves(active) {
                let site = &self.site(half, lanes);
                self.tracer.iter_mut().for_each(|tracer| tracer.executed(site));
            }
        }
        end
    }

    /// Tells the tracer of an access. [`Block::load`] and its like do so themselves.
    #[inline(always)]
    pub fn trace_touch(&mut self, access: &Access<'_>, direction: Direction, stored: &[Register]) {
        let site = &self.site(access.half, access.lanes);
        if let Some(tracer) = &mut self.tracer {
            let Access { space, bytes, addresses, .. } = *access;
            tracer.touched(site, &Touch { space, direction, bytes, addresses, stored });
        }
    }
}

/// The halves of a wave that have an active lane, each with its mask.
fn halves(active: u64) -> impl Iterator<Item = (u32, u32)> {
    [(0, active as u32), (1, (active >> 32) as u32)].into_iter().filter(|&(_, lanes)| lanes != 0)
}
