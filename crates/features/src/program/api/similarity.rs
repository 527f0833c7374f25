//! How alike two sources are: the Dice coefficient of their runs of three tokens.

use warpwave_formats::source::{Source, Token};
use xxhash_rust::xxh3::xxh3_64;

use super::renames::{Folded, is_renamed, stands_for};
use super::rewrites;

const RUN: usize = 3;

/// The tokens that translation keeps: all but `#include` lines, which it adds and renames.
struct Kept<'s> {
    text: &'s str,
    rest: &'s [Token],
}

impl<'s> Kept<'s> {
    fn of(source: &'s Source) -> Self {
        Self { text: source.text, rest: &source.tokens }
    }

    /// Passes the tokens that lie in text which both have next, byte for byte, but for the last few.
    fn skip_shared(&mut self, other: &mut Self) {
        let (Some(ours), Some(theirs)) = (self.rest.first(), other.rest.first()) else { return };
        let (our_start, their_start) = (ours.start as usize, theirs.start as usize);
        let length = common_prefix(&self.text.as_bytes()[our_start..], &other.text.as_bytes()[their_start..]);
        // Those few may be an `#include` whose header differs.
        let count = self.rest.partition_point(|token| (token.end as usize) < our_start + length).saturating_sub(2);
        let lines_up =
            |(ours, theirs): (&Token, &Token)| ours.start as usize - our_start == theirs.start as usize - their_start;
        if self.rest.get(count).zip(other.rest.get(count)).is_some_and(lines_up) {
            (self.rest, other.rest) = (&self.rest[count..], &other.rest[count..]);
        }
    }
}

fn common_prefix(ours: &[u8], theirs: &[u8]) -> usize {
    let blocks = ours.as_chunks::<16>().0.iter().zip(theirs.as_chunks::<16>().0);
    let whole = 16 * blocks.take_while(|(ours, theirs)| ours == theirs).count();
    whole + ours[whole..].iter().zip(&theirs[whole..]).take_while(|(ours, theirs)| ours == theirs).count()
}

impl<'s> Iterator for Kept<'s> {
    type Item = &'s str;

    fn next(&mut self) -> Option<&'s str> {
        while let [hash, name, _, tail @ ..] = self.rest
            && self.text.as_bytes()[hash.start as usize] == b'#'
            && name.text(self.text) == "include"
        {
            self.rest = tail;
        }
        Some(self.rest.split_off_first()?.text(self.text))
    }
}

/// The words of a string literal, and each character between them. HIPIFY renames inside strings too.
fn words(literal: &str) -> impl Iterator<Item = &str> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut rest = literal;
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let length = match first {
            '\\' | '%' => rest.ceil_char_boundary(2),
            _ if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let word;
        (word, rest) = rest.split_at(length);
        Some(word)
    })
}

/// Whether the HIP token `theirs` is the CUDA token `ours`, renamed or not.
fn is_translation(ours: &str, theirs: &str) -> bool {
    let is_same_word = |ours: &str, theirs: &str| ours == theirs || is_renamed(ours) && stands_for(ours, theirs);
    if is_same_word(ours, theirs) {
        return true;
    }
    let mut theirs = words(theirs);
    ours.starts_with('"')
        && words(ours).all(|ours| theirs.next().is_some_and(|theirs| is_same_word(ours, theirs)))
        && theirs.next().is_none()
}

/// Whether `hip` is `cuda` with API names swapped and nothing else changed, as most translations are.
fn is_renaming(cuda: &Source, hip: &Source) -> bool {
    let (mut ours, mut theirs) = (Kept::of(cuda), Kept::of(hip));
    loop {
        if !cuda.one_line && !hip.one_line {
            ours.skip_shared(&mut theirs);
        }
        for _ in 0..RUN {
            match (ours.next(), theirs.next()) {
                (None, None) => return true,
                (Some(ours), Some(theirs)) if is_translation(ours, theirs) => {}
                _ => return false,
            }
        }
    }
}

/// A hash that a CUDA token shares with its translation.
fn neutral_hash(token: &str) -> u64 {
    if token.starts_with('"') && token.len() > 1 {
        return words(token).fold(0, |all: u64, word| all.rotate_left(5) ^ neutral_hash(word));
    }
    let bare = token.trim_start_matches("make_").trim_start_matches(['_', 'i']);
    let folded = if is_renamed(token) {
        Folded::of_cuda(token)
    } else if ["hip", "HIP", "Hip", "roc", "ROC"].iter().any(|prefix| bare.starts_with(prefix)) {
        Some(Folded::of_hip(token))
    } else {
        None
    };
    xxh3_64(folded.as_ref().map_or(token, Folded::as_str).as_bytes())
}

fn sorted_runs(tokens: &[&str]) -> Vec<u64> {
    let hashes: Vec<u64> = tokens.iter().copied().map(neutral_hash).collect();
    let runs = hashes.windows(RUN.min(hashes.len()).max(1));
    let mut runs: Vec<u64> = runs.map(|run| run.iter().fold(0, |all: u64, hash| all.rotate_left(21) ^ hash)).collect();
    runs.sort_unstable();
    runs
}

pub(super) fn of(cuda: &Source, hip: &Source) -> f64 {
    if is_renaming(cuda, hip) {
        return 1.0;
    }
    let (ours, theirs) = (rewrites::undone(Kept::of(cuda).collect()), rewrites::undone(Kept::of(hip).collect()));
    if ours.len() == theirs.len() && ours.iter().zip(&theirs).all(|(ours, theirs)| is_translation(ours, theirs)) {
        return 1.0;
    }
    let (ours, theirs) = (sorted_runs(&ours), sorted_runs(&theirs));
    let mut unmatched = theirs.iter().peekable();
    let shared = ours.iter().filter(|&run| {
        while unmatched.next_if(|&other| other < run).is_some() {}
        unmatched.next_if_eq(&run).is_some()
    });
    2.0 * shared.count() as f64 / (ours.len() + theirs.len()) as f64
}
