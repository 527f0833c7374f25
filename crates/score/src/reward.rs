//! The credit that a verdict earns in training.

use crate::judge::Outcome;

/// The most that likeness to the reference's text adds. It gives a model that writes no valid code yet a direction, and
/// is no more than the step between two verdicts, so that it never outweighs one.
const FOR_LIKENESS: f64 = 0.1;

/// From 0 to 1. `chrf` is from 0 to 100.
pub(crate) fn reward(verdict: Outcome, is_cut_off: bool, chrf: Option<f64>) -> f64 {
    let base = match verdict {
        Outcome::Same => return 1.0,
        Outcome::Missing => return 0.0,
        _ if is_cut_off => 0.1,
        Outcome::Invalid => 0.1,
        // Below `differs`, so that it never pays to write what cannot be judged.
        Outcome::Unknown => 0.2,
        Outcome::Differs => 0.3,
    };
    base + FOR_LIKENESS * chrf.unwrap_or(0.0) / 100.0
}
