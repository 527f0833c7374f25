//! The record that an export writes.

use std::hash::Hash;

use warpwave_schema::columns;
use warpwave_schema::record::Origin;
use xxhash_rust::xxh3::Xxh3;

use crate::task::Task;

columns! {
    /// One record per kernel and its twin.
    #[derive(Hash)]
    pub(crate) struct Example in "examples" {
        /// The kernel's `pair_id` in the index. With `row_id`, it joins `pairs`.
        pub pair_id: i64,
        /// The example's name for `score` and `reward`, which holds its task, its key and a digest of its kernel.
        pub example_id: String,
        /// What it translates, such as `sass-to-amdgcn`.
        pub task: Task,
        /// The kernel's demangled, vendor-neutral name.
        pub name: String,
        /// `user` or `library`.
        pub origin: Origin,
        /// The symbol in NVIDIA's listing.
        pub cuda_symbol: Option<String>,
        /// The symbol in AMD's listing.
        pub hip_symbol: Option<String>,
        /// The NVIDIA architecture.
        pub sass_arch: Option<String>,
        /// The AMD architecture.
        pub amdgcn_arch: Option<String>,
        /// The functions and variables that either side uses and does not define, comma-separated; null if there are
        /// none. Such AMDGCN does not link.
        pub outside_symbols: Option<String>,
        /// The functions and variables that the output uses and the input does not name, comma-separated; null if there
        /// are none. A model can only guess these names.
        pub unseen_symbols: Option<String>,
        /// Whether the code of the output is the same text as that of the input.
        pub equal_sides: bool,
        /// Whether a translation can be judged by running it against the output. Null if that was not tried, or
        /// not for long enough.
        pub judgeable: Option<bool>,
        /// Why it cannot. Only a translation with the output's own instructions or tokens is then `same`.
        pub unjudgeable_because: Option<String>,
        /// With `--pieces`, which piece of its kernel it is, from 0; null for a whole kernel.
        pub piece: Option<usize>,
        /// How many pieces the kernel was cut into; null for a whole kernel.
        pub pieces: Option<usize>,
        /// Tokens in the input, without special tokens; null without a tokenizer.
        pub input_tokens: Option<usize>,
        /// Tokens in the output, likewise.
        pub output_tokens: Option<usize>,
        /// The text to translate.
        pub input: String,
        /// Its translation.
        pub output: String,
    }
}

impl Example {
    pub fn tokens(&self) -> Option<usize> {
        Some(self.input_tokens? + self.output_tokens?)
    }
}

/// A digest of the text of one kernel's examples.
pub(crate) fn digest(examples: &[Example]) -> u128 {
    let mut digest = Xxh3::new();
    examples.iter().for_each(|example| (&example.input, &example.output).hash(&mut digest));
    digest.digest128()
}
