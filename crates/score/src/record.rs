//! The `scores` table.

use warpwave_export::Task;
use warpwave_schema::columns;

use crate::judge::Outcome;

columns! {
    /// One record per prediction and kernel.
    pub struct Score in "scores" {
        /// The prediction's number in its file, from 0; null for an example that has no prediction.
        pub prediction_id: Option<usize>,
        /// What the model was to translate.
        pub task: Task,
        /// The kernel's record in the index's `pairs`; null if the row has no kernel to judge.
        pub pair_id: Option<u32>,
        /// The kernel's demangled name.
        pub name: Option<String>,
        /// The reference kernel's symbol.
        pub symbol: Option<String>,
        /// `same`, `differs`, `invalid`, `missing` or `unknown`.
        pub verdict: Outcome,
        /// Why the verdict is not `same`, with the line or the values at fault.
        pub reason: Option<String>,
        /// The same in a few words that can be counted, such as `unknown mnemonic`.
        pub cause: Option<String>,
        /// Whether the reply was cut off before the kernel's end. It is then unfinished, and not known to be wrong.
        pub cut_off: bool,
        /// The credit in training, from 0 to 1: 1 for `same`, 0 for `missing`, and from 0.1 to 0.4 for the others.
        pub reward: f64,
        /// For `invalid`, the line of the prediction, from 1.
        pub line: Option<usize>,
        /// The share of the predicted kernel's instructions that ran; null if it was not run.
        pub coverage: Option<f64>,
        /// Whether the two texts are equal, apart from layout, comments, addresses, encodings and the names of labels.
        pub exact_match: Option<bool>,
        /// chrF of the same two texts, from 0 to 100, with sacreBLEU's default settings. A missing kernel has 0.
        pub chrf: Option<f64>,
        /// The opcodes to insert, delete or replace to get the reference's.
        pub opcode_edit_distance: Option<usize>,
        /// The operations of the reference kernel. Each half of a dual-issue line counts.
        pub reference_operations: Option<usize>,
        /// The registers of a thread that the prediction uses, up to the highest, over the reference's.
        pub register_ratio: Option<f64>,
        /// The instructions that the prediction executed, over the reference's in the same launch.
        pub executed_ratio: Option<f64>,
        /// For a translation into HIP source, how often it uses a name of CUDA's.
        pub cuda_leftovers: Option<u32>,
    }
}
