//! Splitting words, so that mentions given as character offsets fall on word boundaries.

use std::collections::BTreeSet;

use super::{Document, Layout, unhyphenated};
use crate::{Entity, Span};

impl Document {
    /// A copy whose words are split at these bytes of its layout. The parts of a word share its tag
    /// and speaker, and depend on the first part.
    pub(crate) fn split_words_at(&self, cuts: &BTreeSet<usize>) -> Self {
        let old = self.layout();
        let mut layout = Layout {
            text: old.text.clone(),
            words: Vec::new(),
            source: old.source.clone(),
        };
        // The first part of each word, and the word of each part.
        let (mut first, mut word_of_part) = (Vec::new(), Vec::new());
        for (word, bytes) in old.words.iter().enumerate() {
            first.push(word_of_part.len());
            let mut start = bytes.start;
            let inside = cuts.range(bytes.clone()).filter(|&&cut| cut > bytes.start);
            for &end in inside.chain([&bytes.end]) {
                layout.words.push(start..end);
                word_of_part.push(word);
                start = end;
            }
        }
        first.push(word_of_part.len());

        let widen = |span: Span| Span::new(first[span.start()], first[span.end()]);
        let entity = |entity: &Entity| {
            let moved = entity
                .mentions()
                .iter()
                .map(|mention| mention.remapped(|span| Some(widen(span))));
            Entity::new(moved.collect()).with_type(entity.entity_type)
        };
        let words = layout.words.iter().map(|bytes| &layout.text[bytes.clone()]);
        let mut split = Self {
            words: words.map(unhyphenated).collect(),
            sentences: self.sentences.iter().copied().map(widen).collect(),
            tags: spread(self.tags(), &word_of_part),
            speakers: spread(self.speakers(), &word_of_part),
            addressees: spread(self.addressees(), &word_of_part),
            dependencies: spread(self.dependencies(), &word_of_part),
            entities: self.entities.iter().map(entity).collect(),
            layout: Some(layout),
            ..self.clone()
        };
        for (part, dependency) in split.dependencies.iter_mut().flatten().enumerate() {
            dependency.governor = match first[word_of_part[part]] {
                start if start < part => Some(start),
                _ => dependency.governor.map(|word| first[word]),
            };
        }
        for phrase in split.constituents.iter_mut().flatten() {
            phrase.span = widen(phrase.span);
        }
        for quotation in split.quotations.iter_mut().flatten() {
            quotation.span = widen(quotation.span);
        }
        split
    }
}

fn spread<T: Clone>(layer: Option<&[T]>, word_of_part: &[usize]) -> Option<Vec<T>> {
    layer.map(|values| {
        word_of_part
            .iter()
            .map(|&word| values[word].clone())
            .collect()
    })
}
