//! Collects a kernel's operations, one instruction after another.

use crate::code::LaneCode;
use crate::function::{LaneFunction, table};
use crate::operand::{Dst, Mask, MaskDst, ModeSrc, Src};
use crate::operation::{Action, Compute, Coordinate, LaneOperation, Unsupported};
use crate::types::Width;
use crate::uses::RegisterKind;

/// Temporary registers are numbered from here until [`Emitter::finish`] moves them behind the named ones.
const FIRST_TEMPORARY: u16 = 0xf000;

/// Collects a kernel's operations.
///
/// An instruction's meaning is written as expressions: [`Self::compute`] and [`Self::test`] give temporary values, which
/// last until the instruction ends, and [`Self::assign`] and [`Self::set`] write its results. A value that is assigned
/// as soon as it is made costs no move. Named registers must have numbers below 61,440.
#[derive(Debug)]
pub struct Emitter {
    /// The lanes that run the next operations.
    pub lanes: Mask,
    /// Whether the next operations work on scalars, and so run once for the warp.
    pub is_uniform: bool,
    /// How they round and flush.
    pub mode: ModeSrc,
    /// The code so far. Its counts of registers are the least that it will have.
    pub code: LaneCode,
    next_vector: u16,
    next_scalar: u16,
}

impl Emitter {
    /// An emitter for warps of 32 or 64 lanes.
    pub fn new(warp_size: u32) -> Self {
        Self {
            lanes: Mask::TRUE,
            is_uniform: false,
            mode: ModeSrc::default(),
            code: LaneCode { warp_size, starts: vec![0], ..LaneCode::default() },
            next_vector: FIRST_TEMPORARY,
            next_scalar: FIRST_TEMPORARY,
        }
    }

    /// Makes room for so many instructions, most of which have one operation or two.
    pub fn reserve(&mut self, instructions: usize) {
        self.code.starts.reserve(instructions);
        self.code.operations.reserve(instructions * 3 / 2);
    }

    /// Begins the next instruction, or the prologue, which these lanes run.
    pub fn begin(&mut self, lanes: Mask) {
        self.lanes = lanes;
        self.is_uniform = false;
        self.mode = ModeSrc::default();
        self.next_vector = FIRST_TEMPORARY;
        self.next_scalar = FIRST_TEMPORARY;
    }

    /// The operations of the instruction so far.
    pub fn pending(&mut self) -> &mut [LaneOperation] {
        let start = self.start();
        &mut self.code.operations[start..]
    }

    /// Whether none of them gives a scalar a value that can differ between lanes, or mixes up the two files otherwise.
    pub fn is_well_formed(&self) -> bool {
        self.code.operations[self.start()..].iter().all(|operation| match operation.action {
            Action::Compute(Compute { is_uniform: true, sources, result, .. }) => {
                !sources.into_iter().chain([result.src()]).any(Src::is_vector)
            }
            Action::Compute(Compute { result, .. })
            | Action::Locate { result, coordinate: Coordinate::Thread(_) | Coordinate::Lane }
            | Action::Pattern { result, .. }
            | Action::WriteLane { result, .. }
            | Action::Gather { result, .. }
            | Action::Scatter { result, .. }
            | Action::Match { result, .. }
            | Action::Atomic { result, .. } => !matches!(result, Dst::Scalar(_)),
            Action::Load { result: Dst::Scalar(_), address, .. }
            | Action::LoadBank { result: Dst::Scalar(_), offset: address, .. } => !address.base.is_vector(),
            _ => true,
        })
    }

    /// Ends the instruction. If it could not be lowered, all that it does is to stop a run that executes it.
    pub fn end(&mut self, outcome: Result<(), Unsupported>) {
        if let Err(reason) = outcome {
            self.code.operations.truncate(self.start());
            self.push(Action::Stop { condition: Mask::TRUE, reason });
        }
        self.drop_moves();
        self.code.starts.push(self.code.operations.len() as u32);
    }

    /// Ends the prologue, which must come before the first instruction.
    pub fn end_prologue(&mut self) {
        self.drop_moves();
        self.code.prologue.append(&mut self.code.operations);
    }

