//! The symbol reader.
