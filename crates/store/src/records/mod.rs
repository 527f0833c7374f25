//! Reads a table as typed records.
//!
//! A reader names a whole record, such as `Pair`, or declares the columns that it needs with
//! [`projection!`](warpwave_schema::projection). A table that the index lacks has no records, and a column that it
//! lacks is null.

use std::marker::PhantomData;
use std::path::PathBuf;

use arrow_array::{Array, BinaryArray, BooleanArray, Float64Array, Int64Array, StringArray};
use rayon::prelude::*;
use warpwave_call::{Result, on_a_pool};
use warpwave_schema::table::{Column, ColumnType, Projection, Read, Record, ValueReader};

use crate::part_name::with_row;
use crate::reader::Index;
use crate::scan::{Batch, ColumnSelection, MISCOUNTED, Scan};
use crate::table_info::TableInfo;

impl Index {
    /// Whether the job wrote this table. It did not if the table is on request, or newer than the index.
    pub fn has<R: Record>(&self) -> bool {
        self.manifest.counts.tables.contains_key(R::TABLE)
    }

    /// How many records a table has.
    pub fn count<R: Record>(&self) -> u64 {
        self.manifest.counts.tables.get(R::TABLE).copied().unwrap_or(0)
    }

    /// A table's records, in the order of `row_id`, except that the corpus-wide findings follow the others.
    pub fn records<P: Projection>(&self) -> Result<impl Iterator<Item = Result<P>> + use<P>> {
        let query = ProjectionQuery::<P>::new(self)?;
        let scan = query.scan(self, query.parts.clone(), Some(query.records));
        Ok(scan.flat_map(move |batch| {
            let mut records = Vec::new();
            if let Err(error) = batch.and_then(|batch| query.read(&batch, None, |record| records.push(Ok(record)))) {
                records.push(Err(error));
            }
            records
        }))
    }

    /// The records of one row. Only the part that holds the row is read.
    pub fn records_of_row<P: Projection>(&self, row_id: i64) -> Result<Vec<P>> {
        let query = ProjectionQuery::<P>::new(self)?;
        let parts = with_row(&query.parts, row_id).into_iter().map(|place| query.parts[place].clone());
        let mut records = Vec::new();
        for batch in query.scan(self, parts.collect(), None) {
            query.read(&batch?, Some(row_id), |record| records.push(record))?;
        }
        Ok(records)
    }

    /// A table, to be read a part at a time. In the tables that are filled row by row, the parts of one name hold the
    /// same rows.
    pub fn by_part<P: Projection>(&self) -> Result<ByPart<'_, P>> {
        Ok(ByPart { index: self, query: ProjectionQuery::new(self)? })
    }

    /// Reduces a table to one state, a part per thread. `step` adds a record, and `merge` the state of later records.
    pub fn fold<P: Projection, S: Default + Send>(
        &self,
        step: impl Fn(&mut S, P) + Sync,
        merge: impl Fn(&mut S, S) + Sync,
    ) -> Result<S> {
        let query = ProjectionQuery::<P>::new(self)?;
        let fold_part = |part: usize| -> Result<(S, u64)> {
            let (mut state, mut records) = (S::default(), 0);
            for batch in query.scan(self, vec![query.parts[part].clone()], None) {
                let batch = batch?;
                query.read(&batch, None, |record| step(&mut state, record))?;
                records += batch.records.num_rows() as u64;
            }
            Ok((state, records))
        };
        let (mut state, mut records) = (S::default(), 0);
        on_a_pool(|| {
            // A few parts for each thread at a time, so that few states wait to be merged.
            let all: Vec<usize> = (0..query.parts.len()).collect();
            for parts in all.chunks(4 * rayon::current_num_threads()) {
                let folded: Vec<_> = parts.par_iter().map(|&part| fold_part(part)).collect();
                for part in folded {
                    let (later, more) = part?;
                    merge(&mut state, later);
                    records += more;
                }
            }
            Ok(())
        })?;
        self.check_count::<P::Table>(records).map(|()| state)
    }

    /// Fails unless a table whose parts had so many records is whole.
    pub fn check_count<R: Record>(&self, records: u64) -> Result<()> {
        if records != self.count::<R>() {
            return Err(self.folder.damaged(format!("table {}: {MISCOUNTED}", R::TABLE)));
        }
        Ok(())
    }
}

/// A table whose parts are read one by one.
pub struct ByPart<'a, P> {
    index: &'a Index,
    query: ProjectionQuery<P>,
}

impl<P: Projection> ByPart<'_, P> {
    /// The parts' names, in order.
    pub fn names(&self) -> Vec<&str> {
        self.query.parts.iter().filter_map(|path| path.file_name()?.to_str()).collect()
    }

    /// The records in the part of this name; none if the table has no such part.
    pub fn read(&self, name: &str) -> Result<Vec<P>> {
        let place = self.query.parts.binary_search_by(|path| path.file_name().cmp(&Some(name.as_ref())));
        let parts = place.into_iter().map(|place| self.query.parts[place].clone()).collect();
        let mut records = Vec::new();
        for batch in self.query.scan(self.index, parts, None) {
            self.query.read(&batch?, None, |record| records.push(record))?;
        }
        Ok(records)
    }
}

