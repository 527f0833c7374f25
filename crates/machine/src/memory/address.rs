//! The address map. Each region has a window of 2^40 bytes to itself, and the first windows are the machine's own.
//! Windows 1 and 2 are shared and local memory. Windows 8 to 15 are left to the instruction sets.

pub(crate) use warpwave_lane::{LOCAL_WINDOW, SHARED_WINDOW, Space};

/// The bytes in a page.
pub const PAGE_BYTES: usize = 256;

pub(super) const WINDOW_BITS: u32 = 40;
const FIRST_REGION_WINDOW: u64 = 16;

/// A region starts 256 bytes below a multiple of 4 GiB, so that sums of addresses carry into their upper word.
const START_IN_WINDOW: u64 = (1 << (WINDOW_BITS - 1)) - 256;

/// The address of `Layout::launch_data`.
pub(crate) const LAUNCH_DATA: u64 = 4 << WINDOW_BITS;
/// The address of `Layout::program_data`.
pub(crate) const PROGRAM_DATA: u64 = 5 << WINDOW_BITS;
const SERVICES: u64 = 6 << WINDOW_BITS;
/// Where `malloc` allocates. What lies there is no part of a run's result.
pub(super) const HEAP: u64 = 3 << WINDOW_BITS;
/// Stands for an address that the caller does not know. A run stops if it reads, writes or calls there.
pub const UNBOUND_ADDRESS: u64 = (7 << WINDOW_BITS) | START_IN_WINDOW;

/// The memory behind one pointer or variable. Regions are numbered from 0 in the order added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Region(pub u16);

impl Region {
    /// The address of its offset 0, which is aligned to 256 bytes.
    pub const fn address(self) -> u64 {
        ((FIRST_REGION_WINDOW + self.0 as u64) << WINDOW_BITS) | START_IN_WINDOW
    }

    /// The region in whose window `address` lies, with the offset from its start.
    pub fn locate(address: u64) -> Option<(Self, i64)> {
        let region = Self((address >> WINDOW_BITS).checked_sub(FIRST_REGION_WINDOW)?.try_into().ok()?);
        Some((region, address.wrapping_sub(region.address()) as i64))
    }
}

/// A function of the CUDA runtime, which SASS calls through an address in bank 4.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Service {
    /// `vprintf`. The run only notes that it was called.
    Print,
    /// `malloc`.
    Allocate,
    /// `free`.
    Free,
    /// `__assertfail`, which traps.
    FailAssertion,
}

impl Service {
    /// The address to call.
    pub const fn address(self) -> u64 {
        SERVICES + 16 * self as u64
    }

    /// The service with this symbol.
    pub fn named(symbol: &str) -> Option<Self> {
        match symbol {
            "vprintf" => Some(Self::Print),
            "malloc" => Some(Self::Allocate),
            "free" => Some(Self::Free),
            "__assertfail" => Some(Self::FailAssertion),
            _ => None,
        }
    }

    /// The service at `address`.
    pub fn at(address: u64) -> Option<Self> {
        [Self::Print, Self::Allocate, Self::Free, Self::FailAssertion].into_iter().find(|it| it.address() == address)
    }
}

/// Whether `address` comes from [`UNBOUND_ADDRESS`].
pub(super) fn is_unbound(address: u64) -> bool {
    address >> WINDOW_BITS == UNBOUND_ADDRESS >> WINDOW_BITS
}
