//! Tensor-core products and their tiles, with the layouts of PTX's `mma` and `ldmatrix`.
//!
//! One register of a warp holds a tile of 8 rows. Each four lanes have a row, and each lane some neighbours in it.

use warpwave_lane::IndexBit::{self, Lane, Place};
use warpwave_lane::LaneFunction::{Add, PermuteBytes};
use warpwave_lane::Width::Word;
use warpwave_lane::{Action, Dst, Emitter, Fragment, LaneAddress, MatrixElement, Space, Src};

use super::warp::gather;

/// The bits of a lane's number that say its row of a tile.
const ROW_LANES: [IndexBit; 3] = [Lane(2), Lane(3), Lane(4)];

/// The size of a product with 8 columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MatrixShape {
    /// 8 or 16.
    pub rows: u32,
    /// The columns of A, and the rows of B.
    pub depth: u32,
}

impl MatrixShape {
    /// The index bits of A's or C's rows, if the second tile of rows starts at this bit of the place.
    fn row_bits(self, place: u8) -> Vec<IndexBit> {
        ROW_LANES.into_iter().chain((self.rows == 16).then_some(Place(place))).collect()
    }

    /// The index bits along the depth, of which `skipped` bits of the place go to the rows. `None` if a row is not
    /// made of whole tiles.
    fn depth_bits(self, element: MatrixElement, skipped: u8) -> Option<Vec<IndexBit>> {
        let in_word = places_in_word(element);
        let tiles = (self.depth.checked_ilog2()? as u8).checked_sub(in_word + 2)?;
        let further = (0..tiles).map(|bit| Place(in_word + skipped + bit));
        self.depth.is_power_of_two().then(|| (0..in_word).map(Place).chain([Lane(0), Lane(1)]).chain(further).collect())
    }

    /// A, from the register `first` on.
    pub fn a(self, first: Src, element: MatrixElement) -> Option<Fragment> {
        let columns = self.depth_bits(element, (self.rows == 16).into())?;
        Some(Fragment { first, element, rows: self.row_bits(places_in_word(element)), columns, blocks: Vec::new() })
    }

    /// B.
    pub fn b(self, first: Src, element: MatrixElement) -> Option<Fragment> {
        Some(Fragment {
            first,
            element,
            rows: self.depth_bits(element, 0)?,
            columns: ROW_LANES.into(),
            blocks: Vec::new(),
        })
    }

    /// C, and so D.
    pub fn c(self, first: Src, element: MatrixElement) -> Fragment {
        Fragment {
            first,
            element,
            rows: self.row_bits(1),
            columns: vec![Place(0), Lane(0), Lane(1)],
            blocks: Vec::new(),
        }
    }
}

/// How many bits number the elements within one register.
fn places_in_word(element: MatrixElement) -> u8 {
    (32 / element.bits()).max(1).ilog2() as u8
}

/// `movmatrix`: a tile of 8 by 8 halves, transposed.
pub(crate) fn transposed(emit: &mut Emitter, tile: Src) -> Src {
    let [lower, upper] = [0, 1].map(|half| {
        let from = emit.pattern(|lane| 4 * (2 * (lane % 4) + half) + lane / 8);
        gather(emit, tile, from)
    });
    let selector = emit.pattern(|lane| if lane / 4 % 2 == 0 { 0x5410 } else { 0x7632 });
    emit.compute(PermuteBytes, &[lower, upper, selector])
}

/// Where each lane's word of a tile lies in shared memory. Each eight lanes of `rows` address one tile's rows.
fn tile_address(emit: &mut Emitter, rows: Src, tile: u16) -> LaneAddress {
    let from = emit.pattern(|lane| 8 * u32::from(tile) + lane / 4);
    let row = gather(emit, rows, from);
    let within = emit.pattern(|lane| 4 * (lane % 4));
    LaneAddress::new(emit.compute(Add(Word), &[row, within]), Word, 0)
}

/// `ldmatrix`: loads a tile of halves into each result, none of which may be `rows`.
pub(crate) fn load_tiles(emit: &mut Emitter, results: &[Dst], rows: Src, transposes: bool) {
    for (&result, tile) in results.iter().zip(0..) {
        let address = tile_address(emit, rows, tile);
        let loaded = emit.temporary_vectors(1);
        let space = Space::Shared;
        emit.push(Action::Load {
            result: loaded,
            space,
            address,
            bytes: 4,
            is_signed: false,
            alignment: 4,
            limit: None,
        });
        let value = if transposes { transposed(emit, loaded.src()) } else { loaded.src() };
        emit.assign(result, value, Word);
    }
}

/// `stmatrix`.
pub(crate) fn store_tiles(emit: &mut Emitter, values: &[Src], rows: Src, transposes: bool) {
    for (&value, tile) in values.iter().zip(0..) {
        let address = tile_address(emit, rows, tile);
        let value = if transposes { transposed(emit, value) } else { value };
        emit.push(Action::Store { space: Space::Shared, address, value, bytes: 4, alignment: 4 });
    }
}