/// Where a projection's values are in one index.
struct ProjectionQuery<P> {
    /// In the order in which `P` takes them.
    columns: Vec<Column>,
    selection: ColumnSelection,
    parts: Vec<PathBuf>,
    /// How many the manifest counts.
    records: u64,
    reads: PhantomData<fn() -> P>,
}

impl<P: Projection> ProjectionQuery<P> {
    fn new(index: &Index) -> Result<Self> {
        let (table, columns) = (P::Table::TABLE, wanted::<P>());
        check(&columns, &TableInfo::of::<P::Table>()).map_err(|cause| index.folder.damaged(cause))?;
        let mut query =
            Self { columns, selection: ColumnSelection::default(), parts: vec![], records: 0, reads: PhantomData };
        if let Some(&records) = index.manifest.counts.tables.get(table) {
            let names: Vec<&str> = query.columns.iter().map(|column| column.name.as_str()).chain(["row_id"]).collect();
            query.selection = ColumnSelection { skips_descriptions: true, ..index.select(table, &names)? };
            query.parts = index.parts(table)?;
            query.records = records;
        }
        Ok(query)
    }

    fn scan(&self, index: &Index, parts: Vec<PathBuf>, records: Option<u64>) -> Scan {
        Scan::new(index, P::Table::TABLE, parts, self.selection.clone(), records)
    }

    /// Hands `take` the records of a batch: all of them, or those of one row.
    fn read(&self, batch: &Batch, row_id: Option<i64>, mut take: impl FnMut(P)) -> Result<()> {
        let columns = self.columns.iter().map(|column| TypedValues::of(batch, column)).collect::<Result<Vec<_>>>()?;
        for (record, &id) in batch.ints("row_id")?.values().iter().enumerate() {
            if row_id.is_some_and(|wanted| wanted != id) {
                continue;
            }
            let mut cursor = RecordCursor { columns: &columns, taken: 0, record };
            let Some(value) = P::read(&mut cursor) else {
                let (table, column) = (P::Table::TABLE, &self.columns[cursor.taken - 1].name);
                return Err(batch.folder.damaged(format!(
                    "table {table}: row {id} has a `{column}` that this version cannot read; upgrade warpwave, or \
                     index the inputs again"
                )));
            };
            take(value);
        }
        Ok(())
    }
}

fn wanted<P: Read>() -> Vec<Column> {
    let mut columns = Vec::new();
    P::want("", false, &mut columns);
    columns
}

/// Fails unless the table defines each column with that type, and each that can be null is read as an `Option`.
fn check(wanted: &[Column], table: &TableInfo) -> Result<(), String> {
    for column in wanted {
        let fault = match table.columns.iter().find(|defined| defined.name == column.name) {
            None => "does not exist",
            Some(defined) if defined.kind != column.kind => "has another type",
            Some(defined) if defined.nullable && !column.nullable => "can be null",
            Some(_) => continue,
        };
        return Err(format!("the column `{}.{}` {fault}, which is a bug in warpwave", table.name, column.name));
    }
    Ok(())
}

enum TypedValues<'a> {
    Bool(&'a BooleanArray),
    Int(&'a Int64Array),
    Float(&'a Float64Array),
    Text(&'a StringArray),
    Bytes(&'a BinaryArray),
}

impl<'a> TypedValues<'a> {
    fn of(batch: &'a Batch, column: &Column) -> Result<Self> {
        let name = &column.name;
        match column.kind {
            ColumnType::Bool => batch.bools(name).map(Self::Bool),
            ColumnType::Int => batch.ints(name).map(Self::Int),
            ColumnType::Float => batch.floats(name).map(Self::Float),
            ColumnType::Text => batch.texts(name).map(Self::Text),
            ColumnType::Bytes => batch.bytes(name).map(Self::Bytes),
        }
    }

    #[inline]
    fn is_null(&self, record: usize) -> bool {
        match self {
            Self::Bool(values) => values.is_null(record),
            Self::Int(values) => values.is_null(record),
            Self::Float(values) => values.is_null(record),
            Self::Text(values) => values.is_null(record),
            Self::Bytes(values) => values.is_null(record),
        }
    }
}

/// One record of a batch, and how many of its columns have been taken.
struct RecordCursor<'a, 'b> {
    columns: &'b [TypedValues<'a>],
    taken: usize,
    record: usize,
}

macro_rules! take {
    ($($method:ident -> $type:ty: $kind:ident;)*) => {$(
        #[inline]
        fn $method(&mut self) -> Option<$type> {
            let TypedValues::$kind(values) = self.columns[self.taken] else { unreachable!("a field reads what it wants") };
            self.taken += 1;
            values.is_valid(self.record).then(|| values.value(self.record))
        }
    )*};
}

impl<'a> ValueReader<'a> for RecordCursor<'a, '_> {
    #[inline]
    fn skip_nulls(&mut self, count: usize) -> bool {
        let are_null = self.columns[self.taken..][..count].iter().all(|values| values.is_null(self.record));
        if are_null {
            self.taken += count;
        }
        are_null
    }

    take! {
        bool -> bool: Bool;
        int -> i64: Int;
        float -> f64: Float;
        text -> &'a str: Text;
        bytes -> &'a [u8]: Bytes;
    }
}

#[cfg(test)]
mod tests;
