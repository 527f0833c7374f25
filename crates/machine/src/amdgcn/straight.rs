//! The instructions that a wave can run as one, without a look at what it waits for between them.

use warpwave_amdgcn::registers::RegisterSet;
use warpwave_amdgcn::{Control, LoweredKernel, Step};

/// An instruction, and those that can run with it. Only the first is checked or issued, and only the last steers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Straight {
    /// How many they are.
    pub length: u32,
    /// The [`RegisterSet::digest`] of what those after the first use.
    pub later_digest: u64,
    /// Whether the first does more than wait.
    pub is_checked: bool,
}

impl Straight {
    pub fn of_each(kernel: &LoweredKernel) -> Vec<Self> {
        let alone = |(index, step): (u32, &Step)| {
            let steers = !matches!(step.control, Control::Next | Control::Wait(_));
            Self { length: 1, later_digest: 0, is_checked: steers || !kernel.code.of_instruction(index).is_empty() }
        };
        let mut all: Vec<Self> = (0..).zip(&kernel.steps).map(alone).collect();
        for (index, [step, next]) in kernel.steps.array_windows().enumerate().rev() {
            let later_digest = next.digest | all[index + 1].later_digest;
            let holds_up = step.issue.as_ref().is_some_and(|it| {
                it.copy.is_some() || RegisterSet::digest_of_bits(it.fills.clone()) & later_digest != 0
            });
            let goes_on = step.control == Control::Next && !step.writes_exec && !holds_up;
            if goes_on && next.issue.is_none() && !next.is_too_early && !next.is_undeclared {
                all[index] = Self { length: 1 + all[index + 1].length, later_digest, ..all[index] };
            }
        }
        all
    }
}
