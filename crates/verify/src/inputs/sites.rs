//! How each side is launched: as its source does, and where that is unknown, in a way that suits the code.

use warpwave_formats::source::{Dependency, Size, Sizes};

use warpwave_schema::record::Isa;

use super::arguments::Parameters;
use super::case::Case;
use super::shape::{MOST_THREADS, Position, Shape};
use crate::policy::MOST_SITES;
use crate::sides::{Side, Sides};
use crate::subject::Subject;
use crate::usage::Axes;

/// Dynamic shared memory for a launch that the source does not size.
const AMPLE_SHARED_BYTES: u32 = 32 << 10;
/// What AMD gives a block in all.
const MOST_SHARED_BYTES: u32 = 64 << 10;

/// One launch in each side's source.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LaunchSite {
    sizes: Sides<Sizes>,
    /// The arguments that the source passes a constant that also sizes the block, such as `blockSize`.
    pub fixed: Vec<Dependency>,
    ample_shared_bytes: u32,
    /// Whether a block does the same work on both sides, whatever its size.
    has_one_grid: bool,
}

/// The launch sites of a pair.
pub(crate) enum Sites {
    /// Those of the sources.
    Stated(Vec<LaunchSite>),
    /// No source gives a block. These have the blocks that suit the code, most likely first.
    Guessed(Vec<LaunchSite>),
}

impl Sites {
    pub fn new(subjects: Sides<&Subject>, parameters: &Parameters) -> Self {
        let launches = Sides::from_fn(|side| {
            subjects[side].launches.iter().map(|it| readable(it, parameters)).collect::<Vec<_>>()
        });
        let has_block = |sizes: &&Sizes| sizes.block.iter().all(Option::is_some);
        let stated = Sides::from_fn(|side| launches[side].iter().filter(has_block).collect::<Vec<_>>());
        if stated.iter().any(Vec::is_empty)
            && let Some(blocks) = required_blocks(subjects)
        {
            let required =
                |side: Side| Sizes { block: blocks[side].map(|extent| Some(extent.into())), ..Sizes::default() };
            let sizes = Sides::from_fn(|side| stated[side].first().map_or_else(|| required(side), |&own| own.clone()));
            return Self::Stated(vec![LaunchSite { has_one_grid: true, ..LaunchSite::new(sizes, subjects) }]);
        }
        let mut sites = Vec::new();
        for index in 0..stated.reference.len().max(stated.candidate.len()) {
            // A port keeps the order of the launches. A side that shows none is launched as the other is.
            let own = |side: Side| stated[side].get(index).or(stated[side].last());
            let Some(either) = own(Side::Reference).or(own(Side::Candidate)) else { continue };
            let is_common = |side: Side| stated[side.other()].contains(own(side).unwrap_or(either));
            let sizes = match Side::BOTH.into_iter().find(|&side| is_common(side)) {
                Some(side) => Sides::from_fn(|_| own(side).unwrap_or(either)),
                None => Sides::from_fn(|side| own(side).unwrap_or(either)),
            };
            let site = LaunchSite::new(Sides::from_fn(|side| Sizes::clone(sizes[side])), subjects);
            if !sites.contains(&site) && sites.len() < MOST_SITES {
                sites.push(site);
            }
        }
        if !sites.is_empty() {
            return Self::Stated(sites);
        }
        let known = launches.iter().find_map(|launches| launches.first()).cloned().unwrap_or_default();
        let site = |block: Position| {
            let sizes = Sizes { block: block.map(|extent| Some(extent.into())), ..known.clone() };
            LaunchSite::new(Sides::from_fn(|_| sizes.clone()), subjects)
        };
        Self::Guessed(likely_blocks(subjects).into_iter().map(site).collect())
    }
}

impl LaunchSite {
    fn new(sizes: Sides<Sizes>, subjects: Sides<&Subject>) -> Self {
        let block = sizes.reference.block.iter().flatten();
        let fixed = block.flat_map(Size::dependencies).filter(|argument| argument.constant.is_some()).collect();
        let taken = subjects.iter().filter_map(|subject| subject.static_shared_bytes).max().unwrap_or(0);
        let is_used = subjects.iter().any(|subject| subject.usage.uses_shared_memory);
        let ample = AMPLE_SHARED_BYTES.min(MOST_SHARED_BYTES.saturating_sub(taken));
        Self { sizes, fixed, has_one_grid: false, ample_shared_bytes: if is_used { ample } else { 0 } }
    }

    /// The same, with the candidate launched as the reference is.
    pub fn as_reference(&self) -> Self {
        Self { sizes: Sides::from_fn(|_| self.sizes.reference.clone()), ..self.clone() }
    }

    /// The threads of the reference's block, if that is a constant.
    pub fn block_threads(&self) -> Option<u32> {
        self.sizes.reference.block.iter().map(|extent| extent.as_ref()?.constant()).product()
    }

    /// Whether the sources launch the kernels in different ways.
    pub fn is_uneven(&self) -> bool {
        self.sizes.reference != self.sizes.candidate
    }

    /// Whether they do, and a grid cannot be read from its source. Nothing then says which grids do the same work.
    pub fn is_unsure(&self) -> bool {
        let Sides { reference, candidate } = &self.sizes;
        let is_open = self.sizes.iter().flat_map(|sizes| &sizes.grid).any(Option::is_none);
        is_open && !self.has_one_grid && (reference.block != candidate.block || reference.grid != candidate.grid)
    }

    fn value(&self, size: &Option<Size>, arguments: &[u64], parameters: &Parameters) -> Option<i64> {
        size.as_ref()?.value(|index| match self.fixed.iter().find(|fixed| fixed.index == index) {
            Some(fixed) => fixed.constant,
            None => parameters.integer_field(index).map(|field| parameters.integer(arguments, field)),
        })
    }