    /// The kernel's code.
    pub fn finish(self) -> LaneCode {
        let mut code = self.code;
        for are_temporary in [false, true] {
            code.named_vectors = code.vectors;
            code.named_scalars = code.scalars.max(code.number_scalars.end);
            for operation in code.prologue.iter_mut().chain(&mut code.operations) {
                operation.visit_registers(code.warp_size, |used| {
                    let (count, named) = match used.kind {
                        RegisterKind::Vector => (&mut code.vectors, code.named_vectors),
                        RegisterKind::Scalar => (&mut code.scalars, code.named_scalars),
                    };
                    if (*used.first >= FIRST_TEMPORARY) == are_temporary {
                        *used.first -= if are_temporary { FIRST_TEMPORARY - named } else { 0 };
                        *count = (*count).max(*used.first + used.words);
                    }
                });
            }
        }
        code
    }

    /// Adds an operation.
    pub fn push(&mut self, action: Action) {
        let instruction = self.code.instructions() as u32;
        self.code.operations.push(LaneOperation { instruction, lanes: self.lanes, action });
    }

    /// Temporary registers: scalar ones if the emitter is uniform.
    pub fn temporary(&mut self, words: u16) -> Dst {
        if self.is_uniform { Dst::Scalar(self.temporary_scalars(words)) } else { self.temporary_vectors(words) }
    }

    /// Temporary vector registers.
    pub fn temporary_vectors(&mut self, words: u16) -> Dst {
        self.next_vector += words;
        Dst::Vector(self.next_vector - words)
    }

    /// The first of some temporary scalar registers.
    pub fn temporary_scalars(&mut self, words: u16) -> u16 {
        self.next_scalar += words;
        self.next_scalar - words
    }

    /// A temporary mask.
    pub fn temporary_mask(&mut self) -> MaskDst {
        MaskDst::Cleared(self.temporary_scalars((self.code.warp_size / 32) as u16))
    }

    /// Adds a function whose result goes to `result`, and gives it for the caller to add a condition or a flag.
    pub fn compute_into(&mut self, result: Dst, function: LaneFunction, sources: &[Src]) -> &mut Compute {
        let signature = function.signature();
        let given = |index: usize| sources.get(index).copied().filter(|_| signature.sources[index].words() > 0);
        let is_exact = matches!(function, LaneFunction::Sign { .. } | LaneFunction::Classify(_));
        self.push(Action::Compute(Compute {
            function,
            signature,
            sources: std::array::from_fn(|index| given(index).unwrap_or(Src::ZERO)),
            condition: Mask::FALSE,
            result,
            flag: MaskDst::Nowhere,
            mode: if is_exact { ModeSrc::default() } else { self.mode },
            is_uniform: self.is_uniform,
            flops: function.flops(),
            is_checked: false,
        }));
        self.last()
    }

    /// The function that was added last.
    ///
    /// # Panics
    /// If the last operation is of another kind.
    pub fn last(&mut self) -> &mut Compute {
        match self.code.operations.last_mut() {
            Some(LaneOperation { action: Action::Compute(compute), .. }) => compute,
            _ => unreachable!("the last operation is no function"),
        }
    }

    /// A function's result. A source that is left out is zero.
    pub fn compute(&mut self, function: LaneFunction, sources: &[Src]) -> Src {
        let result = self.temporary(function.signature().result.words());
        self.compute_into(result, function, sources);
        result.src()
    }

    /// A function's flag.
    pub fn test(&mut self, function: LaneFunction, sources: &[Src]) -> Mask {
        let flag = self.temporary_mask();
        self.compute_into(Dst::Nowhere, function, sources).flag = flag;
        flag.mask()
    }

