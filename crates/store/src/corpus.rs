//! The tables that the corpus-wide passes write.

use warpwave_schema::{columns, words};

words! {
    /// How alike two rows or two kernels are. Of the kinds of copy, the closest comes first.
    pub enum Likeness {
        /// The same text.
        Exact = "exact",
        /// The same tokens: comments and layout differ.
        Reformatted = "reformatted",
        /// The same but for the names that the program declares, or the same machine code.
        Renamed = "renamed",
        /// Most of the code is shared.
        Near = "near",
        /// The same source, compiled to different code. Neither stands for the other.
        Variant = "variant",
    }
}

columns! {
    /// One record per row that has a copy or a near copy.
    pub struct Duplicate in "duplicates" {
        /// The group: rows linked by likeness, directly or through one another. Numbered from 0 in input order.
        pub group: i64,
        /// How alike the row is to `duplicate_of`, or for a kept row to its closest copy: `exact`, `reformatted`,
        /// `renamed`, `near`, or `variant` (the same source, compiled to different code).
        pub kind: Likeness,
        /// Estimated Jaccard similarity to the same row, from 0 to 1, without regard to layout and names.
        pub similarity: f64,
        /// False if a kept row stands for this one. Usable rows are kept first, and one for each pair of architectures.
        pub keep: bool,
        /// The `row_id` of the kept row that stands for this one; null for a kept row.
        pub duplicate_of: Option<i64>,
    }
}

columns! {
    /// One record per record of `pairs` that has a copy or a near copy.
    pub struct KernelDuplicate in "kernel_duplicates" {
        /// The kernel's record in `pairs`.
        pub pair_id: u32,
        /// The group: kernels linked by likeness, directly or through one another. Numbered from 0 in input order.
        pub group: i64,
        /// How alike the kernel is to the one that stands for it, or for a kept kernel to its closest copy: `exact`,
        /// `reformatted`, `renamed`, `near`, or `variant` (the same definition, compiled to different code).
        pub kind: Likeness,
        /// Estimated Jaccard similarity to the same kernel, from 0 to 1.
        pub similarity: f64,
        /// False if a kept kernel stands for this one. Kernels of one row that compile to different code are all kept.
        pub keep: bool,
        /// Whether it is a library kernel or has fewer than 20 instructions, so that sharing it links no programs.
        pub trivial: bool,
        /// The `row_id` of the kept kernel that stands for this one; null for a kept kernel.
        pub duplicate_of: Option<i64>,
        /// That kernel's `pair_id`.
        pub duplicate_of_pair_id: Option<u32>,
    }
}

columns! {
    /// One record per row, and per kernel that is not trivial, with a copy in an index given by `--against`.
    pub struct Contaminated in "overlaps" {
        /// The kernel's record in `pairs`; null if the whole row is a copy.
        pub pair_id: Option<u32>,
        /// The name of the other index's folder, whose whole path is in the manifest.
        pub other_index: String,
        /// The `row_id` of the closest copy there.
        pub other_row_id: i64,
        /// That row's `filename`.
        pub other_filename: Option<String>,
        /// That kernel's `pair_id`.
        pub other_pair_id: Option<u32>,
        /// `exact`, `reformatted`, `renamed`, `near` or `variant`.
        pub kind: Likeness,
        /// Estimated Jaccard similarity, from 0 to 1.
        pub similarity: f64,
    }
}
