//! Two kernels with the inputs that they share, and how one of them is run.

use std::rc::Rc;

use warpwave_machine::{Bank, Contents, KeptPages, Launch, Limits, Memory, PAGE_BYTES, Region, Run, Tracer, Variable};
use warpwave_schema::record::Isa;

use crate::inputs::{Binding, Buffers, Case, Draw, Guesses, Parameters, Shape, Variables, dimensions};
use crate::policy::{MEMORY_BYTES, PAGE_STEPS, RUN_STEPS};
use crate::sides::{Side, Sides};
use crate::subject::Subject;

/// As a float, a half or the upper word of a double, this is an ordinary number.
const GARBAGE: u32 = 0x4049_c0db;

/// A change that a sound kernel's result does not depend on, or only slightly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Disturbance {
    None,
    /// Rounded results move by a unit in the last place.
    Noise(u32),
    /// Threads take their turns backwards.
    Reversed,
    /// Unwritten registers and memory hold something other than zero.
    Garbage,
}

impl Disturbance {
    pub fn apply(self, launch: &mut Launch) {
        match self {
            Self::None => {}
            Self::Noise(seed) => launch.noise = Some(seed),
            Self::Reversed => launch.is_reversed = true,
            Self::Garbage => launch.garbage = GARBAGE,
        }
    }
}

/// A run, and the memory that it left.
pub(crate) struct Execution<'m> {
    pub run: Run,
    pub memory: Memory<'m>,
}

impl Execution<'_> {
    /// What it cost, in steps.
    pub fn work(&self) -> u64 {
        RUN_STEPS + self.run.steps + PAGE_STEPS * self.memory.touched().count() as u64
    }
}

/// One launch of both kernels, which can be repeated.
pub(crate) trait Runnable {
    fn run(&self, side: Side, steps: u64, disturbance: Disturbance, tracer: Option<&mut dyn Tracer>) -> Execution<'_>;
}

pub(crate) struct Pair<'a> {
    pub subjects: Sides<&'a Subject<'a>>,
    pub parameters: Parameters,
    pub buffers: Buffers,
    pub variables: Variables<'a>,
    pub bindings: Sides<Binding>,
    /// Whether two untyped words in a row are taken for one 64-bit number.
    pub has_long_words: bool,
}

impl<'a> Pair<'a> {
    /// `None` if the two kernels take different parameters.
    pub fn new(subjects: Sides<&'a Subject<'a>>) -> Option<Self> {
        let mut buffers = Buffers::default();
        let variables = Variables::new(subjects, &mut buffers);
        let parameters = Parameters::new(subjects.reference, subjects.candidate, &mut buffers)?;
        let stated = |side| subjects[side].cubin.map(|data| Binding::stated(data, side, &variables));
        let bindings = Sides::from_fn(|side| stated(side).unwrap_or_default());
        Some(Self { subjects, parameters, buffers, variables, bindings, has_long_words: false })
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
            Some(side) => Guesses::named(self.subjects[side], self.subjects[side.other()], &self.variables),
        }
    }

    pub fn bind(&mut self, binding: &Binding) {
        self.unbound_sides().for_each(|side| self.bindings[side] = binding.clone());
    }

    /// Whether the threads of either kernel work together, so that a block can only run whole.
    pub fn cooperates(&self) -> bool {
        self.subjects.iter().any(|subject| subject.usage.cooperates)
    }

    /// Both kernels, ready to run `case` in these shapes.
    pub fn with<'s>(&'s self, case: &'s Case, shapes: Sides<Shape>) -> Loaded<'s> {
        let drawn = Rc::default();
        let contents = Sides::from_fn(|side| Initial { pair: self, case, side, drawn: Rc::clone(&drawn) });
        Loaded { arguments: self.parameters.block(&case.arguments), contents, shapes }
    }
}

/// A pair with the inputs of one case.
pub(crate) struct Loaded<'s> {
    pub contents: Sides<Initial<'s>>,
    shapes: Sides<Shape>,
    arguments: Vec<u8>,
}

/// What one side's memory holds before a run.
pub(crate) struct Initial<'s> {
    pair: &'s Pair<'s>,
    case: &'s Case,
    side: Side,
    /// Both sides need the same pages, and so does each repetition.
    drawn: Rc<KeptPages>,
}

impl Initial<'_> {
    pub fn memory(&self) -> Memory<'_> {
        let mut memory = Memory::new(self);
        for buffer in &self.pair.buffers.0 {
            // Nothing says how much lies behind a pointer, or before it.
            memory.add_region(buffer.bytes.map_or(-1 << 38..1 << 38, |bytes| 0..bytes.min(1 << 38) as i64));
        }
        memory
    }
}

impl Contents for Initial<'_> {
    fn fill(&self, region: Region, offset: i64, page: &mut [u8; PAGE_BYTES]) {
        match self.pair.buffers.get(region) {
            Some(buffer) if buffer.has_initial_value => self.pair.variables.fill(self.side, region, offset, page),
            Some(buffer) => self.drawn.fill(region, offset, page, |page| {
                Draw::new(&self.case.values, region, buffer, self.pair.has_long_words).fill(offset, page);
            }),
            None => {}
        }
    }
}

impl Runnable for Loaded<'_> {
    fn run(&self, side: Side, steps: u64, disturbance: Disturbance, tracer: Option<&mut dyn Tracer>) -> Execution<'_> {
        let Initial { pair, case, .. } = self.contents[side];
        let shape = self.shapes[side];
        let subject = pair.subjects[side];
        let binding = &pair.bindings[side];
        let mut memory = self.contents[side].memory();
        let mut constants = Vec::new();
        for constant in binding.constants.iter().filter(|_| subject.reads_bank(3)) {
            let place = constant.offset as usize..(constant.offset + constant.bytes) as usize;
            constants.resize(constants.len().max(place.end), 0);
            memory.read(constant.region, 0, &mut constants[place]);
        }
        let banks = [(2, subject.literals), (3, &constants[..]), (4, &binding.addresses[..])];
        let banks = banks.into_iter().filter(|(_, bytes)| !bytes.is_empty());
        let banks: Vec<_> = banks.map(|(number, bytes)| Bank { number, bytes }).collect();
        let variables = pair.variables.all.iter().filter(|placed| !placed.defined[side].is_read_only);
        let variables: Vec<_> =
            variables.map(|placed| Variable { symbol: &placed.defined[side].symbol, region: placed.region }).collect();
        let blocks = shape.blocks_of(&case.portion);
        let threads = shape.threads_of(&case.portion);
        let padding = if shape.dynamic_shared_bytes > 0 { 15 } else { 0 };
        let mut launch = Launch {
            dynamic_shared_bytes: shape.dynamic_shared_bytes,
            // Dynamic shared memory starts at a multiple of its type's alignment.
            static_shared_bytes: subject.static_shared_bytes.map(|bytes| bytes.saturating_add(padding)),
            variables: &variables,
            banks: &banks,
            blocks: blocks.as_deref(),
            threads: threads.as_ref(),
            limits: Limits { steps, memory_bytes: MEMORY_BYTES },
            ..Launch::new(dimensions(shape.grid), dimensions(shape.block), &self.arguments)
        };
        disturbance.apply(&mut launch);
        let run = subject.run(&launch, &mut memory, tracer);
        Execution { run, memory }
    }
}
