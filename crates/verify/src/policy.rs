//! Every number that shapes a verdict, with its reason. The user chooses only the `Settings`.
//!
//! Work is counted in steps. A step is one instruction of one warp.

use std::ops::RangeInclusive;

use warpwave_machine::Format;

// How much is run. The effort scales each of these.

/// The work after which only the launches that every pair gets are still made. It takes a few milliseconds.
pub(crate) const BUDGET: u64 = 50_000;
/// The share of the effort with which SASS is checked against its own PTX. A misread instruction shows at once.
pub(crate) const PTX_EFFORT: f64 = 0.25;
/// The work that may go into finding a first launch that can be judged.
pub(crate) const OPENING_BUDGET: u64 = 400_000;
/// The steps of one run while no launch has been judged. Other arguments may need far fewer.
pub(crate) const OPENING_STEPS: u64 = 20_000;
/// The steps of one warp or block in the last try at a kernel that is too long for every other.
pub(crate) const LONG_STEPS: u64 = 400_000;
/// The steps of a run that decides whether a difference counts, such as the whole grid of a counterexample.
pub(crate) const DECIDING_STEPS: u64 = 1_500_000;
/// The work that a launch for new values is cut to, so that the budget reaches every kind of value.
pub(crate) const VALUES_SHARE: u64 = 600;
/// The launch from which others are made should cost no more than this, so that the budget pays for twenty.
pub(crate) const BASE_SHARE: u64 = BUDGET / 20;
/// The launches that matter most are made until this many budgets are spent.
pub(crate) const OVERDRAFT: u64 = 3;
/// The work that a launch for a new shape is cut to. It is enough for a few whole blocks of a short kernel.
pub(crate) const SHAPE_SHARE: u64 = 5_000;
/// The steps of a run with one large argument, which may be the count of a loop.
pub(crate) const SIZE_STEPS: u64 = 20_000;
/// The steps of a run that is aimed at a comparison, or that has several full blocks. A loop of a thousand trips fits.
pub(crate) const AIMED_STEPS: u64 = 50_000;
/// The work that may go into shrinking a counterexample.
pub(crate) const SHRINKING_BUDGET: u64 = 30_000;

// What a run costs.

/// Filling and tracking a page of memory takes as long as this many steps.
pub(crate) const PAGE_STEPS: u64 = 6;
/// Setting up a run takes as long as this many steps.
pub(crate) const RUN_STEPS: u64 = 30;
/// The global and local memory that one run may touch.
pub(crate) const MEMORY_BYTES: u64 = 4 << 20;
/// A run may take this many times the steps that earlier runs predict, since other values take other paths.
pub(crate) const STEP_SLACK: u64 = 4;
/// And this many more, for the slow paths of the math library.
pub(crate) const SPARE_STEPS: u64 = 1_500;

/// The steps after which a kernel counts as endless, where its twin ended after `steps`. Code that was not optimised,
/// or that uses a simpler algorithm, takes tens of times as long.
pub(crate) fn endless_after(steps: u64) -> u64 {
    64 * steps + 200_000
}

/// The most threads that can run in `steps`. Even a warp that has nothing to do takes about 16.
pub(crate) fn most_threads(steps: u64) -> u64 {
    steps / 16 * 32
}

/// A counterexample is given with its whole grid if that uses no more pages than this, and else with a few blocks.
pub(crate) const SHOWN_PAGES: usize = 64;
/// A launch with more bytes of input than this is not saved.
pub(crate) const MOST_SAVED_BYTES: i64 = 256 << 10;

/// A kernel that ends in under this share of the steps in which its twin does not has skipped the work.
pub(crate) const EARLY_END: u64 = 8;

// What is launched.

/// Launches of one kernel in a source that are told apart.
pub(crate) const MOST_SITES: usize = 4;
/// The draws of arguments and values that are tried until a launch can be judged.
pub(crate) const OPENING_DRAWS: usize = 48;
/// The draws that are tried even if the kernel needs what the machine lacks. They end with round sizes, which leave
/// out the remainders of loops.
pub(crate) const LEAST_OPENING_DRAWS: usize = 5;
/// The threads of a block that a first launch runs: two warps, or one wave of 64.
pub(crate) const OPENING_THREADS: u32 = 64;
/// A launch is cut to no fewer threads than a warp has, unless they race.
pub(crate) const LEAST_THREADS: u32 = 32;
/// The threads that run with one large argument. Each may walk a row of its own, and so fill many pages.
pub(crate) const SIZE_THREADS: u32 = 8;
/// A far block lies past 65,535, where 16 bits end and so did the grids of old GPUs.
pub(crate) const FAR_BLOCKS: RangeInclusive<i64> = 70_000..=140_000;
/// Where that takes too long, and in the second try, one lies past 64 and often past 255.
pub(crate) const MIDDLE_BLOCKS: RangeInclusive<i64> = 70..=300;
/// The furthest thread has an offset in bytes that passes 32 bits, and an index that still fits an `int`.
pub(crate) const FURTHEST_THREADS: RangeInclusive<i64> = 1_100_000_000..=1_300_000_000;
/// The sizes that one argument takes in turn: past 8 bits and most blocks, past 16 bits, past 24 bits, and near 31.
pub(crate) const SIZES: [RangeInclusive<i64>; 4] =
    [520..=600, 70_000..=99_000, 17_000_000..=33_000_000, 1_100_000_000..=2_000_000_000];
