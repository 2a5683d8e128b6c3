//! Users' files, read as the command reads them and given back with edits.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use triad_data::{Cause, Encoding, Error, Format, InputReader, Inputs};

use crate::errors::of_data;

const NOT_POISONED: &str = "a reader returns its errors";

/// An iterator over a file's records.
#[pyclass(frozen)]
pub(crate) struct File(Mutex<Inputs>);

/// One document of a file.
#[pyclass(frozen, from_py_object)]
#[derive(Clone)]
pub(crate) struct Record(pub Arc<triad_data::Input>);

#[pymethods]
impl File {
    #[new]
    fn new(
        py: Python<'_>,
        path: PathBuf,
        format: Option<&str>,
        field: Option<String>,
        encoding: Option<&str>,
    ) -> PyResult<Self> {
        let mut reader = InputReader::default();
        if let Some(name) = format {
            reader = reader.expecting(format_named(name)?);
        }
        if let Some(name) = encoding {
            let refuse = |cause: Cause| PyValueError::new_err(cause.to_string());
            reader = reader.with_encoding(name.parse::<Encoding>().map_err(refuse)?);
        }
        let inputs = py.detach(|| reader.open(path)).map_err(of_data)?;
        Ok(Self(
            field.into_iter().fold(inputs, Inputs::with_field).into(),
        ))
    }

    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&self, py: Python<'_>) -> PyResult<Option<Record>> {
        match py.detach(|| self.0.lock().expect(NOT_POISONED).next()) {
            None
            | Some(Err(Error::Content {
                cause: Cause::NoDocuments,
                ..
            })) => Ok(None),
            Some(input) => Ok(Some(Record(input.map_err(of_data)?.into()))),
        }
    }

    /// What the file has after its last record.
    fn ending(&self) -> Vec<u8> {
        self.0.lock().expect(NOT_POISONED).ending()
    }
}

#[pymethods]
impl Record {
    #[getter]
    fn id(&self) -> &str {
        self.0.document().id()
    }

    #[getter]
    fn format(&self) -> &'static str {
        self.0.format().name()
    }

    #[getter]
    fn text(&self) -> String {
        self.0.document().layout().text().to_owned()
    }

    /// Its part of the file, with these code points replaced.
    fn edited(&self, edits: Vec<(usize, usize, String)>) -> PyResult<Vec<u8>> {
        let byte = byte_offsets(self.0.document().layout().text());
        let edits = edits
            .into_iter()
            .map(|(start, end, new)| (byte(start)..byte(end), new));
        self.0.edited(edits).map_err(of_data)
    }
}

/// Turns a position in code points into one in bytes.
pub(crate) fn byte_offsets(text: &str) -> impl Fn(usize) -> usize + use<> {
    let (starts, end) = (
        Vec::from_iter(text.char_indices().map(|(byte, _)| byte)),
        text.len(),
    );
    move |at| starts.get(at).copied().unwrap_or(end)
}

pub(crate) fn format_named(name: &str) -> PyResult<Format> {
    let found = Format::ALL.iter().find(|format| format.name() == name);
    found.copied().ok_or_else(|| {
        let names = Vec::from_iter(Format::ALL.iter().map(|format| format.name())).join(", ");
        PyValueError::new_err(format!("there is no format `{name}`: give one of {names}"))
    })
}

/// Writes the whole file or nothing.
#[pyfunction]
pub(crate) fn write_file(py: Python<'_>, path: PathBuf, content: &[u8]) -> PyResult<()> {
    let written = py.detach(|| triad_fetch::write_atomically(path, content));
    written.map_err(|error| PyOSError::new_err(error.to_string()))
}
