//! What a few threads do in one run of one kernel, as keys that the twin's run can be searched for.

use std::hash::{BuildHasher, Hash};

use rustc_hash::FxBuildHasher;
use warpwave_machine::{Direction, Interest, Lanes, Site, Space, Touch, Tracer, lanes_of};

use super::data_flow::Operation;
use super::work::{Memory, Work};

/// The lanes that are watched in the first two warps of every 256 threads, and in the others.
const FIRST_WARPS_LANES: u32 = (1 << 0) | (1 << 5) | (1 << 18);
const OTHER_WARPS_LANES: u32 = 1 << 11;
const MOST_EVENTS: usize = 1 << 15;
/// The low bits of a float that are ignored, since the compilers may round a sum differently.
const ROUNDING_BITS: u32 = 6;

/// What an event's key is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Evidence {
    /// An address in global memory, where both runs have the same layout.
    Address,
    /// An address in shared or local memory, with the value there.
    Place,
    /// A value that was computed, or moved to or from shared or local memory.
    Value,
    /// Arriving at a barrier.
    Arrival,
}

impl Evidence {
    pub const KINDS: usize = Self::Arrival as usize + 1;
}

/// One thing that one thread did.
#[derive(Clone, Copy, Debug)]
pub struct Event {
    pub key: u64,
    pub operation: u32,
    pub evidence: Evidence,
}

/// Records one side's events.
pub struct Recorder<'k> {
    operations: &'k [Operation],
    /// The addresses of the load from shared or local memory whose values come next.
    loaded_from: [u64; 32],
    pub events: Vec<Event>,
}

impl<'k> Recorder<'k> {
    pub fn new(operations: &'k [Operation]) -> Self {
        Self { operations, loaded_from: [0; 32], events: Vec::new() }
    }

    /// The operation at `site` and its work, unless it is in a callee, is never linked, or there are events enough.
    fn operation(&self, site: &Site) -> Option<(u32, Work)> {
        let work = self.operations.get(site.instruction as usize)?.work?;
        (self.events.len() < MOST_EVENTS).then_some((site.instruction, work))
    }

    #[inline(always)]
    fn push(&mut self, operation: u32, evidence: Evidence, thread: u32, what: impl Hash) {
        self.events.push(Event { key: FxBuildHasher.hash_one((evidence, what, thread)), operation, evidence });
    }

    /// What the watched lanes computed, unless it is too common to tell anything.
    #[inline(always)]
    fn push_values(&mut self, site: &Site, work: Work, value_of: impl Fn(usize) -> u32) {
        for (lane, value) in watched(site).map(|lane| (lane, value_of(lane))) {
            if !matches!(value, 0 | 1 | u32::MAX) {
                self.push(site.instruction, Evidence::Value, site.first_thread + lane as u32, (work, value));
            }
        }
    }

    /// A word that moved to or from shared or local memory, where each compiler chooses its own layout.
    fn push_moved(&mut self, operation: u32, work: Work, thread: u32, address: u64, value: u32) {
        let value = rounded(value);
        self.push(operation, Evidence::Place, thread, (work, address, value));
        if value != 0 {
            self.push(operation, Evidence::Value, thread, (work, value));
        }
    }
}

impl Tracer for Recorder<'_> {
    fn is_brief(&self) -> bool {
        self.events.len() >= MOST_EVENTS
    }

    fn interest(&self, instruction: u32) -> Interest {
        let work = self.operations.get(instruction as usize).and_then(|operation| operation.work);
        let has_values = |work| !matches!(work, Work::Load(Memory::Global | Memory::Texture) | Work::Atomic);
        Interest { in_start: work == Some(Work::Barrier), in_results: work.is_some_and(has_values) }
    }

    fn executed(&mut self, site: &Site) {
        if let Some((operation, _)) = self.operation(site) {
            for lane in watched(site) {
                self.push(operation, Evidence::Arrival, site.first_thread + lane as u32, ());
            }
        }
    }

    fn wrote(&mut self, site: &Site, word: u32, values: &Lanes) {
        let Some((operation, work)) = self.operation(site) else { return };
        match work {
            Work::Load(_) => watched(site).for_each(|lane| {
                let address = self.loaded_from[lane] + 4 * u64::from(word);
                self.push_moved(operation, work, site.first_thread + lane as u32, address, values[lane]);
            }),
            Work::Double if word == 0 => {}
            // A negation moves freely between the operations that it stands between.
            Work::Single | Work::Double | Work::Transcendental => {
                self.push_values(site, work, |lane| rounded(values[lane] & !(1 << 31)))
            }
            Work::CrossLane | Work::CompareSelect | Work::Conversion => {
                self.push_values(site, work, |lane| rounded(values[lane]))
            }
            // The upper word of an address or of an extended index is the same all over a kernel.
            _ if word > 0 => {}
            _ => self.push_values(site, work, |lane| values[lane]),
        }
    }

    fn touched(&mut self, site: &Site, touch: &Touch<'_>) {
        let Some((operation, work)) = self.operation(site) else { return };
        for lane in watched(site) {
            let thread = site.first_thread + lane as u32;
            let address = touch.addresses.of(lane);
            let words = (0..touch.bytes.div_ceil(4)).map(|word| address.wrapping_add(4 * u64::from(word)));
            match (touch.space, touch.direction) {
                (Space::Shared | Space::Local, Direction::Load) => self.loaded_from[lane] = address,
                (Space::Shared | Space::Local, Direction::Store) => {
                    let unused_bits = 32 - 8 * touch.bytes.clamp(1, 4);
                    for (address, stored) in words.zip(touch.stored) {
                        self.push_moved(
                            operation,
                            work,
                            thread,
                            address,
                            stored.lanes[lane] & (u32::MAX >> unused_bits),
                        );
                    }
                }
                (Space::Shared | Space::Local, Direction::Atomic) => {
                    self.push(operation, Evidence::Place, thread, address)
                }
                _ => words
                    .for_each(|address| self.push(operation, Evidence::Address, thread, (touch.direction, address))),
            }
        }
    }
}

/// The watched lanes among the active ones. If none is active, the first active lane stands in.
fn watched(site: &Site) -> impl Iterator<Item = usize> {
    let usual = site.lanes & if site.first_thread % 256 < 64 { FIRST_WARPS_LANES } else { OTHER_WARPS_LANES };
    lanes_of(if usual == 0 { site.lanes & site.lanes.wrapping_neg() } else { usual })
}

/// Drops the low bits of what looks like a float, and leaves a small integer alone.
fn rounded(bits: u32) -> u32 {
    let is_small_integer = (bits as i32).unsigned_abs() < 1 << 23;
    if is_small_integer { bits } else { bits.wrapping_add(1 << (ROUNDING_BITS - 1)) >> ROUNDING_BITS << ROUNDING_BITS }
}
