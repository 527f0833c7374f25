//! The loads and stores that a wave has issued and not yet waited for.
//!
//! The machine carries out each at once. On the GPU a load's registers hold nothing reliable until a wait has brought
//! its counter low enough, and until then another wave need not see a store.

use std::collections::VecDeque;
use std::ops::Range;

use warpwave_amdgcn::registers::RegisterSet;
use warpwave_amdgcn::{Counter, Generation, Step, Wait};

use super::copy::Cargo;
use crate::memory::UnfinishedStores;

/// A wave stalls rather than let a counter pass this. CDNA's counter for LDS has four bits only.
const MOST_OUTSTANDING: usize = 63;
const MOST_SHARED_ON_CDNA: usize = 15;

/// An operation on its way.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Pending {
    pub fills: Range<u16>,
    pub is_store: bool,
    /// What it brings to LDS.
    pub cargo: Vec<Cargo>,
}

/// Operations that complete in the order of their issue.
#[derive(Clone, Default, PartialEq)]
struct Queue {
    pending: VecDeque<Pending>,
    fills: RegisterSet,
    digest: u64,
    /// What the completed ones have brought, until that is stored.
    arrived: Vec<Cargo>,
}

impl Queue {
    /// Says whether that set any register free.
    #[inline]
    fn shorten_to(&mut self, most: usize) -> bool {
        let mut frees = false;
        while self.pending.len() > most
            && let Some(mut one) = self.pending.pop_front()
        {
            frees |= !one.fills.is_empty();
            if !one.cargo.is_empty() {
                self.arrived.append(&mut one.cargo);
            }
        }
        if frees {
            self.fills = RegisterSet::default();
            self.pending.iter().for_each(|one| self.fills.add_bits(one.fills.clone()));
            self.digest = if self.pending.is_empty() { 0 } else { self.fills.digest() };
        }
        frees
    }

    fn has_store(&self) -> bool {
        self.pending.iter().any(|one| one.is_store)
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct Outstanding {
    generation: Generation,
    loads: Queue,
    stores: Queue,
    shared: Queue,
    /// What the scalar loads fill.
    scalar: RegisterSet,
    scalar_digest: u64,
    /// The [`RegisterSet::digest`] of what any of them fills.
    digest: u64,
}

impl Outstanding {
    pub fn new(generation: Generation) -> Self {
        Self {
            generation,
            loads: Queue::default(),
            stores: Queue::default(),
            shared: Queue::default(),
            scalar: RegisterSet::default(),
            scalar_digest: 0,
            digest: 0,
        }
    }

    /// Whether an instruction uses a register that is still being filled.
    #[inline(always)]
    pub fn holds_up(&self, step: &Step) -> bool {
        self.may_hold_up(step.digest) && self.fills_any(&step.uses)
    }

    /// Whether some registers with this digest may be.
    #[inline(always)]
    pub fn may_hold_up(&self, digest: u64) -> bool {
        digest & self.digest != 0
    }

    #[inline(never)]
    fn fills_any(&self, registers: &RegisterSet) -> bool {
        registers.meets(&self.scalar.union(&self.loads.fills).union(&self.shared.fills))
    }

    /// Whether an earlier load could still arrive after one that `counter` counts, and fill these registers last.
    pub fn could_overtake(&self, counter: Counter, fills: &Range<u16>) -> bool {
        let meets = |set: &RegisterSet| self.digest != 0 && set.meets_bits(fills.clone());
        match counter {
            Counter::Scalar => meets(&self.scalar),
            Counter::Shared => meets(&self.loads.fills),
            // Since gfx12, loads from memory are counted in order but not written in order.
            _ => meets(&self.shared.fills) || self.generation == Generation::Rdna4 && meets(&self.loads.fills),
        }
    }

    pub fn issue(&mut self, counter: Counter, pending: Pending) {
        let digest = RegisterSet::digest_of_bits(pending.fills.clone());
        self.digest |= digest;
        let (queue, most) = match counter {
            Counter::Scalar => {
                self.scalar_digest |= digest;
                return self.scalar.add_bits(pending.fills);
            }
            Counter::Loads => (&mut self.loads, MOST_OUTSTANDING),
            Counter::Stores => (&mut self.stores, MOST_OUTSTANDING),
            Counter::Shared => {
                (&mut self.shared, if self.generation.is_cdna() { MOST_SHARED_ON_CDNA } else { MOST_OUTSTANDING })
            }
        };
        queue.fills.add_bits(pending.fills.clone());
        queue.digest |= digest;
        queue.pending.push_back(pending);
        if queue.pending.len() > most && queue.shorten_to(most) {
            self.gather_digests();
        }
    }

    pub fn wait(&mut self, wait: Wait) {
        for (queue, most) in
            [(&mut self.loads, wait.loads), (&mut self.stores, wait.stores), (&mut self.shared, wait.shared)]
        {
            if let Some(most) = most.filter(|&most| queue.pending.len() > most.into()) {
                queue.shorten_to(most.into());
            }
        }
        if wait.scalar_loads {
            self.scalar = RegisterSet::default();
            self.scalar_digest = 0;
        }
        self.gather_digests();
    }

    /// What the copies that have completed since the last call bring to LDS.
    pub fn arrived(&mut self) -> Option<Vec<Cargo>> {
        (!self.loads.arrived.is_empty()).then(|| std::mem::take(&mut self.loads.arrived))
    }

    /// Lets the last operation that was issued bring something to LDS.
    pub fn load_with(&mut self, cargo: Cargo) {
        if let Some(last) = self.loads.pending.back_mut() {
            last.cargo.push(cargo);
        }
    }

    fn gather_digests(&mut self) {
        self.digest = self.scalar_digest | self.loads.digest | self.shared.digest;
    }

    pub fn unfinished_stores(&self) -> UnfinishedStores {
        UnfinishedStores { global: self.loads.has_store() || self.stores.has_store(), shared: self.shared.has_store() }
    }
}
