//! CDNA's hazards, each of which lasts for some wait states. An instruction is one, and `s_nop N` is N + 1.

use super::{Outcome, Paths, Timed};
use crate::generation::Generation;
use crate::lower::registers::{EXEC, M0, RegisterSet, VCC};
use crate::operand::Value;
use crate::table::{Number, Place, Quirk, Unit};
use warpwave_isa::Class;

/// The longest hazard after a product of matrices, and after anything else.
const LONGEST_AFTER_MATRIX: u32 = 19;
const LONGEST: u32 = 5;

/// The slot of the matrix that a product adds.
const ADDEND: usize = 3;

pub(super) fn mark(paths: &mut Paths<'_, '_>, opener: usize, generation: Generation) {
    let first = &paths.timed[opener];
    let longest = match first.class {
        Class::Matrix => LONGEST_AFTER_MATRIX,
        _ if first.unit.is_vector() => LONGEST,
        _ if first.unit.is_vector_memory() && stored(first).is_some() || first.writes.has(M0) => 2,
        _ => return,
    };
    let touched = first.reads.vectors().union(&first.writes);
    paths.follow(opener, 0, |passed, _, later| {
        let is_related = touched.meets(&later.reads) || touched.meets(&later.writes) || first.writes.has(EXEC);
        // A later product into the same registers has hazards of its own, which take over.
        let takes_over =
            first.class == Class::Matrix && later.class == Class::Matrix && first.writes.meets(&later.writes);
        match passed + 1 + u32::from(later.delay.idle_cycles) {
            _ if is_related && passed < wait_states(first, later, generation) => Outcome::Strikes,
            passed if passed < longest && !takes_over => Outcome::Lasts(passed),
            _ => Outcome::Ends,
        }
    });
}

/// How many wait states must lie between two instructions.
fn wait_states(first: &Timed<'_>, later: &Timed<'_>, generation: Generation) -> u32 {
    if first.class == Class::Matrix {
        after_matrix(first, later, generation)
    } else if first.unit.is_vector() {
        let since_mi300 = if generation > Generation::Cdna2 { without_forwarding(first, later) } else { 0 };
        after_vector(first, later).max(since_mi300)
    } else if let Some(data) = stored(first) {
        let overwrites = later.unit.is_vector() && later.class != Class::Matrix && later.writes.meets(&data);
        u32::from(overwrites) * if generation > Generation::Cdna2 { 2 } else { 1 }
    } else {
        u32::from(later.form.is_some_and(|form| form.opcode.reads().m0 || form.instruction.has("lds")))
    }
}

/// The greatest number whose rule holds.
fn longest_of<const N: usize>(rules: [(bool, u32); N]) -> u32 {
    rules.into_iter().filter(|&(holds, _)| holds).map(|(_, states)| states).max().unwrap_or(0)
}

/// The data of a store of more than two words, which is read late. A buffer's store with a scalar offset is not.
fn stored(store: &Timed<'_>) -> Option<RegisterSet> {
    let form = store.form.filter(|_| store.unit.is_vector_memory())?;
    let slots = form.slots.all();
    let data =
        slots.iter().position(|slot| slot.place == Place::Data && !slot.is_written() && slot.kind.words() > 2)?;
    let has_offset = store.unit == Unit::Buffer && matches!(form.operand(slots.len() - 1)?.value, Value::Registers(_));
    (!has_offset).then(|| store.in_slot(data))
}

