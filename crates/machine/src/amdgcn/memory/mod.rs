//! Loads, stores and atomic operations.

mod decode;
mod scalar;
mod transfer;

pub(super) use crate::memory::host_calls::{HOST_CALL_BUFFER, RUNTIME_STATE};
pub(super) use scalar::ScalarLoad;
pub(super) use transfer::Transfer;
