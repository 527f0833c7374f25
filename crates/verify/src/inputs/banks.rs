//! Where SASS finds variables: the layout of constant bank 3, and the addresses in bank 4.
//!
//! A kept cubin states both. A listing alone names no variable, so the layouts that fit the offsets in the code are
//! listed here, most likely first, and the search tries each.

use warpwave_formats::fatbin::Data;
use warpwave_machine::{Format, Region, Service, UNBOUND_ADDRESS};

use super::buffer::Buffers;
use super::variables::{Placed, Variables};
use crate::element::{Declared, Element, Vector};
use crate::sides::{Side, Sides};
use crate::subject::Subject;
use crate::usage::{BankRead, Usage};

const MOST_BINDINGS: usize = 24;
/// The most partial layouts that are kept while variables are placed one by one.
const MOST_LAYOUTS: usize = 256;
const MOST_SLOTS: usize = 64;
const BANK_BYTES: u64 = 64 << 10;

/// One way to fill banks 3 and 4.
#[derive(Clone, Debug, Default)]
pub(crate) struct Binding {
    pub constants: Vec<Constant>,
    /// Bank 4.
    pub addresses: Vec<u8>,
}

/// A variable in bank 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Constant {
    pub region: Region,
    pub offset: u64,
    pub bytes: u64,
}

impl Binding {
    /// What the cubin of `side` states.
    pub fn stated(data: &Data, side: Side, variables: &Variables) -> Self {
        let mut binding = Self::default();
        for variable in &data.variables {
            let place = variable.bank_offset.filter(|offset| offset.saturating_add(variable.bytes) <= BANK_BYTES);
            if let Some((offset, placed)) = place.zip(variables.with_symbol(side, &variable.symbol)) {
                binding.constants.push(Constant { region: placed.region, offset, bytes: variable.bytes });
            }
        }
        for address in &data.addresses {
            let value =
                Service::named(&address.symbol).map(Service::address).or_else(|| variables.resolve(side, address));
            binding.set(address.offset, value.unwrap_or(UNBOUND_ADDRESS));
        }
        binding
    }

    /// The code indexes bank 4 only to call the runtime, and that is taken for `printf`. A call to anything else then
    /// gives an unwritten result, which spoils the run.
    fn with_runtime(usage: &Usage) -> Self {
        let mut binding = Self::default();
        if usage.bank_reads.iter().any(|read| read.bank == 4 && read.is_indexed) {
            (0..32).for_each(|slot| binding.set(8 * slot, Service::Print.address()));
        }
        binding
    }

    fn set(&mut self, offset: u64, address: u64) {
        if offset < BANK_BYTES {
            let offset = offset as usize;
            self.addresses.resize(self.addresses.len().max(offset + 8), 0);
            self.addresses[offset..offset + 8].copy_from_slice(&address.to_le_bytes());
        }
    }
}

/// The bindings that a kernel without a cubin may have.
pub(crate) struct Guesses {
    pub bindings: Vec<Binding>,
    /// Whether the true one is among them, so that a kernel that differs under each does differ.
    pub is_complete: bool,
}

impl Guesses {
    pub fn none_needed() -> Self {
        Self { bindings: vec![Binding::default()], is_complete: true }
    }

    /// For two SASS listings, which name no variable: bank 3 is one buffer, and each slot of bank 4 points to its own.
    pub fn unnamed(usages: Sides<&Usage>, buffers: &mut Buffers) -> Self {
        let usage = usages.reference;
        let mut binding = Binding::with_runtime(usage);
        let format = if usage.has_doubles { Format::F64 } else { Format::F32 };
        let base = usage.has_floats.then_some(Vector { element: Element::Float(format), width: 1 });
        let end =
            |read: &BankRead| if read.is_indexed { BANK_BYTES / 4 } else { 0 } + read.offset as u64 % BANK_BYTES + 16;
        if let Some(bytes) = usage.bank_reads.iter().filter(|read| read.bank == 3).map(end).max()
            && let Some(region) = buffers.add("constant bank 3".into(), 1, Declared { indirections: 0, base })
        {
            binding.constants.push(Constant { region, offset: 0, bytes });
        }
        for slot in slots(usage) {
            let region = buffers.add(format!("the variable at c[0x4][{slot:#x}]"), 1, Declared::UNKNOWN);
            binding.set(slot, region.map_or(UNBOUND_ADDRESS, Region::address));
        }
        // Two builds that read other places may have laid their variables out differently.
        Self { bindings: vec![binding], is_complete: usage.bank_reads == usages.candidate.bank_reads }
    }

    /// For SASS whose variables the other side's listing names.
    pub fn named(sass: &Subject, other: &Subject, variables: &Variables) -> Self {
        let usage = &sass.usage;
        let declared = other.constant_names.as_deref().or(sass.constant_names.as_deref());
        let slots = slots(usage);
        let own: Vec<&Placed> = variables.all.iter().filter(|placed| !placed.defined.reference.is_runtime()).collect();
        let (layouts, mut is_complete) = layouts(&own, usage, declared);
        let mut bindings = Vec::new();
        for constants in layouts {
            let is_global = |it: &&&Placed| it.is_used() && constants.iter().all(|other| other.region != it.region);
            let globals: Vec<&Placed> = own.iter().filter(is_global).copied().collect();
            // One compiler can fold a small read-only table into the code while the other keeps it.
            is_complete &= globals.len() <= slots.len()
                && globals.iter().all(|it| !it.defined.reference.is_read_only || it.bytes() > 64)
                || slots.is_empty();
            for assignment in assignments(globals.len(), slots.len(), &mut is_complete) {
                let mut binding = Binding { constants: constants.clone(), ..Binding::with_runtime(usage) };
                for (&slot, global) in slots.iter().zip(assignment) {
                    binding.set(slot, global.map_or(UNBOUND_ADDRESS, |global| globals[global].region.address()));
                }
                bindings.push(binding);
            }
        }
        is_complete &= bindings.len() <= MOST_BINDINGS;
        bindings.truncate(MOST_BINDINGS);
        Self { bindings, is_complete }
    }
}

