//! The list of a document's entities, beside its text.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use super::markup::Escaped;
use crate::error::excerpt;
use crate::{Document, Entity, EntityType, Mention};

/// The most frequent entities have the colours `c1` and so on of the style sheet.
const COLOURS: usize = 10;
/// A strip divides the document into so many parts, and the highest bar has so many units.
const STRIP_PARTS: usize = 100;
const STRIP_HEIGHT: usize = 10;

pub(super) struct Cast<'a> {
    document: &'a Document,
    /// The indices of the entities, the most mentioned first.
    order: Vec<usize>,
    names: Vec<String>,
    /// For each entity, the number of its quotations.
    said: Vec<usize>,
}

impl<'a> Cast<'a> {
    pub fn new(document: &'a Document) -> Self {
        let entities = document.entities();
        let mut order = Vec::from_iter(0..entities.len());
        order.sort_by_key(|&at| Reverse(entities[at].mentions().len()));
        let mut said = vec![0; entities.len()];
        for quotation in document.quotations().into_iter().flatten() {
            if let Some(count) = quotation.speaker.and_then(|at| said.get_mut(at)) {
                *count += 1;
            }
        }
        let name = |entity: &Entity| excerpt(&document.name_of(entity));
        Self {
            document,
            order,
            names: entities.iter().map(name).collect(),
            said,
        }
    }

    pub fn name(&self, entity: usize) -> Option<&str> {
        self.names.get(entity).map(String::as_str)
    }

    /// The class that gives an entity its colour.
    pub fn class(&self, entity: usize) -> String {
        let rank = self.order.iter().take(COLOURS).position(|&at| at == entity);
        rank.map_or_else(|| "quiet".into(), |rank| format!("c{}", rank + 1))
    }

    pub fn panel(&self) -> String {
        let (count, filter) = (self.order.len(), self.filter());
        let mut out = format!(
            "<details class=\"cast\"><summary>Cast <small>{count}</small></summary>\n\
             <div class=\"find\"><input type=\"search\" placeholder=\"Find a name\" \
             aria-label=\"Find a name\">{filter}</div>\n<div class=\"rows\">\n"
        );
        out.extend(self.order.iter().map(|&entity| self.row(entity)));
        out + "</div></details>\n"
    }

    /// It offers the types that the document has.
    fn filter(&self) -> String {
        let entities = self.document.entities().iter();
        let types = BTreeSet::from_iter(entities.filter_map(Entity::entity_type));
        let option = |&one: &EntityType| {
            format!("<option value=\"{}\">{}</option>", one.name(), plural(one))
        };
        match String::from_iter(types.iter().map(option)) {
            options if options.is_empty() => options,
            options => format!(
                "<select aria-label=\"Type\"><option value=\"\">All types</option>{options}</select>"
            ),
        }
    }

    fn row(&self, at: usize) -> String {
        let (entity, name) = (&self.document.entities()[at], &self.names[at]);
        let entity_type = entity.entity_type().map(EntityType::name);
        let said = match self.said[at] {
            0 => None,
            1 => Some("1 quotation".into()),
            many => Some(format!("{many} quotations")),
        };
        let facts = [entity_type, self.document.pronouns(entity), said.as_deref()];
        let facts = Vec::from_iter(facts.into_iter().flatten()).join(" · ");
        let mut aliases = self.document.aliases(entity);
        aliases.retain(|alias| alias != name);
        let aliases = match aliases.join(", ") {
            aliases if aliases.is_empty() => aliases,
            aliases => format!("<i title=\"{0}\">{0}</i> ", Escaped(&aliases)),
        };
        format!(
            "<button data-entity=\"e{}\" class=\"{}\" data-type=\"{}\"><b>{}</b> \
             <small>×{}</small> {aliases}<span>{facts}</span>{}</button>\n",
            at + 1,
            self.class(at),
            entity_type.unwrap_or_default(),
            Escaped(name),
            entity.mentions().len(),
            self.strip(entity),
        )
    }

    /// A bar for each part of the document that mentions the entity, the higher the more often.
    fn strip(&self, entity: &Entity) -> String {
        let (mut counts, words) = (BTreeMap::new(), self.document.words().len());
        for span in entity.mentions().iter().filter_map(Mention::span) {
            *counts
                .entry(span.start() * STRIP_PARTS / words)
                .or_insert(0) += 1;
        }
        let (mut bars, most) = (String::new(), counts.values().copied().max().unwrap_or(1));
        for (part, count) in counts {
            // One mention must still show.
            let height = 2 + (STRIP_HEIGHT - 2) * count / most;
            let _ = write!(bars, "M{part}.5 {STRIP_HEIGHT}v-{height}");
        }
        format!(
            "<svg viewBox=\"0 0 {STRIP_PARTS} {STRIP_HEIGHT}\" preserveAspectRatio=\"none\" \
             aria-hidden=\"true\"><path d=\"{bars}\"/></svg>"
        )
    }
}

fn plural(entity_type: EntityType) -> &'static str {
    match entity_type {
        EntityType::Person => "People",
        EntityType::Organisation => "Organisations",
        EntityType::Location => "Places",
        EntityType::Geopolitical => "Towns, countries",
        EntityType::Facility => "Buildings, roads",
        EntityType::Vehicle => "Vehicles",
        EntityType::Other => "Other things",
    }
}
