//! Loads that cannot race yet.
//!
//! Most loads are from a region that nothing writes, or from shared memory between two barriers with no store. To list
//! such a load is much quicker than to stamp its words, which can wait until a store comes.

use super::access::{Access, Addresses, Part};
use super::address::{Space, WINDOW_BITS};
use super::race::Accessor;
use crate::lanes::LANES;
use crate::pooled::{Pool, Pooled};

/// The list is full at this many bytes.
const MOST_BYTES: usize = 4 << 20;

thread_local! {
    static LOAD_LISTS: Pool<Load> = const { Pool::new(Vec::new()) };
    static ADDRESS_LISTS: Pool<[u64; LANES]> = const { Pool::new(Vec::new()) };
}

/// A set of windows, one bit for each. Windows 64 apart share a bit.
#[inline]
pub(super) fn window_of(address: u64) -> u64 {
    1 << ((address >> WINDOW_BITS) % 64)
}

#[derive(Clone, Copy)]
struct Load {
    by: Accessor,
    first_thread: u32,
    lanes: u32,
    bytes: u32,
    window: u64,
    addresses: ListedAddresses,
}

#[derive(Clone, Copy)]
enum ListedAddresses {
    Even {
        start: u64,
        step: u32,
    },
    /// They are those with this index in the list.
    Each(u32),
}

pub(super) struct Listed {
    loads: Pooled<Load>,
    addresses: Pooled<[u64; LANES]>,
    windows: u64,
}

impl Listed {
    pub fn new() -> Self {
        Self { loads: Pooled::new(&LOAD_LISTS), addresses: Pooled::new(&ADDRESS_LISTS), windows: 0 }
    }

    pub fn clear(&mut self) {
        self.loads.clear();
        self.addresses.clear();
        self.windows = 0;
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        size_of_val(&self.loads[..]) + size_of_val(&self.addresses[..]) >= MOST_BYTES
    }

    #[inline(always)]
    pub fn add(&mut self, part: &Part, by: Accessor) {
        let Part { first_thread, lanes, bytes, first_address, .. } = *part;
        let addresses = match part.addresses {
            _ if part.spread == 0 => ListedAddresses::Even { start: first_address, step: 0 },
            Addresses::Even { start, step } => ListedAddresses::Even { start, step },
            Addresses::Each(addresses) => {
                self.addresses.push(*addresses);
                ListedAddresses::Each(self.addresses.len() as u32 - 1)
            }
        };
        let window = window_of(first_address);
        self.loads.push(Load { by, first_thread, lanes, bytes, window, addresses });
        self.windows |= window;
    }

    /// Takes out the loads from `windows`, and hands them to `stamp` in order.
    pub fn take(&mut self, windows: u64, mut stamp: impl FnMut(&Part, Accessor)) {
        if self.windows & windows == 0 {
            return;
        }
        self.windows &= !windows;
        self.loads.retain(|&Load { by, first_thread, lanes, bytes, window, addresses }| {
            if windows & window == 0 {
                return true;
            }
            let addresses = match addresses {
                ListedAddresses::Even { start, step } => Addresses::Even { start, step },
                ListedAddresses::Each(index) => Addresses::Each(&self.addresses[index as usize]),
            };
            let access = Access { space: Space::Global, half: 0, lanes, addresses, bytes, alignment: 1 };
            stamp(&Part::new(&access, lanes, first_thread), by);
            false
        });
        if self.loads.is_empty() {
            self.clear();
        }
    }
}
