//! `warpwave.run`. The values of arrays cross as bytes, beside a launch that only has their lengths.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use warpwave_index::run::{self, Buffer, Options, RunError};

use crate::error::{raise_as, to_json};

/// The result as JSON, and the bytes of each buffer that it would list whole, in the order of `all_buffers`.
pub fn run(
    py: Python,
    listing: &[u8],
    launch: &[u8],
    arrays: &[PyBackedBytes],
    options: &Options,
) -> PyResult<(String, Vec<Option<Vec<u8>>>)> {
    let mut launch = run::read_launch(launch).map_err(|error| raise_as("UsageError", error))?;
    for (buffer, bytes) in launch.all_buffers_mut().into_iter().zip(arrays) {
        buffer.write(0, bytes);
    }
    let mut finished = py.detach(|| run::run(listing, &launch, options)).map_err(|error| match error {
        RunError::WhichKernel(_) => raise_as("KernelNotFoundError", error),
        RunError::Launch(_) => raise_as("UsageError", error),
        _ => raise_as("InputError", error),
    })?;
    if let Some(stop) = finished.stop.as_ref().filter(|_| finished.could_not_run) {
        return Err(raise_as("InputError", format!("the kernel cannot be run: {stop}")));
    }
    let arrays = finished.launch.all_buffers_mut().into_iter().map(Buffer::take_dense).collect();
    Ok((to_json(&finished)?, arrays))
}
