//! Writing an input with new entities in place of its own.

use super::Writer;
use crate::formats::annotated::members::Members;
use crate::formats::annotated::records::to_json;
use crate::formats::annotated::{conll, conllu, e2e, json};
use crate::{Document, Entity, Format, Input, Mention, Span};

impl Writer {
    /// The next part of the output: a document with the given entities, whose mentions have scores.
    ///
    /// An input in the output's own format keeps its other columns, comments and fields. In
    /// e2e-coref's lines its own entities stay too, as `clusters`, beside `predicted_clusters`.
    ///
    /// # Panics
    ///
    /// If a mention lies outside the document.
    pub fn annotate(&mut self, input: &Input, entities: &[Vec<(Span, f32)>]) -> String {
        let entity = |mentions: &Vec<(Span, f32)>| {
            Entity::new(
                mentions
                    .iter()
                    .map(|&(span, _)| Mention::from(span))
                    .collect(),
            )
        };
        let document = Document {
            entities: entities.iter().map(entity).collect(),
            ..input.document.clone()
        };
        let source = (input.format == self.format).then_some(input.source.as_str());
        let name = (self.names_documents && !input.is_named).then_some(document.id());
        let losses = &mut self.losses;
        let out = match (self.format, source) {
            (Format::Json, _) => {
                let scores = entities.iter().flatten().copied().collect();
                // Raw text has no words of its own to keep.
                let base = source.or((input.format == Format::Text).then_some("{}"));
                json::write::annotated(&document, base.map(Members::of), &scores, losses)
            }
            (Format::E2e, _) => e2e::write::annotated(&input.document, source, &document, losses),
            (Format::Conll, Some(source)) => conll::source::patch(source, &document, name, losses),
            (Format::Conllu, Some(source)) => {
                conllu::patch::document(source, &document, name, self.entities, losses)
            }
            _ => return self.write_document(&document),
        };
        self.count(&document);
        out
    }
}

impl Input {
    /// A JSON line with its id, any other fields that it came with, and those of `more`.
    ///
    /// # Panics
    ///
    /// If `more` cannot be written as JSON.
    pub fn json_line(&self, more: &impl serde::Serialize) -> String {
        let source = if self.format == Format::Json {
            &self.source
        } else {
            "{}"
        };
        let members = Members::of(source).or_with("id", &self.document.id());
        members.with_all(Members::of(&to_json(more))).line()
    }
}
