//! Which lanes of a warp run next.
//!
//! Lanes that are at the same instruction form a group. The group that is furthest back runs, and it takes in any
//! group that it catches up with.

use crate::driver::{Arrival, Pause};
use crate::stop::Stop;

/// How many times lanes pass a `YIELD` before the other lanes get a turn. A loop of compare-and-swap needs up to 32.
const PATIENCE: u32 = 40;

/// What a group of lanes waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Wait {
    Nothing,
    /// `BSYNC`: for the lanes that this convergence barrier has recorded.
    Convergence(u8),
    /// `WARPSYNC`: for these lanes.
    Lanes(u32),
    /// `BAR`: for the rest of the warp, and then for other warps.
    Block,
    /// It spins, so whatever else can run goes first.
    Turn,
}

#[derive(Clone, Copy, PartialEq)]
struct Group {
    next: u32,
    lanes: u32,
    wait: Wait,
}

#[derive(Clone, PartialEq)]
pub(super) struct Schedule {
    /// The lanes that are running.
    pub active: u32,
    /// Their next instruction.
    pub next: u32,
    /// The lanes that have not exited.
    pub live: u32,
    /// `B0` to `B15`.
    pub convergence: [u32; 16],
    /// What the lanes that wait at a `BAR` will tell it.
    pub arrival: Arrival,
    /// Whether lanes went on without those that they waited for, which could not come or came to another barrier.
    pub gave_up: bool,
    parked: Vec<Group>,
    /// The next instruction at which a parked group is ready to join.
    meeting: u32,
    is_stale: bool,
    yields: u32,
}

impl Schedule {
    pub fn new(lanes: u32) -> Self {
        Self {
            active: lanes,
            next: 0,
            live: lanes,
            convergence: [0; 16],
            arrival: Arrival::default(),
            gave_up: false,
            parked: Vec::new(),
            meeting: u32::MAX,
            is_stale: false,
            yields: 0,
        }
    }

    /// Sends some of the active lanes to the instruction `target`.
    #[inline]
    pub fn jump(&mut self, lanes: u32, target: u32) {
        if lanes == self.active && self.parked.is_empty() {
            self.next = target;
        } else {
            self.park(Group { next: target, lanes, wait: Wait::Nothing });
        }
    }

    /// Makes some of the active lanes wait before their next instruction.
    pub fn wait(&mut self, lanes: u32, wait: Wait) {
        let is_over = match wait {
            Wait::Convergence(_) => lanes == self.live,
            Wait::Lanes(awaited) => lanes == self.live && lanes & !awaited == 0,
            _ => false,
        };
        if !is_over {
            self.park(Group { next: self.next, lanes, wait });
        }
    }

    pub fn exit(&mut self, lanes: u32) {
        self.live &= !lanes;
        self.active &= !lanes;
        self.is_stale = true;
    }

    /// Takes lanes out of a convergence barrier, which can release those that wait at it.
    pub fn leave(&mut self, barrier: u8, lanes: u32) {
        self.convergence[usize::from(barrier)] &= !lanes;
        self.is_stale = true;
    }

    pub fn pass_yield(&mut self, lanes: u32) {
        self.yields = (self.yields + 1) % PATIENCE;
        if self.yields == 0 {
            self.wait(lanes, Wait::Turn);
        }
    }

    #[inline]
    pub fn must_choose(&self) -> bool {
        self.is_stale || self.next == self.meeting
    }

    /// How many steps the active lanes may take before others join them, if they need not choose now.
    #[inline]
    pub fn steps_to_meeting(&self) -> u32 {
        self.meeting.wrapping_sub(self.next).max(1)
    }

    /// Chooses the lanes to run, or says why none can.
    pub fn choose(&mut self) -> Result<Option<Pause>, Stop> {
        self.park(Group { next: self.next, lanes: self.active, wait: Wait::Nothing });
        if self.live == 0 {
            return Ok(Some(Pause::Exited));
        }
        self.release_converged();
        while !self.run_first_ready() {
            let spins = self.waiting(|wait| wait == Wait::Turn) != 0;
            if self.waiting(|wait| wait == Wait::Block) == self.live {
                // Each group waits at a barrier instruction of its own.
                self.gave_up |= self.parked.len() > 1;
                self.release(|wait| wait == Wait::Block);
                return Ok(Some(Pause::Barrier(std::mem::take(&mut self.arrival))));
            } else if spins && !self.release(|wait| matches!(wait, Wait::Convergence(_))) {
                self.release(|wait| wait == Wait::Turn);
                return Ok(Some(Pause::Yielded));
            } else if !spins {
                // The lanes wait for each other in different ways, as when a barrier stands in a branch.
                self.gave_up = true;
                if !self.release(|wait| matches!(wait, Wait::Lanes(_)))
                    && !self.release(|wait| matches!(wait, Wait::Convergence(_)))
                {
                    return Err(Stop::Deadlock);
                }
            }
        }
        Ok(None)
    }

    fn park(&mut self, group: Group) {
        self.active &= !group.lanes;
        self.is_stale = true;
        match self.parked.iter_mut().find(|parked| (parked.next, parked.wait) == (group.next, group.wait)) {
            Some(parked) => parked.lanes |= group.lanes,
            None if group.lanes != 0 => self.parked.push(group),
            None => {}
        }
    }

    fn waiting(&self, is_meant: impl Fn(Wait) -> bool) -> u32 {
        self.parked.iter().filter(|group| is_meant(group.wait)).fold(0, |lanes, group| lanes | group.lanes)
    }

    /// Ends some waits, and says whether there were any.
    fn release(&mut self, is_meant: impl Fn(Wait) -> bool) -> bool {
        let groups = self.parked.iter_mut().filter(|group| is_meant(group.wait));
        groups.map(|group| group.wait = Wait::Nothing).count() > 0
    }

    fn release_converged(&mut self) {
        for index in 0..self.parked.len() {
            if let wait @ Wait::Convergence(barrier) = self.parked[index].wait
                && self.convergence[usize::from(barrier)] & self.live & !self.waiting(|other| other == wait) == 0
            {
                self.release(|other| other == wait);
            }
        }
    }

    /// Makes the ready lanes that are furthest back active. Groups with different `WARPSYNC` masks go one at a time,
    /// so that the vote or shuffle after it sees only the lanes of one mask.
    fn run_first_ready(&mut self) -> bool {
        let is_ready = |group: &&Group| match group.wait {
            Wait::Lanes(awaited) => awaited & self.live & !self.waiting(|wait| wait == group.wait) == 0,
            wait => wait == Wait::Nothing,
        };
        let first = self.parked.iter().filter(is_ready).min_by_key(|group| (group.next, group.lanes.trailing_zeros()));
        let Some(&first) = first else { return false };
        if first.wait != Wait::Nothing {
            self.release(|wait| wait == first.wait);
        }
        self.next = first.next;
        self.meeting = u32::MAX;
        self.is_stale = false;
        self.parked.retain(|group| {
            let joins = group.wait == Wait::Nothing && group.next == first.next;
            if joins {
                self.active |= group.lanes;
            } else if group.wait == Wait::Nothing {
                self.meeting = self.meeting.min(group.next);
            }
            !joins
        });
        true
    }
}
