//! Whether two predicted mentions corefer, by a document's annotation.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use triad_data::{Document, MentionKind, Span};

use super::phrases::{Words, name_among};
use crate::ScoredSpan;

/// A document's gold entities, in which a predicted mention is found by its span, or else by its
/// head word. A mention that lacks a modifier or an apposition still means the same thing.
pub struct GoldEntities<'a> {
    document: &'a Document,
    words: Words<'a>,
    by_span: HashMap<Span, usize>,
    by_head: HashMap<usize, usize>,
    /// Each entity with the head words of its proper names.
    names: HashSet<(usize, &'a str)>,
}

impl<'a> GoldEntities<'a> {
    /// The annotation of `document`.
    pub fn new(document: &'a Document) -> Self {
        let mut gold = Self {
            document,
            words: Words::new(document),
            by_span: HashMap::new(),
            by_head: HashMap::new(),
            names: HashSet::new(),
        };
        let mut mentions = Vec::new();
        for (entity, spans) in document.clusters().into_iter().enumerate() {
            mentions.extend(spans.into_iter().map(|span| (span, entity)));
        }
        // Of "Ilse" and "Ilse and Bram", which share a head, the shorter comes last and keeps it.
        mentions.sort_by_key(|(span, _)| Reverse(span.len()));
        for (span, entity) in mentions {
            gold.by_span.insert(span, entity);
            for part in [span, gold.core(span)] {
                gold.by_head.insert(gold.words.head(part), entity);
                gold.names
                    .extend(gold.proper_name(part).map(|name| (entity, name)));
            }
        }
        gold
    }

    /// The score of each mention of a predicted entity but its name, and whether it corefers with
    /// that name.
    pub fn judge(&self, entity: &[ScoredSpan]) -> Vec<(f32, bool)> {
        let spans = Vec::from_iter(entity.iter().map(|mention| mention.span));
        let name = spans[name_among(self.document, &spans).0];
        let others = entity.iter().filter(|mention| mention.span != name);
        (others.map(|mention| (mention.score, self.corefer(mention.span, name)))).collect()
    }

    /// Whether `mention` refers to what `name` does. A proper name that the annotators left out, as
    /// they do in a title or a compound, stands for any entity that has it.
    pub fn corefer(&self, mention: Span, name: Span) -> bool {
        let Some(entity) = self.entity(mention) else {
            return false;
        };
        let has_name = |word| self.names.contains(&(entity, word));
        match self.entity(name) {
            Some(named) => named == entity,
            None => self.proper_name(self.core(name)).is_some_and(has_name),
        }
    }

    /// An index into the document's [`clusters`](Document::clusters).
    pub fn entity(&self, span: Span) -> Option<usize> {
        let by_head = |span| self.by_head.get(&self.words.head(span));
        let found = self.by_span.get(&span).or_else(|| by_head(self.core(span)));
        found.or_else(|| by_head(span)).copied()
    }

    fn core(&self, span: Span) -> Span {
        self.document.name([span]).unwrap_or(span)
    }

    fn proper_name(&self, span: Span) -> Option<&'a str> {
        let is_name = self.document.kind(&span.into()) == MentionKind::Name;
        is_name.then(|| self.document.words()[self.words.head(span)].as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_is_found_whole_or_by_its_head() {
        let words = "the man in grey and Ilse left . they sang , he and Ilse".split(' ');
        let [man, both, they, he] =
            [(0, 4), (0, 6), (8, 9), (11, 12)].map(|(a, b)| Span::new(a, b));
        let builder = Document::builder("").sentence(words);
        let document = builder
            .entity([man, he])
            .entity([both, they])
            .build()
            .unwrap();
        let gold = GoldEntities::new(&document);
        assert!(gold.corefer(both, they) && !gold.corefer(both, he));
        assert!(gold.corefer(Span::new(0, 2), he) && !gold.corefer(Span::new(0, 2), they));
        assert!(!gold.corefer(Span::new(5, 6), Span::new(13, 14)));
    }
}
