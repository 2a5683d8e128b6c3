//! The `[data]` table of a training config: what is read of the corpus, and beside it.
//!
//! It is serialised under the released keys, since it is part of a checkpoint's name.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use triad_data::{CorpusSource, Document};
use triad_models::{ModelConfig, Scheme};

/// Names GAP among the auxiliary corpora.
pub(crate) const GAP: &str = "gap";
const MAX_STEPS_PER_EPOCH: usize = 1_000_000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct DataConfig {
    /// Left out of both training and dev.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) without_genres: BTreeSet<String>,
    /// Another annotation of the same documents, whose mentions the mention loss also learns.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) more_mentions: Option<String>,
    #[serde(rename(serialize = "vary"), alias = "vary")]
    #[serde(skip_serializing_if = "AugmentationConfig::is_off")]
    pub(crate) augmentation: AugmentationConfig,
    /// By a label of the user's choice.
    #[serde(rename(serialize = "also"), alias = "also")]
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) auxiliary: BTreeMap<String, AuxiliaryCorpus>,
}

/// The probability of each data augmentation, whenever a document is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct AugmentationConfig {
    pub(crate) swap_names: f64,
    pub(crate) swap_genders: f64,
    pub(crate) drop_speakers: f64,
    /// Left out at 0, so that the checkpoints of configs without it keep their names.
    #[serde(skip_serializing_if = "is_zero")]
    pub(crate) assign_occupations: f64,
}

/// A further corpus to train on.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct AuxiliaryCorpus {
    pub(crate) corpus: String,
    /// If not the model's first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) scheme: Option<Scheme>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) without_documents: BTreeSet<String>,
    /// If set, each epoch draws this many random chunks in place of reading every document.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) steps_per_epoch: Option<NonZeroUsize>,
    #[serde(default = "one")]
    pub(crate) documents_per_step: NonZeroUsize,
    /// Whether the mention loss passes over its unannotated spans, since they may be singletons.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) lacks_singletons: bool,
    /// A model that pseudo-labels the corpus. A record has its fingerprint in place of its path.
    #[serde(skip_serializing, alias = "labelled_by")]
    pub(crate) teacher: Option<PathBuf>,
}

fn one() -> NonZeroUsize {
    NonZeroUsize::MIN
}

fn is_zero(probability: &f64) -> bool {
    *probability == 0.0
}

impl AugmentationConfig {
    fn is_off(&self) -> bool {
        *self == Self::default()
    }

    fn is_valid(&self) -> bool {
        let probabilities = [
            self.swap_names,
            self.swap_genders,
            self.drop_speakers,
            self.assign_occupations,
        ];
        (probabilities.iter()).all(|probability| (0.0..=1.0).contains(probability))
    }
}

impl DataConfig {
    pub(crate) fn validate(&self, model: &ModelConfig) -> Result<(), String> {
        let needs_encoder = !self.augmentation.is_off() || !self.auxiliary.is_empty();
        if needs_encoder && !model.has_encoder() {
            let rule = "`augmentation` and `auxiliary` need a model with a pretrained encoder";
            return Err(rule.into());
        }
        if !self.augmentation.is_valid() {
            return Err("each setting of `augmentation` must be from 0 to 1".into());
        }
        for (label, corpus) in &self.auxiliary {
            if let Some(scheme) = (corpus.scheme).filter(|scheme| !model.schemes().contains(scheme))
            {
                return Err(format!(
                    "`auxiliary.{label}` has the scheme `{scheme}`: add it to the network's `schemes`"
                ));
            }
            if (corpus.steps_per_epoch).is_some_and(|steps| steps.get() > MAX_STEPS_PER_EPOCH) {
                return Err(format!(
                    "`auxiliary.{label}.steps_per_epoch` must be at most {MAX_STEPS_PER_EPOCH}"
                ));
            }
        }
        Ok(())
    }

    pub(crate) fn includes(&self, document: &Document) -> bool {
        (document.genre()).is_none_or(|genre| !self.without_genres.contains(genre))
    }

    /// Resolves its relative paths against `folder`.
    pub(crate) fn anchor(&mut self, folder: &Path) {
        let anchor = |name: &mut String| {
            if !CorpusSource::from(name.as_str()).is_named() {
                *name = folder.join(".").join(&name).display().to_string();
            }
        };
        self.more_mentions.iter_mut().for_each(anchor);
        for auxiliary in self.auxiliary.values_mut() {
            if auxiliary.corpus != GAP {
                anchor(&mut auxiliary.corpus);
            }
            auxiliary.teacher = auxiliary.teacher.take().map(|path| folder.join(path));
        }
    }
}
