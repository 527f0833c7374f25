//! Adds what a function calls to its size. SASS keeps callees inside the kernel; AMDGCN and PTX list them apart.

use rustc_hash::FxHashMap;
use warpwave_isa::flow::Reference;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::code::Code;
use super::reach::{Total, sum_reachable};

/// What adds up over functions.
#[derive(Clone, Copy, Default)]
struct Size {
    instructions: u32,
    runtime: u32,
    like_for_like: u32,
    hash: u64,
    spill_bytes: u32,
    unknown_spills: u32,
}

impl Total for Size {
    fn plus(self, other: Self) -> Self {
        Self {
            instructions: self.instructions + other.instructions,
            runtime: self.runtime + other.runtime,
            like_for_like: self.like_for_like + other.like_for_like,
            spill_bytes: self.spill_bytes.saturating_add(other.spill_bytes),
            unknown_spills: self.unknown_spills + other.unknown_spills,
            hash: self.hash.wrapping_add(other.hash),
        }
    }
}

pub(super) fn add(codes: &mut [Code]) {
    if codes.iter().all(|code| code.is_kernel) {
        return;
    }
    let callees = callees(codes);
    let size = |code: &Code| Size {
        instructions: code.features.instructions,
        runtime: code.features.runtime_instructions,
        like_for_like: code.features.like_for_like_instructions,
        spill_bytes: code.features.spill_bytes.unwrap_or(0),
        unknown_spills: code.features.spill_bytes.is_none().into(),
        hash: code.outline.fingerprint.hash,
    };
    let own: Vec<Size> = codes.iter().map(size).collect();
    for ((code, total), callees) in codes.iter_mut().zip(sum_reachable(&callees, &own)).zip(&callees) {
        code.features.instructions_with_callees = total.instructions;
        code.features.runtime_instructions = total.runtime;
        code.features.like_for_like_instructions = total.like_for_like;
        code.features.spill_bytes = (total.unknown_spills == 0).then_some(total.spill_bytes);
        if !callees.is_empty() {
            let in_order = |hash, &callee: &usize| xxh3_64_with_seed(&own[callee].hash.to_le_bytes(), hash);
            code.callees_hash = callees.iter().fold(total.hash, in_order);
        }
    }
}

/// The device functions that each function names, as indices.
fn callees(codes: &[Code]) -> Vec<Vec<usize>> {
    let mut by_name = FxHashMap::default();
    for (index, code) in codes.iter().enumerate().filter(|(_, code)| !code.is_kernel) {
        let address = code.amdgcn().and_then(|function| function.instructions.first()?.address());
        for name in address.map(Reference::Address).into_iter().chain([Reference::Symbol(&code.symbol)]) {
            by_name.insert((name, code.isa(), &code.features.arch), index);
        }
    }
    let callees_of = |code: &Code| -> Vec<usize> {
        let listed = |&name: &Reference| by_name.get(&(name, code.isa(), &code.features.arch)).copied();
        code.outline.flow.references.iter().filter_map(listed).collect()
    };
    codes.iter().map(callees_of).collect()
}
