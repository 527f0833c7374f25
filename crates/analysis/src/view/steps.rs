//! Puts two listings in step, so that as many twins as possible stand side by side, and so do the runs between them.

use serde::Serialize;
use warpwave_schema::ByVendor;

/// One line of two listings that are in step. The shorter of two unlinked runs ends in a gap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Step {
    /// The SASS instruction's index.
    pub sass_index: Option<u32>,
    /// The AMDGCN instruction's index.
    pub amdgcn_index: Option<u32>,
    /// Whether the two are linked. The first instructions of twin loops share a line even if they are not.
    pub is_linked: bool,
}

impl Step {
    /// Both indices.
    pub fn indices(self) -> ByVendor<Option<u32>> {
        ByVendor { nvidia: self.sass_index, amd: self.amdgcn_index }
    }
}

/// Two instructions that should share a line.
#[derive(Clone, Copy, Debug)]
pub struct Anchor {
    pub indices: ByVendor<u32>,
    pub weight: u64,
    pub is_link: bool,
}

/// Lays out the instructions with the `shown` indices, which rise, and among which are both ends of every anchor.
pub fn in_step(shown: ByVendor<&[u32]>, anchors: Vec<Anchor>) -> Vec<Step> {
    let mut rest = shown.map(|indices| indices.iter().copied().peekable());
    let mut steps = Vec::new();
    for anchor in heaviest_chain(anchors).into_iter().map(Some).chain([None]) {
        let until = anchor.map_or(ByVendor { nvidia: u32::MAX, amd: u32::MAX }, |anchor| anchor.indices);
        steps.extend(std::iter::from_fn(|| {
            let sass_index = rest.nvidia.next_if(|&index| index < until.nvidia);
            let amdgcn_index = rest.amd.next_if(|&index| index < until.amd);
            sass_index.or(amdgcn_index).map(|_| Step { sass_index, amdgcn_index, is_linked: false })
        }));
        if let Some(anchor) = anchor {
            steps.push(Step {
                sass_index: rest.nvidia.next(),
                amdgcn_index: rest.amd.next(),
                is_linked: anchor.is_link,
            });
        }
    }
    steps
}

/// The best chain that ends at or before some AMDGCN instruction.
#[derive(Clone, Copy, Default)]
struct Chain {
    weight: u64,
    last: Option<usize>,
}

/// The anchors of the greatest total weight whose indices rise on both sides.
fn heaviest_chain(mut anchors: Vec<Anchor>) -> Vec<Anchor> {
    // With the AMDGCN index falling, no chain can take two anchors of one SASS instruction.
    anchors.sort_by_key(|anchor| (anchor.indices.nvidia, std::cmp::Reverse(anchor.indices.amd)));
    anchors.dedup_by(|later, first| {
        let is_repeat = later.indices == first.indices;
        if is_repeat {
            first.weight += later.weight;
            first.is_link |= later.is_link;
        }
        is_repeat
    });
    // A Fenwick tree over AMDGCN indices, from 1.
    let size = anchors.iter().map(|anchor| anchor.indices.amd as usize + 1).max().unwrap_or(0);
    let mut tree = vec![Chain::default(); size + 1];
    let best_before = |tree: &[Chain], mut end: usize| {
        let mut best = Chain::default();
        while end > 0 {
            best = if tree[end].weight > best.weight { tree[end] } else { best };
            end &= end - 1;
        }
        best
    };
    let mut previous = Vec::with_capacity(anchors.len());
    for (number, anchor) in anchors.iter().enumerate() {
        let before = best_before(&tree, anchor.indices.amd as usize);
        previous.push(before.last);
        let chain = Chain { weight: before.weight + anchor.weight, last: Some(number) };
        let mut node = anchor.indices.amd as usize + 1;
        while node <= size {
            tree[node] = if chain.weight > tree[node].weight { chain } else { tree[node] };
            node += node & node.wrapping_neg();
        }
    }
    let numbers = std::iter::successors(best_before(&tree, size).last, |&number| previous[number]);
    let mut chain: Vec<Anchor> = numbers.map(|number| anchors[number]).collect();
    chain.reverse();
    chain
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layout(sass: &[u32], amdgcn: &[u32], anchors: &[(u32, u32, u64)]) -> String {
        let anchors = anchors.iter().map(|&(nvidia, amd, weight)| Anchor {
            indices: ByVendor { nvidia, amd },
            weight,
            is_link: true,
        });
        let side = |index: Option<u32>| index.map_or("-".into(), |index| index.to_string());
        let steps = in_step(ByVendor { nvidia: sass, amd: amdgcn }, anchors.collect());
        steps.iter().map(|step| side(step.sass_index) + &side(step.amdgcn_index)).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn unlinked_runs_stand_side_by_side() {
        assert_eq!(layout(&[0, 1, 2], &[0, 1, 2], &[(1, 2, 1)]), "00 -1 12 2-");
        assert_eq!(layout(&[0, 1], &[], &[]), "0- 1-");
    }

    #[test]
    fn of_crossing_links_the_heavier_stay_in_step() {
        assert_eq!(layout(&[0, 1, 2], &[0, 1, 2], &[(0, 2, 3), (1, 0, 1), (2, 1, 1)]), "-0 -1 02 1- 2-");
        assert_eq!(layout(&[0, 1, 2], &[0, 1, 2], &[(0, 2, 1), (1, 0, 1), (2, 1, 1)]), "0- 10 21 -2");
    }

    #[test]
    fn an_instruction_with_several_twins_stands_once() {
        assert_eq!(layout(&[4], &[1, 5], &[(4, 1, 2), (4, 5, 1)]), "41 -5");
    }
}
