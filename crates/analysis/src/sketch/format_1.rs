//! The hashes that folders of format 1 hold. They leave out the guards and targets of branches, and know a callee by
//! its size alone. Each sketch keeps them beside today's, so that such a folder can still be matched.

use warpwave_isa::Fingerprint;
use warpwave_schema::Records;
use warpwave_schema::record::{Format1Hashes, Kernel, Sketch, Vendor};

use super::code_hashes::CodeHashes;
use super::signature::chain;

/// Gives each sketch the counterpart of every hash of machine code that it has.
pub(super) fn add_hashes(sketches: &mut [Sketch], records: &Records, fingerprints: &[Fingerprint]) {
    let in_pair = |kernel: &Kernel, function: &Fingerprint| {
        chain(function.format_1, kernel.features.instructions_with_callees.into())
    };
    let code = CodeHashes::new(records, fingerprints, |function| function.format_1, in_pair);
    for sketch in sketches {
        let of_vendor = |vendor| match sketch.pair_id {
            Some(pair_id) => code.of_pair(pair_id, vendor),
            None => code.of_user_kernels(vendor),
        };
        let is_from_listings = sketch.pair_id.is_none() && !sketch.from_source;
        sketch.format_1 = Some(Format1Hashes {
            cuda_code_hash: sketch.cuda_code_hash.and_then(|_| of_vendor(Vendor::Cuda)),
            hip_code_hash: sketch.hip_code_hash.and_then(|_| of_vendor(Vendor::Hip)),
            token_hash: is_from_listings.then(|| code.of_named_functions()).flatten(),
            shape_hash: is_from_listings.then(|| code.of_functions()).flatten(),
        });
    }
}

/// The sketch that format 1 has for the same row or kernel.
pub fn convert(mut sketch: Sketch) -> Sketch {
    if let Some(old) = sketch.format_1.take() {
        sketch.cuda_code_hash = old.cuda_code_hash;
        sketch.hip_code_hash = old.hip_code_hash;
        sketch.token_hash = old.token_hash.or(sketch.token_hash);
        sketch.shape_hash = old.shape_hash.or(sketch.shape_hash);
    }
    sketch
}
