//! Loads that cannot race yet.
//!
//! Most loads are from a region that nothing writes, or from shared memory between two barriers with no store. To list
//! such a load is much quicker than to stamp its words, which can wait until a store comes.

use super::access::{Access, Part};
use super::address::{Space, WINDOW_BITS};
use super::race::Accessor;
use crate::lanes::LANES;

/// The list is full at this many bytes.
const MOST_BYTES: usize = 4 << 20;

/// Room for this many loads spares a short run from growing the list.
const USUAL_LOADS: usize = 32;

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
    first_address: u64,
    others: OtherAddresses,
}

/// The addresses of the lanes after the lowest.
#[derive(Clone, Copy)]
enum OtherAddresses {
    /// Each lies this many bytes after the last.
    Even(u32),
    /// They are listed from here on, up to that of the highest lane.
    Listed(u32),
}

#[derive(Default)]
pub(super) struct Listed {
    loads: Vec<Load>,
    addresses: Vec<u64>,
    windows: u64,
}

impl Listed {
    pub fn clear(&mut self) {
        self.loads.clear();
        self.addresses.clear();
        self.windows = 0;
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        size_of_val(&self.loads[..]) + size_of_val(&self.addresses[..]) >= MOST_BYTES
    }

    #[inline]
    pub fn add(&mut self, part: &Part, by: Accessor) {
        let Part { first_thread, lanes, bytes, first_address, .. } = *part;
        let others = if part.spread == 0 || part.is_consecutive {
            OtherAddresses::Even(if part.is_consecutive { bytes } else { 0 })
        } else {
            let start = self.addresses.len();
            self.addresses.reserve(USUAL_LOADS * LANES);
            self.addresses.extend_from_slice(&part.addresses[part.span()][1..]);
            OtherAddresses::Listed(start as u32)
        };
        self.loads.reserve(USUAL_LOADS);
        self.loads.push(Load { by, first_thread, lanes, bytes, first_address, others });
        self.windows |= window_of(first_address);
    }

    /// Takes out the loads from `windows`, and hands them to `stamp` in order.
    pub fn take(&mut self, windows: u64, mut stamp: impl FnMut(&Part, Accessor)) {
        if self.windows & windows == 0 {
            return;
        }
        self.windows &= !windows;
        let mut addresses = [0; LANES];
        self.loads.retain(|&Load { by, first_thread, lanes, bytes, first_address, others }| {
            if windows & window_of(first_address) == 0 {
                return true;
            }
            let span = &mut addresses[lanes.trailing_zeros() as usize..=lanes.ilog2() as usize];
            match others {
                OtherAddresses::Even(step) => {
                    span.iter_mut()
                        .zip(0..)
                        .for_each(|(address, lane)| *address = first_address + lane * u64::from(step));
                }
                OtherAddresses::Listed(start) => {
                    span[0] = first_address;
                    span[1..].iter_mut().zip(&self.addresses[start as usize..]).for_each(|(to, from)| *to = *from);
                }
            }
            let access = Access { space: Space::Global, half: 0, lanes, addresses: &addresses, bytes, alignment: 1 };
            stamp(&Part::new(&access, lanes, first_thread), by);
            false
        });
        if self.loads.is_empty() {
            self.clear();
        }
    }
}
