//! The `findings` table.

use std::sync::Arc;

use crate::{ColumnName, columns, words};

words! {
    /// How much a finding matters.
    pub enum Severity {
        /// The row must not be trained on.
        Error = "error",
        /// The row is sound, but a curator should know.
        Warning = "warning",
        /// For the record.
        Note = "note",
    }
}

columns! {
    /// One record per fault found.
    pub struct Finding in "findings" {
        /// The check that found it.
        pub check: &'static str,
        /// `error` (do not train on this row), `warning` or `note`.
        pub severity: Severity,
        /// The input column concerned; null if it is the whole row.
        pub column: Option<ColumnName>,
        /// The kernel concerned, if it is one.
        pub symbol: Option<Arc<str>>,
        /// Byte offset of the fault in the cell, if it has one place.
        pub offset: Option<usize> => "byte_offset",
        /// What is wrong.
        pub message: String,
    }
}
