//! The ptx reader.
