//! Basic blocks and natural loops, from the operations alone.

use std::ops::Range;

use super::dominators::{Adjacency, Dominators};
use super::{Flow, Lowered};

/// A natural loop: all back edges to one header.
#[derive(Clone, Debug)]
pub(super) struct Loop {
    pub header: u32,
    pub parent: Option<u32>,
    pub depth: u32,
}

#[derive(Debug, Default)]
pub(super) struct Graph {
    /// The first operation of each block, then the number of operations.
    starts: Vec<u32>,
    pub edges: u32,
    /// In listing order of their headers.
    pub loops: Vec<Loop>,
    /// The loops' numbers, each before the loop around it.
    inside_out: Vec<u32>,
    /// Each block's innermost loop; empty if there is no loop.
    innermost: Vec<Option<u32>>,
}

impl Graph {
    pub fn new(lowered: &Lowered) -> Self {
        let ops = &lowered.ops;
        let mut starts = Vec::with_capacity(4 + ops.len() / 4);
        starts.extend([0, ops.len() as u32]);
        starts.extend(&lowered.subroutines);
        starts.extend(lowered.tables.iter().flatten());
        for (index, op) in ops.iter().enumerate().filter(|(_, op)| op.flow != Flow::Next) {
            starts.push(index as u32 + 1);
            starts.extend(if let Flow::Jump(target) = op.flow { Some(target) } else { None });
        }
        starts.sort_unstable();
        starts.dedup();
        let blocks = starts.len() as u32 - 1;
        let block_at = |op: &u32| starts.partition_point(|start| start < op) as u32;
        let mut edges = Vec::with_capacity(2 * starts.len());
        for block in 0..blocks {
            let end = starts[block as usize + 1];
            let last = &ops[end as usize - 1];
            let falls =
                (last.flow == Flow::Next || last.conditional) && lowered.subroutines.binary_search(&end).is_err();
            let targets = match &last.flow {
                Flow::Jump(target) => std::slice::from_ref(target),
                Flow::Table(table) => &lowered.tables[*table as usize],
                _ => &[],
            };
            let next = targets.iter().map(block_at).chain(falls.then_some(block + 1));
            edges.extend(next.filter(|&to| to < blocks).map(|to| (block, to)));
        }
        edges.dedup();
        let mut graph = Self { edges: edges.len() as u32, ..Self::default() };
        if edges.iter().any(|(from, to)| to <= from) {
            // One more node stands above the entries of all routines.
            edges.extend([0].iter().chain(&lowered.subroutines).map(|entry| (blocks, block_at(entry))));
            graph.find_loops(blocks, &edges);
        }
        Self { starts, ..graph }
    }

    fn find_loops(&mut self, root: u32, edges: &[(u32, u32)]) {
        let nodes = root as usize + 1;
        let predecessors = Adjacency::new(nodes, edges.iter().map(|&(from, to)| (to, from)));
        let tree = &Dominators::new(nodes, root, &Adjacency::new(nodes, edges.iter().copied()), &predecessors);
        let latches =
            |header: u32| predecessors.of(header).iter().copied().filter(move |&tail| tree.dominates(header, tail));
        self.innermost = vec![None; nodes];
        for header in (0..root).filter(|&block| tree.is_reachable(block) && latches(block).next().is_some()) {
            self.innermost[header as usize] = Some(self.loops.len() as u32);
            self.loops.push(Loop { header, parent: None, depth: 1 });
        }
        // Inner loops come first, and each then collapses into its header, so no block is walked twice.
        let mut collapsed: Vec<u32> = (0..=root).collect();
        let mut pending = Vec::with_capacity(nodes);
        for &header in tree.preorder.iter().rev() {
            let Some(id) = self.innermost[header as usize].filter(|&id| self.loops[id as usize].header == header)
            else {
                continue;
            };
            self.inside_out.push(id);
            pending.extend(latches(header));
            while let Some(mut block) = pending.pop() {
                while collapsed[block as usize] != block {
                    collapsed[block as usize] = collapsed[collapsed[block as usize] as usize];
                    block = collapsed[block as usize];
                }
                if block != header {
                    collapsed[block as usize] = header;
                    match self.innermost[block as usize] {
                        Some(inner) => self.loops[inner as usize].parent = Some(id),
                        None => self.innermost[block as usize] = Some(id),
                    }
                    pending.extend(predecessors.of(block).iter().filter(|&&before| tree.is_reachable(before)));
                }
            }
        }
        for &id in self.inside_out.iter().rev() {
            if let Some(parent) = self.loops[id as usize].parent {
                self.loops[id as usize].depth = self.loops[parent as usize].depth + 1;
            }
        }
    }

    /// Each block's operations and innermost loop.
    pub fn blocks(&self) -> impl ExactSizeIterator<Item = (Range<usize>, Option<u32>)> {
        let innermost = |block: usize| self.innermost.get(block).copied().flatten();
        self.starts
            .windows(2)
            .enumerate()
            .map(move |(block, ends)| (ends[0] as usize..ends[1] as usize, innermost(block)))
    }

    /// The first operation of a loop's header.
    pub fn entry(&self, shape: &Loop) -> usize {
        self.starts[shape.header as usize] as usize
    }

    /// Each loop with the loop around it, inner loops first.
    pub fn nesting(&self) -> impl DoubleEndedIterator<Item = (usize, usize)> {
        self.inside_out.iter().filter_map(|&id| Some((id as usize, self.loops[id as usize].parent? as usize)))
    }

    /// Sums over each loop, inner loops included: `add_block` adds a block's operations, `add_inner` an inner loop.
    pub fn sum_loops<T: Clone + Default>(
        &self,
        add_block: impl Fn(&mut T, Range<usize>),
        add_inner: impl Fn(&mut T, &T),
    ) -> Vec<T> {
        let mut sums = vec![T::default(); self.loops.len()];
        for (ops, id) in self.blocks().filter_map(|(ops, id)| Some((ops, id?))) {
            add_block(&mut sums[id as usize], ops);
        }
        for (inner, outer) in self.nesting() {
            let inner = sums[inner].clone();
            add_inner(&mut sums[outer], &inner);
        }
        sums
    }
}
