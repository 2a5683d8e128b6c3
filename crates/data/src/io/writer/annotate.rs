//! Writing an input with new entities in place of its own.

use std::collections::BTreeSet;

use super::Writer;
use crate::formats::annotated::{E2E_FIELDS, conll, conllu, e2e, json};
use crate::{Annotation, Document, Entity, Format, Input, Mention, ScoredEntity, Span};

const OWN_QUOTATIONS: &str = "the quotations of a record that has its own field `quotations`";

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
        let entity = |mentions: &Vec<_>| ScoredEntity::new(mentions.clone(), None);
        let annotation = Annotation::new(entities.iter().map(entity).collect(), None);
        self.annotate_with(input, &annotation)
    }

    /// An [`annotate`](Self::annotate) with types and quotations, which JSON and HTML hold.
    ///
    /// A JSON record that has a field `quotations` of its own keeps it, and the new quotations are
    /// among the [`losses`](Self::losses).
    ///
    /// # Panics
    ///
    /// If a mention or a quotation lies outside the document.
    pub fn annotate_with(&mut self, input: &Input, annotation: &Annotation) -> String {
        let entity = |entity: &ScoredEntity| {
            let mentions = entity.mentions.iter().map(|&(span, _)| Mention::from(span));
            Entity::new(mentions.collect()).with_type(entity.entity_type)
        };
        let mut document = Document {
            entities: annotation.entities.iter().map(entity).collect(),
            quotations: annotation.quotations.clone(),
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
                let mentions = annotation.entities.iter().flat_map(|one| &one.mentions);
                let scores = mentions.copied().collect();
                // Raw text has no words of its own to keep.
                let has_words =
                    matches!(input.format, Format::Conll | Format::Conllu | Format::E2e);
                let mut base = input.kept_members();
                if input.has_own("quotations") {
                    let found = document.quotations.take();
                    losses.add_if(found.is_some_and(|all| !all.is_empty()), OWN_QUOTATIONS);
                } else if base.has_value("quotations") {
                    // Their speakers are the entities that are being replaced.
                    base = base.without(&["quotations"]);
                }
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
        _ if *name == "quotations" => input.has_own(name),
        _ => !E2E_FIELDS.contains(name) && !json::FIELDS.contains(name),
    };
    let names = input.members.names();
    names.filter(is_lost).map(String::from).collect()
}
