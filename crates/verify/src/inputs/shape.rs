//! The grid and the block of one launch, and the part of them that runs.

use std::fmt;
use std::ops::Range;

use smallvec::{SmallVec, smallvec};
use warpwave_machine::Dimensions;

/// A number for each of the axes x, y and z.
pub(crate) type Position = [u32; 3];

/// The most blocks along each axis of CUDA's grid.
pub(crate) const MOST_BLOCKS: Position = [i32::MAX as u32, 65_535, 65_535];
/// The most threads in a block of either vendor.
pub(crate) const MOST_THREADS: u32 = 1024;

pub(crate) fn dimensions([x, y, z]: Position) -> Dimensions {
    Dimensions::new(x, y, z)
}

/// The sizes of one launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub grid: Position,
    pub block: Position,
    pub dynamic_shared_bytes: u32,
}

/// How much of a grid runs, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Grain {
    /// Some threads of each block that runs.
    Threads,
    /// All threads of some blocks.
    Blocks,
    /// The whole grid.
    Grid,
}

/// The threads that run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Portion {
    /// A block that runs, or the nearest that the grid has.
    pub focus: Position,
    pub others: Others,
    /// The threads of each of those blocks, or `None` for all.
    pub threads: Option<Range<u32>>,
}

/// The blocks that run beside the focus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Others {
    None,
    /// The first and the last.
    Ends,
    All,
}

impl Portion {
    pub const FIRST_BLOCK: Self = Self { focus: [0; 3], others: Others::None, threads: None };

    /// The next larger part, if any: whole blocks, then the ends of the grid too, then all of it.
    pub fn wider(&self) -> Option<Self> {
        let others = match self.others {
            others if self.threads.is_some() => others,
            Others::None => Others::Ends,
            Others::Ends => Others::All,
            Others::All => return None,
        };
        Some(Self { focus: self.focus, others, threads: None })
    }
}

impl Shape {
    pub fn block_threads(&self) -> u32 {
        self.block.iter().product()
    }

    pub fn blocks(&self) -> u64 {
        dimensions(self.grid).count()
    }

    /// Whether both vendors can launch it, with an index along each axis that fits an `int`.
    pub fn is_possible(&self) -> bool {
        let fits = |axis: usize| {
            let threads = u64::from(self.grid[axis]) * u64::from(self.block[axis]);
            self.grid[axis] <= MOST_BLOCKS[axis] && (1..=i32::MAX as u64).contains(&threads)
        };
        (0..3).all(fits) && dimensions(self.block).count() <= MOST_THREADS.into() && self.blocks() <= u32::MAX.into()
    }

    /// The linear numbers of the blocks of `portion`, or `None` if that is all of them.
    pub fn blocks_of(&self, portion: &Portion) -> Option<SmallVec<[u32; 3]>> {
        let [x, y, z] = [0, 1, 2].map(|axis| portion.focus[axis].min(self.grid[axis] - 1));
        let focus = x + self.grid[0] * (y + self.grid[1] * z);
        let mut blocks: SmallVec<_> = match portion.others {
            Others::None => smallvec![focus],
            Others::Ends => smallvec![0, focus, (self.blocks() - 1) as u32],
            Others::All => return None,
        };
        blocks.dedup();
        Some(blocks).filter(|blocks| (blocks.len() as u64) < self.blocks())
    }

    /// The threads of each block of `portion`, or `None` if that is all of them.
    pub fn threads_of(&self, portion: &Portion) -> Option<Range<u32>> {
        let threads = portion.threads.as_ref().filter(|threads| (threads.len() as u32) < self.block_threads())?;
        let end = threads.end.min(self.block_threads());
        Some(end - threads.len() as u32..end)
    }

    /// How many threads `portion` has.
    pub fn size_of(&self, portion: &Portion) -> u64 {
        let threads = self.threads_of(portion).map_or(self.block_threads().into(), |threads| threads.len() as u64);
        threads * self.blocks_of(portion).map_or(self.blocks(), |blocks| blocks.len() as u64)
    }

    pub fn grain_of(&self, portion: &Portion) -> Grain {
        match (self.threads_of(portion), self.blocks_of(portion)) {
            (Some(_), _) => Grain::Threads,
            (None, Some(_)) => Grain::Blocks,
            (None, None) => Grain::Grid,
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let size = |[x, y, z]: Position| match (y, z) {
            (1, 1) => x.to_string(),
            (_, 1) => format!("dim3({x}, {y})"),
            _ => format!("dim3({x}, {y}, {z})"),
        };
        write!(out, "<<<{}, {}", size(self.grid), size(self.block))?;
        if self.dynamic_shared_bytes > 0 {
            write!(out, ", {}", self.dynamic_shared_bytes)?;
        }
        out.write_str(">>>")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHAPE: Shape = Shape { grid: [5, 4, 1], block: [16, 8, 1], dynamic_shared_bytes: 0 };

    #[test]
    fn a_part_widens_to_the_whole_grid() {
        let first = Portion { focus: [2, 9, 0], others: Others::None, threads: Some(120..152) };
        assert_eq!((SHAPE.blocks_of(&first), SHAPE.threads_of(&first)), (Some(smallvec![17]), Some(96..128)));
        let parts = std::iter::successors(Some(first), Portion::wider);
        let sizes: Vec<_> = parts.map(|portion| (SHAPE.size_of(&portion), SHAPE.grain_of(&portion))).collect();
        assert_eq!(sizes, [(32, Grain::Threads), (128, Grain::Blocks), (384, Grain::Blocks), (2560, Grain::Grid)]);
    }

    #[test]
    fn a_shape_that_no_gpu_takes_is_not_possible() {
        assert!(SHAPE.is_possible());
        for grid in [[0, 1, 1], [1, 65_536, 1], [1 << 27, 1, 1]] {
            assert!(!Shape { grid, ..SHAPE }.is_possible(), "{grid:?}");
        }
        assert!(!Shape { block: [64, 32, 1], ..SHAPE }.is_possible());
    }
}
