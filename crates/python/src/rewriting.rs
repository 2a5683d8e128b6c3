//! The settings of rewriting, and the edits that they give.

use pyo3::prelude::*;
use triad_resolver::{Edit, Resolution, RewriteOptions};

use crate::documents::{Input, StoredEntity};
use crate::errors::of_resolver;
use crate::job::Job;

/// An edit's start, end, replacement, score, entity and source.
pub(crate) type EditFields = (usize, usize, String, f64, usize, Option<(usize, usize)>);

#[pyclass(frozen, from_py_object)]
#[derive(Clone)]
pub(crate) struct Rewriting(pub RewriteOptions);

#[pymethods]
impl Rewriting {
    #[new]
    fn new(min_score: f64, style: &str) -> PyResult<Self> {
        let options = RewriteOptions::default().style(style.parse().map_err(of_resolver)?);
        Ok(Self(options.min_score(min_score).map_err(of_resolver)?))
    }

    /// The edits of a document that was resolved before. No model runs.
    fn edits_of(
        &self,
        py: Python<'_>,
        input: Input,
        entities: Vec<StoredEntity>,
    ) -> PyResult<Vec<EditFields>> {
        let rewriting = self.clone();
        Job::run(py, move || Ok(rewriting.edits(&input.restore(entities)?)))
    }
}

impl Rewriting {
    pub fn edits(&self, resolution: &Resolution) -> Vec<EditFields> {
        let fields = |edit: Edit| {
            let source = edit.source.map(|source| (source.start.0, source.end.0));
            (
                edit.start.0,
                edit.end.0,
                edit.replacement,
                edit.score,
                edit.entity,
                source,
            )
        };
        resolution
            .rewrite_with(&self.0)
            .edits
            .into_iter()
            .map(fields)
            .collect()
    }
}