fn after_vector(first: &Timed<'_>, later: &Timed<'_>) -> u32 {
    let Some(form) = later.form else { return 0 };
    let writes_exec = first.writes.has(EXEC);
    let feeds_vector = first.writes.vectors().meets(&later.sources());
    let is_same_opcode = first.form.is_some_and(|own| own.opcode.name() == form.opcode.name());
    let feeds_factor = first.writes.meets(&later.in_slot(1).union(&later.in_slot(2)));
    longest_of([
        (later.unit.is_vector_memory() && (first.writes.scalars().meets(&later.reads) || writes_exec), 5),
        (later.unit.is_vector() && form.opcode.reads().vcc && first.writes.has(VCC), 4),
        (later.quirk == Quirk::NamesLane && first.writes.meets(&later.in_slot(2)), 4),
        (form.has_dpp() && feeds_vector, 2),
        (form.has_dpp() && writes_exec, 5),
        (later.class == Class::Matrix && feeds_vector, 2),
        (later.class == Class::Matrix && writes_exec, 4),
        (
            first.quirk == Quirk::Dot
                && later.class != Class::Matrix
                && if is_same_opcode { feeds_factor } else { feeds_vector },
            3,
        ),
    ])
}

/// What MI300 no longer passes straight from one vector instruction to the next.
fn without_forwarding(first: &Timed<'_>, later: &Timed<'_>) -> u32 {
    let Some(own) = first.form.filter(|_| later.unit.is_vector()) else { return 0 };
    let feeds_vector = first.writes.vectors().meets(&later.sources());
    let works_on_lane = matches!(later.quirk, Quirk::NamesLane | Quirk::ReadsFirstLane);
    let writes_upper = first.unit == Unit::Vector
        && !own.opcode.entry().takes.contains("op_sel_hi")
        && own
            .instruction
            .list("op_sel")
            .is_some_and(|halves| halves.len() == own.instruction.operands.len() && halves.last() == Some(&1));
    let writes_part = writes_upper || own.instruction.word("dst_sel").is_some_and(|part| part != "DWORD");
    longest_of([
        (feeds_vector && first.class == Class::Transcendental && later.class != Class::Transcendental, 1),
        (feeds_vector && writes_part, 1),
        (works_on_lane && first.writes.vectors().meets(&later.in_slot(1)), 1),
        (works_on_lane && first.writes.has(EXEC), 4),
        (first.writes.scalars().meets(&later.reads), 2),
        (later.quirk == Quirk::PermutesLanes && feeds_vector, 2),
    ])
}

fn after_matrix(first: &Timed<'_>, later: &Timed<'_>, generation: Generation) -> u32 {
    let Some(opcode) = first.form.map(|form| form.opcode).filter(|opcode| opcode.shape().rows > 1) else { return 0 };
    let shape = opcode.shape();
    let is_double = opcode.kind.bits == 64;
    // Since MI300, products of narrow numbers have a unit of their own, in which a single block takes half the passes.
    let is_narrow = generation > Generation::Cdna2 && (opcode.kind.bits < 32 || opcode.kind.number == Number::Coarse);
    let passes = u32::from(shape.rows / 2) >> u8::from(is_narrow && shape.blocks == 1);
    let until_written = match generation {
        _ if is_double && later.is_memory() && shape.rows == 4 => 9,
        _ if is_double && later.is_memory() => 18,
        _ if is_double && shape.rows == 4 => 6,
        Generation::Cdna4 if is_double => 19,
        _ if is_double => 11,
        Generation::Cdna4 if is_narrow && passes > 2 => passes + 4,
        Generation::Cdna2 => passes + 3,
        _ => passes + 2 + u32::from(is_narrow),
    };
    if later.class == Class::Matrix {
        // A product can add to exactly the result of the last one at once.
        let addend = later.in_slot(ADDEND);
        let is_alike = later.form.is_some_and(|form| form.opcode.kind.bits == opcode.kind.bits);
        return longest_of([
            (first.writes.meets(&later.in_slot(1).union(&later.in_slot(2))), until_written),
            (is_alike && first.writes.meets(&addend) && first.writes != addend, passes),
        ]);
    }
    let is_alu = later.unit.is_vector();
    longest_of([
        ((is_alu || later.is_memory()) && first.writes.meets(&later.sources()), until_written),
        (is_alu && first.writes.meets(&later.writes), until_written),
        (
            is_alu
                && !is_double
                && (is_narrow || generation == Generation::Cdna2)
                && later.writes.meets(&first.in_slot(ADDEND)),
            passes - 1,
        ),
    ])
}
