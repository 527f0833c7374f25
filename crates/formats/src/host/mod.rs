//! The host reader.
