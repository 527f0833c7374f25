//! Two kernels with the inputs that they share, and how one of them is run.

use std::cell::Cell;

use warpwave_machine::{Bank, Contents, Launch, Limits, Memory, PAGE_BYTES, Region, Run, Tracer, Variable};
use warpwave_schema::record::Isa;

use super::inputs::{Binding, Buffers, Draw, Guesses, Parameters, Recipe, Shape, Variables};
use super::sides::{Side, Sides};
use super::subject::Subject;
use super::usage::Constants;

/// The global and local memory that one run may touch.
const MEMORY_BYTES: u64 = 4 << 20;
/// An offset from a pointer this large comes from an index near the end of `int`, where overflow is undefined.
const FAR: u64 = 1 << 30;

/// As a float, a half or the upper word of a double, this is an ordinary number.
const GARBAGE: u32 = 0x4049_c0db;

/// One launch with its inputs, for both kernels.
#[derive(Clone, Debug)]
pub(super) struct Plan {
    /// The number of its input set.
    pub number: usize,
    pub shape: Shape,
    pub recipe: Recipe,
    /// The integer arguments.
    pub integers: Vec<i64>,
    pub has_long_words: bool,
    pub step_limit: u64,
}

/// A change that a sound kernel's result does not depend on, or only slightly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Disturbance {
    /// Rounded results move by a unit in the last place.
    Noise(u32),
    /// Threads take their turns backwards.
    Reversed,
    /// Unwritten registers and memory hold something other than zero.
    Garbage,
}

pub(super) struct Rig<'a> {
    pub subjects: Sides<&'a Subject<'a>>,
    pub parameters: Parameters,
    pub buffers: Buffers,
    pub constants: Constants,
    variables: Variables<'a>,
    bindings: Sides<Binding>,
}

impl<'a> Rig<'a> {
    /// `None` if the two kernels take different parameters.
    pub fn new(subjects: Sides<&'a Subject<'a>>) -> Option<Self> {
        let mut buffers = Buffers::default();
        let variables = Variables::new(subjects, &mut buffers);
        let parameters = Parameters::new(subjects.reference, subjects.candidate, &mut buffers)?;
        let stated = |side| subjects[side].cubin.map(|data| Binding::stated(data, side, &variables));
        let bindings = Sides::from_fn(|side| stated(side).unwrap_or_default());
        let constants = subjects.reference.usage.constants.with(&subjects.candidate.usage.constants);
        Some(Self { subjects, parameters, buffers, constants, variables, bindings })
    }

    fn unbound_sides(&self) -> impl Iterator<Item = Side> + use<'a> {
        let subjects = self.subjects;
        Side::BOTH
            .into_iter()
            .filter(move |&it| subjects[it].cubin.is_none() && !subjects[it].usage.bank_reads.is_empty())
    }

    /// The ways in which SASS without a cubin may find the variables.
    pub fn guesses(&mut self) -> Guesses {
        match self.unbound_sides().next() {
            None => Guesses::none_needed(),
            Some(_) if self.subjects.iter().all(|it| it.isa() == Isa::Sass && it.cubin.is_none()) => {
                Guesses::unnamed(Sides::from_fn(|side| &self.subjects[side].usage), &mut self.buffers)
            }
            Some(side) => Guesses::named(self.subjects[side], &self.variables),
        }
    }

    pub fn bind(&mut self, binding: &Binding) {
        self.unbound_sides().for_each(|side| self.bindings[side] = binding.clone());
    }

    /// Whether some words of the inputs have no known type.
    pub fn has_untyped_words(&self) -> bool {
        self.parameters.has_untyped_words() || self.buffers.0.iter().any(|it| !it.is_declared && !it.has_initial_value)
    }

    fn draw<'s>(&'s self, plan: &'s Plan) -> Draw<'s> {
        Draw { recipe: &plan.recipe, constants: &self.constants, has_long_words: plan.has_long_words }
    }

    pub fn stage<'s>(&'s self, side: Side, plan: &'s Plan) -> Stage<'s> {
        let arguments = self.parameters.fill(&self.draw(plan), &plan.integers);
        Stage { rig: self, side, plan, arguments, reaches_far: Cell::new(false) }
    }
}