    /// Runs `emit` with operations on scalars if `is_uniform`, and otherwise on vectors.
    pub fn uniformly<T>(&mut self, is_uniform: bool, emit: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.is_uniform, is_uniform);
        let value = emit(self);
        self.is_uniform = before;
        value
    }

    /// `set` where the condition holds, and `clear` elsewhere.
    pub fn select(&mut self, condition: Mask, set: Src, clear: Src, width: Width) -> Src {
        if condition.register.is_none() {
            return if condition.is_negated { clear } else { set };
        }
        let chosen = self.compute(LaneFunction::Select(width), &[set, clear]);
        self.last().condition = condition;
        chosen
    }

    /// A truth [`table`] of up to three conditions.
    pub fn combine(&mut self, table: u8, masks: &[Mask]) -> Mask {
        let result = self.temporary_mask();
        self.combine_into(result, table, masks);
        result.mask()
    }

    /// The same, written to `result`.
    pub fn combine_into(&mut self, result: MaskDst, table: u8, masks: &[Mask]) {
        if result != MaskDst::Nowhere {
            let masks = std::array::from_fn(|index| masks.get(index).copied().unwrap_or(Mask::FALSE));
            self.push(Action::Combine { result, table, masks, is_uniform: self.is_uniform });
        }
    }

    /// A fact of the launch, or the thread's place in it.
    pub fn locate(&mut self, coordinate: Coordinate) -> Src {
        let result = match coordinate {
            Coordinate::Thread(_) | Coordinate::Lane => self.temporary_vectors(1),
            _ => Dst::Scalar(self.temporary_scalars(2)),
        };
        self.push(Action::Locate { result, coordinate });
        result.src()
    }

    /// The constant `value(lane)` in each lane.
    pub fn pattern(&mut self, value: impl Fn(u32) -> u32) -> Src {
        let result = self.temporary_vectors(1);
        self.push(Action::Pattern { result, values: (0..self.code.warp_size).map(value).collect() });
        result.src()
    }

    /// Writes a value.
    pub fn assign(&mut self, result: Dst, value: Src, width: Width) {
        if result != Dst::Nowhere {
            let is_uniform = matches!(result, Dst::Scalar(_));
            self.compute_into(result, LaneFunction::Move(width), &[value]).is_uniform = is_uniform;
        }
    }

    /// Writes a condition.
    pub fn set(&mut self, result: MaskDst, condition: Mask) {
        self.combine_into(result, table::A, &[condition]);
    }

    fn start(&self) -> usize {
        self.code.starts.last().map_or(0, |&start| start as usize)
    }

    /// Lets a function write straight to where the next operation would move its temporary result or flag.
    fn drop_moves(&mut self) {
        let warp_size = self.code.warp_size;
        let mut at = self.start();
        while let [maker, mover, later @ ..] = &mut self.code.operations[at..] {
            let mut is_dead = |kind, first: u16, words: u16| {
                let mut is_used = false;
                for operation in later.iter_mut() {
                    operation.visit_registers(warp_size, |used| {
                        is_used |= used.kind == kind && *used.first < first + words && first < *used.first + used.words;
                    });
                }
                first >= FIRST_TEMPORARY && !is_used
            };
            let is_dropped = match (&mut maker.action, &mover.action) {
                _ if maker.lanes != mover.lanes => false,
                (Action::Compute(made), &Action::Compute(moved))
                    if let LaneFunction::Move(width) = moved.function
                        && let Src::Vector(first) | Src::Scalar(first) = moved.sources[0]
                        && made.result.src() == moved.sources[0]
                        && made.is_uniform == moved.is_uniform
                        && made.signature.result.words() == width.words()
                        && moved.flag == MaskDst::Nowhere =>
                {
                    let kind = if made.is_uniform { RegisterKind::Scalar } else { RegisterKind::Vector };
                    is_dead(kind, first, width.words()).then(|| made.result = moved.result).is_some()
                }
                (
                    Action::Compute(made),
                    &Action::Combine { result, table: table::A, masks: [moved, ..], is_uniform },
                ) if let Some(first) = moved.register
                    && made.flag.mask() == moved
                    && made.is_uniform == is_uniform =>
                {
                    is_dead(RegisterKind::Scalar, first, 1).then(|| made.flag = result).is_some()
                }
                _ => false,
            };
            if is_dropped {
                self.code.operations.remove(at + 1);
            } else {
                at += 1;
            }
        }
    }
}
