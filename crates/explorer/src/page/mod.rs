//! The page. `report.html` and `warpwave serve` have the same one, from `web/`, and differ in where its answers are.

mod about;
mod code;
mod document;
mod offline;
mod packs;
mod sample;

pub(crate) use about::About;
pub use document::Document;
pub(crate) use offline::{Offline, figures_only};
