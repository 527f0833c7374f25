//! Turns warpwave's tables into a quality report.
