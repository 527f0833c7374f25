//! Device listings: their figures against the vendors' tools, the checks on them, `inspect` and `show`.

mod checks;
mod exact;
mod inspect;
mod porting;
mod reference;
mod show;
