//! The labels that GUM and LitBank have beside coreference: entity types, quotations and speakers.
//!
//! This module is public only so that Triad's other crates can use it. It is no part of the stable
//! API.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::gum::{self, Layer};
use super::{Corpus, Locations, litbank};
use crate::error::ContentError;
use crate::{Document, Entity, EntityType, Error, Quotation, Span, Split, read_text};

/// A document, and for each of its entities the types that the annotation allows. GUM has one label
/// for all places, and one for vehicles and other objects.
pub type Typed = (Document, Vec<Vec<EntityType>>);

/// A split of GUM, with singletons.
pub fn gum(locations: &Locations, split: Split) -> Result<Vec<Typed>, Error> {
    let folder = (locations.find("gum", &gum::pin(Layer::Full))?).join(Layer::Full.folder());
    let typed = |document: &Document| {
        let text = read_text(folder.join(format!("{}.conllu", document.id())))?;
        Ok((document.clone(), gum_types(&text)))
    };
    Corpus::load(&"gum".into(), locations)?
        .split(split)
        .iter()
        .map(typed)
        .collect()
}

/// In the order in which the entities are first named, as the CoNLL-U reader has them.
fn gum_types(conllu: &str) -> Vec<Vec<EntityType>> {
    use EntityType::*;
    let rows = conllu.lines().filter(|line| !line.starts_with('#'));
    let attributes = rows
        .filter_map(|row| row.rsplit('\t').next())
        .flat_map(|misc| misc.split('|'));
    let cells = attributes.filter_map(|attribute| attribute.strip_prefix("Entity="));
    let mut seen = HashSet::new();
    let types = |opening| {
        let mut fields = str::split(opening, '-');
        seen.insert(fields.next()).then(|| match fields.next() {
            Some("person") => vec![Person],
            Some("organization") => vec![Organisation],
            Some("place") => vec![Location, Geopolitical, Facility],
            Some("object") => vec![Vehicle, Other],
            _ => vec![Other],
        })
    };
    cells
        .flat_map(|cell| cell.split('(').skip(1))
        .filter_map(types)
        .collect()
}

/// A split of LitBank's fold 0, whose entities have types and whose documents have quotations.
pub fn litbank(locations: &Locations, split: Split) -> Result<Vec<Document>, Error> {
    let checkout = locations.find("litbank", &litbank::labels_pin())?;
    let labelled = |document: &Document| {
        let name = format!(
            "{}.ann",
            document.id().strip_suffix("_0").unwrap_or(document.id())
        );
        let mut standoff = Standoff::default();
        for folder in litbank::LABELS {
            standoff.read(&checkout.join(folder).join(&name), document)?;
        }
        Ok(standoff.onto(document))
    };
    Corpus::load(&"litbank".into(), locations)?
        .split(split)
        .iter()
        .map(labelled)
        .collect()
}

/// The lines of one excerpt's `.ann` files.
#[derive(Default)]
struct Standoff {
    /// Of mentions and quotations, by their ids.
    spans: HashMap<String, Span>,
    types: HashMap<Span, EntityType>,
    quotations: Vec<String>,
    /// The name of each mention's entity, and of each quotation's speaker.
    names: HashMap<String, String>,
}

impl Standoff {
    fn read(&mut self, path: &Path, document: &Document) -> Result<(), Error> {
        for (number, line) in (1..).zip(read_text(path)?.lines()) {
            self.add(&Vec::from_iter(line.split('\t')), document)
                .ok_or_else(|| {
                    let error =
                        ContentError::malformed(number, "this line does not fit its excerpt");
                    error.in_file(path.display().to_string())
                })?;
        }
        Ok(())
    }

    fn add(&mut self, fields: &[&str], document: &Document) -> Option<()> {
        let word = |at: usize| {
            let sentence = document
                .sentences()
                .get(fields.get(at)?.parse::<usize>().ok()?)?;
            sentence.range().nth(fields.get(at + 1)?.parse().ok()?)
        };
        let span = || Span::non_empty(word(2)?, word(4)? + 1);
        match *fields {
            ["MENTION", id, .., label, _] => {
                self.types.insert(span()?, EntityType::named(label)?);
                self.spans.insert(id.into(), span()?);
            }
            ["QUOTE", id, ..] => {
                self.spans.insert(id.into(), span()?);
                self.quotations.push(id.into());
            }
            ["COREF" | "ATTRIB", id, name] => _ = self.names.insert(id.into(), name.into()),
            _ => {}
        }
        Some(())
    }

    fn onto(&self, document: &Document) -> Document {
        let clusters = document.clusters();
        let mut entity_of = HashMap::new();
        for (index, cluster) in clusters.iter().enumerate() {
            entity_of.extend(cluster.iter().map(|span| (span, index)));
        }
        let mut named = HashMap::new();
        for (id, name) in self
            .names
            .iter()
            .filter(|(id, _)| !self.quotations.contains(id))
        {
            if let Some(&index) = self.spans.get(id).and_then(|span| entity_of.get(span)) {
                let first = named.entry(name).or_insert(index);
                *first = index.min(*first);
            }
        }
        let quotation = |id: &String| {
            let speaker = self.names.get(id).and_then(|name| named.get(name));
            Quotation::new(self.spans[id], speaker.copied())
        };
        let mut quotations = Vec::from_iter(self.quotations.iter().map(quotation));
        quotations.sort_by_key(|quotation| quotation.span.outer_first());
        // A few entities have mentions of two types.
        let entity = |cluster: &Vec<Span>| {
            let types = Vec::from_iter(cluster.iter().filter_map(|span| self.types.get(span)));
            let count = |one: &&EntityType| types.iter().filter(|&other| other == one).count();
            let commonest = types.iter().copied().max_by_key(count).copied();
            Entity::new(cluster.iter().map(|&span| span.into()).collect()).with_type(commonest)
        };
        Document {
            entities: clusters.iter().map(entity).collect(),
            quotations: Some(quotations),
            ..document.clone()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "needs the corpora in TRIAD_DATA"]
    fn every_entity_has_a_type_and_nearly_every_quotation_a_speaker() {
        let locations = &Locations::from_env();
        let books = Split::ALL
            .map(|split| litbank(locations, split).unwrap())
            .concat();
        assert!((books.iter().flat_map(Document::entities)).all(|one| one.entity_type().is_some()));
        let quotations = Vec::from_iter(books.iter().flat_map(|book| book.quotations().unwrap()));
        let attributed = quotations
            .iter()
            .filter(|one| one.speaker.is_some())
            .count();
        assert!(
            quotations.len() == 1765 && attributed > 1740,
            "{attributed} of {}",
            quotations.len()
        );
        for (document, types) in gum(locations, Split::Dev).unwrap() {
            assert_eq!(types.len(), document.entities().len());
            for (entity, types) in document.entities().iter().zip(types) {
                let is_i = |mention| document.quote(mention) == "I";
                assert!(!entity.mentions().iter().any(is_i) || types == [EntityType::Person]);
            }
        }
    }
}
