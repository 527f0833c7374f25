//! End-to-end tests: the built command on real files.

mod align;
mod batch;
mod compare;
mod completions;
mod device;
mod export;
mod harness;
mod manual;
#[cfg(unix)]
mod port;
mod program;
mod quality;
mod released_formats;
mod score;
mod serve;
mod verify;
