//! Turns corpus files into warpwave's tables.

pub mod corpus;
pub mod export;
