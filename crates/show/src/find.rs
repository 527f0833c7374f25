//! Finds a pair in an index by its name.

use warpwave_call::{Error, Result};
use warpwave_formats::excerpt;
use warpwave_schema::projection;
use warpwave_schema::record::{Pair, PairStatus};
use warpwave_store::{Index, PairKey};

/// A pair whose name matches.
pub struct Match {
    /// Its record in `pairs`.
    pub key: PairKey,
    /// Its row's `filename`.
    pub filename: String,
    /// Its name.
    pub name: String,
}

/// The pairs that match a name best.
pub struct Found {
    /// The first of them in the index.
    pub first: Match,
    /// A few of the others that match as well.
    pub others: Vec<Match>,
    /// How many there are in all.
    pub count: usize,
}

projection! {
    struct NamedKernel from Pair {
        key: PairKey => "",
        filename: Option<String>,
        name: String,
        cuda_symbol: Option<String>,
        hip_symbol: Option<String>,
        status: PairStatus,
        usable: bool,
    }
}

/// The pairs that match `query` best: by a whole name or symbol, else by the bare name, else by a part.
pub fn find(index: &Index, query: &str, row: Option<&str>) -> Result<Found> {
    const LISTED: usize = 6;
    let (mut best, mut matches, mut count) = (None, Vec::new(), 0);
    for pair in index.records::<NamedKernel>()? {
        let NamedKernel { key, filename, name, cuda_symbol, hip_symbol, status, usable } = pair?;
        let filename = filename.unwrap_or_default();
        let mut spellings = [Some(&name), cuda_symbol.as_ref(), hip_symbol.as_ref()].into_iter().flatten();
        let in_row = row.is_none_or(|row| row == filename || row.parse() == Ok(key.row_id));
        if !in_row || !spellings.clone().any(|spelling| spelling.contains(query)) {
            continue;
        }
        let bare = name.match_indices(query).any(|(start, _)| {
            (start == 0 || name[..start].ends_with("::")) && name[start + query.len()..].starts_with(['(', '<'])
        });
        let rank = Some((spellings.any(|spelling| spelling == query), bare, status == PairStatus::Paired, usable));
        if rank > best {
            (best, count) = (rank, 0);
            matches.clear();
        }
        count += usize::from(rank == best);
        if rank == best && matches.len() < LISTED {
            matches.push(Match { key, filename, name: name.clone() });
        }
    }
    let within = row.map_or(String::new(), |row| format!(" in row `{}`", excerpt(row)));
    if count == 0 {
        let query = excerpt(query);
        let cause = format!("no kernel{within} is named like `{query}`; the `name` column of `pairs` lists them");
        return Err(Error::NoSuchKernel(cause));
    }
    Ok(Found { first: matches.remove(0), others: matches, count })
}
