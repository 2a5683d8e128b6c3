//! A system's entities for a split, and their JSON lines.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use triad_data::{Document, Span};
use triad_scoring::{Counts, score};

/// One line of a predictions file. Spans are inclusive word positions, as in e2e-coref.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Prediction {
    pub(crate) doc_key: String,
    pub(crate) predicted_clusters: Vec<Vec<[usize; 2]>>,
}

impl Prediction {
    pub(crate) fn new(document: &Document, clusters: &[Vec<Span>]) -> Self {
        let spans = |cluster: &Vec<Span>| cluster.iter().map(inclusive).collect();
        Self {
            doc_key: document.id().to_owned(),
            predicted_clusters: clusters.iter().map(spans).collect(),
        }
    }

    pub(crate) fn score(&self, key: &[Vec<[usize; 2]>]) -> Counts {
        score(key, &self.predicted_clusters)
    }
}

/// A document's true entities, in the form of a prediction's.
pub(crate) fn key(document: &Document) -> Vec<Vec<[usize; 2]>> {
    let spans = |entity: &Vec<Span>| entity.iter().map(inclusive).collect();
    document.clusters().iter().map(spans).collect()
}

pub(crate) fn inclusive(span: &Span) -> [usize; 2] {
    [span.start(), span.last()]
}

pub(crate) fn to_lines(predictions: &[Prediction]) -> Result<String> {
    let line = |prediction| Ok(serde_json::to_string(prediction)? + "\n");
    predictions.iter().map(line).collect()
}

pub(crate) fn from_lines(text: &str) -> Result<Vec<Prediction>> {
    Ok(serde_json::Deserializer::from_str(text)
        .into_iter()
        .collect::<Result<_, _>>()?)
}