/// One kernel with one plan's inputs.
pub(super) struct Stage<'s> {
    pub rig: &'s Rig<'s>,
    side: Side,
    pub plan: &'s Plan,
    pub arguments: Vec<u8>,
    /// Whether a run has touched memory very far from a pointer.
    pub reaches_far: Cell<bool>,
}

/// A run, and the memory that it left.
pub(super) struct Ran<'s> {
    pub run: Run,
    pub memory: Memory<'s>,
}

impl Contents for Stage<'_> {
    fn fill(&self, region: Region, offset: i64, page: &mut [u8; PAGE_BYTES]) {
        let Some(buffer) = self.rig.buffers.get(region) else { return };
        if buffer.depth == 1 && offset.unsigned_abs() >= FAR {
            self.reaches_far.set(true);
        }
        if buffer.has_initial_value {
            self.rig.variables.fill(self.side, region, offset, page);
        } else {
            self.rig.draw(self.plan).fill(region, buffer, offset, page);
        }
    }
}

impl Stage<'_> {
    pub fn run(&self, step_limit: u64, disturbance: Option<Disturbance>, tracer: Option<&mut dyn Tracer>) -> Ran<'_> {
        let (rig, shape) = (self.rig, self.plan.shape);
        let (subject, binding) = (rig.subjects[self.side], &rig.bindings[self.side]);
        let mut memory = Memory::new(self);
        for buffer in &rig.buffers.0 {
            // Nothing says how much lies behind a pointer, or before it.
            memory.add_region(buffer.bytes.map_or(-1 << 38..1 << 38, |bytes| 0..bytes.min(1 << 38) as i64));
        }
        let mut constants = Vec::new();
        for constant in binding.constants.iter().filter(|_| subject.reads_bank(3)) {
            let place = constant.offset as usize..(constant.offset + constant.bytes) as usize;
            constants.resize(constants.len().max(place.end), 0);
            memory.read(constant.region, 0, &mut constants[place]);
        }
        let banks = [(2, subject.literals), (3, &constants[..]), (4, &binding.addresses[..])];
        let banks: Vec<_> = banks
            .into_iter()
            .filter(|(_, bytes)| !bytes.is_empty())
            .map(|(number, bytes)| Bank { number, bytes })
            .collect();
        let variables = rig.variables.all.iter().filter(|placed| !placed.defined[self.side].is_read_only);
        let variables: Vec<_> = variables
            .map(|placed| Variable { symbol: &placed.defined[self.side].symbol, region: placed.region })
            .collect();
        let blocks = shape.blocks();
        let padding = if shape.dynamic_shared_bytes > 0 { 15 } else { 0 };
        let launch = Launch {
            dynamic_shared_bytes: shape.dynamic_shared_bytes,
            // Dynamic shared memory starts at a multiple of its type's alignment.
            static_shared_bytes: subject.static_shared_bytes.map(|bytes| bytes.saturating_add(padding)),
            variables: &variables,
            banks: &banks,
            blocks: Some(&blocks),
            is_reversed: disturbance == Some(Disturbance::Reversed),
            noise: if let Some(Disturbance::Noise(seed)) = disturbance { Some(seed) } else { None },
            garbage: if disturbance == Some(Disturbance::Garbage) { GARBAGE } else { 0 },
            limits: Limits { steps: step_limit, memory_bytes: MEMORY_BYTES },
            ..Launch::new(shape.grid, shape.block, &self.arguments)
        };
        Ran { run: subject.kernel.run(&launch, &mut memory, tracer), memory }
    }
}
