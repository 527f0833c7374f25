//! Links operations that touch the same addresses, or compute the same values, in the same threads.

use rustc_hash::FxHashMap;
use warpwave_machine::Tracer;
use warpwave_schema::ByVendor;
use warpwave_schema::record::LinkBasis;

use super::data_flow::Operation;
use super::events::{Event, Evidence, Recorder};
use super::links::Links;
use crate::{Sides, Watcher};

/// The share of an operation's events that one twin must repeat.
const LEAST_SHARE: f64 = 0.6;

/// Counts the events that each two operations have in common, over all runs of a pair.
pub struct Agreement<'k> {
    recorders: ByVendor<Recorder<'k>>,
    common: FxHashMap<(Evidence, ByVendor<u32>), u32>,
    /// The events of each operation, by their evidence.
    totals: ByVendor<Vec<[u32; Evidence::KINDS]>>,
    unmatched: Unmatched,
}

/// One side's events that have no twin yet, in a chain for each bucket of keys, from the earliest.
#[derive(Default)]
struct Unmatched {
    /// The event that follows each, and after those the first of each bucket. No event has the index of a chain's end.
    next: Vec<u32>,
    buckets: usize,
}

impl Unmatched {
    fn reset(&mut self, events: &[Event]) {
        self.buckets = (2 * events.len()).next_power_of_two();
        self.next.clear();
        self.next.resize(events.len() + self.buckets, u32::MAX);
        for (index, event) in events.iter().enumerate().rev() {
            let start = self.start(events, event.key);
            self.next[index] = std::mem::replace(&mut self.next[start], index as u32);
        }
    }

    fn start(&self, events: &[Event], key: u64) -> usize {
        events.len() + (key as usize & (self.buckets - 1))
    }

    /// Takes out the earliest with this key.
    fn take<'e>(&mut self, events: &'e [Event], key: u64) -> Option<&'e Event> {
        let mut before = self.start(events, key);
        loop {
            let index = self.next[before] as usize;
            if events.get(index)?.key == key {
                self.next[before] = self.next[index];
                return Some(&events[index]);
            }
            before = index;
        }
    }
}

impl<'k> Agreement<'k> {
    pub fn new(operations: ByVendor<&'k [Operation]>) -> Self {
        let totals = operations.map(|operations| vec![[0; Evidence::KINDS]; operations.len()]);
        Self {
            recorders: operations.map(Recorder::new),
            common: FxHashMap::default(),
            totals,
            unmatched: Unmatched::default(),
        }
    }

    /// Matches the `n`th time that a thread did something on one side with the `n`th time on the other.
    fn count_run(&mut self) {
        let events = self.recorders.as_ref().map(|recorder| &recorder.events[..]);
        for (events, totals) in [(events.nvidia, &mut self.totals.nvidia), (events.amd, &mut self.totals.amd)] {
            events.iter().for_each(|event| totals[event.operation as usize][event.evidence as usize] += 1);
        }
        self.unmatched.reset(events.amd);
        let twins = events.nvidia.iter().filter_map(|event| {
            let twin = self.unmatched.take(events.amd, event.key)?;
            Some((event.evidence, ByVendor { nvidia: event.operation, amd: twin.operation }))
        });
        // The lanes of one instruction mostly have one twin, which is then looked up once.
        let mut twins = twins.peekable();
        while let Some(first) = twins.next() {
            let more = std::iter::from_fn(|| twins.next_if_eq(&first)).count() as u32;
            *self.common.entry(first).or_default() += 1 + more;
        }
    }

    /// Adds the links that the runs support. An operation keeps to the strongest kind of evidence that it has.
    pub fn link(self, links: &mut Links) {
        let mut supported: Vec<_> = self.common.iter().filter(|&(&key, &count)| self.supports(key, count)).collect();
        supported.sort_unstable_by_key(|((evidence, ends), _)| (*evidence, ends.nvidia, ends.amd));
        for kind in supported.chunk_by(|(a, _), (b, _)| a.0 == b.0) {
            let new: Vec<_> =
                kind.iter().map(|(key, _)| **key).filter(|(_, ends)| !links.has_nvidia(ends.nvidia)).collect();
            for (evidence, ends) in new {
                links.add(ends, basis(evidence));
            }
        }
    }

    fn supports(&self, (evidence, ends): (Evidence, ByVendor<u32>), common: u32) -> bool {
        let total = ByVendor::from_fn(|vendor| self.totals[vendor][ends[vendor] as usize][evidence as usize]);
        let covers = |total: u32| f64::from(common) >= LEAST_SHARE * f64::from(total);
        // Two values can be equal by chance, so a value must recur unless it is all that both operations did.
        let is_no_chance = evidence != Evidence::Value || common >= 3 || (covers(total.nvidia) && covers(total.amd));
        is_no_chance && (covers(total.nvidia) || covers(total.amd))
    }
}

fn basis(evidence: Evidence) -> LinkBasis {
    match evidence {
        Evidence::Address | Evidence::Place => LinkBasis::Address,
        Evidence::Value => LinkBasis::Value,
        Evidence::Arrival => LinkBasis::Arrival,
    }
}

impl Watcher for Agreement<'_> {
    fn tracers(&mut self) -> Sides<&mut dyn Tracer> {
        Sides { reference: &mut self.recorders.nvidia, candidate: &mut self.recorders.amd }
    }

    fn finished(&mut self, is_usable: bool) {
        if is_usable {
            self.count_run();
        }
        self.recorders.nvidia.events.clear();
        self.recorders.amd.events.clear();
    }
}
