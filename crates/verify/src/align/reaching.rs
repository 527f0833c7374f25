//! Which writes of a register can reach a read of it.

use rustc_hash::FxHashMap;
use warpwave_isa::Location;
use warpwave_isa::flow::{BlockId, Graph};

use super::decode::Decoded;

/// The search for a register's writes gives up after this many blocks, so that a huge kernel takes linear time.
const MOST_BLOCKS_SEARCHED: usize = 128;
const MOST_WRITES: usize = 4;

/// One register that an operation writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Write {
    pub operation: u32,
    /// The register's place in the result, from 0.
    pub word: u32,
}

#[derive(Clone, Copy, Default)]
struct Writes {
    all: [Write; MOST_WRITES],
    count: usize,
}

/// Answers for the operations of a function, which must be passed in listing order.
pub struct ReachingWrites<'g> {
    graph: &'g Graph,
    at_block_end: FxHashMap<(BlockId, Location), Write>,
    block: Option<BlockId>,
    /// What is known in the present block.
    known: FxHashMap<Location, Writes>,
    /// For each block, the number of the last search that met it.
    met_by: Vec<u32>,
    searches: u32,
    pending: Vec<BlockId>,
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
        Self {
            graph,
            at_block_end,
            block: None,
            known: FxHashMap::default(),
            met_by: vec![0; graph.blocks().count()],
            searches: 0,
            pending: Vec::new(),
        }
    }

    pub fn enter(&mut self, block: BlockId) {
        self.block = Some(block);
        self.known.clear();
    }

    /// Moves past an operation.
    pub fn pass(&mut self, index: usize, operation: &Decoded) {
        self.known.extend(
            writes(index, operation)
                .map(|(location, write)| (location, Writes { all: [write; MOST_WRITES], count: 1 })),
        );
    }

    /// The writes that a read of `location` can see here. There are none for a register that the hardware set.
    pub fn of(&mut self, location: Location) -> impl Iterator<Item = Write> + use<> {
        let writes = self.known.get(&location).copied().unwrap_or_else(|| {
            let found = self.search_predecessors(location);
            self.known.insert(location, found);
            found
        });
        writes.all.into_iter().take(writes.count)
    }

    fn search_predecessors(&mut self, location: Location) -> Writes {
        let mut found = Writes::default();
        let mut searched = 0;
        self.searches += 1;
        self.pending.clear();
        self.pending.extend(self.block.map_or(&[][..], |block| self.graph.predecessors(block)));
        while let Some(block) = self.pending.pop() {
            if found.count == MOST_WRITES || searched == MOST_BLOCKS_SEARCHED {
                break;
            }
            if std::mem::replace(&mut self.met_by[block.0 as usize], self.searches) != self.searches {
                searched += 1;
                match self.at_block_end.get(&(block, location)) {
                    Some(&write) => {
                        found.all[found.count] = write;
                        found.count += 1;
                    }
                    None => self.pending.extend(self.graph.predecessors(block).iter().take(MOST_BLOCKS_SEARCHED)),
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
