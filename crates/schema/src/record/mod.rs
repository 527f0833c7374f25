//! The tables, one documented struct each.

mod alignment;
mod features;
mod finding;
mod kernel;
mod overview;
mod pair;
mod program;
mod row;
mod sketch;
mod verdict;

pub use crate::vendor::Vendor;
pub use alignment::{Alignment, BlockAlignment, LinkBasis, LinkedShares};
pub use features::{AmdgcnFigures, Basis, Class, Features, Limiter, Mix, PtxFigures, SassFigures};
pub use finding::{Finding, Severity};
pub use kernel::{Instruction, Isa, Kernel, Loop, Opcode, Origin};
pub use overview::{MainFigures, Overview};
pub use pair::{Match, Pair, PairStatus, Ratios};
pub use program::{ApiUse, HostFunction, Launch, SourceFeatures, Translation};
pub use row::{CellStatus, CellSummary, Row};
pub use sketch::{Excerpt, Format1Hashes, Sketch};
pub use verdict::{Behaviour, Conclusion, InputKind, Verdict};
