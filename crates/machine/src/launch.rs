//! What a run is given besides its memory.

use std::ops::Range;

use crate::memory::Region;

/// The size of a grid or a block, or a position in one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dimensions {
    /// Along the axis that varies fastest.
    pub x: u32,
    /// Along the second axis.
    pub y: u32,
    /// Along the third axis.
    pub z: u32,
}

impl Dimensions {
    /// A size with all three axes.
    pub const fn new(x: u32, y: u32, z: u32) -> Self {
        Self { x, y, z }
    }

    /// How many positions this size holds.
    pub fn count(self) -> u64 {
        (u64::from(self.x) * u64::from(self.y)).saturating_mul(self.z.into())
    }

    /// The position with the linear number `index`, in a size that is not empty.
    pub fn position(self, index: u32) -> Self {
        Self { x: index % self.x, y: index / self.x % self.y, z: index / self.x / self.y }
    }
}

/// One launch of a kernel.
#[derive(Clone, Copy, Debug)]
pub struct Launch<'a> {
    /// Blocks in the grid.
    pub grid: Dimensions,
    /// Threads in a block, at most 1,024.
    pub block: Dimensions,
    /// The bytes of `extern __shared__` memory.
    pub dynamic_shared_bytes: u32,
    /// The bytes of the kernel's own shared variables, for SASS, whose text does not state them. Without them, only
    /// an access past all that a block can have is an overrun.
    pub static_shared_bytes: Option<u32>,
    /// The kernel's parameters as it lays them out, without AMD's hidden ones.
    pub arguments: &'a [u8],
    /// Device and constant variables, which AMDGCN finds by symbol.
    pub variables: &'a [Variable<'a>],
    /// The constant banks that SASS reads. The machine makes bank 0 itself.
    pub banks: &'a [Bank<'a>],
    /// The linear numbers of the blocks to run, in order, if not all of the grid.
    pub blocks: Option<&'a [u32]>,
    /// The threads of each block that run, by their linear number, if not all do. The others never start, so this
    /// suits only a kernel whose threads do not work together.
    pub threads: Option<&'a Range<u32>>,
    /// Whether blocks, warps and the lanes of an atomic operation take their turns from the last to the first. A result
    /// that changes with it depends on the schedule.
    pub is_reversed: bool,
    /// A seed for moving rounded floating-point results by one unit in the last place. A result that changes much with
    /// it is too ill-conditioned to compare.
    pub noise: Option<u32>,
    /// What unwritten registers and unwritten shared and local memory hold. A result that changes with it is undefined.
    pub garbage: u32,
    /// When to give up.
    pub limits: Limits,
}

impl<'a> Launch<'a> {
    /// A launch without dynamic shared memory, variables or banks, under the default limits.
    pub fn new(grid: Dimensions, block: Dimensions, arguments: &'a [u8]) -> Self {
        Self {
            grid,
            block,
            dynamic_shared_bytes: 0,
            static_shared_bytes: None,
            arguments,
            variables: &[],
            banks: &[],
            blocks: None,
            threads: None,
            is_reversed: false,
            noise: None,
            garbage: 0,
            limits: Limits::default(),
        }
    }
}

/// A `__device__`, `__constant__` or `__managed__` variable.
#[derive(Clone, Copy, Debug)]
pub struct Variable<'a> {
    /// Its symbol in the listing.
    pub symbol: &'a str,
    /// Where it lives.
    pub region: Region,
}

/// One of NVIDIA's constant banks.
///
/// Bank 2 holds a kernel's literals, bank 3 the `__constant__` variables, and bank 4 addresses of 8 bytes: those of a
/// [`Region`] or a [`Service`](crate::Service), or [`UNBOUND_ADDRESS`](crate::UNBOUND_ADDRESS).
#[derive(Clone, Copy, Debug)]
pub struct Bank<'a> {
    /// The `N` of `c[N][offset]`.
    pub number: u8,
    /// Its contents.
    pub bytes: &'a [u8],
}

/// How much a run may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Instructions executed, counted once per warp.
    pub steps: u64,
    /// Bytes of global and local memory touched, in whole pages. The machine's own records take up to 10 times as much.
    pub memory_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { steps: 1 << 20, memory_bytes: 4 << 20 }
    }
}
