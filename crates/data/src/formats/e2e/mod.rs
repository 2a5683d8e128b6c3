//! The JSON lines of e2e-coref: one object for each document.

mod pieces;

use serde::Deserialize;

use super::{Located, ontonotes};
use crate::document::layer;
use crate::error::Fault;
use crate::{Cause, Document, Entity, Mention, Span};

/// Which field of a JSON line holds the entities.
///
/// A prediction echoes its input, so it has both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClusterField {
    /// `clusters`, the annotation. A line without it has no entities.
    Gold,
    /// `predicted_clusters`, a system's output. A line without it is an error.
    Predicted,
}

type Clusters = Vec<Vec<[usize; 2]>>;

#[derive(Deserialize)]
#[serde(expecting = "an object with `doc_key` and `sentences`")]
struct Record {
    doc_key: String,
    sentences: Vec<Vec<String>>,
    speakers: Option<Vec<Vec<Option<String>>>>,
    clusters: Option<Clusters>,
    predicted_clusters: Option<Clusters>,
    subtoken_map: Option<Vec<usize>>,
    sentence_map: Option<Vec<usize>>,
    /// The words before they were cut into pieces, in forks that keep them.
    tokens: Option<serde_json::Value>,
}

/// With no `field`, reads `clusters` from lines that have nothing else.
pub(super) fn parse(text: &str, field: Option<ClusterField>) -> Result<Vec<Located>, Fault> {
    let mut records = serde_json::Deserializer::from_str(text).into_iter::<Record>();
    let mut documents = Vec::new();
    let (mut line, mut counted) = (1, 0);
    loop {
        let start = text.len() - text[records.byte_offset()..].trim_start().len();
        line += text[counted..start].matches('\n').count();
        counted = start;
        let Some(record) = records.next() else {
            return Ok(documents);
        };
        let record = record.map_err(|error| json_fault(&error, text, start, line))?;
        let document = record
            .into_document(field)
            .map_err(|cause| cause.at(line))?;
        documents.push(Located { line, document });
    }
}

/// Explains the failure of the record that starts at byte `start`, on `line`.
fn json_fault(error: &serde_json::Error, text: &str, start: usize, line: usize) -> Fault {
    // A line that is cut short fails only on the next one, so judge the line by itself. A lone
    // brace starts an indented object instead, which the error itself places best.
    let first_line = text[start..].lines().next().unwrap_or_default().trim_end();
    let is_cut = first_line != "{"
        && serde_json::from_str::<serde::de::IgnoredAny>(first_line).is_err_and(|e| e.is_eof());
    if is_cut || error.is_eof() {
        return Cause::Truncated("this JSON object is not finished".into()).at(line);
    }
    let message = error.to_string();
    let message = message
        .rsplit_once(" at line ")
        .map_or(&*message, |(message, _)| message);
    let column = error.column();
    Fault::malformed(
        error.line().max(line),
        format!("invalid JSON at column {column}: {message}"),
    )
}

impl Record {
    fn into_document(mut self, field: Option<ClusterField>) -> Result<Document, Cause> {
        let clusters = self.take_clusters(field)?;
        let speakers = self.take_speakers()?;
        let length = self.sentences.iter().map(Vec::len).sum();
        let mut spans: Vec<Vec<Span>> = (clusters.iter().filter(|cluster| !cluster.is_empty()))
            .map(|cluster| cluster.iter().map(|&ends| span(ends, length)).collect())
            .collect::<Result<_, _>>()?;
        let (sentences, speakers) = match &self.subtoken_map {
            Some(map) => {
                let joined = pieces::join(&self, map, speakers)?;
                for span in spans.iter_mut().flatten() {
                    *span = joined.words_of(*span)?;
                }
                (joined.sentences, joined.speakers)
            }
            None => (self.sentences, speakers),
        };

        let mut document = Document::empty(self.doc_key);
        for sentence in sentences {
            document.push_sentence(sentence.iter().map(|word| ontonotes::unescape(word)));
        }
        if ontonotes::is_skeleton(&document.words) {
            return Err(Cause::Skeleton);
        }
        document.speakers = layer(speakers);
        document.genre = ontonotes::genre(&document.id);
        let entity = |spans: Vec<Span>| Entity::new(spans.into_iter().map(Mention::from).collect());
        document.entities = spans.into_iter().map(entity).collect();
        Ok(document)
    }

    fn take_clusters(&mut self, field: Option<ClusterField>) -> Result<Clusters, Cause> {
        match (field, self.predicted_clusters.take()) {
            (None, Some(_)) => Err(Cause::AmbiguousClusters),
            (None | Some(ClusterField::Gold), _) => Ok(self.clusters.take().unwrap_or_default()),
            (Some(ClusterField::Predicted), clusters) => {
                clusters.ok_or_else(|| Cause::Malformed("there is no `predicted_clusters`".into()))
            }
        }
    }

    /// One speaker for each entry of `sentences`, or none at all.
    fn take_speakers(&mut self) -> Result<Vec<Option<String>>, Cause> {
        let speakers = self.speakers.take().unwrap_or_default();
        if speakers.iter().all(Vec::is_empty) {
            return Ok(Vec::new());
        }
        check_length("speakers", speakers.len(), self.sentences.len())?;
        for (names, words) in speakers.iter().zip(&self.sentences) {
            check_length("speakers", names.len(), words.len())?;
        }
        let names = speakers.iter().flatten();
        Ok(names
            .map(|name| name.as_deref().and_then(super::known))
            .collect())
    }
}

fn span([first, last]: [usize; 2], words: usize) -> Result<Span, Cause> {
    if first > last || last >= words {
        return Err(Cause::SpanOutOfRange { first, last, words });
    }
    Ok(Span::inclusive(first, last))
}

fn check_length(layer: &'static str, found: usize, expected: usize) -> Result<(), Cause> {
    if found != expected {
        return Err(Cause::LayerLength {
            layer,
            found,
            expected,
        });
    }
    Ok(())
}
