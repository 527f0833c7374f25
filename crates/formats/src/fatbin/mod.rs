//! The fatbin reader.
