//! Launch shapes: the source's where it has them, and otherwise ones that suit the code.

use std::fmt;

use warpwave_machine::Dimensions;

use crate::subject::{Stated, Subject};
use crate::usage::Axes;

/// Dynamic shared memory for a launch that the source does not size.
const AMPLE_SHARED_BYTES: u32 = 32 << 10;
/// What AMD gives a block in all.
const MOST_SHARED_BYTES: u32 = 64 << 10;
/// Of a larger grid, only the first two blocks and the last one run.
const MOST_BLOCKS: u64 = 3;

/// The sizes of one launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub grid: Dimensions,
    pub block: Dimensions,
    pub dynamic_shared_bytes: u32,
}

impl Shape {
    /// The threads along the grid's first axis.
    pub fn extent(&self) -> i64 {
        i64::from(self.grid.x) * i64::from(self.block.x)
    }

    /// The linear numbers of the blocks that run.
    pub fn blocks(&self) -> Vec<u32> {
        let count = self.grid.count();
        if count <= MOST_BLOCKS { (0..count as u32).collect() } else { vec![0, 1, (count - 1) as u32] }
    }

    /// How many threads run.
    pub fn threads(&self) -> u64 {
        self.block.count() * self.grid.count().min(MOST_BLOCKS)
    }

    pub fn with_one_block(self) -> Self {
        Self { grid: Dimensions::new(1, 1, 1), ..self }
    }

    /// One warp of one block, whose threads run in lockstep and so cannot race.
    pub fn with_one_warp(self) -> Self {
        let x = self.block.x.min(if self.block.y > 1 { 8 } else { 32 });
        Self { block: Dimensions::new(x, self.block.y.min(32 / x), 1), ..self.with_one_block() }
    }

    pub fn with_one_thread(self) -> Self {
        Self { block: Dimensions::new(1, 1, 1), ..self.with_one_block() }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let size = |Dimensions { x, y, z }| match (y, z) {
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

/// The shapes to try for a pair.
pub(crate) struct Shapes {
    /// Most likely first. A kernel that assumes a block size has hazards with any other, so the search goes down this list.
    pub ladder: Vec<Shape>,
    /// Shapes with large grids: the source's, and those whose last block holds a number that the code compares with.
    pub large: Vec<Shape>,
    /// Whether the source gives the ladder's first shape.
    pub is_stated: bool,
    /// A small shape for a kernel whose threads do not work together.
    pub small: Option<Shape>,
}

impl Shapes {
    pub fn new(reference: &Subject, candidate: &Subject) -> Self {
        let usage = &reference.usage;
        let stated = if reference.launches.is_empty() { &candidate.launches } else { &reference.launches };
        let most_threads = [reference, candidate].iter().filter_map(|it| it.most_threads).min().unwrap_or(1024);
        let fits = |shape: &Shape| {
            let threads = shape.block.count();
            threads <= most_threads.min(1024).into() && threads.saturating_mul(shape.grid.count()) <= 1 << 30
        };
        // Blocks along an axis that the kernel does not read would repeat one another's work, and race.
        let Axes { x, y, z } = usage.block_axes;
        let grid = Dimensions::new(1 + u32::from(x) + u32::from(x && y), 1 + u32::from(y), 1 + u32::from(z));
        let taken = reference.static_shared_bytes.max(candidate.static_shared_bytes).unwrap_or(0);
        let ample = AMPLE_SHARED_BYTES.min(MOST_SHARED_BYTES.saturating_sub(taken));
        let shared_bytes = if usage.uses_shared_memory { ample } else { 0 };
        let shape = |block| Shape { grid, block, dynamic_shared_bytes: shared_bytes };
        let of_source = |launch: &Stated| Shape {
            dynamic_shared_bytes: launch
                .shared_bytes
                .map_or(shared_bytes, |bytes| bytes.min(MOST_SHARED_BYTES.saturating_sub(taken))),
            ..shape(launch.block)
        };
        let static_shared_bytes = reference.static_shared_bytes.or(candidate.static_shared_bytes).unwrap_or(0);
        let guesses = blocks(usage.thread_axes, usage.cooperates, static_shared_bytes, most_threads);
        let small = guesses.first().copied().map(shape).filter(|small| !usage.cooperates && fits(small));

        let mut ladder: Vec<Shape> = Vec::new();
        for shape in stated.iter().map(of_source).chain(guesses.into_iter().map(shape)).filter(fits) {
            if ladder.iter().all(|other| other.block != shape.block) {
                ladder.push(shape);
            }
        }
        if ladder.is_empty() {
            ladder.push(shape(Dimensions::new(1, 1, 1)));
        }
        let whole = |launch: &Stated| Shape { grid: launch.grid.unwrap_or(grid), ..of_source(launch) };
        let edges = edges(ladder[0], usage.block_axes, &usage.constants.integers);
        let large = stated.iter().map(whole).chain(edges).filter(fits).collect();
        Self { is_stated: stated.iter().any(|launch| launch.block == ladder[0].block), ladder, large, small }
    }
}

/// For the largest `constants`, grids that end just past them along one axis, so that a bound on a thread's index is met.
fn edges(shape: Shape, axes: Axes, constants: &[i64]) -> Vec<Shape> {
    let mut bounds: Vec<u32> = constants.iter().filter_map(|&constant| u32::try_from(constant).ok()).collect();
    bounds.sort_unstable();
    let mut edges = Vec::new();
    for bound in bounds.into_iter().rev().take(2) {
        let [x, y] = [shape.block.x, shape.block.y].map(|threads| (bound + 1) / threads + 1);
        if axes.x && x > shape.grid.x {
            edges.push(Shape { grid: Dimensions { x, ..shape.grid }, ..shape });
        }
        if axes.y && y > shape.grid.y {
            edges.push(Shape { grid: Dimensions { y, ..shape.grid }, ..shape });
        }
    }
    edges
}

/// Block sizes for a kernel that reads these axes of its thread's position.
fn blocks(axes: Axes, cooperates: bool, static_shared_bytes: u32, most_threads: u32) -> Vec<Dimensions> {
    let sizes = |all: &[[u32; 3]]| all.iter().map(|&[x, y, z]| Dimensions::new(x, y, z)).collect();
    match axes {
        Axes { z: true, .. } => sizes(&[[4, 4, 4], [8, 8, 4], [8, 8, 8], [4, 4, 2]]),
        Axes { y: true, .. } if cooperates => sizes(&[[16, 16, 1], [32, 8, 1], [32, 32, 1], [8, 8, 1], [32, 4, 1]]),
        Axes { y: true, .. } => sizes(&[[8, 8, 1], [8, 4, 1]]),
        _ if cooperates => {
            // A kernel often has one float or double of shared memory for each thread.
            let sized = [static_shared_bytes / 4, static_shared_bytes / 8, most_threads];
            let sized = sized.into_iter().filter(|threads| (64..1024).contains(threads) && threads % 32 == 0);
            sized.chain([256, 128, 64, 32, 512, 1024]).map(|threads| Dimensions::new(threads, 1, 1)).collect()
        }
        Axes { x: true, .. } => sizes(&[[64, 1, 1], [32, 1, 1]]),
        _ => sizes(&[[1, 1, 1]]),
    }
}
