//! What the page shows of the inputs' text: cells, a pair's code, and the difference between two copies.

mod cell;
mod difference;
mod pair;
mod path;
mod rows;

use warpwave_input::InputRow;
use warpwave_schema::ColumnName;

pub(crate) use cell::{CellText, PART_BYTES};
pub use difference::{Difference, Room, TextLine};
pub(crate) use pair::PairCode;
pub(crate) use path::CodePath;
pub(crate) use rows::{check_at_hand, read_rows};

/// The cells in the order in which a reader wants them.
pub(crate) const CELLS: [ColumnName; 6] = [
    ColumnName::CudaSource,
    ColumnName::HipSource,
    ColumnName::CudaDevice,
    ColumnName::HipDevice,
    ColumnName::CudaHost,
    ColumnName::HipHost,
];

/// The difference in each cell that either row has.
pub(crate) fn row_difference(before: &InputRow, after: &InputRow) -> Vec<Difference> {
    let present = CELLS.into_iter().filter(|&column| before.bytes(column).or(after.bytes(column)).is_some());
    let between = |column: ColumnName| {
        Difference::between(column.as_str(), &CellText::of(before, column).text, &CellText::of(after, column).text)
    };
    present.map(between).collect()
}

pub(crate) fn kernel_difference(before: &PairCode, after: &PairCode) -> Vec<Difference> {
    let texts = before.texts().into_iter().zip(after.texts());
    let present = texts.filter(|((_, before), (_, after))| !before.is_empty() || !after.is_empty());
    present.map(|((name, before), (_, after))| Difference::between(name, before, after)).collect()
}
