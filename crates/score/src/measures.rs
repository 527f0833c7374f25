//! How alike two texts are.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

/// chrF compares runs of up to this many characters,
const LONGEST_RUN: usize = 6;
/// and weighs recall this many times as much as precision.
const BETA: f64 = 2.0;
const CHARACTER_BITS: usize = 21;

/// Popović's character n-gram F-score, from 0 to 100, as sacreBLEU computes it by default. White space does not count.
pub(crate) fn chrf(prediction: &str, reference: &str) -> f64 {
    if prediction.is_empty() {
        return 0.0;
    }
    let prediction = longest_runs(prediction);
    let reference = longest_runs(reference);
    let mut precision = 0.0;
    let mut recall = 0.0;
    let mut lengths = 0.0;
    for length in 1..=LONGEST_RUN.min(prediction.len()).min(reference.len()) {
        let shared = count_shared(runs(&prediction, length), runs(&reference, length)) as f64;
        precision += shared / (prediction.len() + 1 - length) as f64;
        recall += shared / (reference.len() + 1 - length) as f64;
        lengths += 1.0;
    }
    if precision == 0.0 {
        return 0.0;
    }
    let precision = precision / lengths;
    let recall = recall / lengths;
    let weight = BETA * BETA;
    100.0 * (1.0 + weight) * precision * recall / (weight * precision + recall)
}

/// The run that starts at each character, as a number with the first character on top, sorted. 0 pads the last ones.
fn longest_runs(text: &str) -> Vec<u128> {
    let mut run = 0;
    let mut prepend = |character: char| {
        run = (run >> CHARACTER_BITS) | ((u128::from(character) + 1) << (CHARACTER_BITS * (LONGEST_RUN - 1)));
        run
    };
    let mut runs: Vec<u128> = text.chars().rev().filter(|it| !it.is_whitespace()).map(&mut prepend).collect();
    runs.sort_unstable();
    runs
}

/// The runs of this length, still sorted.
fn runs(longest: &[u128], length: usize) -> impl Iterator<Item = u128> {
    let starts = longest.iter().map(move |run| run >> (CHARACTER_BITS * (LONGEST_RUN - length)));
    starts.filter(|run| run % (1 << CHARACTER_BITS) != 0)
}

fn count_shared(a: impl Iterator<Item = u128>, b: impl Iterator<Item = u128>) -> usize {
    let mut a = a.peekable();
    let mut b = b.peekable();
    let mut shared = 0;
    while let Some(order) = a.peek().zip(b.peek()).map(|(a, b)| a.cmp(b)) {
        shared += usize::from(order == Ordering::Equal);
        a.next_if(|_| order.is_le());
        b.next_if(|_| order.is_ge());
    }
    shared
}

/// Levenshtein's distance between two sequences of words.
pub(crate) fn edit_distance<'a>(a: &'a [String], b: &'a [String]) -> usize {
    let mut numbers = FxHashMap::default();
    let mut number = |word: &'a String| {
        let next = numbers.len() as u32;
        *numbers.entry(word).or_insert(next)
    };
    let a: Vec<u32> = a.iter().map(&mut number).collect();
    let b: Vec<u32> = b.iter().map(&mut number).collect();
    rapidfuzz::distance::levenshtein::distance(a.iter().copied(), b.iter().copied())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chrf_is_what_sacrebleu_gives() {
        for (prediction, reference, expected) in [
            ("v_add_f32 v0, v1, v2\ns_endpgm", "v_mul_f32 v0, v2, v2\ns_nop 0\ns_endpgm", 48.4648111019),
            ("aaaaaaaab", "aab", 61.4919354839),
            ("größe ≤ 3", "Größe < 3;", 27.2595855507),
            ("", "EXIT;", 0.0),
            ("xyz", "EXIT;", 0.0),
            ("EXIT ;", "EXIT;", 100.0),
        ] {
            assert!((chrf(prediction, reference) - expected).abs() < 1e-9, "{prediction}");
        }
    }

    #[test]
    fn the_edit_distance_counts_whole_opcodes() {
        let words = |text: &str| text.split_whitespace().map(String::from).collect::<Vec<_>>();
        assert_eq!(edit_distance(&words("S2R LDG FADD STG"), &words("LDG FMUL STG EXIT")), 3);
        assert_eq!(edit_distance(&[], &words("LDG EXIT")), 2);
    }
}
