//! Turns one corpus row into kernel, pair and finding records, as a pure function.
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

pub mod checks;
mod inspect;
mod row;
pub mod sketch;
pub mod view;

pub use inspect::{Definition, Inspection, inspect};
pub use row::{Extras, Options, RowRequest, analyse, analyse_all};
pub use warpwave_features::lone_text::InspectError;
