//! The `[data]` table of a recipe: what is read of the corpus, and beside it.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use triad_data::{CorpusSource, Document};
use triad_models::{ModelConfig, Scheme};

use crate::variation::Chances;

/// Names GAP among the additions.
pub(crate) const GAP: &str = "gap";
const MAX_STEPS_PER_EPOCH: usize = 1_000_000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Selection {
    /// Neither trained on nor chosen by.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) without_genres: BTreeSet<String>,
    /// Another annotation of the same documents, whose mentions the mention loss also learns.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) more_mentions: Option<String>,
    #[serde(skip_serializing_if = "Chances::are_none")]
    pub(crate) vary: Chances,
    /// By a label of the user's choice.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) also: BTreeMap<String, Addition>,
}

/// Another corpus, of which each epoch draws some training documents.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Addition {
    pub(crate) corpus: String,
    /// If not the model's first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) scheme: Option<Scheme>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) without_documents: BTreeSet<String>,
    pub(crate) steps_per_epoch: NonZeroUsize,
    #[serde(default = "one")]
    pub(crate) documents_per_step: NonZeroUsize,
    /// A model whose entities take the place of the corpus's own. A record has its fingerprint.
    #[serde(skip_serializing)]
    pub(crate) labelled_by: Option<PathBuf>,
}

fn one() -> NonZeroUsize {
    NonZeroUsize::MIN
}

impl Selection {
    pub(crate) fn validate(&self, model: &ModelConfig) -> Result<(), String> {
        let is_plain = self.vary.are_none() && self.also.is_empty();
        if !is_plain && !model.has_encoder() {
            return Err("`vary` and `also` need a model with a pretrained encoder".into());
        }
        if !self.vary.are_valid() {
            return Err("each setting of `vary` must be from 0 to 1".into());
        }
        for (label, own) in &self.also {
            if let Some(scheme) = own.scheme.filter(|own| !model.schemes().contains(own)) {
                return Err(format!(
                    "`also.{label}` has the scheme `{scheme}`: add it to the network's `schemes`"
                ));
            }
            if own.steps_per_epoch.get() > MAX_STEPS_PER_EPOCH {
                return Err(format!(
                    "`also.{label}.steps_per_epoch` must be at most {MAX_STEPS_PER_EPOCH}"
                ));
            }
        }
        Ok(())
    }

    pub(crate) fn admits(&self, document: &Document) -> bool {
        (document.genre()).is_none_or(|genre| !self.without_genres.contains(genre))
    }

    /// Takes its relative paths to lie in `folder`.
    pub(crate) fn anchor(&mut self, folder: &Path) {
        let anchor = |name: &mut String| {
            if !CorpusSource::from(name.as_str()).is_named() {
                *name = folder.join(".").join(&name).display().to_string();
            }
        };
        self.more_mentions.iter_mut().for_each(anchor);
        for own in self.also.values_mut() {
            if own.corpus != GAP {
                anchor(&mut own.corpus);
            }
            own.labelled_by = own.labelled_by.take().map(|path| folder.join(path));
        }
    }
}
