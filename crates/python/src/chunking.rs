//! The settings of chunking, and the chunks that they give.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use triad_resolver::{Chunk, ChunkOptions, records};

use crate::documents::{Input, StoredEntity};
use crate::errors::of_data;
use crate::job::Job;
use crate::rewriting::Rewriting;

#[pyclass(frozen)]
pub(crate) struct Chunking(ChunkOptions);

#[pymethods]
impl Chunking {
    #[new]
    fn new(words: usize, overlap: usize, rewriting: Rewriting) -> PyResult<Self> {
        match ChunkOptions::new(words, overlap) {
            Ok(options) => Ok(Self(options.rewriting(rewriting.0))),
            Err(error) => Err(PyValueError::new_err(error.to_string())),
        }
    }

    /// The command's lines for a document that was resolved before. No model runs. A file's record
    /// has an id of its own, in place of `id`.
    fn lines_of(
        &self,
        py: Python<'_>,
        input: Input,
        entities: Vec<StoredEntity>,
        id: String,
    ) -> PyResult<Vec<String>> {
        let options = self.0.clone();
        Job::run(py, move || {
            let record = input.record().cloned();
            let resolution = input.restore(entities)?;
            if let Some(record) = record {
                let lines = records::chunk(&record.0, &resolution, &options);
                return Ok(lines.map_err(of_data)?.collect());
            }
            let chunks = resolution.chunks_with(&options);
            Ok(chunks.iter().map(|chunk| line(chunk, &id)).collect())
        })
    }
}

fn line(chunk: &Chunk, document: &str) -> String {
    let mut line = serde_json::json!(chunk);
    line["id"] = chunk.id(document).into();
    line["document"] = document.into();
    line.to_string()
}
