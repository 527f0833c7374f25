//! Links listed kernels to their definitions and launches in one source.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use warpwave_formats::source::{self, Function, Source};
use warpwave_formats::symbol::Symbol;
use warpwave_schema::ByVendor;
use warpwave_schema::record::{Launch, Origin, PairStatus, SourceFeatures, Vendor};

use super::twin::{Twin, TwinSide};

/// The most definitions of one name and namespace, or launches of one name, that a kernel is compared with. Past
/// that, which are its own is unknown.
const COMPARED: usize = 1024;

/// What a source has for one symbol.
#[derive(Clone, Copy, Default)]
pub(super) struct Found {
    /// The index of its definition in [`Definitions::functions`], if one fits better than the rest.
    index: Option<usize>,
    /// That definition's place among those of its name.
    pub ordinal: Option<usize>,
    /// Whether the best definition takes as many parameters.
    has_arity: bool,
    /// Whether the best definition is in the symbol's namespace.
    pub is_in_scope: bool,
}

#[derive(Default)]
pub(super) struct Definitions<'a> {
    /// The functions that can be kernels, by name and then in the order of the text.
    functions: Vec<&'a Function>,
    /// Whether a listed kernel comes, or may come, from each.
    claimed: Vec<bool>,
    /// For the names that have too many to compare, those in each namespace.
    by_scope: FxHashMap<(&'a str, &'a str), Vec<usize>>,
    /// The names that have too many even so, and that a listed kernel has.
    claimed_names: FxHashSet<&'a str>,
    /// Whether a macro from a header can stand for several parameters.
    hides_parameters: bool,
    /// By name.
    launches: Vec<&'a source::Launch>,
    header_paths: &'a [&'a str],
}

/// The part of `sorted` whose key is `name`.
fn run_of<T>(sorted: &[T], name: &str, key: impl Fn(&T) -> &str) -> Range<usize> {
    sorted.partition_point(|item| key(item) < name)..sorted.partition_point(|item| key(item) <= name)
}

impl<'a> Definitions<'a> {
    pub(super) fn new(source: Option<&'a Source>) -> Self {
        let Some(source) = source else { return Self::default() };
        // A header's macro can hide the `__global__`.
        let can_be_kernel =
            |function: &&Function| function.is_kernel || source.has_private_header && !function.is_device;
        let mut functions: Vec<_> = source.functions.iter().filter(can_be_kernel).collect();
        functions.sort_by_key(|&function| (&function.name, function.header, function.span.start));
        let mut launches: Vec<_> = source.launches.iter().collect();
        launches.sort_by_key(|&launch| &launch.name);
        let mut by_scope: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        let mut start = 0;
        for namesakes in functions.chunk_by(|a, b| a.name == b.name) {
            if namesakes.len() > COMPARED {
                for (at, &function) in (start..).zip(namesakes) {
                    by_scope.entry((&*function.name, &*function.scope)).or_default().push(at);
                }
            }
            start += namesakes.len();
        }
        let (claimed, hides_parameters) = (vec![false; functions.len()], source.has_private_header);
        Self {
            functions,
            claimed,
            by_scope,
            claimed_names: FxHashSet::default(),
            hides_parameters,
            launches,
            header_paths: &source.header_paths,
        }
    }

    fn namesakes(&self, symbol: &Symbol) -> Range<usize> {
        run_of(&self.functions, symbol.base(), |function| &function.name)
    }

    /// The definitions that fit `symbol` best; `None` if there are too many to compare.
    fn best(&self, symbol: &Symbol) -> Option<Vec<usize>> {
        let namesakes = self.namesakes(symbol);
        let mut best: Vec<usize> = if namesakes.len() <= COMPARED {
            namesakes.collect()
        } else {
            self.by_scope.get(&(symbol.base(), &*symbol.named_scope())).filter(|all| all.len() <= COMPARED)?.clone()
        };
        // A plain function of the name is most often the kernel's launcher, unless it looks just like the kernel.
        best.retain(|&at| self.functions[at].is_kernel && !symbol.is_library || self.functions[at].looks_like(symbol));
        if best.len() > 1 {
            let fits: Vec<_> = best.iter().map(|&at| self.functions[at].fit(symbol)).collect();
            let top = fits.iter().max();
            best = best.iter().zip(&fits).filter(|(_, fit)| Some(*fit) == top).map(|(&at, _)| at).collect();
        }
        Some(best)
    }

    /// Finds the definition of a listed kernel.
    pub(super) fn claim(&mut self, symbol: &Symbol) -> Found {
        let start = self.namesakes(symbol).start;
        let Some(best) = self.best(symbol) else {
            self.claimed_names.insert(&self.functions[start].name);
            return Found { has_arity: true, ..Found::default() };
        };
        let Some(&first) = best.first() else { return Found::default() };
        let has_arity = self.functions[first].has_arity_of(symbol);
        best.iter().for_each(|&at| self.claimed[at] |= has_arity || self.hides_parameters);
        let index = Some(first).filter(|_| best.len() == 1 && has_arity);
        Found {
            index,
            ordinal: index.map(|at| at - start),
            has_arity,
            is_in_scope: self.functions[first].is_in_scope_of(symbol),
        }
    }

