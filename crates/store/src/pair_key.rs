//! What names a kernel in an index.

use warpwave_schema::projection;

projection! {
    /// The key of a record of `pairs`. Inside a projection it is `key: PairKey => ""`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub struct PairKey {
        /// Its row.
        pub row_id: i64,
        /// Its number within the row.
        pub pair_id: u32,
    }
}