    /// The reference's blocks along `axis` for these arguments, or `None` if the source leaves that open.
    pub fn extent(&self, axis: usize, arguments: &[u64], parameters: &Parameters) -> Option<i64> {
        self.value(&self.sizes.reference.grid[axis], arguments, parameters)
    }

    /// Whether the source gives the grid's extent along `axis`, and no argument changes it.
    pub fn is_constant(&self, axis: usize, parameters: &Parameters) -> bool {
        self.sizes.reference.grid[axis].is_some() && self.grid_fields(axis, parameters).is_empty()
    }

    /// The fields of the parameters that size the reference's grid along `axis`.
    pub fn grid_fields(&self, axis: usize, parameters: &Parameters) -> Vec<usize> {
        let all = self.sizes.reference.grid[axis].iter().flat_map(Size::dependencies);
        let free = all.filter(|argument| !self.fixed.contains(argument));
        free.filter_map(|argument| parameters.integer_field(argument.index)).collect()
    }

    /// How each side is launched in `case`, or `None` if the program could not make that launch.
    pub fn shapes(&self, case: &Case, parameters: &Parameters) -> Option<Sides<Shape>> {
        let value = |size| self.value(size, &case.arguments, parameters);
        let shape = |side: Side| {
            let sizes = &self.sizes[side];
            let other = &self.sizes[side.other()];
            let (mut grid, mut block) = (case.open_grid, [1; 3]);
            for axis in 0..3 {
                block[axis] = value(&sizes.block[axis])?.try_into().ok()?;
                if let Some(extent) = value(&sizes.grid[axis]).or_else(|| value(&other.grid[axis])) {
                    grid[axis] =
                        (extent + i64::from(case.spare_blocks[axis])).try_into().ok().filter(|_| extent > 0)?;
                }
            }
            let shared_bytes = value(&sizes.shared_bytes).unwrap_or(self.ample_shared_bytes.into());
            let dynamic_shared_bytes = u32::try_from(shared_bytes).ok()?;
            Some(Shape { grid, block, dynamic_shared_bytes }).filter(Shape::is_possible)
        };
        Some(Sides { reference: shape(Side::Reference)?, candidate: shape(Side::Candidate)? })
    }
}

/// `sizes` without those that depend on anything but integer parameters, such as on a template of the host's.
fn readable(sizes: &Sizes, parameters: &Parameters) -> Sizes {
    let is_readable =
        |size: &Size| size.value(|index| parameters.integer_field(index).map(|_| MOST_THREADS.into())).is_some();
    let kept =
        |size: &Option<Size>| size.clone().filter(is_readable).or_else(|| Some(size.as_ref()?.constant()?.into()));
    Sizes {
        grid: sizes.grid.each_ref().map(kept),
        block: sizes.block.each_ref().map(kept),
        shared_bytes: kept(&sizes.shared_bytes),
    }
}

/// Each side's block, if either kernel was compiled for one alone. Triton fixes the number of warps, not of threads.
fn required_blocks(subjects: Sides<&Subject>) -> Option<Sides<Position>> {
    let fixed = subjects.iter().find(|subject| subject.required_block.is_some())?;
    let [x, y, z] = fixed.required_block?;
    Some(Sides::from_fn(|side| match (subjects[side].required_block, subjects[side].most_threads) {
        (Some(own), _) => own,
        (_, Some(bound @ ..MOST_THREADS)) if [y, z] == [1, 1] => [bound, 1, 1],
        _ if fixed.isa() == Isa::Amdgcn => [x / fixed.warp_size * subjects[side].warp_size, y, z],
        _ => [x, y, z],
    }))
}

/// The blocks that people launch such code with, as far as both kernels allow them.
fn likely_blocks(subjects: Sides<&Subject>) -> Vec<Position> {
    let usage = &subjects.reference.usage;
    let most_threads = subjects.iter().filter_map(|it| it.most_threads).min().unwrap_or(MOST_THREADS);
    let shared_bytes = subjects.iter().find_map(|subject| subject.static_shared_bytes).unwrap_or(0);
    let mut blocks = match usage.thread_axes {
        Axes { z: true, .. } => vec![[8, 4, 2], [4, 4, 4], [8, 8, 4], [8, 8, 8], [4, 4, 2]],
        Axes { y: true, .. } if usage.cooperates => {
            vec![[16, 16, 1], [32, 8, 1], [32, 32, 1], [8, 8, 1], [32, 4, 1], [8, 4, 1], [4, 4, 1]]
        }
        Axes { y: true, .. } => vec![[16, 8, 1], [16, 16, 1], [32, 8, 1], [8, 8, 1]],
        Axes { x: true, .. } if !usage.cooperates => [64, 256, 128, 512, 1024, 32].map(|it| [it, 1, 1]).to_vec(),
        Axes { x: true, .. } => {
            // A kernel often has one float or double of shared memory for each thread.
            let sized = [shared_bytes / 4, shared_bytes / 8, most_threads];
            let sized = sized.into_iter().filter(|threads| (64..MOST_THREADS).contains(threads) && threads % 32 == 0);
            sized.chain([256, 128, 64, 512, 1024, 32, 16, 8, 4]).map(|threads| [threads, 1, 1]).collect()
        }
        _ => vec![[1, 1, 1]],
    };
    blocks.retain(|block| block.iter().product::<u32>() <= most_threads);
    let mut distinct = Vec::new();
    for block in blocks {
        if !distinct.contains(&block) {
            distinct.push(block);
        }
    }
    if distinct.is_empty() { vec![[most_threads.max(1), 1, 1]] } else { distinct }
}
