//! The launch's sizes, and a thread's place in it.

use warpwave_lane::{Axis, Coordinate, Dst};

use super::{Bits, Interpreter};
use crate::launch::Dimensions;

fn along(dimensions: Dimensions, axis: Axis) -> u32 {
    match axis {
        Axis::X => dimensions.x,
        Axis::Y => dimensions.y,
        Axis::Z => dimensions.z,
    }
}

/// The positions along `axis` of 64 threads, from the block's thread `first` on.
fn positions(size: Dimensions, first: u32, axis: Axis) -> [u32; 64] {
    let mut position = size.position(first);
    std::array::from_fn(|_| {
        let here = along(position, axis);
        position = match position {
            Dimensions { x, y, z } if x + 1 < size.x => Dimensions::new(x + 1, y, z),
            Dimensions { y, z, .. } if y + 1 < size.y => Dimensions::new(0, y + 1, z),
            Dimensions { z, .. } => Dimensions::new(0, 0, z + 1),
        };
        here
    })
}

impl Interpreter<'_, '_, '_> {
    #[inline(never)]
    pub(super) fn locate(&mut self, result: Dst, coordinate: Coordinate, lanes: Bits) {
        let launch = self.block.launch;
        let first = self.block.first_thread();
        let value = match coordinate {
            Coordinate::Lane => return self.write_each(result, lanes, |lane| lane as u32),
            Coordinate::Thread(axis) if along(launch.block, axis) == 1 => 0,
            Coordinate::Thread(axis) if launch.block.count() == along(launch.block, axis).into() => {
                return self.write_each(result, lanes, |lane| first + lane as u32);
            }
            Coordinate::Thread(axis) => {
                let positions = positions(launch.block, first, axis);
                return self.write_each(result, lanes, |lane| positions[lane]);
            }
            Coordinate::Block(axis) => along(self.block.position, axis),
            Coordinate::BlockSize(axis) => along(launch.block, axis),
            Coordinate::GridSize(axis) => along(launch.grid, axis),
            Coordinate::Arguments => {
                return self.write_uniform(result, 2, Bits::new(self.block.layout.arguments_address), lanes);
            }
        };
        self.write_uniform(result, 1, Bits::new(value.into()), lanes);
    }
}
