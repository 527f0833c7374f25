//! The source reader.
