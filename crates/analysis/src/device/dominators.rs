//! Dominators by Lengauer and Tarjan's method, which stays near linear on graphs of any shape.

const NONE: u32 = u32::MAX;

/// Edges grouped by node.
pub(super) struct Adjacency {
    starts: Vec<u32>,
    neighbours: Vec<u32>,
}

impl Adjacency {
    pub fn new(nodes: usize, edges: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let mut starts = vec![0; nodes + 2];
        edges.clone().for_each(|(from, _)| starts[from as usize + 2] += 1);
        (2..starts.len()).for_each(|node| starts[node] += starts[node - 1]);
        let mut neighbours = vec![0; starts[nodes + 1] as usize];
        for (from, to) in edges {
            neighbours[starts[from as usize + 1] as usize] = to;
            starts[from as usize + 1] += 1;
        }
        Self { starts, neighbours }
    }

    pub fn of(&self, node: u32) -> &[u32] {
        &self.neighbours[self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize]
    }
}

pub(super) struct Dominators {
    /// The reachable nodes in depth-first preorder. A node's place in it is its rank.
    pub preorder: Vec<u32>,
    rank: Vec<u32>,
    /// By rank, the interval that a node's subtree of the dominator tree covers.
    first: Vec<u32>,
    size: Vec<u32>,
}

impl Dominators {
    pub fn new(nodes: usize, root: u32, successors: &Adjacency, predecessors: &Adjacency) -> Self {
        let (mut rank, mut preorder, mut parent) =
            (vec![NONE; nodes], Vec::with_capacity(nodes), Vec::with_capacity(nodes));
        let mut stack = Vec::with_capacity(nodes);
        stack.push((root, 0));
        while let Some((node, above)) = stack.pop() {
            if rank[node as usize] == NONE {
                rank[node as usize] = preorder.len() as u32;
                stack.extend(successors.of(node).iter().map(|&next| (next, preorder.len())));
                preorder.push(node);
                parent.push(above);
            }
        }
        let ranked =
            |node: usize| predecessors.of(preorder[node]).iter().map(|&p| rank[p as usize]).filter(|&r| r != NONE);
        let idom = immediate(&parent, ranked);
        let mut size = vec![1; preorder.len()];
        (1..preorder.len()).rev().for_each(|node| size[idom[node]] += size[node]);
        let (mut first, mut free) = (vec![0; preorder.len()], vec![1; preorder.len()]);
        for node in 1..preorder.len() {
            first[node] = free[idom[node]];
            free[idom[node]] += size[node];
            free[node] = first[node] + 1;
        }
        Self { preorder, rank, first, size }
    }

    pub fn is_reachable(&self, node: u32) -> bool {
        self.rank[node as usize] != NONE
    }

    /// Whether every path to `node` passes `above`. False if `node` is unreachable.
    pub fn dominates(&self, above: u32, node: u32) -> bool {
        let (above, node) = (self.rank[above as usize] as usize, self.rank[node as usize] as usize);
        self.first.get(node).is_some_and(|at| (self.first[above]..self.first[above] + self.size[above]).contains(at))
    }
}

/// Each node's immediate dominator, with nodes named by rank.
fn immediate<I: Iterator<Item = u32>>(parent: &[usize], predecessors: impl Fn(usize) -> I) -> Vec<usize> {
    let count = parent.len();
    let mut semi: Vec<usize> = (0..count).collect();
    let (mut best, mut ancestor, mut idom) = (semi.clone(), parent.to_vec(), vec![0; count]);
    // The nodes that wait for each semidominator, as linked lists; 0 ends one, since the root never waits.
    let (mut waiting, mut next_waiting, mut path) = (vec![0; count], vec![0; count], Vec::new());
    // The node of least semidominator between `node` and the part of the tree that is not linked yet.
    let mut evaluate = |node: usize, linked_from: usize, semi: &[usize]| {
        let mut top = node;
        while top >= linked_from && ancestor[top] >= linked_from {
            path.push(top);
            top = ancestor[top];
        }
        while let Some(below) = path.pop() {
            let above = ancestor[below];
            if semi[best[above]] < semi[best[below]] {
                best[below] = best[above];
            }
            ancestor[below] = ancestor[above];
        }
        best[node]
    };
    for node in (1..count).rev() {
        for before in predecessors(node) {
            semi[node] = semi[node].min(semi[evaluate(before as usize, node + 1, &semi)]);
        }
        next_waiting[node] = std::mem::replace(&mut waiting[semi[node]], node);
        let mut member = std::mem::take(&mut waiting[parent[node]]);
        while member != 0 {
            let least = evaluate(member, node, &semi);
            idom[member] = if semi[least] < semi[member] { least } else { parent[node] };
            member = next_waiting[member];
        }
    }
    for node in 1..count {
        if idom[node] != semi[node] {
            idom[node] = idom[idom[node]];
        }
    }
    idom
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn reaches(edges: &[(u32, u32)], avoiding: u32, goal: u32) -> bool {
        let mut seen = vec![0];
        while let Some(&(_, to)) = edges.iter().find(|(a, b)| seen.contains(a) && !seen.contains(b) && *a != avoiding) {
            seen.push(to);
        }
        seen.contains(&goal) && goal != avoiding
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn agrees_with_the_definition(edges in prop::collection::vec((0..10u32, 0..10u32), 8..24)) {
            let forward = Adjacency::new(10, edges.iter().copied());
            let backward = Adjacency::new(10, edges.iter().map(|&(from, to)| (to, from)));
            let tree = Dominators::new(10, 0, &forward, &backward);
            for &above in &tree.preorder {
                for node in 0..10 {
                    let expected = reaches(&edges, NONE, node) && !reaches(&edges, above, node);
                    prop_assert_eq!(tree.dominates(above, node), expected);
                }
            }
        }
    }
}
