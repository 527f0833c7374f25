//! The hashes of a row's machine code, made from one hash for each function.

use warpwave_isa::Fingerprint;
use warpwave_schema::record::{Isa, Kernel, Origin, Vendor};
use warpwave_schema::{ByVendor, Records};
use xxhash_rust::xxh3::xxh3_64;

use super::signature::{chain, scatter};

pub(super) struct CodeHashes<'a> {
    records: &'a Records,
    /// By `kernel_id`.
    fingerprints: &'a [Fingerprint],
    hash_of: fn(&Fingerprint) -> u64,
    /// By `pair_id`.
    pairs: Vec<ByVendor<Option<u64>>>,
}

impl<'a> CodeHashes<'a> {
    /// `hash_of` gives a function's hash, and `hash_in_pair` that of a kernel in `pairs`.
    pub fn new(
        records: &'a Records,
        fingerprints: &'a [Fingerprint],
        hash_of: fn(&Fingerprint) -> u64,
        hash_in_pair: fn(&Kernel, &Fingerprint) -> u64,
    ) -> Self {
        let mut pairs = vec![ByVendor::default(); records.pairs.len()];
        for (kernel, fingerprint) in records.kernels.iter().zip(fingerprints) {
            if let (Some(pair_id), Isa::Sass | Isa::Amdgcn) = (kernel.pair_id, kernel.isa) {
                pairs[pair_id as usize][kernel.column.vendor()] = Some(hash_in_pair(kernel, fingerprint));
            }
        }
        Self { records, fingerprints, hash_of, pairs }
    }

    pub fn of_pair(&self, pair_id: u32, vendor: Vendor) -> Option<i64> {
        self.pairs[pair_id as usize][vendor].map(|hash| hash as i64)
    }

    pub fn of_user_kernels(&self, vendor: Vendor) -> Option<i64> {
        let users = self.records.pairs.iter().filter(|pair| pair.origin == Origin::User);
        unordered(users.filter_map(|pair| self.pairs[pair.pair_id as usize][vendor]))
    }

    /// Of all kernels on both sides.
    pub fn of_build(&self) -> Option<i64> {
        unordered(self.pairs.iter().flat_map(|pair| [pair.nvidia, pair.amd]).flatten())
    }

    /// Of the [`judged_functions`], whatever their names.
    pub fn of_functions(&self) -> Option<i64> {
        unordered(self.functions().map(|function| self.of_function(function)))
    }

    /// Of the same with their names.
    pub fn of_named_functions(&self) -> Option<i64> {
        unordered(self.functions().map(|function| chain(xxh3_64(function.name.as_bytes()), self.of_function(function))))
    }

    fn functions(&self) -> impl Iterator<Item = &Kernel> {
        let is_judged = judged_functions(self.records);
        self.records.kernels.iter().filter(move |function| is_judged(function))
    }

    fn of_function(&self, function: &Kernel) -> u64 {
        (self.hash_of)(&self.fingerprints[function.kernel_id as usize])
    }
}

/// Which functions a row without source is judged by: the user's, or all of them if it has only a library's.
pub(super) fn judged_functions(records: &Records) -> impl Fn(&Kernel) -> bool + use<> {
    let has_user_code = records.kernels.iter().any(|kernel| kernel.origin == Origin::User);
    move |function| function.origin == Origin::User || !has_user_code
}

/// A hash of hashes that ignores their order; `None` if there are none.
fn unordered(hashes: impl Iterator<Item = u64>) -> Option<i64> {
    hashes.map(scatter).reduce(u64::wrapping_add).map(|sum| sum as i64)
}
