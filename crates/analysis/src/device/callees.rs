//! Adds what a function calls to its size. SASS keeps callees inside the kernel; AMDGCN and PTX list them apart.

use rustc_hash::FxHashMap;

use super::Code;

pub(super) fn add(codes: &mut [Code]) {
    if codes.iter().all(|code| code.lowered.references.is_empty()) {
        return;
    }
    let functions = codes.iter().enumerate().filter(|(_, code)| !code.is_kernel);
    let by_symbol: FxHashMap<_, _> =
        functions.map(|(index, code)| ((&*code.symbol, code.isa(), &code.features.arch), index)).collect();
    let callees_of = |code: &Code| -> Vec<usize> {
        let listed = |&symbol: &&str| by_symbol.get(&(symbol, code.isa(), &code.features.arch)).copied();
        code.lowered.references.iter().filter_map(listed).collect()
    };
    let callees: Vec<Vec<usize>> = codes.iter().map(callees_of).collect();
    let own_sizes = |code: &Code| {
        [code.features.instructions, code.features.runtime_instructions, code.features.like_for_like_instructions]
    };
    let sizes: Vec<[u32; 3]> = codes.iter().map(own_sizes).collect();
    let mut visited_by = vec![usize::MAX; codes.len()];
    for (caller, code) in codes.iter_mut().enumerate() {
        visited_by[caller] = caller;
        let mut pending = callees[caller].clone();
        while let Some(callee) = pending.pop() {
            if std::mem::replace(&mut visited_by[callee], caller) != caller {
                let [all, runtime, like_for_like] = sizes[callee];
                code.features.instructions_with_callees += all;
                code.features.runtime_instructions += runtime;
                code.features.like_for_like_instructions += like_for_like;
                pending.extend(&callees[callee]);
            }
        }
    }
}
