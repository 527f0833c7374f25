//! How alike two texts are.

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
    } else if prediction == reference && !prediction.trim().is_empty() {
        return 100.0;
    }
    let prediction = longest_runs(prediction);
    let reference = longest_runs(reference);
    let shared = count_shared(&prediction, &reference);
    let mut precision = 0.0;
    let mut recall = 0.0;
    let mut lengths = 0.0;
    for length in 1..=LONGEST_RUN.min(prediction.len()).min(reference.len()) {
        let shared = shared[length - 1] as f64;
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

/// How many of the first characters of two runs are the same.
fn common_length(one: u128, other: u128) -> usize {
    ((one ^ other).leading_zeros() as usize - (128 - CHARACTER_BITS * LONGEST_RUN)) / CHARACTER_BITS
}

/// For each length from 1 on, how many runs two texts share. One pass over their longest runs serves all lengths, since
/// those that start alike lie together.
fn count_shared(a: &[u128], b: &[u128]) -> [usize; LONGEST_RUN] {
    let mut shared = [0; LONGEST_RUN];
    let mut in_a = 0;
    let mut in_b = 0;
    // For each length, where the present start began in each text.
    let mut began = [(0, 0); LONGEST_RUN];
    let next = |in_a: usize, in_b: usize| *a.get(in_a).unwrap_or(&u128::MAX).min(b.get(in_b).unwrap_or(&u128::MAX));
    let mut run = next(0, 0);
    while run != u128::MAX {
        in_a += a[in_a..].iter().take_while(|&&other| other == run).count();
        in_b += b[in_b..].iter().take_while(|&&other| other == run).count();
        let following = next(in_a, in_b);
        let kept = if following == u128::MAX { 0 } else { common_length(run, following) };
        let characters = LONGEST_RUN - run.trailing_zeros() as usize / CHARACTER_BITS;
        for index in kept..LONGEST_RUN {
            let (from_a, from_b) = std::mem::replace(&mut began[index], (in_a, in_b));
            shared[index] += if index < characters { (in_a - from_a).min(in_b - from_b) } else { 0 };
        }
        run = following;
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
