//! Pairs kernels across vendors, in tiers from the strictest rule to the loosest.

#[cfg(test)]
mod tests;

use warpwave_formats::symbol::Symbol;

use crate::record::{Match, PairStatus};

/// The most unpaired instantiations of one template that are compared with one another.
const COMPARED: usize = 64;

/// A listed kernel.
#[derive(Clone, Copy)]
pub(crate) struct Candidate<'a> {
    pub symbol: &'a str,
    pub parsed: &'a Symbol,
    pub is_library: bool,
    /// Which of the source's definitions of its name it comes from, counted in the order of the text.
    pub definition: Option<usize>,
}

/// One kernel, as indices into the CUDA and the HIP candidates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pairing {
    pub kernels: [Option<usize>; 2],
    pub status: PairStatus,
    pub rule: Option<Match>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Open,
    Ambiguous,
    Paired(usize, Match),
}

struct Matcher<'a> {
    sides: [&'a [Candidate<'a>]; 2],
    states: [Vec<State>; 2],
}

impl<'a> Matcher<'a> {
    /// The groups of open kernels that share a key and have members on both sides.
    fn groups<K: Ord>(&self, key: impl Fn(&Candidate<'a>) -> Option<K>) -> Vec<[Vec<usize>; 2]> {
        if !self.states.iter().all(|states| states.contains(&State::Open)) {
            return Vec::new();
        }
        let all = (0..2).flat_map(|side| (0..self.sides[side].len()).map(move |index| (side, index)));
        let open = all.filter(|&(side, index)| self.states[side][index] == State::Open);
        let mut keyed: Vec<_> = open.filter_map(|(side, at)| Some((key(&self.sides[side][at])?, side, at))).collect();
        keyed.sort_unstable();
        let runs = keyed.chunk_by(|a, b| a.0 == b.0).filter(|run| run[0].1 != run[run.len() - 1].1);
        runs.map(|run| [0, 1].map(|side| run.iter().filter(|k| k.1 == side).map(|k| k.2).collect())).collect()
    }

    fn join(&mut self, cuda: usize, hip: usize, rule: Match) {
        (self.states[0][cuda], self.states[1][hip]) = (State::Paired(hip, rule), State::Paired(cuda, rule));
    }

    /// Pairs the kernels whose key no other open kernel has.
    fn unique<K: Ord>(&mut self, rule: Match, key: impl Fn(&Candidate<'a>) -> Option<K>) {
        for [cuda, hip] in self.groups(key) {
            if let ([cuda], [hip]) = (&cuda[..], &hip[..]) {
                self.join(*cuda, *hip, rule);
            }
        }
    }

    /// The compilers can number a function's lambdas differently, but in the same order.
    fn lambdas(&mut self) {
        for mut group in self.groups(|kernel| Some(lambda_numbers(&kernel.parsed.name)?.0)) {
            if group[0].len() == group[1].len() {
                for (side, members) in self.sides.iter().zip(&mut group) {
                    members.sort_by_cached_key(|&index| lambda_numbers(&side[index].parsed.name).map(|found| found.1));
                }
                group[0].iter().zip(&group[1]).for_each(|(&cuda, &hip)| self.join(cuda, hip, Match::Lambda));
            }
        }
    }

    /// Pairs the kernels whose base name no other kernel has, paired or not.
    fn names(&mut self) {
        let groups = self.groups(|kernel| (!kernel.is_library).then(|| kernel.parsed.base()));
        if groups.is_empty() {
            return;
        }
        let mut bases: Vec<&str> = self.sides.iter().copied().flatten().map(|kernel| kernel.parsed.base()).collect();
        bases.sort_unstable();
        for [cuda, hip] in groups {
            let base = self.sides[0][cuda[0]].parsed.base();
            if bases.get(bases.partition_point(|&other| other < base) + 2) != Some(&base) {
                self.join(cuda[0], hip[0], Match::Name);
            }
        }
    }

    /// Pairs what is left of one definition, such as `sum<float, 32>` and `sum<float, 64>` for two warp sizes.
    fn definitions(&mut self) {
        let key =
            |kernel: &Candidate<'a>| (!kernel.is_library).then_some((kernel.parsed.qualified(), kernel.definition?));
        let blind = |kernel: &Candidate<'a>| (!kernel.is_library).then_some(kernel.parsed.qualified());
        for group in self.groups(key) {
            self.nearest(&group, false);
        }
        // Without definitions, only equal parameter counts vouch for it.
        for group in self.groups(blind) {
            let is_placed = |side: usize| group[side].iter().all(|&at| self.sides[side][at].definition.is_some());
            if !(is_placed(0) && is_placed(1)) {
                self.nearest(&group, true);
            }
        }
    }

    /// Pairs the members of a group that are each other's one nearest; the rest are ambiguous.
    fn nearest(&mut self, group: &[Vec<usize>; 2], same_arity: bool) {
        for (states, members) in self.states.iter_mut().zip(group) {
            members.iter().for_each(|&index| states[index] = State::Ambiguous);
        }
        if group[0].len() != group[1].len() || group[0].len() > COMPARED {
            return;
        }
        let sides = self.sides;
        let nearest = |side: usize, index: usize| {
            let score = |&other: &usize| likeness(&sides[side][index].parsed.name, &sides[1 - side][other].parsed.name);
            let scores: Vec<usize> = group[1 - side].iter().map(score).collect();
            let best = scores.iter().max();
            let mut nearest = group[1 - side].iter().zip(&scores).filter(|(_, score)| Some(*score) == best);
            nearest.next().filter(|_| nearest.next().is_none()).map(|(&other, _)| other)
        };
        for &cuda in &group[0] {
            if let Some(hip) = nearest(0, cuda).filter(|&hip| nearest(1, hip) == Some(cuda))
                && (!same_arity || sides[0][cuda].parsed.parameter_count == sides[1][hip].parsed.parameter_count)
            {
                self.join(cuda, hip, Match::Name);
            }
        }
    }
}

/// A name without the numbers of its lambdas, and those numbers; `None` if it has no lambda.
fn lambda_numbers(name: &str) -> Option<(String, Vec<u32>)> {
    let (head, rest) = name.split_once('#')?;
    let (mut erased, mut numbers) = (String::from(head), Vec::new());
    for part in rest.split('#') {
        let (number, tail) = part.split_at(part.bytes().take_while(u8::is_ascii_digit).count());
        numbers.extend(number.parse::<u32>());
        erased.push_str(tail);
    }
    Some((erased, numbers))
}

/// How many of the comma- and bracket-separated parts of two names are equal.
fn likeness(ours: &str, theirs: &str) -> usize {
    const SEPARATORS: [char; 5] = [',', '<', '>', '(', ')'];
    ours.split(SEPARATORS).zip(theirs.split(SEPARATORS)).filter(|(ours, theirs)| ours == theirs).count()
}

/// Every kernel exactly once: CUDA's in listing order, then those that only HIP has.
pub(crate) fn pair<'a>(sides: [&'a [Candidate<'a>]; 2]) -> Vec<Pairing> {
    let mut matcher = Matcher { sides, states: sides.map(|side| vec![State::Open; side.len()]) };
    matcher.unique(Match::Symbol, |kernel| Some(kernel.symbol));
    matcher.unique(Match::Signature, |kernel| kernel.parsed.is_complete.then_some(&*kernel.parsed.name));
    matcher.lambdas();
    matcher.names();
    matcher.definitions();
    // A symbol that one listing holds twice.
    for group in matcher.groups(|kernel| Some(kernel.symbol)) {
        matcher.nearest(&group, true);
    }
    let [cuda, hip] = matcher.states;
    let alone = |kernels, state, status| Pairing {
        kernels,
        status: if state == State::Ambiguous { PairStatus::Ambiguous } else { status },
        rule: None,
    };
    let cuda = cuda.into_iter().enumerate().map(|(index, state)| match state {
        State::Paired(twin, rule) => {
            Pairing { kernels: [Some(index), Some(twin)], status: PairStatus::Paired, rule: Some(rule) }
        }
        _ => alone([Some(index), None], state, PairStatus::CudaOnly),
    });
    let hip = hip.into_iter().enumerate().filter(|(_, state)| !matches!(state, State::Paired(..)));
    cuda.chain(hip.map(|(index, state)| alone([None, Some(index)], state, PairStatus::HipOnly))).collect()
}
