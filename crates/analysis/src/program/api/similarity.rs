//! How alike two sources are: the Dice coefficient of their runs of three tokens.

use warpwave_formats::source::Source;
use xxhash_rust::xxh3::xxh3_64;

use super::names;
use crate::record::Vendor;

const RUN: usize = 3;

/// The tokens that translation keeps: all but `#include` lines, which it adds and renames.
fn tokens<'s>(source: &'s Source) -> impl Iterator<Item = &'s str> {
    let mut rest = &source.tokens[..];
    std::iter::from_fn(move || {
        while let [hash, name, _, tail @ ..] = rest
            && source.text.as_bytes()[hash.start as usize] == b'#'
            && name.text(source.text) == "include"
        {
            rest = tail;
        }
        Some(rest.split_off_first()?.text(source.text))
    })
}

fn neutral_hash(token: &str) -> u64 {
    match names::vendor(token).filter(|&vendor| vendor == Vendor::Cuda).and_then(|_| names::hip_twins(token).next()) {
        Some(twin) => xxh3_64(twin.as_bytes()),
        None => xxh3_64(token.as_bytes()),
    }
}

fn sorted_runs(source: &Source) -> Vec<u64> {
    let hashes: Vec<u64> = tokens(source).map(neutral_hash).collect();
    let runs = hashes.windows(RUN.min(hashes.len()).max(1));
    let mut runs: Vec<u64> = runs.map(|run| run.iter().fold(0, |all: u64, hash| all.rotate_left(21) ^ hash)).collect();
    runs.sort_unstable();
    runs
}

/// Whether `hip` is `cuda` with API names swapped and nothing else changed, as most translations are.
fn is_renaming(cuda: &Source, hip: &Source) -> bool {
    let mut theirs = tokens(hip);
    let stands_for = |ours: &str, theirs: &str| {
        ours == theirs || names::vendor(ours).is_some() && names::hip_twins(ours).any(|twin| twin == theirs)
    };
    tokens(cuda).all(|ours| theirs.next().is_some_and(|theirs| stands_for(ours, theirs))) && theirs.next().is_none()
}

pub(super) fn of(cuda: &Source, hip: &Source) -> f64 {
    if is_renaming(cuda, hip) {
        return 1.0;
    }
    let (ours, theirs) = (sorted_runs(cuda), sorted_runs(hip));
    let mut unmatched = theirs.iter().peekable();
    let shared = ours.iter().filter(|&run| {
        while unmatched.next_if(|&other| other < run).is_some() {}
        unmatched.next_if_eq(&run).is_some()
    });
    2.0 * shared.count() as f64 / (ours.len() + theirs.len()) as f64
}
