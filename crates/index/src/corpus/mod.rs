//! The corpus-wide passes.
