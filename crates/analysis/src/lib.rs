//! Turns one corpus row into records, as a pure function: it calls `features` and `verify`, then the checks and sketches.
//!
//! ```
//! use warpwave_analysis::{Options, analyse};
//! use warpwave_schema::Cell;
//!
//! let sass = Cell::Text("code for sm_89\nFunction : fill\n/*0000*/ EXIT ;\n");
//! let amdgcn = Cell::Text(".type fill,@function\nfill:\n s_endpgm\n");
//! let none = Cell::NoColumn;
//! let records = analyse([none, none, sass, none, none, amdgcn], Options::default());
//! assert_eq!(records.row.paired_kernels, 1);
//! ```
//!
//! This crate is internal, and changes freely. Programs use `warpwave_index`.

mod analyse;
pub mod checks;
mod inspect;
mod judgeability;
pub mod sketch;
pub mod view;

pub use analyse::{Options, RowRequest, analyse, analyse_all};
pub use inspect::{Definition, Inspection, inspect};
pub use judgeability::{Judgeability, Reference, judgeability};
pub use warpwave_features::lone_text::InspectError;
