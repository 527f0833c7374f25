//! Finds a pair in an index by its name.

use warpwave_formats::excerpt;
use warpwave_schema::projection;
use warpwave_schema::record::{Pair, PairStatus};
use warpwave_store::{Index, PairKey};

use crate::terminal;

pub struct Match {
    pub key: PairKey,
    pub filename: String,
    pub name: String,
}

pub struct Found {
    pub first: Match,
    /// A few of the others that match as well.
    pub others: Vec<Match>,
    pub count: usize,
}

impl Found {
    /// Says on standard error which other kernels match as well.
    pub fn list_others(&self, width: usize) {
        if self.count > 1 {
            let line = |text: String| anstream::eprintln!("{}", terminal::fit(&text, width).trim_end());
            line(format!("{} more match; give the full name or --row:", self.count - 1));
            for other in &self.others {
                line(format!("  --row {} '{}'", other.key.row_id, terminal::printable(&other.name)));
            }
        }
    }
}

projection! {
    struct Named from Pair {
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
pub fn find(index: &Index, query: &str, row: Option<&str>) -> anyhow::Result<Found> {
    const LISTED: usize = 6;
    let (mut best, mut matches, mut count) = (None, Vec::new(), 0);
    for pair in index.records::<Named>()? {
        let Named { key, filename, name, cuda_symbol, hip_symbol, status, usable } = pair?;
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
    anyhow::ensure!(
        count > 0,
        "no kernel{within} is named like `{}`; the `name` column of `pairs` lists them",
        excerpt(query)
    );
    Ok(Found { first: matches.remove(0), others: matches, count })
}
