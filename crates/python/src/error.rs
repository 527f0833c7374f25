//! The one place where errors become exceptions. The classes are in `warpwave/errors.py`.

use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use warpwave_index::Error;

pub fn raise_as(class: &str, error: impl std::fmt::Display) -> PyErr {
    Python::attach(|py| {
        let made = py.import("warpwave.errors").and_then(|errors| errors.call_method1(class, (error.to_string(),)));
        made.map_or_else(|failure| failure, PyErr::from_value)
    })
}

pub fn raise(error: Error) -> PyErr {
    let class = match error {
        Error::Usage(_) => "UsageError",
        Error::NotFound { .. } => "InputNotFoundError",
        Error::Unreadable { .. } | Error::Unclear { .. } => "InputError",
        Error::InputChanged { .. } => "InputChangedError",
        Error::NoSuchKernel(_) => "KernelNotFoundError",
        Error::Tool(_) => "ToolError",
        Error::Hub { .. } => "HubError",
        Error::ForeignFolder { .. } | Error::OtherJob { .. } | Error::Busy { .. } => "FolderInUseError",
        Error::Unfinished { .. } => "UnfinishedIndexError",
        Error::BadIndex { .. } => "BadIndexError",
        Error::Io { .. } | Error::Report(_) => "StorageError",
        _ => "WarpwaveError",
    };
    raise_as(class, error)
}

pub fn from_json<T: DeserializeOwned>(text: &str) -> PyResult<T> {
    // By way of a value, so that the message has no line and column of a text that the user never saw.
    let parsed = serde_json::from_str(text).and_then(serde_json::from_value);
    parsed.map_err(|cause| raise(Error::Usage(format!("an option is wrong: {cause}"))))
}

pub fn to_json(value: &impl Serialize) -> PyResult<String> {
    serde_json::to_string(value).map_err(|cause| raise_as("WarpwaveError", cause))
}
