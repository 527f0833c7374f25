//! Defines warpwave's records, their tables and their columns. It knows nothing of how a figure is made.
//!
//! This crate is internal, and changes freely. Programs use `warpwave_index`.

mod cell;
mod column_name;
pub mod record;
mod records;
mod settings;
pub mod table;
mod vendor;

pub use cell::Cell;
pub use column_name::ColumnName;
pub use records::Records;
pub use settings::{Settings, SettingsError};
pub use vendor::ByVendor;
