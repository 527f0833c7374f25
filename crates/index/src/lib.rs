//! Turns corpus files into warpwave's tables.
