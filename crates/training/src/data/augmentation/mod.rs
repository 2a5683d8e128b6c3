//! Data augmentation: swapping names, swapping genders and dropping speakers. Each word stays one
//! word, so the annotation stays true and no span moves.

mod gender;
mod names;
#[cfg(test)]
mod tests;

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
    pub(crate) fn augment(
        &self,
        document: &Document,
        rng: &mut SeededRng,
    ) -> Result<Option<Document>, Error> {
        let mut happens = |probability: f64| {
            probability > 0.0 && (rng.below(RESOLUTION) as f64) < probability * RESOLUTION as f64
        };
        let swaps_names = happens(self.config.swap_names);
        let swaps_genders = happens(self.config.swap_genders);
        let drops_speakers = document.speakers().is_some() && happens(self.config.drop_speakers);
        if !(swaps_names || swaps_genders || drops_speakers) {
            return Ok(None);
        }
        let mut words = document.words().to_vec();
        if swaps_names || swaps_genders {
            self.names.replace(&mut words, swaps_genders, rng);
        }
        if swaps_genders {
            gender::swap(&mut words, document.tags());
        }
        let speakers = document.speakers().filter(|_| !drops_speakers);
        rebuild(document, &words, speakers, document.clusters()).map(Some)
    }
}

/// A document with the sentences of `old`, and with all that a pretrained encoder's model reads.
pub(crate) fn rebuild(
    old: &Document,
    words: &[String],
    speakers: Option<&[Option<String>]>,
    entities: impl IntoIterator<Item = Vec<Span>>,
) -> Result<Document, Error> {
    let mut new = Document::builder(old.id());
    for sentence in old.sentences() {
        new = new.sentence(&words[sentence.range()]);
    }
    if let Some(speakers) = speakers {
        new = new.speakers(speakers.iter().map(Option::as_deref));
    }
    let new = entities
        .into_iter()
        .fold(new, |new, spans| new.entity(spans));
    Ok(new.build()?)
}
