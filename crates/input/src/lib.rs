//! Where rows come from: finding the files, telling whether they changed, and reading each format.
//!
//! This crate is internal, and changes freely. Programs use `warpwave_index`.

mod carried;
mod corpus;
mod find;
mod fingerprint;
mod hub;
mod input;
mod layout;
mod loose;
mod panics;
mod paths;
mod read;
mod reread;
mod row;
mod table;
mod whole;

pub use find::Source;
pub use input::Input;
pub use loose::{Include, ProgramFiles, SourceTree};
pub use row::InputRow;
pub use {
    carried::{CarriedTypes, CarriedValues, as_text, carried_columns, carried_places},
    corpus::{Corpus, Reader, Span},
    find::discover,
    hub::{hub_environment, model_file},
    input::{Location, row_id},
    layout::Layout,
    read::ArrowColumn,
    reread::read_rows,
    row::{RawRow, Value},
    table::{read_table, table_files},
    whole::{CommonColumns, Loss, WholeBatch, WholeRows, array_of},
};
