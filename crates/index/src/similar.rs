//! The kernels whose machine code is most like one's, whatever their names and registers.

pub use warpwave_compare::similar::Neighbour;
use warpwave_compare::similar::Query;
use warpwave_schema::record::Isa;
use warpwave_show::{Found, find};

use crate::{Error, Index, Result};

/// The kernel to look for.
#[derive(Clone, Copy, Debug)]
pub enum Wanted<'a> {
    /// A kernel of the index.
    Kernel {
        /// Its name, its symbol, or a part of either.
        name: &'a str,
        /// Look only in the rows with this `row_id` or `filename`.
        row: Option<&'a str>,
    },
    /// A kernel of a listing.
    Listing {
        /// The listing's bytes.
        content: &'a [u8],
        /// Which of its kernels, if it has several.
        kernel: Option<&'a str>,
    },
}

/// How to look.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Compare only this side: `sass` or `amdgcn`.
    pub isa: Option<String>,
    /// How many kernels to find.
    pub top: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { isa: None, top: 10 }
    }
}

/// What [`similar`] found.
#[non_exhaustive]
pub struct Nearest {
    /// The nearest kernels, the nearest first.
    pub neighbours: Vec<Neighbour>,
    /// For a kernel of the index, what its name matched.
    pub found: Option<Found>,
}

/// Finds the kernels of an index that are most like one.
pub fn similar(index: &Index, wanted: Wanted, options: &Options) -> Result<Nearest> {
    let (mut query, found) = match wanted {
        Wanted::Kernel { name, row } => {
            let found = find(index, name, row)?;
            (Query::of_pair(index, found.first.key)?, Some(found))
        }
        Wanted::Listing { content, kernel } => {
            let unreadable = |cause| Error::Unreadable { input: "the listing".into(), cause: format!("{cause}") };
            (
                Query::of_listing(&crate::inspect::inspect(content, &Default::default()).map_err(unreadable)?, kernel)?,
                None,
            )
        }
    };
    if let Some(isa) = &options.isa {
        query = query.only(Isa::from_word(isa).ok_or_else(|| Error::Usage("an isa is sass or amdgcn".into()))?);
    }
    Ok(Nearest { neighbours: query.nearest(index, options.top)?, found })
}
