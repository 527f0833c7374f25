//! A column of a list: one that its table stores, or one that is worked out as it is read.

use serde::Serialize;
use warpwave_report::study::Study;
use warpwave_schema::table::{self, ColumnType};
use warpwave_store::PairKey;

use super::value::Value;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Bool,
    Int,
    Float,
    Text,
}

#[derive(Serialize)]
pub(crate) struct ListColumn {
    pub name: String,
    pub kind: Kind,
    pub description: String,
    /// The values that the page offers in a menu, if it has few.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
    #[serde(skip)]
    pub basis: Basis,
}

/// A value that the study holds for a row or kernel.
pub(super) type LookUp = for<'a> fn(&'a Study, Level, PairKey) -> Value<'a>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Level {
    Row,
    Kernel,
}

/// Where a column's values come from.
pub(crate) enum Basis {
    Stored,
    /// One stored column less another.
    Gap {
        amd: String,
        nvidia: String,
    },
    Keyed(Level, LookUp),
    KernelFate,
}

impl ListColumn {
    /// `None` for a column that means nothing to a reader: bytes, a hash, or what only the page of a pair reads.
    pub(super) fn stored(column: table::Column) -> Option<Self> {
        let kind = match column.kind {
            _ if ["_hash", "_profile", "counterexample"].iter().any(|end| column.name.ends_with(end)) => return None,
            ColumnType::Bytes => return None,
            ColumnType::Bool => Kind::Bool,
            ColumnType::Int => Kind::Int,
            ColumnType::Float => Kind::Float,
            ColumnType::Text => Kind::Text,
        };
        Some(Self::new(&column.name, kind, &column.description, Basis::Stored))
    }

    pub(super) fn new(name: &str, kind: Kind, description: &str, basis: Basis) -> Self {
        Self { name: name.into(), kind, description: description.into(), choices: Vec::new(), basis }
    }

    /// The stored columns that it is read from.
    pub(super) fn needs(&self) -> Vec<&str> {
        match &self.basis {
            Basis::Stored => vec![&self.name],
            Basis::Gap { amd, nvidia } => vec![amd, nvidia],
            Basis::Keyed(Level::Row, _) => vec!["row_id"],
            Basis::Keyed(Level::Kernel, _) => vec!["row_id", "pair_id"],
            Basis::KernelFate => vec!["row_id", "pair_id", "status", "origin", "usable"],
        }
    }
}
