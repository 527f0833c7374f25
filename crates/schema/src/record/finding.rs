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

impl Finding {
    /// Says at which byte of its cell it is.
    pub fn at(&mut self, offset: usize) -> &mut Self {
        self.offset = Some(offset);
        self
    }

    /// Says in which column it is.
    pub fn within(&mut self, column: ColumnName) -> &mut Self {
        self.column = Some(column);
        self
    }

    /// Says which kernel it is about.
    pub fn about(&mut self, symbol: &Arc<str>) -> &mut Self {
        self.symbol = Some(symbol.clone());
        self
    }

    /// Lowers the severity to `milder`, unless the case is `grave`.
    pub fn unless(&mut self, grave: bool, milder: Severity) {
        if !grave {
            self.severity = milder;
        }
    }
}