/// A buffer descriptor reaches this far, so a kernel that uses one is built for buffers that are no larger.
pub(crate) const DESCRIPTOR_BYTES: i64 = i32::MAX as i64;
/// An argument that misaligns an access is rounded up to a multiple of this, the size of the widest access.
pub(crate) const ALIGNMENT: u64 = 16;
/// A size that every block and tile divides, and whose square still fits an `int`.
pub(crate) const FULL_SIZE: u64 = 1 << 15;
/// An argument counts a loop, and is not made larger still, once it has made a run this many times as long.
pub(crate) const LOOP_GROWTH: u64 = 3;
/// The most threads that a bound on a thread's index may stand for each, as when a thread takes a vector of bytes.
pub(crate) const ITEMS_PER_THREAD: i64 = 16;
/// In this many first launches the candidate also runs backwards, if it alone may depend on the order of atomics.
pub(crate) const ORDER_CHECKS: u32 = 2;
/// Where threads race, one of this many first ones runs alone. Thread 0 is often special.
pub(crate) const LONE_THREADS: i64 = 4;
/// Further blocks and warps that are drawn at random while the candidate has code that has not run.
pub(crate) const WANDERINGS: usize = 12;
/// The arguments that are tried as the length of a loop over tiles, if the candidate passes fewer barriers.
pub(crate) const MOST_TILED: usize = 3;
/// The pairs of pointers that are tried as one.
pub(crate) const MOST_ALIASES: usize = 4;
/// One value in this many is special in a buffer that has NaNs, infinities or zeros among ordinary numbers. More would
/// swamp every sum.
pub(crate) const SPECIAL_ONE_IN: u64 = 6;
/// How many launches are watched to learn the types in buffers that no signature types, and for how many steps.
pub(crate) const SURVEYS: u32 = 3;
pub(crate) const SURVEY_STEPS: u64 = 3_000;

// What is learnt from comparisons.

/// The launches in which a comparison is observed. Two points make a line, and the others test it.
pub(crate) const OBSERVATIONS: usize = 5;
/// How many of a warp's last loads may be what a comparison sees.
pub(crate) const RECENT_LOADS: usize = 6;
/// The values that one launch plants in its buffers. Each must still occur among a few dozen elements.
pub(crate) const MOST_PLANTED: usize = 12;
/// A constant that cannot be traced to one buffer is planted in all, unless it is larger than this, or its reciprocal
/// is. Those belong to the math library's special cases.
pub(crate) const MOST_UNTRACED: f64 = (1 << 24) as f64;

// When two values agree.

/// The units in the last place by which two results may always differ. The vendors' functions of floats and doubles
/// are each within about two of the truth, and those of 16 bits are computed as floats and rounded once.
pub(crate) fn free_units(format: Format) -> f64 {
    if format.bits() == 16 { 1.0 } else { 4.0 }
}

/// How often a launch is repeated with other rounding before a value is held to differ.
pub(crate) const NOISY_RUNS: u32 = 12;
/// After this many, the runs end if they have explained nothing of many values.
pub(crate) const FIRST_NOISY_RUNS: u32 = 4;
/// Values may differ by this many times as far as other rounding moved them, since a few runs are a small sample.
pub(crate) const NOISE_MARGIN: f64 = 6.0;

/// The candidate's own rounding excuses at most this many units in the last place of the buffer's largest result.
/// Otherwise a less precise kernel would be allowed a larger error.
pub(crate) fn candidates_units(format: Format) -> f64 {
    if format.bits() == 16 { 8.0 } else { 64.0 }
}

/// Of this many stored values, one may lie on a threshold that rounding decides.
pub(crate) const STRAY_ONE_IN: u64 = 20;
/// A value that rounding moves by more than this share of the buffer's largest says nothing.
pub(crate) const UNSTABLE_SHARE: f64 = 0.05;
/// Errors have one sign if this many distinct ones do, which chance does twice in a million times.
pub(crate) const LEAST_BIASED: usize = 20;
/// Errors of one sign are a difference once their mean is this many times what rounding moves the values. A constant
/// that was rounded otherwise, as in `x / c` against `x * (1 / c)`, stays below that.
pub(crate) const BIAS_MARGIN: f64 = 2.0;
/// Any error of one sign counts if only one kernel rounds this many of its operations in a fixed direction.
pub(crate) const DIRECTED_ONE_IN: u64 = 4;

/// Below this, one vendor's function may flush a value, or one of its factors, to zero where the other's does not.
pub(crate) fn negligible(format: Format) -> f64 {
    match format {
        Format::F64 => 1e-290,
        Format::F32 | Format::BF16 => 1e-30,
        Format::F16 => 0.0,
    }
}

// What the launches add up to.

/// A fault that made-up inputs can provoke is a difference once this many launches met it and none agreed.
pub(crate) const PERSISTENT: u32 = 4;
/// `same` needs agreeing launches that ran this share of the reference's code that any launch without a fault ran.
pub(crate) const LEAST_JUDGED: f64 = 0.5;
/// And this share of all its code. Unrolled loops and the slow paths of the math library can be most of a listing.
pub(crate) const LEAST_COVERAGE: f64 = 0.05;
