//! Fingerprints from which duplicates are found later.

use crate::columns;

columns! {
    /// One record per row and per pair: the fingerprints that the duplicate and overlap passes read.
    pub struct Sketch in "sketches" {
        /// The pair; null for the whole row.
        pub pair_id: Option<u32>,
    }
}
