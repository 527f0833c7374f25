//! What the user chooses about how kernels are compared.

use std::fmt;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

/// How two kernels are verified. The same settings always give the same verdict.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Chooses the inputs.
    pub seed: u64,
    /// How much work a pair may take, as a multiple of the usual.
    pub effort: f64,
    /// Floats within this share of the larger one always agree. At 0, only what rounding explains is allowed.
    pub tolerance: f64,
}

// No setting that passes `checked` is a NaN.
impl Eq for Settings {}

impl Default for Settings {
    fn default() -> Self {
        Self { seed: 0, effort: 1.0, tolerance: 0.0 }
    }
}

/// A setting that is out of range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SettingsError {
    /// [`Settings::effort`].
    Effort,
    /// [`Settings::tolerance`].
    Tolerance,
}

impl fmt::Display for SettingsError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Effort => {
                write!(out, "the effort is a number from {} to {}; 1 is the usual", EFFORTS.start(), EFFORTS.end())
            }
            Self::Tolerance => out.write_str("the tolerance is a share from 0 to below 1, such as 1e-4"),
        }
    }
}

impl std::error::Error for SettingsError {}

impl Settings {
    /// These settings, if each is in its range.
    pub fn checked(self) -> Result<Self, SettingsError> {
        if !EFFORTS.contains(&self.effort) {
            return Err(SettingsError::Effort);
        }
        (0.0..1.0).contains(&self.tolerance).then_some(self).ok_or(SettingsError::Tolerance)
    }

    /// Whether the user has changed none of them.
    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }

    /// A usual number of `steps`, at this effort.
    pub fn scaled(&self, steps: u64) -> u64 {
        (steps as f64 * self.effort) as u64
    }

    /// How often the schedule is gone through, each time with new values.
    pub fn rounds(&self) -> u64 {
        self.effort.ceil() as u64
    }
}

/// Below the least, ordinary kernels no longer finish. At the most, one pair can take minutes.
const EFFORTS: RangeInclusive<f64> = 0.1..=1000.0;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_out_of_range_are_refused() {
        let usual = Settings::default();
        assert_eq!(usual.checked(), Ok(usual));
        for effort in [0.0, -1.0, 1e9, f64::NAN] {
            assert_eq!(Settings { effort, ..usual }.checked(), Err(SettingsError::Effort));
        }
        for tolerance in [-0.1, 1.0, f64::NAN] {
            assert_eq!(Settings { tolerance, ..usual }.checked(), Err(SettingsError::Tolerance));
        }
    }
}
