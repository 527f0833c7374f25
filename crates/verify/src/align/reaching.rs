//! Which writes of a register can reach a read of it.

use rustc_hash::{FxHashMap, FxHashSet};
use warpwave_isa::Location;
use warpwave_isa::flow::{BlockId, Graph};

use super::decode::Decoded;

/// The search for a register's writes gives up after this many blocks, so that a huge kernel takes linear time.
const MOST_BLOCKS_SEARCHED: usize = 128;
const MOST_WRITES: usize = 4;

/// One register that an operation writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Write {
    pub operation: u32,
    /// The register's place in the result, from 0.
    pub word: u32,
}

/// Answers for the operations of a function, which must be passed in listing order.
pub struct ReachingWrites<'g> {
    graph: &'g Graph,
    at_block_end: FxHashMap<(BlockId, Location), Write>,
    block: Option<BlockId>,
    /// What is known in the present block.
    known: FxHashMap<Location, Vec<Write>>,
}

impl<'g> ReachingWrites<'g> {
    pub fn new(graph: &'g Graph, operations: &[Decoded]) -> Self {
        let mut at_block_end = FxHashMap::default();
        for block in graph.blocks() {
            for index in graph.instructions(block) {
                at_block_end
                    .extend(writes(index, &operations[index]).map(|(location, write)| ((block, location), write)));
            }
        }
        Self { graph, at_block_end, block: None, known: FxHashMap::default() }
    }

    pub fn enter(&mut self, block: BlockId) {
        self.block = Some(block);
        self.known.clear();
    }

    /// Moves past an operation.
    pub fn pass(&mut self, index: usize, operation: &Decoded) {
        self.known.extend(writes(index, operation).map(|(location, write)| (location, vec![write])));
    }

    /// The writes that a read of `location` can see here. There are none for a register that the hardware set.
    pub fn of(&mut self, location: Location) -> &[Write] {
        if !self.known.contains_key(&location) {
            let found = self.search_predecessors(location);
            self.known.insert(location, found);
        }
        &self.known[&location]
    }

    fn search_predecessors(&self, location: Location) -> Vec<Write> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending = self.block.map_or(Vec::new(), |block| self.graph.predecessors(block).to_vec());
        while let Some(block) = pending.pop() {
            if found.len() == MOST_WRITES || seen.len() == MOST_BLOCKS_SEARCHED {
                break;
            }
            if seen.insert(block) {
                match self.at_block_end.get(&(block, location)) {
                    Some(&write) => found.push(write),
                    None => pending.extend(self.graph.predecessors(block).iter().take(MOST_BLOCKS_SEARCHED)),
                }
            }
        }
        found
    }
}

fn writes(index: usize, operation: &Decoded) -> impl Iterator<Item = (Location, Write)> {
    let words = operation.writes.iter().flat_map(|registers| registers.locations().zip(0..));
    words.map(move |(location, word)| (location, Write { operation: index as u32, word }))
}
