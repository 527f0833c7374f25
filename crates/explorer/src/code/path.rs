//! The names by which the page asks for text from the inputs.

use std::fmt;

use warpwave_schema::ColumnName;
use warpwave_store::PairKey;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum CodePath {
    Cell { row_id: i64, column: ColumnName, part: usize },
    Pair(PairKey),
    RowDifference { before: i64, after: i64 },
    KernelDifference { before: PairKey, after: PairKey },
}

impl CodePath {
    pub fn parse(path: &str) -> Option<Self> {
        let key = |row_id: &str, pair_id: &str| {
            Some(PairKey { row_id: row_id.parse().ok()?, pair_id: pair_id.parse().ok()? })
        };
        Some(match path.split('/').collect::<Vec<_>>()[..] {
            ["cell", row_id, column, part] => Self::Cell {
                row_id: row_id.parse().ok()?,
                column: ColumnName::from_word(column)?,
                part: part.parse().ok()?,
            },
            ["pair", row_id, pair_id] => Self::Pair(key(row_id, pair_id)?),
            ["difference", before, after] => {
                Self::RowDifference { before: before.parse().ok()?, after: after.parse().ok()? }
            }
            ["difference", before, after, before_pair, after_pair] => {
                Self::KernelDifference { before: key(before, before_pair)?, after: key(after, after_pair)? }
            }
            _ => return None,
        })
    }
}

impl fmt::Display for CodePath {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Cell { row_id, column, part } => write!(out, "cell/{row_id}/{column}/{part}"),
            Self::Pair(key) => write!(out, "pair/{}/{}", key.row_id, key.pair_id),
            Self::RowDifference { before, after } => write!(out, "difference/{before}/{after}"),
            Self::KernelDifference { before, after } => {
                write!(out, "difference/{}/{}/{}/{}", before.row_id, after.row_id, before.pair_id, after.pair_id)
            }
        }
    }
}
