//! Finds the instructions that can follow another sooner than the pipeline allows.
//!
//! The hardware does not stall for these, so a compiler puts `s_nop` or `s_waitcnt_depctr` in between. The distances
//! are those of LLVM's hazard recogniser. Like that, this looks along every path, whether or not a run takes it.

mod cdna;
mod rdna;

use warpwave_lane::Src;

use super::registers::RegisterSet;
use super::{Control, Setup, Step};
use crate::form::Form;
use crate::operand::Value;
use crate::table::{Quirk, Unit, Use};
use warpwave_isa::Class;

/// No hazard lasts for so many instructions, on all paths together. It bounds the work on a hostile listing.
const MOST_VISITS: usize = 96;

/// What an instruction does to let the pipeline catch up.
#[derive(Clone, Copy, Default)]
pub(super) struct Delay {
    /// The cycles beyond its own.
    pub idle_cycles: u8,
    /// Whether it waits until the vector ALU has written all its results.
    pub awaits_vectors: bool,
    /// The same for the scalar ALU.
    pub awaits_scalars: bool,
}

/// An instruction as the pipeline sees it.
pub(super) struct Timed<'a> {
    pub form: Option<&'a Form<'a>>,
    pub reads: RegisterSet,
    pub writes: RegisterSet,
    pub delay: Delay,
    unit: Unit,
    class: Class,
    quirk: Quirk,
}

impl<'a> Timed<'a> {
    pub fn new(form: Option<&'a Form<'a>>, mask_words: u16) -> Self {
        let mut reads = RegisterSet::default();
        let mut writes = RegisterSet::default();
        if let Some(form) = form {
            form.visit_registers(mask_words, |used| {
                if matches!(used.usage, Use::Read | Use::Address | Use::Updated) {
                    reads.add(used.registers);
                }
                if !matches!(used.usage, Use::Read | Use::Address) {
                    writes.add(used.registers);
                }
            });
        }
        Self {
            form,
            reads,
            writes,
            delay: Delay::default(),
            unit: form.map_or(Unit::Other, |form| form.opcode.unit),
            class: form.map_or(Class::Unclassified, |form| form.opcode.class()),
            quirk: form.map_or(Quirk::None, |form| form.opcode.entry().quirk),
        }
    }

    /// The registers in a slot.
    fn in_slot(&self, slot: usize) -> RegisterSet {
        match self.form.and_then(|form| form.operand(slot)).map(|operand| &operand.value) {
            Some(&Value::Registers(registers)) => RegisterSet::of(registers),
            _ => RegisterSet::default(),
        }
    }

    /// The registers that it names and only reads. A register of which it keeps a part is not among them.
    fn sources(&self) -> RegisterSet {
        let slots = self.form.map_or(&[][..], |form| form.slots.all());
        let read = (0..slots.len()).filter(|&slot| slots[slot].usage != Use::Written);
        read.fold(RegisterSet::default(), |all, slot| all.union(&self.in_slot(slot)))
    }

    fn is_memory(&self) -> bool {
        self.unit.is_vector_memory() || self.unit == Unit::Lds
    }

    fn is_second_half(&self) -> bool {
        self.form.is_some_and(|form| form.instruction.is_second_half)
    }
}

/// What a later instruction means for a hazard that is open.
enum Outcome<State> {
    Strikes,
    Ends,
    Lasts(State),
}

/// A function's instructions, and the marks that the hazards leave on them.
struct Paths<'p, 'a> {
    timed: &'p [Timed<'a>],
    steps: &'p mut [Step],
}

impl<'a> Paths<'_, 'a> {
    fn successors(&self, index: usize) -> impl Iterator<Item = usize> + use<> {
        let (next, target) = match self.steps[index].control {
            Control::Branch { tested, target, .. } => {
                ((tested != Src::ZERO).then_some(index + 1), Some(target as usize))
            }
            Control::Jump | Control::End | Control::Trap => (None, None),
            _ => (Some(index + 1), None),
        };
        let count = self.steps.len();
        next.into_iter().chain(target).filter(move |&index| index < count)
    }

    /// Follows a hazard from the instruction that opens it. The other half of its own line runs with it, and is passed
    /// over.
    fn follow<State: Copy>(
        &mut self,
        opener: usize,
        start: State,
        judge: impl Fn(State, usize, &Timed<'a>) -> Outcome<State>,
    ) {
        let last = opener + usize::from(self.timed.get(opener + 1).is_some_and(Timed::is_second_half));
        let mut open: Vec<_> = self.successors(last).map(|index| (index, start)).collect();
        for _ in 0..MOST_VISITS {
            let Some((index, state)) = open.pop() else { return };
            match judge(state, index, &self.timed[index]) {
                Outcome::Strikes => self.steps[index].is_too_early = true,
                Outcome::Ends => {}
                Outcome::Lasts(state) => open.extend(self.successors(index).map(|next| (next, state))),
            }
        }
    }
}

pub(super) fn mark(timed: &[Timed<'_>], steps: &mut [Step], setup: &Setup) {
    let mut paths = Paths { timed, steps };
    for opener in 0..timed.len() {
        if setup.generation.is_cdna() {
            cdna::mark(&mut paths, opener, setup.generation)
        } else {
            rdna::mark(&mut paths, opener, setup)
        }
    }
}
