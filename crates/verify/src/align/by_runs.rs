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
    totals: ByVendor<FxHashMap<(Evidence, u32), u32>>,
}

impl<'k> Agreement<'k> {
    pub fn new(operations: ByVendor<&'k [Operation]>) -> Self {
        Self { recorders: operations.map(Recorder::new), common: FxHashMap::default(), totals: ByVendor::default() }
    }

    /// Matches the `n`th time that a thread did something on one side with the `n`th time on the other.
    fn count_run(&mut self) {
        let events = ByVendor::from_fn(|vendor| {
            let mut events = std::mem::take(&mut self.recorders[vendor].events);
            events.sort_by_key(|event| event.key);
            for event in &events {
                *self.totals[vendor].entry((event.evidence, event.operation)).or_default() += 1;
            }
            events
        });
        let mut amd = events.amd.iter().peekable();
        for Event { key, operation, evidence } in events.nvidia {
            while amd.next_if(|event| event.key < key).is_some() {}
            if let Some(twin) = amd.next_if(|event| event.key == key) {
                *self.common.entry((evidence, ByVendor { nvidia: operation, amd: twin.operation })).or_default() += 1;
            }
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
        let total = ByVendor::from_fn(|vendor| self.totals[vendor][&(evidence, ends[vendor])]);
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
