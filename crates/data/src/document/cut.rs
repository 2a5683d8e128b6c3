//! Dividing words, so that another text's mentions start and end between them.

use std::collections::BTreeSet;

use super::{Document, Layout};
use crate::{Entity, Span};

impl Document {
    /// The same document with its words divided at these bytes of its layout. The pieces of a word
    /// share its tag and speaker, and depend on the first.
    pub(crate) fn cut(&self, cuts: &BTreeSet<usize>) -> Self {
        let old = self.layout();
        let mut layout = Layout {
            text: old.text.clone(),
            words: Vec::new(),
        };
        // The first piece of each word, and the word of each piece.
        let (mut first, mut wholes) = (Vec::new(), Vec::new());
        for (word, bytes) in old.words.iter().enumerate() {
            first.push(wholes.len());
            let mut start = bytes.start;
            let inside = cuts.range(bytes.clone()).filter(|&&cut| cut > bytes.start);
            for &end in inside.chain([&bytes.end]) {
                layout.words.push(start..end);
                wholes.push(word);
                start = end;
            }
        }
        first.push(wholes.len());

        let widen = |span: Span| Span::new(first[span.start()], first[span.end()]);
        let entity = |entity: &Entity| {
            let moved = entity
                .mentions()
                .iter()
                .map(|m| m.moved(|span| Some(widen(span))));
            Entity::new(moved.collect())
        };
        let words = layout.words.iter().map(|bytes| &layout.text[bytes.clone()]);
        let mut cut = Self {
            words: words.map(String::from).collect(),
            sentences: self.sentences.iter().copied().map(widen).collect(),
            tags: spread(self.tags(), &wholes),
            speakers: spread(self.speakers(), &wholes),
            addressees: spread(self.addressees(), &wholes),
            dependencies: spread(self.dependencies(), &wholes),
            entities: self.entities.iter().map(entity).collect(),
            layout: Some(layout),
            ..self.clone()
        };
        for (piece, dependency) in cut.dependencies.iter_mut().flatten().enumerate() {
            dependency.governor = match first[wholes[piece]] {
                start if start < piece => Some(start),
                _ => dependency.governor.map(|word| first[word]),
            };
        }
        for phrase in cut.constituents.iter_mut().flatten() {
            phrase.span = widen(phrase.span);
        }
        cut
    }
}

fn spread<T: Clone>(layer: Option<&[T]>, wholes: &[usize]) -> Option<Vec<T>> {
    layer.map(|values| wholes.iter().map(|&word| values[word].clone()).collect())
}
