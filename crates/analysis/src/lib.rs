//! Turns one corpus row into kernel, pair and finding records, as a pure function.
//!
//! ```
//! use warpwave_analysis::{Cell, Options, analyse};
//!
//! let sass = Cell::Text("code for sm_89\nFunction : fill\n/*0000*/ EXIT ;\n");
//! let amdgcn = Cell::Text(".type fill,@function\nfill:\n s_endpgm\n");
//! let none = Cell::NoColumn;
//! let records = analyse([none, none, sass, none, none, amdgcn], Options::default());
//! assert_eq!(records.row.paired_kernels, 1);
//! ```

mod align;
mod cell;
pub mod checks;
mod column_name;
mod device;
mod inspect;
#[doc(hidden)]
pub mod judge;
mod pairing;
mod pairs;
mod program;
pub mod record;
mod row;
mod runs;
#[doc(hidden)]
pub mod sketch;
pub mod table;
mod vendor;
#[doc(hidden)]
pub mod verify;
#[doc(hidden)]
pub mod view;

pub use cell::Cell;
pub use column_name::ColumnName;
pub use inspect::{Definition, InspectError, Inspection, inspect};
#[doc(hidden)]
pub use row::{Extras, RowRequest, analyse_all};
pub use row::{Options, Records, analyse};
#[doc(hidden)]
pub use vendor::ByVendor;
