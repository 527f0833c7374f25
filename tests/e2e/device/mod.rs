//! Device listings: their figures against the vendors' tools, the checks on them, `inspect` and `show`.

mod checks;
mod exact;
mod inspect;
mod reference;
mod show;
