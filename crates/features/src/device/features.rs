//! The features that follow from a function's operations and control flow.

use warpwave_isa::flow::Flow;
use warpwave_isa::{Meaning, Outline};
use warpwave_schema::record::{Class, Features};

pub(super) fn measure(outline: &Outline) -> Features {
    let flow = &outline.flow;
    let branches = flow.sites.iter().filter(|site| site.flow != Flow::Next);
    let mut it = Features {
        blocks: flow.graph.blocks().len() as u32,
        edges: flow.graph.edge_count() as u32,
        loops: flow.loops.all().len() as u32,
        loop_depth: flow.loops.all().iter().map(|shape| shape.depth).max().unwrap_or(0),
        predicated: outline.predicated,
        divergent_regions: outline.divergent_regions,
        code_hash: outline.fingerprint.hash as i64,
        conditional_branches: branches.filter(|site| site.conditional).count() as u32,
        unsized_accesses: Some(0),
        ..Features::default()
    };
    for op in &outline.operations {
        let class = op.meaning.class;
        it.mix[class] += 1;
        it.flops += u32::from(op.meaning.flops);
        it.instructions += u32::from(!op.is_second_half);
        it.runtime_instructions += u32::from(op.is_runtime && !op.is_second_half);
        it.like_for_like_instructions += u32::from(!op.is_runtime && class != Class::WaitHint);
        add_access(&mut it, op.meaning);
    }
    it.effective_instructions = outline.operations.len() as u32 - it.mix[Class::WaitHint];
    it.own_instructions = flow.subroutines.first().copied().unwrap_or(it.instructions);
    it.instructions_with_callees = it.instructions;
    it
}

fn add_access(features: &mut Features, Meaning { class, bytes, is_copy, .. }: Meaning) {
    let (total, of_width) = match class {
        Class::LoadGlobal | Class::LoadGeneric => {
            let of_width = match bytes {
                ..=2 => &mut features.loads_narrow,
                3..=4 => &mut features.loads_32,
                5..=8 => &mut features.loads_64,
                _ => &mut features.loads_128,
            };
            (&mut features.global_bytes, Some(of_width))
        }
        Class::StoreGlobal | Class::StoreGeneric => {
            let of_width = match bytes {
                ..=2 => &mut features.stores_narrow,
                3..=4 => &mut features.stores_32,
                5..=8 => &mut features.stores_64,
                _ => &mut features.stores_128,
            };
            (&mut features.global_bytes, Some(of_width))
        }
        Class::LoadShared | Class::StoreShared => (&mut features.shared_access_bytes, None),
        Class::LoadLocal | Class::StoreLocal => (&mut features.local_access_bytes, None),
        _ => return,
    };
    if bytes == 0 {
        *features.unsized_accesses.get_or_insert(0) += 1;
        return;
    }
    *total = total.saturating_add(bytes);
    if let Some(count) = of_width {
        *count += 1;
    }
    if is_copy {
        features.shared_access_bytes = features.shared_access_bytes.saturating_add(bytes);
    }
}
