//! Why a kernel is left out of an export.

use serde::Serialize;

macro_rules! reasons {
    ($(#[doc = $doc:literal] $variant:ident,)*) => {
        /// Why a kernel was left out. It counts under only one reason.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum Reason { $(#[doc = $doc] $variant,)* }

        impl Reason {
            /// The reason in words.
            pub const fn description(self) -> &'static str {
                match self { $(Self::$variant => $doc.trim_ascii(),)* }
            }
        }
    };
}

reasons! {
    /// its row has an error
    RowError,
    /// it has no twin on the other side
    Unpaired,
    /// it overlaps the benchmark
    Benchmark,
    /// it is for training, and it or its row copies one that the input holds out
    CopiesHeldOut,
    /// it has a finding that was ruled out
    Finding,
    /// its verdict is not `same`
    Unverified,
    /// it has another origin
    Origin,
    /// it is for another architecture
    Architecture,
    /// it has too few or too many instructions
    Instructions,
    /// its row does not hold its text: no source, a header, or PTX alone
    NoText,
    /// its row is a duplicate
    DuplicateRow,
    /// it is a duplicate of another kernel
    DuplicateKernel,
    /// it shares its definition with another kernel, as a template's instances do
    SameDefinition,
    /// the example of another kernel is the file that holds it
    SameFile,
    /// a macro makes it, so it has no text of its own
    Macro,
    /// it has too many lines
    Lines,
    /// it has too many tokens
    Tokens,
    /// its text was not found where the index says
    Misplaced,
    /// its listing lacks the target, descriptor, metadata or a symbol that it needs to stand alone
    NotStandalone,
    /// it uses a symbol that it does not define
    OutsideSymbols,
    /// its output uses a symbol that its input does not show
    UnseenSymbols,
    /// no translation could be judged by running it against its output
    Unjudgeable,
    /// its two sides are equal
    EqualSides,
    /// it is over the budget, and has too few links to be cut into pieces that are not
    NoPieces,
}