    fn unclaimed(&self) -> impl Iterator<Item = &'a Function> {
        let unclaimed = self.functions.iter().zip(&self.claimed).filter(|(_, claimed)| !**claimed);
        unclaimed
            .map(|(&function, _)| function)
            .filter(|function| function.is_kernel && function.active && !self.claimed_names.contains(&*function.name))
    }

    /// The unclaimed kernels that a compiler has to emit. A header may not be the one that the compiler found.
    pub(super) fn uncompiled(&self) -> Vec<String> {
        self.unclaimed()
            .filter(|function| !function.is_template && function.header.is_none())
            .map(|function| function.name.clone())
            .collect()
    }

    /// What the source says about a listed kernel.
    pub(super) fn describe(&self, found: Found, symbol: &Symbol) -> TwinSide {
        let function = found.index.map(|at| self.functions[at]);
        let escapes = self.functions[self.namesakes(symbol)].iter().take(COMPARED).any(|function| function.escapes);
        let launches = &self.launches[run_of(&self.launches, symbol.base(), |launch| &launch.name)];
        let followed = !symbol.is_library && !escapes && launches.len() <= COMPARED;
        let agreed = |value: fn(&source::Launch) -> Option<u32>| {
            let launches = if followed { launches } else { &[] };
            let mut values = launches.iter().filter(|launch| launch.may_launch(symbol)).map(|launch| value(launch));
            values.next()?.filter(|&first| values.all(|other| other == Some(first)))
        };
        TwinSide {
            is_defined: found.has_arity,
            block_threads: agreed(|launch| launch.block_threads),
            dynamic_shared_bytes: agreed(|launch| launch.shared_bytes),
            static_shared_bytes: function.and_then(|function| function.static_shared_bytes(Some(symbol))),
            ..defined_by(function, Some(symbol), self.header_paths)
        }
    }

    /// The definition of a kernel that only the other side's listing has.
    pub(super) fn describe_unlisted(&mut self, symbol: &Symbol) -> TwinSide {
        let function = match self.best(symbol).unwrap_or_default()[..] {
            [at] if self.functions[at].active && self.functions[at].looks_like(symbol) => {
                self.claimed[at] = true;
                Some(self.functions[at])
            }
            _ => None,
        };
        defined_by(function, Some(symbol), self.header_paths)
    }
}

/// What the definition itself says about the kernel `symbol`.
fn defined_by(function: Option<&Function>, symbol: Option<&Symbol>, header_paths: &[&str]) -> TwinSide {
    TwinSide {
        source: function.map(|function| features(function, symbol, header_paths)),
        first_line: function.and_then(|function| function.first_line),
        lane_assumption: function.and_then(|function| function.lane_assumption.clone()),
        ..TwinSide::default()
    }
}

fn features(function: &Function, symbol: Option<&Symbol>, header_paths: &[&str]) -> SourceFeatures {
    SourceFeatures {
        line: function.line,
        header: function.header.map(|index| header_paths[index].into()),
        start: function.span.start,
        end: function.span.end,
        parameters: function.parameters,
        is_template: function.is_template,
        launch_bounds: function.launch_bounds(symbol),
        shared_declarations: function.body.shared_declarations,
        barriers: function.body.barriers,
        atomics: function.body.atomics,
        warp_intrinsics: function.body.warp_intrinsics,
        inline_asm: function.body.inline_asm,
        hard_coded_warp_sizes: function.body.hard_coded_warp_sizes,
    }
}

/// The kernels that neither listing has; the two sources' definitions of a name are taken in order.
pub(super) fn source_only(sides: &ByVendor<Definitions>) -> Vec<Twin> {
    let mut by_name: BTreeMap<String, ByVendor<Vec<&Function>>> = BTreeMap::new();
    for (vendor, definitions) in sides.iter() {
        for function in definitions.unclaimed() {
            by_name.entry(format!("{}{}", function.scope, function.name)).or_default()[vendor].push(function);
        }
    }
    let mut twins = Vec::new();
    for (name, functions) in by_name {
        for index in 0..functions.nvidia.len().max(functions.amd.len()) {
            let sides = ByVendor::from_fn(|vendor| {
                defined_by(functions[vendor].get(index).copied(), None, sides[vendor].header_paths)
            });
            let name = name.as_str().into();
            twins.push(Twin { name, status: PairStatus::SourceOnly, rule: None, origin: Origin::User, sides });
        }
    }
    twins
}

/// The `launches` records of a source.
pub(super) fn launches<'s>(vendor: Vendor, source: Option<&'s Source>) -> impl Iterator<Item = Launch> + use<'s> {
    source.map_or(&[][..], |source| &source.launches).iter().map(move |launch| Launch {
        vendor,
        kernel: launch.kernel.clone(),
        form: launch.form.into(),
        line: launch.line,
        header: launch.header.zip(source).map(|(index, source)| source.header_paths[index].into()),
        grid: launch.grid.clone(),
        block: launch.block.clone(),
        block_threads: launch.block_threads,
        shared: launch.shared.clone(),
        shared_bytes: launch.shared_bytes,
        stream: launch.stream.clone(),
    })
}