/// The offsets of the addresses that the code takes from bank 4.
fn slots(usage: &Usage) -> Vec<u64> {
    let reads = usage.bank_reads.iter().filter(|read| read.bank == 4 && !read.is_indexed);
    let mut slots: Vec<u64> = reads.map(|read| read.offset as u64 & !7).take(MOST_SLOTS).collect();
    slots.dedup();
    slots
}

/// The layouts of bank 3 that fit the code, and whether the true one must be among them.
fn layouts(variables: &[&Placed], usage: &Usage, declared: Option<&[String]>) -> (Vec<Vec<Constant>>, bool) {
    let reads: Vec<_> = usage.bank_reads.iter().filter(|read| read.bank == 3).collect();
    if reads.is_empty() {
        return (vec![Vec::new()], true);
    }
    let is_listed = |name: &String| variables.iter().any(|placed| placed.defined.reference.has_base_name(name));
    let mut is_complete = declared.is_some_and(|names| names.iter().all(is_listed));
    // Variables lie in the order of their definitions, but each compiler instantiates templates in its own.
    let orders = match variables.iter().any(|placed| placed.defined.reference.name.contains('<')) {
        true => assignments(variables.len(), variables.len().min(MOST_SLOTS), &mut is_complete),
        false => vec![(0..variables.len()).map(Some).collect()],
    };
    is_complete &= orders.len() <= MOST_BINDINGS;
    let mut layouts = Vec::new();
    for order in orders.iter().take(MOST_BINDINGS) {
        let ordered = order.iter().flatten().map(|&at| variables[at]);
        layouts.extend(placements(ordered, declared, &mut is_complete));
    }
    let is_used = |constant: &Constant| variables.iter().any(|it| it.region == constant.region && it.is_used());
    let holds = |constant: &Constant, offset: i64| {
        (constant.offset..constant.offset + constant.bytes).contains(&(offset as u64))
    };
    let mut fitting: Vec<Vec<Constant>> = Vec::new();
    for mut layout in layouts {
        layout.retain(is_used);
        let is_covered = reads.iter().all(|read| read.is_indexed || layout.iter().any(|it| holds(it, read.offset)));
        if is_covered && !layout.is_empty() && !fitting.contains(&layout) {
            fitting.push(layout);
        }
    }
    if fitting.is_empty() { (vec![Vec::new()], false) } else { (fitting, is_complete) }
}

/// The ways to place variables one after another, each at its type's alignment, which no listing states. Where no source
/// says which are `__constant__`, each may also be left out.
fn placements<'p>(
    variables: impl Iterator<Item = &'p Placed<'p>>,
    declared: Option<&[String]>,
    is_complete: &mut bool,
) -> Vec<Vec<Constant>> {
    let mut layouts: Vec<Vec<Constant>> = vec![Vec::new()];
    for placed in variables {
        if declared.is_some_and(|names| !names.iter().any(|name| placed.defined.reference.has_base_name(name))) {
            continue;
        }
        let bytes = placed.bytes();
        let mut longer = Vec::new();
        for layout in &layouts {
            let end = layout.last().map_or(0, |last| last.offset + last.bytes);
            let alignments = [4, 8, 16, 2, 1].into_iter().filter(|&alignment| bytes.is_multiple_of(alignment));
            let mut offsets: Vec<_> = alignments.map(|alignment| end.next_multiple_of(alignment)).collect();
            offsets.retain(|offset| offset.saturating_add(bytes) <= BANK_BYTES);
            for (_, &offset) in offsets.iter().enumerate().filter(|&(at, offset)| !offsets[..at].contains(offset)) {
                longer.push([&layout[..], &[Constant { region: placed.region, offset, bytes }]].concat());
            }
        }
        if declared.is_none() {
            longer.append(&mut layouts);
        }
        *is_complete &= longer.len() <= MOST_LAYOUTS;
        longer.truncate(MOST_LAYOUTS);
        layouts = longer;
    }
    layouts
}

/// The ways to give each of `slots` a different one of `variables`, with as many given as can be. Those that keep the
/// order come first, since nvcc mostly does.
fn assignments(variables: usize, slots: usize, is_complete: &mut bool) -> Vec<Vec<Option<usize>>> {
    let mut all: Vec<Vec<Option<usize>>> = vec![Vec::new()];
    let inversions = |given: &Vec<Option<usize>>| {
        given.iter().flatten().zip(given.iter().flatten().skip(1)).filter(|(a, b)| a > b).count()
    };
    for _ in 0..slots {
        let mut longer = Vec::new();
        for given in &all {
            let may_skip = given.iter().filter(|one| one.is_none()).count() + variables < slots;
            let free = (0..variables).map(Some).filter(|one| !given.contains(one));
            longer.extend(free.chain(may_skip.then_some(None)).map(|one| [&given[..], &[one]].concat()));
        }
        longer.sort_by_cached_key(inversions);
        *is_complete &= longer.len() <= MOST_LAYOUTS;
        longer.truncate(MOST_LAYOUTS);
        all = longer;
    }
    all
}
