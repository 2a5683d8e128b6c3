//! The JSON lines of e2e-coref: one object for each document.

pub(crate) mod dialects;
mod field;
mod subwords;
pub(crate) mod write;

use serde::Deserialize;
use serde_json::Value;

pub(crate) use self::field::ClusterChoice;
pub use self::field::ClusterField;
use super::{ParsedDocument, records};
use crate::document::{known, layer};
use crate::error::ContentError;
use crate::formats::ontonotes;
use crate::{Cause, Document, Entity, Mention, Span};

type Clusters = Vec<Vec<[usize; 2]>>;

#[derive(Deserialize)]
#[serde(expecting = "an object with `sentences`")]
struct Record {
    doc_key: Option<Label>,
    /// It stands in for `doc_key`, and is otherwise the user's own field.
    id: Option<Value>,
    sentences: Option<Vec<Vec<String>>>,
    speakers: Option<Vec<Vec<Option<String>>>>,
    clusters: Option<Clusters>,
    predicted_clusters: Option<Clusters>,
    subtoken_map: Option<Vec<usize>>,
    sentence_map: Option<Vec<usize>>,
    /// The words before they were split into subwords, in forks that keep them.
    tokens: Option<Value>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`doc_key` is neither a string nor a number")]
enum Label {
    Text(String),
    Number(serde_json::Number),
}

pub(super) fn parse(
    text: &str,
    choice: ClusterChoice,
) -> Result<Vec<ParsedDocument>, ContentError> {
    let field = match choice {
        ClusterChoice::Unambiguous => None,
        ClusterChoice::Only(field) | ClusterChoice::WordsOptional(field) => Some(field),
    };
    let read = |object: Result<records::Object<Record>, ContentError>| {
        let records::Object {
            line, mut value, ..
        } = object?;
        let parsed = match (value.sentences.take(), choice) {
            (Some(sentences), _) => (value.into_document(sentences, field))
                .map(|document| ParsedDocument::new(line, document)),
            (None, ClusterChoice::WordsOptional(_)) => value.into_wordless(line, field),
            (None, _) => Err(Cause::Malformed("missing field `sentences`".into())),
        };
        parsed.map_err(|cause| cause.at(line))
    };
    records::objects(text).map(read).collect()
}

impl Record {
    /// It is empty for a document that has none.
    fn id(&self) -> String {
        match (&self.doc_key, &self.id) {
            (Some(Label::Text(id)), _) | (None, Some(Value::String(id))) => id.clone(),
            (Some(Label::Number(id)), _) | (None, Some(Value::Number(id))) => id.to_string(),
            _ => String::new(),
        }
    }

    fn into_wordless(
        mut self,
        line: usize,
        field: Option<ClusterField>,
    ) -> Result<ParsedDocument, Cause> {
        if self.subtoken_map.is_some()
            || self.clusters.is_none() && self.predicted_clusters.is_none()
        {
            return Err(Cause::Malformed("missing field `sentences`".into()));
        }
        let spans = spans(&self.take_clusters(field)?, usize::MAX)?;
        Ok(ParsedDocument {
            wordless: Some(entities(spans)),
            ..ParsedDocument::new(line, Document::empty(self.id()))
        })
    }

    fn into_document(
        mut self,
        sentences: Vec<Vec<String>>,
        field: Option<ClusterField>,
    ) -> Result<Document, Cause> {
        let clusters = self.take_clusters(field)?;
        let speakers = self.take_speakers(&sentences)?;
        let mut spans = spans(&clusters, sentences.iter().map(Vec::len).sum())?;
        let (sentences, speakers) = match &self.subtoken_map {
            Some(map) => {
                let joined = subwords::join(&self, &sentences, map, speakers)?;
                for span in spans.iter_mut().flatten() {
                    *span = joined.words_of(*span)?;
                }
                (joined.sentences, joined.speakers)
            }
            None => (sentences, speakers),
        };

        let mut document = Document::empty(self.id());
        for sentence in sentences {
            document.push_sentence(
                sentence
                    .iter()
                    .map(|word| ontonotes::unescaped(word).to_owned()),
            );
        }
        if ontonotes::is_skeleton(&document.words) {
            return Err(Cause::Skeleton);
        }
        document.speakers = layer(speakers);
        document.genre = ontonotes::genre(&document.id);
        document.entities = entities(spans);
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
    fn take_speakers(&mut self, sentences: &[Vec<String>]) -> Result<Vec<Option<String>>, Cause> {
        let speakers = self.speakers.take().unwrap_or_default();
        if speakers.iter().all(Vec::is_empty) {
            return Ok(Vec::new());
        }
        check_length("speakers", speakers.len(), sentences.len())?;
        for (names, words) in speakers.iter().zip(sentences) {
            check_length("speakers", names.len(), words.len())?;
        }
        let names = speakers.iter().flatten();
        Ok(names.map(|name| name.as_deref().and_then(known)).collect())
    }
}

fn spans(clusters: &Clusters, words: usize) -> Result<Vec<Vec<Span>>, Cause> {
    (clusters.iter().filter(|cluster| !cluster.is_empty()))
        .map(|cluster| cluster.iter().map(|&ends| span(ends, words)).collect())
        .collect()
}

fn entities(spans: Vec<Vec<Span>>) -> Vec<Entity> {
    let entity = |spans: Vec<Span>| Entity::new(spans.into_iter().map(Mention::from).collect());
    spans.into_iter().map(entity).collect()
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
