//! Writing JSON lines with a text and character offsets.

use std::collections::HashMap;

use serde::Serialize;

use super::Ends;
use super::offsets::{CodePoint, Offsets};
use super::quotations::WrittenQuotation;
use crate::document::Layout;
use crate::formats::Losses;
use crate::formats::annotated::members::Members;
use crate::formats::annotated::records::{Fields, Object, to_json};
use crate::{Document, Entity, EntityType, MentionKind, Quotation, Span};

type Scores = HashMap<Span, f32>;

#[derive(Serialize)]
struct NamedEntity<'a> {
    id: usize,
    name: String,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    entity_type: Option<EntityType>,
    aliases: Vec<String>,
    pronouns: Option<&'static str>,
    mentions: Vec<QuotedMention<'a>>,
}

#[derive(Serialize)]
struct QuotedMention<'a> {
    start: CodePoint,
    end: CodePoint,
    text: &'a str,
    kind: MentionKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
}

pub fn document(document: &Document, losses: &mut Losses) -> String {
    annotated(document, Members::default(), true, &Scores::new(), losses)
}

/// The document with scores for its mentions. It is written over the members of `base`. With
/// `has_words`, it also has its words and their speakers.
pub fn annotated(
    document: &Document,
    base: Members,
    has_words: bool,
    scores: &Scores,
    losses: &mut Losses,
) -> String {
    let layout = document.layout();
    let offsets = Offsets::new(layout.text());
    let entities = entities(document, (&layout, &offsets), scores, losses);
    let base = base.or_set("text", layout.text());
    let mut line = (base.or_with("id", &document.id())).with("entities", &entities);
    if let Some(given) = document.quotations() {
        let quotations = quotations(given, &entities, (&layout, &offsets));
        line = line.with("quotations", &quotations);
    }
    let sentences = || document.sentences().iter();
    if has_words && !line.has_value("words") {
        let ends = |word| offsets.code_points(&layout.bytes(Span::new(word, word + 1)));
        let words = sentences().map(|sentence| sentence.range().map(ends).collect());
        line = line.with("words", &Vec::<Vec<Ends>>::from_iter(words));
    }
    if let Some(names) = document
        .speakers()
        .filter(|_| has_words && !line.has_value("speakers"))
    {
        let names = sentences().map(|sentence| &names[sentence.range()]);
        line = line.with("speakers", &Vec::from_iter(names));
    }
    line.line()
}

/// Keeps every field, and adds those that Triad writes.
pub fn echo(object: &Object<Fields>, document: &Document, out: &mut String) {
    let layout = document.layout();
    let entities = || {
        let offsets = Offsets::new(layout.text());
        to_json(&entities(
            document,
            (&layout, &offsets),
            &Scores::new(),
            &mut Losses::default(),
        ))
    };
    let (id, text) = (|| to_json(&document.id()), || to_json(&layout.text()));
    object.echo(
        &[("id", &id), ("text", &text), ("entities", &entities)],
        out,
    );
}

/// A speaker that is not among the written `entities` is unknown.
fn quotations(
    given: &[Quotation],
    entities: &[NamedEntity],
    (layout, offsets): (&Layout, &Offsets),
) -> Vec<WrittenQuotation> {
    let is_written = |id: &usize| entities.binary_search_by_key(id, |one| one.id).is_ok();
    let quotation = |quotation: &Quotation| {
        let [start, end] = offsets.code_points(&layout.bytes(quotation.span));
        WrittenQuotation {
            start,
            end,
            speaker: quotation.speaker.map(|at| at + 1).filter(is_written),
        }
    };
    given.iter().map(quotation).collect()
}

fn entities<'a>(
    document: &Document,
    (layout, offsets): (&'a Layout, &Offsets),
    scores: &Scores,
    losses: &mut Losses,
) -> Vec<NamedEntity<'a>> {
    let entity = |(id, entity): (usize, &Entity)| {
        let mut mentions = Vec::new();
        for span in losses.spans(entity) {
            let bytes = layout.bytes(span);
            let [start, end] = offsets.code_points(&bytes);
            let read_back = layout.touched(&layout.prose_bytes(span));
            if read_back != Some(span) {
                losses.count("empty words at the ends of mentions");
            }
            let text = &layout.text()[bytes];
            if read_back.is_some() {
                let score = scores
                    .get(&span)
                    .map(|&score| (f64::from(score) * 100.0).round() / 100.0);
                mentions.push(QuotedMention {
                    start,
                    end,
                    text,
                    kind: document.kind(&span.into()),
                    score,
                });
            }
        }
        (!mentions.is_empty()).then(|| NamedEntity {
            id,
            name: document.name_of(entity),
            entity_type: entity.entity_type(),
            aliases: document.aliases(entity),
            pronouns: document.pronouns(entity),
            mentions,
        })
    };
    (1..).zip(document.entities()).filter_map(entity).collect()
}
