//! Changes to a training document that leave its entities true: other names, the other gender, and
//! no speakers. Each word stays one word, so no span moves.

mod gender;
mod names;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use triad_data::{Document, Span};
use triad_models::Noise;

use self::names::GivenNames;
use crate::Error;

const FINENESS: usize = 1 << 20;

/// How likely each change is, whenever a document is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Chances {
    swap_names: f64,
    swap_genders: f64,
    drop_speakers: f64,
}

impl Chances {
    pub(crate) fn are_none(&self) -> bool {
        *self == Self::default()
    }

    pub(crate) fn are_valid(&self) -> bool {
        let all = [self.swap_names, self.swap_genders, self.drop_speakers];
        all.iter().all(|chance| (0.0..=1.0).contains(chance))
    }
}

pub(crate) struct Variation {
    chances: Chances,
    names: GivenNames,
}

impl Variation {
    /// The names that it swaps are those of the training documents.
    pub(crate) fn new<'a>(chances: Chances, train: impl Iterator<Item = &'a Document>) -> Self {
        let swaps = chances.swap_names > 0.0 || chances.swap_genders > 0.0;
        let names = GivenNames::collect(train.filter(|_| swaps));
        Self { chances, names }
    }

    /// `None` if chance leaves the document as it is.
    pub(crate) fn of(
        &self,
        document: &Document,
        noise: &mut Noise,
    ) -> Result<Option<Document>, Error> {
        let mut happens =
            |chance: f64| chance > 0.0 && (noise.below(FINENESS) as f64) < chance * FINENESS as f64;
        let swaps_names = happens(self.chances.swap_names);
        let swaps_genders = happens(self.chances.swap_genders);
        let drops_speakers = document.speakers().is_some() && happens(self.chances.drop_speakers);
        if !(swaps_names || swaps_genders || drops_speakers) {
            return Ok(None);
        }
        let mut words = document.words().to_vec();
        if swaps_names || swaps_genders {
            self.names.replace(&mut words, swaps_genders, noise);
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
    let new = entities.into_iter().fold(new, |new, own| new.entity(own));
    Ok(new.build()?)
}
