//! A resolution from an annotation that exists, and back.

use std::cmp::Reverse;
use std::collections::HashMap;

use triad_data::{Annotation, Document, EntityType, Offsets, ScoredEntity, Span};

use crate::{Entity, Quotation, Resolution};

/// A mention's start and end in code points, and its score.
type Place = (usize, usize, f32);

impl Resolution {
    /// A document's gold annotation, with every score 1. With it a text can be
    /// [rewritten](Self::rewrite) without a model. The names, types and quotations that the
    /// annotation gives are kept.
    pub fn of_annotation(document: Document) -> Self {
        let (given, clusters) = (document.entities(), document.clusters());
        let mut owners = HashMap::new();
        for (index, entity) in given.iter().enumerate() {
            for span in entity
                .mentions()
                .iter()
                .filter_map(triad_data::Mention::span)
            {
                owners.entry(span).or_insert(index);
            }
        }
        // The clusters are in another order than the given entities, and may be fewer.
        let sources = Vec::from_iter(clusters.iter().map(|spans| owners[&spans[0]]));
        let places: HashMap<usize, usize> = sources.iter().copied().zip(0..).collect();
        let entity = |(spans, &source): (&Vec<Span>, &usize)| {
            let mentions = spans.iter().map(|&span| (span, 1.0)).collect();
            ScoredEntity::new(mentions, given[source].entity_type())
        };
        let quotation = |quotation: &triad_data::Quotation| {
            let speaker = quotation.speaker.and_then(|source| places.get(&source));
            triad_data::Quotation::new(quotation.span, speaker.copied())
        };
        let annotation = Annotation::new(
            clusters.iter().zip(&sources).map(entity).collect(),
            (document.quotations()).map(|all| all.iter().map(quotation).collect()),
        );
        let mut resolution = Self::new(document, annotation, true);
        for (entity, source) in resolution.entities.iter_mut().zip(sources) {
            let given = &resolution.document.entities()[source];
            if let Some(name) = given.given_name() {
                let is_chosen = name != resolution.document.first_name_of(given);
                (entity.name, entity.has_given_name) = (name.to_owned(), is_chosen);
            }
        }
        resolution
    }

    /// An earlier resolution of `document`, from the type of each entity, and the offsets and
    /// scores of its mentions. Python keeps only those, so that a resolution can be pickled.
    #[doc(hidden)]
    pub fn restored(document: Document, entities: &[(Option<EntityType>, Vec<Place>)]) -> Self {
        let layout = document.layout();
        let offsets = Offsets::new(layout.text());
        let (mut firsts, mut lasts) = (HashMap::new(), HashMap::new());
        for word in 0..document.words().len() {
            let [start, end] = offsets.code_points(&layout.bytes(Span::new(word, word + 1)));
            firsts.insert(start.0, word);
            lasts.insert(end.0, word);
        }
        let mention = |&(start, end, score): &Place| {
            Some((
                Span::non_empty(*firsts.get(&start)?, lasts.get(&end)? + 1)?,
                score,
            ))
        };
        let group = |(entity_type, mentions): &(_, Vec<_>)| {
            let mut group = Vec::from_iter(mentions.iter().filter_map(mention));
            group.sort_by_key(|&(span, _)| span);
            ScoredEntity::new(group, *entity_type)
        };
        let annotation = Annotation::new(entities.iter().map(group).collect(), None);
        Self::new(document, annotation, true)
    }

    /// As if its resolver had [kept singletons](crate::Options::keep_singletons), so that a server
    /// needs one resolver for both settings.
    #[doc(hidden)]
    #[must_use]
    pub fn with_singletons(self) -> Self {
        let Annotation {
            mut entities,
            mut quotations,
            ..
        } = self.annotation();
        // As in the model's order, an outer span comes before those that start with it.
        let first = |entity: &ScoredEntity| {
            let span = entity.mentions.first().map(|&(span, _)| span);
            span.map(|span| (span.start(), Reverse(span.end())))
        };
        let kept = Vec::from_iter(entities.iter().map(first));
        entities.extend(self.singletons);
        entities.sort_by_key(first);
        for quotation in quotations.iter_mut().flatten() {
            let place = |old: usize| entities.partition_point(|one| first(one) < kept[old]);
            quotation.speaker = quotation.speaker.map(place);
        }
        Self::new(self.document, Annotation::new(entities, quotations), true)
    }

    /// What [`triad_data::Writer::annotate_with`] takes, to write this in any format.
    pub fn annotation(&self) -> Annotation {
        let entity = |entity: &Entity| {
            let mentions = entity.mentions.iter().map(|one| (one.words, one.score));
            ScoredEntity::new(mentions.collect(), entity.entity_type)
        };
        let quotation = |quotation: &Quotation| {
            triad_data::Quotation::new(quotation.words, quotation.speaker.map(|id| id - 1))
        };
        Annotation::new(
            self.entities.iter().map(entity).collect(),
            (self.quotations()).map(|all| all.iter().map(quotation).collect()),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_singleton_comes_back_before_an_entity_that_starts_it() {
        let document = Document::from_text("", "Ilse and Bram rowed until she said \"Stop\"");
        let entity = |spans: &[(usize, usize)]| {
            let mention = |&(start, end): &(usize, usize)| (Span::new(start, end), 1.0);
            ScoredEntity::new(spans.iter().map(mention).collect(), None)
        };
        let entities = [&[(0, 3)][..], &[(0, 1), (5, 6)], &[(2, 3)]].map(entity);
        let quotation = triad_data::Quotation::new(Span::new(7, 10), Some(1));
        let annotation = Annotation::new(entities.into(), Some(vec![quotation]));
        let [without, kept] =
            [false, true].map(|keeps| Resolution::new(document.clone(), annotation.clone(), keeps));
        assert_eq!(without.entities().len(), 1);
        assert_eq!(without.with_singletons(), kept);
    }
}
