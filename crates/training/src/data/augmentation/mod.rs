//! Data augmentation: swapping names, swapping genders, assigning occupations and dropping speakers.

mod gender;
mod names;
mod occupations;
#[cfg(test)]
mod tests;

use std::iter::repeat_n;

use triad_data::{Document, Span};
use triad_models::SeededRng;

use self::names::GivenNames;
use crate::Error;
use crate::config::AugmentationConfig;

/// The resolution at which probabilities are drawn.
const RESOLUTION: usize = 1 << 20;

pub(crate) struct Augmenter {
    config: AugmentationConfig,
    names: GivenNames,
}

/// The changes that were drawn for one text. They apply to any annotation of it.
#[derive(Debug)]
pub(crate) struct Augmentation {
    /// What each word becomes. The first word of a replaced phrase has all of its replacement.
    words: Vec<Vec<String>>,
    drops_speakers: bool,
}

impl Augmenter {
    /// The names that it swaps are those of the training documents.
    pub(crate) fn new<'a>(
        config: AugmentationConfig,
        train: impl Iterator<Item = &'a Document>,
    ) -> Self {
        let swaps = config.swap_names > 0.0 || config.swap_genders > 0.0;
        let names = GivenNames::collect(train.filter(|_| swaps));
        Self { config, names }
    }

    /// `None` if no augmentation is drawn.
    pub(crate) fn draw(&self, document: &Document, rng: &mut SeededRng) -> Option<Augmentation> {
        let mut happens = |probability: f64| {
            probability > 0.0 && (rng.below(RESOLUTION) as f64) < probability * RESOLUTION as f64
        };
        let swaps_names = happens(self.config.swap_names);
        let swaps_genders = happens(self.config.swap_genders);
        let drops_speakers = document.speakers().is_some() && happens(self.config.drop_speakers);
        let assigns_occupations = happens(self.config.assign_occupations);
        if !(swaps_names || swaps_genders || drops_speakers || assigns_occupations) {
            return None;
        }
        let mut words = document.words().to_vec();
        if swaps_names || swaps_genders {
            self.names.replace(&mut words, swaps_genders, rng);
        }
        if swaps_genders {
            gender::swap(&mut words, document.tags());
        }
        let mut words = Vec::from_iter(words.into_iter().map(|word| vec![word]));
        if assigns_occupations {
            occupations::assign(document, &mut words, rng);
        }
        Some(Augmentation {
            words,
            drops_speakers,
        })
    }
}

impl Augmentation {
    /// The changed document. It lacks the mentions that started or ended inside a replaced phrase.
    pub(crate) fn apply(&self, document: &Document) -> Result<Document, Error> {
        let mut starts = vec![0];
        for words in &self.words {
            starts.push(starts[starts.len() - 1] + words.len());
        }
        let moved = |span: Span| Span::non_empty(starts[span.start()], starts[span.end()]);
        let is_boundary = |at: usize| self.words.get(at).is_none_or(|words| !words.is_empty());
        let is_whole = |span: &Span| is_boundary(span.start()) && is_boundary(span.end());
        let entities = (document.clusters().into_iter())
            .map(|spans| Vec::from_iter(spans.into_iter().filter(is_whole).filter_map(moved)))
            .filter(|spans| !spans.is_empty());

        let words = self.words.concat();
        let sentences = document.sentences().iter().copied().filter_map(moved);
        let speakers = document.speakers().filter(|_| !self.drops_speakers);
        let speakers = speakers.map(|speakers| {
            let runs = speakers.iter().cloned().zip(&self.words);
            Vec::from_iter(runs.flat_map(|(speaker, words)| repeat_n(speaker, words.len())))
        });
        let sentences = sentences.map(|sentence| &words[sentence.range()]);
        rebuild(document.id(), sentences, speakers.as_deref(), entities)
    }
}

/// A document with all that a pretrained encoder's model reads.
pub(crate) fn rebuild<'a>(
    id: &str,
    sentences: impl IntoIterator<Item = &'a [String]>,
    speakers: Option<&[Option<String>]>,
    entities: impl IntoIterator<Item = Vec<Span>>,
) -> Result<Document, Error> {
    let mut new = Document::builder(id);
    for sentence in sentences {
        new = new.sentence(sentence);
    }
    if let Some(speakers) = speakers {
        new = new.speakers(speakers.iter().map(Option::as_deref));
    }
    let new = entities
        .into_iter()
        .fold(new, |new, spans| new.entity(spans));
    Ok(new.build()?)
}
