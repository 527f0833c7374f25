//! Receipts: what a folder remembers of the work that is done.
//!
//! A receipt follows its part's files and gives their checksums, so a part that was lost, cut, or zeroed by a power cut
//! is simply made again.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use warpwave_call::Result;
use warpwave_store::checksum;
use warpwave_store::folder::{Folder, RECEIPTS};
use warpwave_store::part_name::part_name;

use crate::piece::{Piece, Position};

/// Says that a run of a piece's rows is in the tables.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Receipt {
    pub start: Position,
    /// Where the piece's next part starts; `None` if the piece ends here.
    pub next: Option<Position>,
    /// What was read of each input, by its place.
    pub inputs: BTreeMap<usize, Read>,
    /// The tables in which these rows have records.
    pub tables: BTreeMap<String, Written>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Read {
    pub rows: u64,
    pub absent_columns: Vec<String>,
    /// Why the input could not be read to its end.
    pub skipped: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Written {
    pub records: u64,
    pub checksum: String,
}

fn receipt_name(start: Position) -> String {
    format!("{RECEIPTS}/{}-{}.json", start.input, start.row)
}

impl Receipt {
    /// The name of its part in every table.
    pub fn part_name(&self) -> String {
        part_name(self.start.input, self.start.row)
    }

    pub fn has_skipped(&self) -> bool {
        self.inputs.values().any(|read| read.skipped.is_some())
    }

    pub fn write(&self, folder: &Folder) -> Result<()> {
        folder.write_json(receipt_name(self.start), self)
    }

    /// Forgets this receipt, so that its rows count as not done.
    pub fn remove(&self, folder: &Folder) -> Result<()> {
        folder.remove_file(receipt_name(self.start))
    }

    /// A piece's receipts from its start, as far as they are unbroken and their files are whole.
    pub fn chain(folder: &Folder, piece: &Piece) -> Vec<Self> {
        let read = |start| {
            let receipt: Self = folder.read(&receipt_name(start)).ok()??;
            let whole = receipt.tables.iter().all(|(table, written)| {
                let found = checksum::of_file(&folder.join(table).join(receipt.part_name()));
                found.is_ok_and(|found| found == written.checksum)
            });
            (whole && receipt.next.is_none_or(|next| next > start)).then_some(receipt)
        };
        std::iter::successors(read(piece.start()), |receipt| read(receipt.next?)).collect()
    }

    /// Where a piece with this chain of receipts goes on; `None` if it is done.
    pub fn resumption(chain: &[Self], piece: &Piece) -> Option<Position> {
        chain.last().map_or(Some(piece.start()), |receipt| receipt.next)
    }
}
