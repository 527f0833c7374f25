//! An output folder: which tables there are, how records become parts, and how parts are read back.
//!
//! This crate is internal, and changes freely. Programs use `warpwave_index`.

mod advice;
mod builder;
mod carried;
mod catalog;
pub mod checksum;
pub mod corpus;
pub mod folder;
mod manifest;
pub mod output;
mod pair_key;
pub mod part_name;
mod part_reader;
mod reader;
mod records;
mod scan;
mod stage;
pub mod survival;
mod table_info;

pub use builder::{RowKey, TableBuilder};
pub use carried::CarriedRows;
pub use catalog::tables;
pub use catalog::{IndexedRow, Provenance, RowTables};
pub use manifest::TOOL_VERSION;
pub use manifest::{Counts, FORMAT_VERSION, Manifest};
pub use pair_key::PairKey;
pub use part_reader::PartReader;
pub use reader::Index;
pub use records::ByPart;
pub use scan::{Batch, Scan};
pub use stage::Stage;
pub use table_info::TableInfo;
