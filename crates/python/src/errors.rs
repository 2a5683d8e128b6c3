//! The resolver's errors as Python's ordinary exceptions, with advice that suits Python.

use std::io;

use pyo3::PyErr;
use pyo3::exceptions::{
    PyConnectionError, PyFileNotFoundError, PyOSError, PyRuntimeError, PyValueError,
};
use triad_resolver::Error;

pub(crate) fn of_data(error: triad_data::Error) -> PyErr {
    match &error {
        triad_data::Error::Io { cause, .. } => {
            io::Error::new(cause.kind(), error.to_string()).into()
        }
        _ => PyValueError::new_err(error.to_string()),
    }
}

pub(crate) fn of_resolver(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::UnknownModel(_) => PyFileNotFoundError::new_err(message),
        Error::Unavailable { cause, .. } => PyConnectionError::new_err(format!(
            "{cause}. A model downloads its encoder once. For a machine that cannot download, \
             open this model on another with TRIAD_CACHE set to a new folder, copy that folder, \
             and set TRIAD_CACHE to the copy"
        )),
        Error::Damaged { .. } | Error::Model(triad_models::Error::Fetch(_)) => {
            PyOSError::new_err(message)
        }
        Error::Model(triad_models::Error::NotCompiled(_)) => PyRuntimeError::new_err(format!(
            "{message}. For a wheel, give that flag to `maturin build`"
        )),
        Error::Model(triad_models::Error::NoDevice(_) | triad_models::Error::Device { .. }) => {
            PyRuntimeError::new_err(message)
        }
        _ => PyValueError::new_err(message),
    }
}
