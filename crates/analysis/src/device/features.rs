//! The features that follow from a function's operations and control flow.

use super::flow::Graph;
use super::{Flow, Lowered};
use crate::record::{Class, Features};

pub(super) fn measure(lowered: &Lowered, graph: &Graph) -> Features {
    let mut it = Features {
        blocks: graph.blocks().len() as u32,
        edges: graph.edges,
        loops: graph.loops.len() as u32,
        loop_depth: graph.loops.iter().map(|shape| shape.depth).max().unwrap_or(0),
        predicated: lowered.predicated,
        divergent_regions: lowered.divergent_regions,
        code_hash: lowered.hash as i64,
        ..Features::default()
    };
    for op in &lowered.ops {
        let (class, bytes) = (op.class(), u32::from(op.meaning.bytes));
        it.mix[class] += 1;
        it.flops += u32::from(op.meaning.flops);
        it.instructions += u32::from(!op.is_second_half);
        it.runtime_instructions += u32::from(op.is_runtime && !op.is_second_half);
        it.like_for_like_instructions += u32::from(!op.is_runtime && class != Class::WaitHint);
        it.conditional_branches += u32::from(op.conditional && op.flow != Flow::Next);
        if bytes == 0 {
            continue;
        }
        let by_width = match class {
            Class::LoadGlobal | Class::LoadGeneric => {
                [&mut it.loads_narrow, &mut it.loads_32, &mut it.loads_64, &mut it.loads_128]
            }
            Class::StoreGlobal | Class::StoreGeneric => {
                [&mut it.stores_narrow, &mut it.stores_32, &mut it.stores_64, &mut it.stores_128]
            }
            Class::LoadShared | Class::StoreShared => {
                it.shared_access_bytes = it.shared_access_bytes.saturating_add(bytes);
                continue;
            }
            Class::LoadLocal | Class::StoreLocal => {
                it.local_access_bytes = it.local_access_bytes.saturating_add(bytes);
                continue;
            }
            _ => continue,
        };
        *by_width[[2, 4, 8].partition_point(|&most| most < bytes)] += 1;
        it.global_bytes = it.global_bytes.saturating_add(bytes);
    }
    it.effective_instructions = lowered.ops.len() as u32 - it.mix[Class::WaitHint];
    it.own_instructions = lowered.subroutines.first().copied().unwrap_or(it.instructions);
    it.instructions_with_callees = it.instructions;
    it
}
