//! The list of tables. A table that is filled row by row is a field of `Records` and a line of `row_tables!` here.

use std::sync::Arc;

use serde_json::Value;
use warpwave_call::Options;
use warpwave_schema::record::{Excerpt, Sketch};
use warpwave_schema::table::{CarriedColumn, Record};
use warpwave_schema::{Records, columns, record};

use crate::builder::{RowKey, TableBuilder};
use crate::corpus::{Contaminated, Duplicate, KernelDuplicate};
use crate::table_info::TableInfo;

columns! {
    /// Where a row came from.
    pub struct Provenance {
        /// The file that holds the row, relative to the folder or data set that was indexed.
        pub input: Arc<str>,
        /// The row's number in that file, from 0.
        pub input_row: i64,
        /// The row's split, from its `split` column, the data set's card or the file's name; null if none tells.
        pub split: Option<Arc<str>>,
    }
}

columns! {
    /// One record per input row.
    pub struct IndexedRow in "rows" {
        /// Where it came from.
        pub provenance: Provenance => "",
        /// What it holds.
        pub summary: record::Row => "",
    }
}

/// Every table that a job can write. Some, such as `instructions`, are written only on request.
pub fn tables() -> Vec<TableInfo> {
    let mut tables = vec![TableInfo::of::<record::Overview>()];
    tables.extend(RowTables::tables());
    tables.extend([TableInfo::of::<Duplicate>(), TableInfo::of::<KernelDuplicate>(), TableInfo::of::<Contaminated>()]);
    // What only warpwave itself reads comes last.
    tables.sort_by_key(|table| [Sketch::TABLE, Excerpt::TABLE].contains(&table.name));
    tables
}

macro_rules! row_tables {
    ($($field:ident: $record:ty $(=> $option:ident)?,)*) => {
        impl TableInfo {
            /// Whether a job with these options writes it.
            pub fn is_wanted(&self, options: &Options) -> bool {
                $($(if self.name == <$record>::TABLE {
                    return options.$option;
                })?)*
                true
            }
        }

        /// The records of some rows, in every table that is filled row by row.
        pub struct RowTables {
            rows: TableBuilder,
            $($field: TableBuilder,)*
        }

        impl RowTables {
            /// Without records. `rows` gets the `carried` columns.
            pub fn new(carried: &[CarriedColumn]) -> Self {
                let rows = TableBuilder::new(TableInfo::of::<IndexedRow>().carrying(carried));
                Self { rows, $($field: TableBuilder::of::<$record>(),)* }
            }

            fn tables() -> Vec<TableInfo> {
                vec![TableInfo::of::<IndexedRow>(), $(TableInfo::of::<$record>()),*]
            }

            /// Adds one row's records.
            pub fn push(&mut self, key: RowKey, provenance: Provenance, records: Records, carried: &[Value]) {
                let Records { row, $($field),* } = records;
                self.rows.push_carrying(key, &IndexedRow { provenance, summary: row }, carried);
                $(self.$field.extend(key, &$field);)*
            }

            /// Values held, over all columns.
            pub fn values(&self) -> usize {
                self.rows.values() $(+ self.$field.values())*
            }

            /// Each table by itself.
            pub fn into_builders(self) -> Vec<TableBuilder> {
                vec![self.rows, $(self.$field),*]
            }
        }
    };
}

// After `=>` stands the field of `Options` without which the table is not written.
row_tables! {
    pairs: record::Pair,
    kernels: record::Kernel,
    opcodes: record::Opcode,
    loops: record::Loop,
    instructions: record::Instruction => instructions,
    verdicts: record::Verdict => verify,
    alignments: record::Alignment => align,
    block_alignments: record::BlockAlignment => align,
    launches: record::Launch,
    host_functions: record::HostFunction,
    api_use: record::ApiUse,
    findings: record::Finding,
    sketches: Sketch,
    excerpts: Excerpt,
}
