//! What a kernel's machine code is made of, whatever its names, registers and constants, and however it is scheduled.
//!
//! Each opcode's count is put on a logarithmic scale, with thresholds at 1, 2, 3, 4, 6, 9, 13, 19 and so on. The set
//! of thresholds that are reached stands for the kernel. So a rare opcode weighs more than one more use of a common
//! one, and an unrolled loop stays near the rolled one.

use warpwave_schema::record::Class;
use xxhash_rust::xxh3::xxh3_64;

use super::signature::{MinHash, chain, scatter};

/// A profile with fewer thresholds is mostly the idiom of indexing, loading and storing, which unrelated kernels share.
const TELLING_THRESHOLDS: u32 = 40;

/// The opcodes of one function, and how often it uses each.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    /// In the order of `opcode`.
    uses: Vec<Uses>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Uses {
    /// A hash of the opcode.
    opcode: u64,
    count: u32,
}

impl Profile {
    /// The profile of a function with these records of `opcodes`: each an opcode, its class and its count.
    pub fn of(uses: impl IntoIterator<Item = (impl AsRef<str>, Class, u32)>) -> Self {
        let mut profile = Self::default();
        uses.into_iter().for_each(|(opcode, class, count)| profile.add(opcode.as_ref(), class, count));
        profile
    }

    /// Waits and hints follow from the schedule, and do not count.
    fn add(&mut self, opcode: &str, class: Class, count: u32) {
        if class == Class::WaitHint {
            return;
        }
        // `v_dual_mov_b32` is a `v_mov_b32` that shares its line.
        let name = opcode.strip_prefix("v_dual").or_else(|| opcode.strip_prefix('v')).unwrap_or(opcode);
        let opcode = xxh3_64(name.as_bytes());
        match self.uses.binary_search_by_key(&opcode, |uses| uses.opcode) {
            Ok(place) => self.uses[place].count = self.uses[place].count.saturating_add(count),
            Err(place) => self.uses.insert(place, Uses { opcode, count }),
        }
    }

    /// The Jaccard index of the two sets of thresholds: 1 for the same, and 0 without a shared opcode.
    pub fn similarity(&self, other: &Self) -> f64 {
        let shared_of = |ours: &Uses| {
            let place = other.uses.binary_search_by_key(&ours.opcode, |theirs| theirs.opcode).ok()?;
            Some(thresholds(ours.count.min(other.uses[place].count)))
        };
        let shared: u32 = self.uses.iter().filter_map(shared_of).sum();
        f64::from(shared) / f64::from((self.thresholds() + other.thresholds() - shared).max(1))
    }

    /// 64 bytes from which [`similarity`](super::similarity) estimates the same; `None` if it says too little.
    pub(super) fn signature(&self) -> Option<Vec<u8>> {
        if self.thresholds() < TELLING_THRESHOLDS {
            return None;
        }
        let mut minhash = MinHash::<64>::new();
        for uses in &self.uses {
            (0..thresholds(uses.count))
                .for_each(|threshold| minhash.add(scatter(chain(uses.opcode, threshold.into()))));
        }
        minhash.finish()
    }

    fn thresholds(&self) -> u32 {
        self.uses.iter().map(|uses| thresholds(uses.count)).sum()
    }
}

/// How many thresholds a count reaches. Stored sketches depend on it.
fn thresholds(count: u32) -> u32 {
    let heights = std::iter::successors(Some(1u64), |height| Some(height + (height / 2).max(1)));
    heights.take_while(|&height| height <= count.into()).count() as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn profile(uses: &[(&str, u32)]) -> Profile {
        Profile::of(uses.iter().map(|&(opcode, count)| (opcode, Class::Integer, count)))
    }

    #[test]
    fn order_waits_and_dual_issue_make_no_difference() {
        let mut scheduled = profile(&[("v_dual_mov_b32", 2), ("s_mov_b32", 1), ("v_mov_b32", 1)]);
        scheduled.add("s_waitcnt", Class::WaitHint, 9);
        assert_eq!(scheduled, profile(&[("s_mov_b32", 1), ("v_mov_b32", 3)]));
    }

    #[test]
    fn similarity_is_the_share_of_thresholds_that_both_reach() {
        assert_eq!([0, 1, 4, 5, 6, 19, u32::MAX].map(thresholds), [0, 1, 4, 4, 5, 8, 55]);
        let (a, b) = (profile(&[("FFMA", 6), ("LDG", 2)]), profile(&[("FFMA", 3), ("STG", 1)]));
        assert_eq!(a.similarity(&b), 3.0 / 8.0);
        assert_eq!(a.similarity(&a), 1.0);
        assert_eq!(Profile::default().similarity(&Profile::default()), 0.0);
    }

    #[test]
    fn the_signature_estimates_the_similarity_of_all_but_small_kernels() {
        let kernel = |opcodes: std::ops::Range<u32>| {
            let mut profile = Profile::default();
            opcodes.for_each(|number| profile.add(&format!("OP{number}"), Class::Integer, 4));
            profile
        };
        let error = |start: u32| {
            let (a, b) = (kernel(start..start + 20), kernel(start + 2..start + 22));
            crate::sketch::similarity(&a.signature().unwrap(), &b.signature().unwrap()) - a.similarity(&b)
        };
        assert!(((0..50).map(|number| error(100 * number)).sum::<f64>() / 50.0).abs() < 0.02);
        assert_eq!(kernel(0..9).signature(), None);
    }
}
