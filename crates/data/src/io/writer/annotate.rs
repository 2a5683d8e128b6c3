//! Writing an input with new entities in place of its own.

use std::collections::BTreeSet;

use super::Writer;
use crate::formats::annotated::{E2E_FIELDS, conll, conllu, e2e, json};
use crate::{Document, Entity, Format, Input, Mention, Span};

impl Writer {
    /// The next part of the output: a document with the given entities, whose mentions have scores.
    ///
    /// An input in the output's own format keeps its other columns, comments and fields. In
    /// e2e-coref's lines its own entities stay too, as `clusters`, beside `predicted_clusters`.
    /// JSON gains `text` and `entities`, and [`Input::check_fields`] says whether they are free.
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
        let source = (input.format == self.format).then(|| match input.format {
            Format::E2e => (input.members.clone().or_with("doc_key", &document.id())).line(),
            _ => input.source.clone(),
        });
        let source = source.as_deref();
        self.losses.add_fields(lost_fields(input, self.format), "");
        let name = (self.names_documents && !input.is_named).then_some(document.id());
        let losses = &mut self.losses;
        let out = match (self.format, source) {
            (Format::Json, _) => {
                let scores = entities.iter().flatten().copied().collect();
                // Raw text has no words of its own to keep.
                let has_words =
                    matches!(input.format, Format::Conll | Format::Conllu | Format::E2e);
                let base = input.kept_members();
                json::write::annotated(&document, base, has_words, &scores, losses)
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

/// The user's own fields of a JSON input that an output in `format` lacks.
fn lost_fields(input: &Input, format: Format) -> BTreeSet<String> {
    let is_lost = |name: &&str| match format {
        Format::Json if *name == "id" => {
            let id = input.members.shaped::<String>("id");
            input.members.has_value("doc_key")
                && !input.is_editable()
                && id.is_none_or(|id| id != input.document.id())
        }
        Format::Json => matches!(*name, "text" | "entities") && input.has_own(name),
        _ if format == input.format => false,
        _ => !E2E_FIELDS.contains(name) && !json::FIELDS.contains(name),
    };
    let names = input.members.names();
    names.filter(is_lost).map(String::from).collect()
}
