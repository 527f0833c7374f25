//! A kernel's operations, with all that can be decided before a run decided once.
//!
//! Each word of a function's sources gets a slot in the [`RegisterFile`](super::RegisterFile), so that a run reads
//! registers, constants and zeros in one way. A wave of 64 lanes gets a task for each half.

use std::ops::Range;

use rustc_hash::FxHashMap;
use warpwave_lane::{
    Action, Compute, Dst, FloatMode, LaneCode, LaneFunction, LaneOperation, Mask, MaskDst, ModeSrc, Relation, Src,
};

use crate::lanes::LANES;

/// The words of three sources.
const MOST_WORDS: usize = 6;

/// What the interpreter runs.
#[derive(Debug)]
pub(crate) struct CodePlan {
    /// The prologue's, and then the instructions'.
    tasks: Vec<PlanTask>,
    /// Where the tasks of each instruction start, and where those of the last one end.
    starts: Vec<u32>,
    /// What the scalar slots after the kernel's own registers hold.
    pub(super) constants: Vec<u32>,
    /// How many vector slots there are.
    pub(super) vector_slots: usize,
}

#[derive(Debug)]
#[repr(u8)]
pub(super) enum PlanTask {
    /// A function of vectors, in one half of the warp.
    InLanes(Application, WarpHalf),
    /// The same for a plain function of words that reads no condition, compares nothing and has no flag.
    OfWords(Application, WarpHalf),
    /// A function of what is the same in all lanes.
    Once(Application, Mask),
    /// A move of such a value.
    Move { result: Dst, words: u16, value: Src, lanes: Mask, instruction: u32 },
    /// A load of one word at a constant offset of a bank, as most of SASS's are.
    BankWord { result: Dst, bank: u8, offset: usize, lanes: Mask, instruction: u32 },
    /// Any other operation, by its [number](operation).
    Other(u32),
}

/// A function with the slots of its sources.
#[derive(Debug)]
pub(super) struct Application {
    pub function: LaneFunction,
    /// The lower and the upper word of each source.
    pub sources: [[u32; 2]; 3],
    pub condition: MaskSlot,
    pub result: Dst,
    pub result_words: u8,
    pub flag: MaskDst,
    pub flops: u8,
    /// What it compares by.
    pub relation: Option<Relation>,
    /// Whether it rounds to nearest, flushes nothing, and can meet no hazard.
    pub is_plain: bool,
    pub is_uniform: bool,
    pub instruction: u32,
    /// The [number](operation) of its operation, for what is seldom needed.
    pub operation: u32,
}

/// The scalar slot with the word of a mask for one half of the warp.
#[derive(Clone, Copy, Debug)]
pub(super) struct MaskSlot {
    pub slot: u32,
    /// All ones if it is negated.
    pub flip: u32,
}

#[derive(Debug)]
pub(super) struct WarpHalf {
    pub number: u8,
    pub is_last: bool,
    pub lanes: MaskSlot,
    /// Whether any source has two words.
    pub has_pairs: bool,
    /// Which sources are no vectors.
    pub is_alike: [bool; 3],
    /// The scalar slots that are first spread over the spare vector slots. The first half does that for both, so that
    /// its flag cannot change what the second reads.
    pub spread: [u32; MOST_WORDS],
    pub spread_count: u8,
}

/// The operation with this number, where those of the prologue come first.
#[inline]
pub(super) fn operation(code: &LaneCode, number: u32) -> &LaneOperation {
    let prologue = code.prologue();
    prologue.get(number as usize).unwrap_or_else(|| &code.operations()[number as usize - prologue.len()])
}

/// The vector slot that holds zeros. It follows the registers of all halves, and the spare slots follow it.
pub(super) fn zero_slot(code: &LaneCode) -> usize {
    usize::from(code.vectors) * code.warp_size as usize / LANES
}

/// The scalar slot of the first constant. The one before lets two words be read wherever one is named.
pub(super) fn first_constant(code: &LaneCode) -> usize {
    usize::from(code.scalars) + 1
}

impl CodePlan {
    pub fn new(code: &LaneCode) -> Self {
        let plan = Self {
            tasks: Vec::with_capacity(code.prologue().len() + code.operations().len()),
            starts: Vec::with_capacity(code.instructions() + 1),
            constants: Vec::new(),
            vector_slots: zero_slot(code) + 1,
        };
        let mut planner = Planner { code, plan, slots: FxHashMap::default(), next_operation: 0 };
        planner.add_all(code.prologue());
        (0..code.instructions() as u32).for_each(|index| planner.add_all(code.of_instruction(index)));
        planner.plan
    }

    pub(super) fn prologue(&self) -> &[PlanTask] {
        &self.tasks[..self.starts[0] as usize]
    }

    #[inline(always)]
    pub(super) fn of(&self, instructions: Range<u32>) -> &[PlanTask] {
        &self.tasks[self.starts[instructions.start as usize] as usize..self.starts[instructions.end as usize] as usize]
    }
}

struct Planner<'c> {
    code: &'c LaneCode,
    plan: CodePlan,
    /// The scalar slot of each constant.
    slots: FxHashMap<u32, u32>,
    next_operation: u32,
}

