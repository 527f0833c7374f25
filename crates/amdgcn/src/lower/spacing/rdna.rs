//! The hazards of gfx11 and gfx12, each of which lasts for some vector instructions. gfx10.3 has none.

use super::{Outcome, Paths, Timed};
use crate::generation::Generation;
use crate::lower::Setup;
use crate::lower::registers::{EXEC, RegisterSet};
use crate::operand::Value;
use crate::table::{Place, Quirk};
use warpwave_isa::Class;

pub(super) fn mark(paths: &mut Paths<'_, '_>, opener: usize, setup: &Setup) {
    let first = &paths.timed[opener];
    if !first.unit.is_vector() || setup.generation == Generation::Rdna2 {
        return;
    }
    if first.class == Class::Transcendental && setup.generation == Generation::Rdna3 {
        transcendental_result(paths, opener);
    }
    if first.class == Class::CompareSelect && first.writes.has(EXEC) {
        until_next_vector(
            paths,
            opener,
            |later| later.quirk == Quirk::PermutesLanes,
            |later| later.quirk != Quirk::Idles,
        );
    }
    if first.class == Class::Matrix {
        let is_factor = |later: &Timed<'_>| first.writes.meets(&later.in_slot(1).union(&later.in_slot(2)));
        until_next_vector(paths, opener, |later| later.class == Class::Matrix && is_factor(later), |_| true);
    }
    if setup.warp_size == 64 && setup.generation < Generation::Rdna4 {
        overwritten_mask(paths, opener);
        partial_forwarding(paths, opener);
    }
}

/// Whether all earlier vector results are written before it runs.
fn drains_vectors(later: &Timed<'_>) -> bool {
    later.is_memory() || later.delay.awaits_vectors
}

fn until_next_vector(
    paths: &mut Paths<'_, '_>,
    opener: usize,
    strikes: impl Fn(&Timed<'_>) -> bool,
    counts: fn(&Timed<'_>) -> bool,
) {
    paths.follow(opener, (), |(), _, later| match later.unit.is_vector() {
        true if strikes(later) => Outcome::Strikes,
        true if counts(later) => Outcome::Ends,
        _ => Outcome::Lasts(()),
    });
}

/// On gfx1100 to gfx1103, a transcendental result is not ready until six vector instructions or two more such have
/// passed.
fn transcendental_result(paths: &mut Paths<'_, '_>, opener: usize) {
    #[derive(Clone, Copy, Default)]
    struct Passed {
        vectors: u8,
        transcendentals: u8,
    }
    let timed = paths.timed;
    let result = timed[opener].writes.vectors();
    paths.follow(opener, Passed::default(), |passed, index, later| {
        if drains_vectors(later) || passed.vectors > 5 || passed.transcendentals > 1 {
            return Outcome::Ends;
        } else if later.unit.is_vector() && result.meets(&later.sources()) {
            return Outcome::Strikes;
        }
        // A dual-issue line counts once, when both halves have read.
        let ends_line = !timed.get(index + 1).is_some_and(Timed::is_second_half);
        Outcome::Lasts(Passed {
            vectors: passed.vectors + u8::from(later.unit.is_vector() && ends_line),
            transcendentals: passed.transcendentals + u8::from(later.class == Class::Transcendental),
        })
    });
}

/// In a wave of 64, a mask that a vector instruction has just read and the scalar ALU then writes cannot be read at
/// once.
fn overwritten_mask(paths: &mut Paths<'_, '_>, opener: usize) {
    let first = &paths.timed[opener];
    let slots = first.form.map_or(&[][..], |form| form.slots.all());
    let Some(slot) = slots.iter().position(|slot| slot.place == Place::Mask && !slot.is_written()) else { return };
    let mask = first.in_slot(slot).scalars();
    let reads_scalar = |later: &Timed<'_>| {
        let is_literal = |value: &Value<'_>| !matches!(value, Value::Registers(_)) && !value.is_inline_constant();
        later.reads.scalars() != RegisterSet::default()
            || later.form.is_some_and(|form| form.instruction.operands.iter().any(|it| is_literal(&it.value)))
    };
    paths.follow(opener, false, |is_overwritten, _, later| match later.unit.is_scalar() {
        _ if later.delay.awaits_scalars => Outcome::Ends,
        true if is_overwritten && later.reads.meets(&mask) => Outcome::Strikes,
        true => Outcome::Lasts(
            is_overwritten
                || later.class != Class::LoadConstant && later.in_slot(0).meets(&mask) && later.writes.meets(&mask),
        ),
        false if later.unit.is_vector() && reads_scalar(later) => Outcome::Ends,
        false => Outcome::Lasts(is_overwritten),
    });
}

/// In a wave of 64, two fresh results from either side of a scalar write to EXEC cannot be read together.
fn partial_forwarding(paths: &mut Paths<'_, '_>, opener: usize) {
    #[derive(Clone, Copy, Default)]
    struct Passed {
        vectors: u8,
        has_new_exec: bool,
        /// The first vector instruction after that write.
        second: Option<usize>,
    }
    let timed = paths.timed;
    let result = timed[opener].writes.vectors();
    paths.follow(opener, Passed::default(), |passed, index, later| match passed.second {
        _ if drains_vectors(later) => Outcome::Ends,
        _ if !later.unit.is_vector() => {
            Outcome::Lasts(Passed { has_new_exec: passed.has_new_exec || later.writes.has(EXEC), ..passed })
        }
        Some(second) if later.sources().meets(&result) && later.sources().meets(&timed[second].writes.vectors()) => {
            Outcome::Strikes
        }
        _ if later.writes.meets(&result) => Outcome::Ends,
        Some(second) if passed.vectors >= 3 || later.writes.vectors().meets(&timed[second].writes) => Outcome::Ends,
        None if passed.has_new_exec => Outcome::Lasts(Passed { vectors: 0, second: Some(index), ..passed }),
        None if passed.vectors >= 1 => Outcome::Ends,
        _ => Outcome::Lasts(Passed { vectors: passed.vectors + 1, ..passed }),
    });
}
