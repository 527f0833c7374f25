//! The tables as lists that can be searched, filtered and sorted by any column.
//!
//! No table is held in memory. A question is answered in two passes: [`select`] streams the columns that it tests and
//! sorts by, and [`fetch`] reads the other columns of the few records that are shown.

mod batch;
mod catalog;
mod column;
mod derived;
mod fetch;
mod first;
mod query;
mod select;
mod value;

pub(crate) use catalog::{List, all};
pub(crate) use column::{Basis, ListColumn};
pub(crate) use fetch::{Records, fetch};
pub(crate) use query::{ListFilter, ListQuery};
pub(crate) use select::{select, select_each};
