//! Sums over all that each node of a graph can reach.
//!
//! A search from every node would take quadratic time on a long chain of calls. Here a node starts from the finished
//! search of its deepest successor, and visits only what that one does not reach.

/// A value that can be summed.
pub(super) trait Total: Copy + Default {
    fn plus(self, other: Self) -> Self;
}

/// For each node, the sum of `own` over itself and all that it reaches, each node once.
pub(super) fn sum_reachable<T: Total>(successors: &[Vec<usize>], own: &[T]) -> Vec<T> {
    let bases = bases(successors);
    let mut dependants = vec![Vec::new(); successors.len()];
    let mut pending = Vec::new();
    for (node, base) in bases.iter().enumerate() {
        match *base {
            Some(base) => dependants[base].push(node),
            None => pending.push((node, 0)),
        }
    }
    let mut totals = vec![T::default(); successors.len()];
    let mut search = Search::new(successors);
    // Each pending node comes with the number of nodes that its base had reached.
    while let Some((node, reached_by_base)) = pending.pop() {
        search.forget_after(reached_by_base);
        search.visit(node);
        let of_base = bases[node].map_or(T::default(), |base| totals[base]);
        totals[node] = search.reached[reached_by_base..].iter().fold(of_base, |sum, &new| sum.plus(own[new]));
        pending.extend(dependants[node].iter().map(|&dependant| (dependant, search.reached.len())));
    }
    totals
}

/// The node whose search each node continues. It is one that the node reaches, and the choices form no cycle.
fn bases(successors: &[Vec<usize>]) -> Vec<Option<usize>> {
    let mut predecessors = vec![Vec::new(); successors.len()];
    for (node, next) in successors.iter().enumerate() {
        next.iter().for_each(|&next| predecessors[next].push(node));
    }
    // Kosaraju's method: in this order, each search finds one group of nodes that all reach each other, and does so
    // after the groups that it leads to.
    let mut backward = Search::new(&predecessors);
    (0..successors.len()).for_each(|node| backward.visit(node));
    let mut forward = Search::new(successors);
    let (mut bases, mut depths) = (vec![None; successors.len()], vec![0; successors.len()]);
    for &leader in backward.reached.iter().rev() {
        let start = forward.reached.len();
        forward.visit(leader);
        let group = &forward.reached[start..];
        let below = group.iter().flat_map(|&node| &successors[node]).copied().filter(|&next| depths[next] > 0);
        let deepest = below.max_by_key(|&next| depths[next]);
        let depth = group.len() + deepest.map_or(0, |next| depths[next]);
        for &node in group {
            bases[node] = if node == leader { deepest } else { Some(leader) };
            depths[node] = depth;
        }
    }
    bases
}

/// A depth-first search that can be continued from further nodes, and taken back.
struct Search<'g> {
    successors: &'g [Vec<usize>],
    is_reached: Vec<bool>,
    /// In the order in which they were finished.
    reached: Vec<usize>,
}

impl<'g> Search<'g> {
    fn new(successors: &'g [Vec<usize>]) -> Self {
        Self { successors, is_reached: vec![false; successors.len()], reached: Vec::new() }
    }

    fn visit(&mut self, start: usize) {
        if std::mem::replace(&mut self.is_reached[start], true) {
            return;
        }
        let mut path = vec![(start, self.successors[start].iter())];
        while let Some((node, remaining)) = path.last_mut() {
            if let Some(&next) = remaining.find(|&&next| !self.is_reached[next]) {
                self.is_reached[next] = true;
                path.push((next, self.successors[next].iter()));
            } else {
                self.reached.push(*node);
                path.pop();
            }
        }
    }

    fn forget_after(&mut self, count: usize) {
        for node in self.reached.drain(count..) {
            self.is_reached[node] = false;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    thread_local!(static ADDITIONS: Cell<usize> = const { Cell::new(0) });

    impl Total for u64 {
        fn plus(self, other: Self) -> Self {
            ADDITIONS.set(ADDITIONS.get() + 1);
            self + other
        }
    }

    #[test]
    fn a_chain_takes_one_addition_for_each_node() {
        const LAST: usize = 2000;
        for closes_cycle in [false, true] {
            let mut chain: Vec<Vec<usize>> = (0..LAST).map(|node| vec![LAST, node + 1, LAST.min(node + 2)]).collect();
            chain.push(if closes_cycle { vec![0] } else { Vec::new() });
            ADDITIONS.set(0);
            assert_eq!(sum_reachable(&chain, &[1; LAST + 1])[0], LAST as u64 + 1);
            assert_eq!(ADDITIONS.get(), LAST + 1);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn agrees_with_the_transitive_closure(graph in prop::collection::vec(prop::collection::vec(0..12usize, 0..3), 12)) {
            let own: Vec<u64> = (0..12).map(|node| 1 << node).collect();
            let mut closure = own.clone();
            for _ in 0..12 {
                for (node, successors) in graph.iter().enumerate() {
                    closure[node] = successors.iter().fold(closure[node], |bits, &next| bits | closure[next]);
                }
            }
            prop_assert_eq!(sum_reachable(&graph, &own), closure);
        }
    }
}
