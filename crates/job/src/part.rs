//! Puts a piece's analysed rows back in order, and cuts them into parts.
//!
//! Where a part ends depends on its rows alone, so every try and every thread count makes the same files.

use std::collections::BTreeMap;

use warpwave_call::Result;
use warpwave_schema::table::CarriedColumn;
use warpwave_store::RowTables;
use warpwave_store::folder::Folder;

use crate::analyse::Analysed;
use crate::cursor::Batch;
use crate::piece::Position;
use crate::receipt::{Read, Receipt, Written};

/// A part ends once its rows had this much text, which bounds the work that a kill can cost.
const PART_TEXT_BYTES: u64 = if cfg!(test) { 256 << 10 } else { 256 << 20 };
/// It also ends once it holds this many values, which bounds its memory.
const PART_VALUES: usize = 6 << 20;

/// The records of a run of rows.
pub(crate) struct Part {
    receipt: Receipt,
    tables: RowTables,
    text_bytes: u64,
}

impl Part {
    fn new(start: Position, carried: &[CarriedColumn]) -> Self {
        Self { receipt: Receipt { start, ..Receipt::default() }, tables: RowTables::new(carried), text_bytes: 0 }
    }

    /// What the part holds of a batch's input.
    fn read_of(&mut self, batch: &Batch) -> &mut Read {
        let new = || Read { absent_columns: batch.absent_columns.clone(), ..Read::default() };
        self.receipt.inputs.entry(batch.origin.place).or_insert_with(new)
    }

    pub fn write(mut self, folder: &Folder) -> Result<()> {
        for table in self.tables.into_builders().into_iter().filter(|table| table.records() > 0) {
            let (name, records) = (table.table.name, table.records() as u64);
            let checksum = table.write(folder, &self.receipt.part_name())?;
            self.receipt.tables.insert(name.into(), Written { records, checksum });
        }
        self.receipt.write(folder)
    }
}

/// Collects one piece's rows.
pub(crate) struct Collector {
    /// Batches that wait for an earlier one, by their number.
    early: BTreeMap<u64, (Batch, Vec<Analysed>)>,
    stored: u64,
    /// Unset once the piece has ended.
    part: Option<Part>,
    carried: Vec<CarriedColumn>,
}

impl Collector {
    pub fn new(start: Position, carried: &[CarriedColumn]) -> Self {
        Self { early: BTreeMap::new(), stored: 0, part: Some(Part::new(start, carried)), carried: carried.into() }
    }

    /// Takes a batch. Returns the parts that are now full, and how many batches it stored.
    pub fn add(&mut self, batch: Batch, rows: Vec<Analysed>) -> (Vec<Part>, usize) {
        self.early.insert(batch.number, (batch, rows));
        let (mut full, before) = (Vec::new(), self.stored);
        while let Some(part) = &mut self.part
            && let Some((batch, rows)) = self.early.remove(&self.stored)
        {
            for (number, row) in (batch.first_row..).zip(rows) {
                if part.text_bytes >= PART_TEXT_BYTES || part.tables.values() >= PART_VALUES {
                    let next = Position { input: batch.origin.place, row: number };
                    part.receipt.next = Some(next);
                    full.push(std::mem::replace(part, Part::new(next, &self.carried)));
                }
                part.text_bytes += row.text_bytes;
                part.read_of(&batch).rows += 1;
                row.store(&batch.origin, number, &mut part.tables);
            }
            part.read_of(&batch).skipped.clone_from(&batch.skipped);
            self.stored += 1;
            if batch.ends_piece {
                full.extend(self.part.take());
            }
        }
        (full, (self.stored - before) as usize)
    }
}
