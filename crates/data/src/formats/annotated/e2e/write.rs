//! Writing e2e-coref's JSON lines.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{ClusterField, Clusters};
use crate::formats::Losses;
use crate::formats::annotated::members::Members;
use crate::formats::annotated::records::{Fields, Object, to_json};
use crate::{Document, Span};

#[derive(Serialize)]
struct Line<'a> {
    doc_key: &'a str,
    sentences: Vec<&'a [String]>,
    /// Written even if none is known, because e2e-coref needs the field.
    speakers: Vec<Vec<&'a str>>,
    clusters: Clusters,
}

pub fn document(document: &Document, losses: &mut Losses) -> String {
    let sentences = || document.sentences().iter().copied().map(Span::range);
    let speaker = |word: usize| document.speakers().and_then(|names| names[word].as_deref());
    let speakers = sentences().map(|words| words.map(|at| speaker(at).unwrap_or("-")).collect());
    let line = Line {
        doc_key: document.id(),
        sentences: sentences().map(|words| &document.words()[words]).collect(),
        speakers: speakers.collect(),
        clusters: clusters(document, losses),
    };
    to_json(&line) + "\n"
}

/// The `source` line of `original`, or else a new one, with the entities of `predicted`.
pub fn annotated(
    original: &Document,
    source: Option<&str>,
    predicted: &Document,
    losses: &mut Losses,
) -> String {
    // Positions in a line with a `subtoken_map` count subwords, not words.
    let kept = source
        .map(Members::of)
        .filter(|line| !line.has_value("subtoken_map"));
    // An empty list would pass for an annotation.
    let absent = original
        .entities()
        .is_empty()
        .then_some(ClusterField::Gold.name());
    let line =
        kept.unwrap_or_else(|| Members::of(&document(original, losses)).without(absent.as_slice()));
    (line.with(ClusterField::Predicted.name(), &clusters(predicted, losses))).line()
}

/// Keeps every field, and adds `doc_key` and `clusters` if it lacks them.
pub fn echo(object: &Object<Fields>, document: &Document, out: &mut String) {
    let clusters = || to_json(&clusters(document, &mut Losses::default()));
    let id = || to_json(&document.id());
    object.echo(&[("doc_key", &id), ("clusters", &clusters)], out);
}

/// What the lines hold beyond a [`Document`].
pub fn record_losses(fields: &BTreeSet<String>, read: Option<ClusterField>, losses: &mut Losses) {
    let clusters = read.map_or("", ClusterField::name);
    let id = if fields.contains("doc_key") {
        "doc_key"
    } else {
        "id"
    };
    losses.add_fields(
        fields.clone(),
        &format!("{id} sentences speakers {clusters}"),
    );
}

fn clusters(document: &Document, losses: &mut Losses) -> Clusters {
    let ends = |spans: Vec<Span>| {
        spans
            .iter()
            .map(|span| [span.start(), span.last()])
            .collect()
    };
    let entities = document
        .entities()
        .iter()
        .map(|entity| losses.spans(entity));
    entities
        .filter(|spans| !spans.is_empty())
        .map(ends)
        .collect()
}