impl Planner<'_> {
    fn add_all(&mut self, operations: &[LaneOperation]) {
        for operation in operations {
            match &operation.action {
                Action::Compute(compute) => self.add_function(compute, operation.lanes),
                &Action::LoadBank { result, bank, ref offset, bytes: bytes @ 4.., .. }
                    if let Some(start) = offset.constant() =>
                {
                    let LaneOperation { lanes, instruction, .. } = *operation;
                    self.plan.tasks.extend((0..u16::from(bytes.div_ceil(4))).map(|word| {
                        let offset = start as u32 as usize + 4 * usize::from(word);
                        PlanTask::BankWord { result: result.word(word), bank, offset, lanes, instruction }
                    }));
                }
                _ => self.plan.tasks.push(PlanTask::Other(self.next_operation)),
            }
            self.next_operation += 1;
        }
        self.plan.starts.push(self.plan.tasks.len() as u32);
    }

    fn instruction(&self) -> u32 {
        operation(self.code, self.next_operation).instruction
    }

    fn add_function(&mut self, compute: &Compute, lanes: Mask) {
        let is_alike = !compute.sources.into_iter().any(Src::is_vector) && compute.condition.register.is_none();
        if !compute.is_uniform && !is_alike {
            return self.add_halves(compute, lanes);
        }
        let task = match compute.function {
            LaneFunction::Move(width) if compute.flag == MaskDst::Nowhere => PlanTask::Move {
                result: compute.result,
                words: width.words(),
                value: compute.sources[0],
                lanes,
                instruction: self.instruction(),
            },
            _ => {
                let sources = words(compute).map(|source| source.map(|word| self.scalar_slot(word)));
                PlanTask::Once(self.application(compute, sources, 0), lanes)
            }
        };
        self.plan.tasks.push(task);
    }

    fn add_halves(&mut self, compute: &Compute, lanes: Mask) {
        let halves = (self.code.warp_size as usize / LANES) as u8;
        let zero = zero_slot(self.code);
        for number in 0..halves {
            let mut spread = [0; MOST_WORDS];
            let mut spread_count = 0;
            let mut vector_slot = |word: Src| match word {
                Src::Vector(register) => u32::from(number) * u32::from(self.code.vectors) + u32::from(register),
                Src::ZERO => zero as u32,
                _ => {
                    spread[spread_count] = self.scalar_slot(word);
                    spread_count += 1;
                    (zero + spread_count) as u32
                }
            };
            let sources = words(compute).map(|source| source.map(&mut vector_slot));
            self.plan.vector_slots = self.plan.vector_slots.max(zero + 1 + spread_count);
            let half = WarpHalf {
                number,
                is_last: number + 1 == halves,
                lanes: self.mask_slot(lanes, number),
                has_pairs: compute.signature.source_words.iter().any(|&words| words > 1),
                is_alike: compute.sources.map(|source| !source.is_vector()),
                spread,
                spread_count: if number == 0 { spread_count as u8 } else { 0 },
            };
            let application = self.application(compute, sources, number);
            let is_of_words = application.is_plain
                && !half.has_pairs
                && application.result_words == 1
                && application.relation.is_none()
                && compute.condition == Mask::FALSE
                && compute.flag == MaskDst::Nowhere;
            self.plan.tasks.push(if is_of_words {
                PlanTask::OfWords(application, half)
            } else {
                PlanTask::InLanes(application, half)
            });
        }
    }

    fn application(&mut self, compute: &Compute, sources: [[u32; 2]; 3], half: u8) -> Application {
        Application {
            function: compute.function,
            sources,
            condition: self.mask_slot(compute.condition, half),
            result: compute.result,
            result_words: compute.signature.result_words,
            flag: compute.flag,
            flops: compute.flops,
            relation: compute.function.relation(),
            is_plain: compute.mode == ModeSrc::Fixed(FloatMode::default()) && !may_meet_hazard(compute),
            is_uniform: compute.is_uniform,
            instruction: self.instruction(),
            operation: self.next_operation,
        }
    }

    /// The lowering refuses a function of scalars that names a vector.
    fn scalar_slot(&mut self, word: Src) -> u32 {
        let bits = match word {
            Src::Scalar(register) => return register.into(),
            Src::Constant(bits) => bits as u32,
            Src::Vector(_) => 0,
        };
        *self.slots.entry(bits).or_insert_with(|| {
            self.plan.constants.push(bits);
            (first_constant(self.code) + self.plan.constants.len() - 1) as u32
        })
    }

    fn mask_slot(&mut self, mask: Mask, half: u8) -> MaskSlot {
        let word = mask.register.map_or(u32::MAX.into(), |first| Src::Scalar(first).word(half.into()));
        MaskSlot { slot: self.scalar_slot(word), flip: u32::from(mask.is_negated).wrapping_neg() }
    }
}

/// The lower and the upper word of each source. One of a single word has zero as its upper one.
fn words(compute: &Compute) -> [[Src; 2]; 3] {
    std::array::from_fn(|index| {
        let word = |word: u16| match compute.sources[index].word(word) {
            _ if word > 0 && compute.signature.source_words[index] <= 1 => Src::ZERO,
            Src::Constant(bits) => Src::from(bits as u32),
            register => register,
        };
        [word(0), word(1)]
    })
}

/// Most of what is checked is a shift by a small constant.
fn may_meet_hazard(compute: &Compute) -> bool {
    compute.is_checked
        && match (compute.function, compute.sources[1]) {
            (LaneFunction::ShiftLeft { width, .. }, Src::Constant(count)) => count >= width.bits().into(),
            (LaneFunction::ShiftRight { integer, .. }, Src::Constant(count)) => count >= integer.bits().into(),
            _ => true,
        }
}
