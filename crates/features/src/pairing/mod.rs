//! Pairs kernels across vendors, in tiers from the strictest rule to the loosest.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use warpwave_formats::symbol::Symbol;
use warpwave_schema::ByVendor;
use warpwave_schema::record::{Match, PairStatus, Vendor};

use crate::device::Code;

/// The most unpaired instantiations of one template that are compared with one another.
const COMPARED: usize = 64;

/// A listed kernel.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    /// Its symbol, as the listing has it.
    pub symbol: &'a str,
    /// That symbol, demangled.
    pub parsed: &'a Symbol,
    /// Whether a library's header brought it.
    pub is_library: bool,
    /// Which of the source's definitions of its name it comes from, counted in the order of the text.
    pub definition: Option<usize>,
}

impl<'a> Candidate<'a> {
    /// A kernel of a listing that has no source beside it.
    pub fn of_code(code: &'a Code) -> Self {
        Self { symbol: &code.symbol, parsed: &code.parsed, is_library: code.parsed.is_library, definition: None }
    }
}

/// One kernel, as indices into the CUDA and the HIP candidates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pairing {
    /// Its index among each side's candidates.
    pub kernels: ByVendor<Option<usize>>,
    /// Whether it has a twin.
    pub status: PairStatus,
    /// The rule that found the twin.
    pub rule: Option<Match>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Open,
    Ambiguous,
    Paired(usize, Match),
}

/// Kernels that may be each other's twins, as indices into the candidates.
type Group = ByVendor<Vec<usize>>;

struct Matcher<'a> {
    sides: ByVendor<&'a [Candidate<'a>]>,
    states: ByVendor<Vec<State>>,
}

impl<'a> Matcher<'a> {
    /// The groups of open kernels that share a key and have members on both sides.
    fn groups<K: Ord>(&self, key: impl Fn(&Candidate<'a>) -> Option<K>) -> Vec<Group> {
        if !self.states.iter().all(|(_, states)| states.contains(&State::Open)) {
            return Vec::new();
        }
        let mut by_key: BTreeMap<K, Group> = BTreeMap::new();
        for (vendor, kernels) in self.sides.iter() {
            for (index, kernel) in kernels.iter().enumerate() {
                if self.states[vendor][index] == State::Open
                    && let Some(key) = key(kernel)
                {
                    by_key.entry(key).or_default()[vendor].push(index);
                }
            }
        }
        by_key.into_values().filter(|group| !group.nvidia.is_empty() && !group.amd.is_empty()).collect()
    }

    fn join(&mut self, cuda: usize, hip: usize, rule: Match) {
        self.states.nvidia[cuda] = State::Paired(hip, rule);
        self.states.amd[hip] = State::Paired(cuda, rule);
    }

    /// Pairs the kernels whose key no other open kernel has.
    fn unique<K: Ord>(&mut self, rule: Match, key: impl Fn(&Candidate<'a>) -> Option<K>) {
        for group in self.groups(key) {
            if let ([cuda], [hip]) = (&group.nvidia[..], &group.amd[..]) {
                self.join(*cuda, *hip, rule);
            }
        }
    }

    /// The compilers can number a function's lambdas differently, but in the same order.
    fn lambdas(&mut self) {
        for mut group in self.groups(|kernel| lambda_numbers(&kernel.parsed.name).map(|(erased, _)| erased)) {
            if group.nvidia.len() == group.amd.len() {
                for (vendor, kernels) in self.sides.iter() {
                    group[vendor]
                        .sort_by_cached_key(|&at| lambda_numbers(&kernels[at].parsed.name).map(|(_, numbers)| numbers));
                }
                for (&cuda, &hip) in group.nvidia.iter().zip(&group.amd) {
                    self.join(cuda, hip, Match::Lambda);
                }
            }
        }
    }

    /// Pairs the kernels whose base name no other kernel has, paired or not.
    fn names(&mut self) {
        let groups = self.groups(|kernel| (!kernel.is_library).then(|| kernel.parsed.base()));
        if groups.is_empty() {
            return;
        }
        let mut bases: Vec<&str> =
            self.sides.nvidia.iter().chain(self.sides.amd).map(|kernel| kernel.parsed.base()).collect();
        bases.sort_unstable();
        for group in groups {
            let (cuda, hip) = (group.nvidia[0], group.amd[0]);
            let base = self.sides.nvidia[cuda].parsed.base();
            if bases.get(bases.partition_point(|&other| other < base) + 2) != Some(&base) {
                self.join(cuda, hip, Match::Name);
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
            let is_placed =
                |vendor: Vendor| group[vendor].iter().all(|&at| self.sides[vendor][at].definition.is_some());
            if !(is_placed(Vendor::Cuda) && is_placed(Vendor::Hip)) {
                self.nearest(&group, true);
            }
        }
    }

    /// Pairs the members of a group that are each other's one nearest; the rest are ambiguous.
    fn nearest(&mut self, group: &Group, same_arity: bool) {
        for (vendor, members) in group.iter() {
            for &index in members {
                self.states[vendor][index] = State::Ambiguous;
            }
        }
        if group.nvidia.len() != group.amd.len() || group.nvidia.len() > COMPARED {
            return;
        }
        let sides = self.sides;
        let nearest = |vendor: Vendor, index: usize| {
            let score =
                |&other: &usize| likeness(&sides[vendor][index].parsed.name, &sides[vendor.other()][other].parsed.name);
            let scores: Vec<usize> = group[vendor.other()].iter().map(score).collect();
            let best = scores.iter().max();
            let mut nearest = group[vendor.other()].iter().zip(&scores).filter(|(_, score)| Some(*score) == best);
            nearest.next().filter(|_| nearest.next().is_none()).map(|(&other, _)| other)
        };
        for &cuda in &group.nvidia {
            if let Some(hip) = nearest(Vendor::Cuda, cuda).filter(|&hip| nearest(Vendor::Hip, hip) == Some(cuda))
                && (!same_arity || sides.nvidia[cuda].parsed.parameter_count == sides.amd[hip].parsed.parameter_count)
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
pub fn pair<'a>(sides: ByVendor<&'a [Candidate<'a>]>) -> Vec<Pairing> {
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
    let ByVendor { nvidia: cuda, amd: hip } = matcher.states;
    let alone = |kernels, state, status| Pairing {
        kernels,
        status: if state == State::Ambiguous { PairStatus::Ambiguous } else { status },
        rule: None,
    };
    let cuda = cuda.into_iter().enumerate().map(|(index, state)| match state {
        State::Paired(twin, rule) => Pairing {
            kernels: ByVendor { nvidia: Some(index), amd: Some(twin) },
            status: PairStatus::Paired,
            rule: Some(rule),
        },
        _ => alone(ByVendor { nvidia: Some(index), amd: None }, state, PairStatus::CudaOnly),
    });
    let hip = hip.into_iter().enumerate().filter(|(_, state)| !matches!(state, State::Paired(..)));
    cuda.chain(hip.map(|(index, state)| alone(ByVendor { nvidia: None, amd: Some(index) }, state, PairStatus::HipOnly)))
        .collect()
}
