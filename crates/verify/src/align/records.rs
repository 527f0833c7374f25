//! Turns a pair's links into records.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use warpwave_features::device::Code;
use warpwave_schema::ByVendor;
use warpwave_schema::record::{Alignment, BlockAlignment, LinkedShares};

use super::data_flow::Operation;
use super::decode::Few;
use super::links::Links;

/// What one pair adds to the tables.
pub struct Aligned {
    /// Its records of `alignments`.
    pub instructions: Vec<Alignment>,
    /// Its records of `block_alignments`.
    pub blocks: Vec<BlockAlignment>,
    /// How much of each kernel is linked.
    pub shares: LinkedShares,
}

impl Aligned {
    pub(super) fn new(
        pair_id: u32,
        codes: ByVendor<&Code>,
        operations: ByVendor<&[Operation]>,
        mut links: Links,
    ) -> Self {
        let cuda_symbol = &codes.nvidia.symbol;
        let operations_at =
            |ends: ByVendor<u32>| ByVendor::from_fn(|vendor| &operations[vendor][ends[vendor] as usize]);
        // Both halves of a dual-issue line can be twins of one instruction, which is then one link.
        links.all.sort_by_key(|link| (link.ends.nvidia, operations_at(link.ends).amd.instruction, link.basis));
        links.all.dedup_by_key(|link| operations_at(link.ends).map(|operation| operation.instruction));
        let instructions = links.all.iter().map(|link| {
            let linked = operations_at(link.ends);
            let written = ByVendor::from_fn(|vendor| codes[vendor].written(link.ends[vendor] as usize));
            Alignment {
                pair_id,
                cuda_symbol: cuda_symbol.clone(),
                sass_index: linked.nvidia.instruction,
                amdgcn_index: linked.amd.instruction,
                basis: link.basis,
                sass_opcode: written.nvidia.opcode.into(),
                amdgcn_opcode: written.amd.opcode.into(),
                sass_text: written.nvidia.to_string(),
                amdgcn_text: written.amd.to_string(),
            }
        });
        let blocks =
            linked_blocks(links.all.iter().map(|link| operations_at(link.ends).map(|operation| operation.block)));
        let blocks = blocks.into_iter().map(|(blocks, links)| BlockAlignment {
            pair_id,
            cuda_symbol: cuda_symbol.clone(),
            sass_block: blocks.nvidia,
            amdgcn_block: blocks.amd,
            links,
        });
        let shares = ByVendor::from_fn(|vendor| linked_share(operations[vendor], &links.twins[vendor]));
        Self {
            instructions: instructions.collect(),
            blocks: blocks.collect(),
            shares: LinkedShares { sass_linked_share: shares.nvidia, amdgcn_linked_share: shares.amd },
        }
    }
}

/// The blocks that are twins, with the number of links between them, from the two blocks of each link.
fn linked_blocks(links: impl Iterator<Item = ByVendor<u32>>) -> Vec<(ByVendor<u32>, u32)> {
    let mut between: BTreeMap<(u32, u32), u32> = BTreeMap::new();
    let mut totals: ByVendor<FxHashMap<u32, u32>> = ByVendor::default();
    for blocks in links {
        *between.entry((blocks.nvidia, blocks.amd)).or_default() += 1;
        for (vendor, &block) in blocks.iter() {
            *totals[vendor].entry(block).or_default() += 1;
        }
    }
    let all = between.into_iter().map(|((nvidia, amd), links)| (ByVendor { nvidia, amd }, links));
    all.filter(|(blocks, links)| blocks.iter().any(|(vendor, block)| 2 * links >= totals[vendor][block])).collect()
}

fn linked_share(operations: &[Operation], twins: &[Few<u32>]) -> Option<f64> {
    let linkable = operations.iter().filter(|operation| operation.work.is_some()).count();
    let linked = twins.iter().filter(|twins| !twins.is_empty()).count();
    (linkable > 0).then(|| linked as f64 / linkable as f64)
}
