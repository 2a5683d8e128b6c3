//! What is drawn at random for a training step: augmentations, and auxiliary documents.

use triad_models::{EmbeddingTables, EncodedDocument, Model, SeededRng};

use super::Dataset;
use super::augmentation::Augmenter;
use crate::Error;
use crate::config::DataConfig;

pub(crate) struct Sampler<'a> {
    main: &'a Dataset,
    /// For each auxiliary step of an epoch, its dataset and how many documents it draws.
    auxiliary_steps: Vec<(&'a Dataset, usize)>,
    augmenter: Augmenter,
    tables: &'a EmbeddingTables<'a>,
}

impl<'a> Sampler<'a> {
    /// `auxiliary` has a dataset for each of the config's auxiliary corpora, in order.
    pub(crate) fn new(
        config: &DataConfig,
        main: &'a Dataset,
        auxiliary: &'a [Dataset],
        tables: &'a EmbeddingTables<'a>,
    ) -> Self {
        let mut auxiliary_steps = Vec::new();
        for (dataset, corpus) in auxiliary.iter().zip(config.auxiliary.values()) {
            let step = (dataset, corpus.documents_per_step.get());
            auxiliary_steps.extend(std::iter::repeat_n(step, corpus.steps_per_epoch.get()));
        }
        let documents = (auxiliary.iter().chain([main])).flat_map(|dataset| &dataset.documents);
        Self {
            main,
            auxiliary_steps,
            augmenter: Augmenter::new(config.augmentation, documents),
            tables,
        }
    }

    pub(crate) fn auxiliary_steps(&self) -> usize {
        self.auxiliary_steps.len()
    }

    /// An augmented document of the main dataset, or `None` if no augmentation is drawn.
    pub(crate) fn augmented(
        &self,
        model: &Model,
        index: usize,
        rng: &mut SeededRng,
    ) -> Result<Option<EncodedDocument<'a>>, Error> {
        let augmented = self.augmenter.augment(&self.main.documents[index], rng)?;
        let encode = |document| self.main.encode(model, index, &document, self.tables);
        augmented.map(encode).transpose()
    }

    /// The documents of one auxiliary step, each perhaps augmented.
    pub(crate) fn auxiliary_batch(
        &self,
        model: &Model,
        step: usize,
        rng: &mut SeededRng,
    ) -> Result<Vec<EncodedDocument<'a>>, Error> {
        let (dataset, count) = self.auxiliary_steps[step];
        let drawn = rng.permutation(dataset.documents.len());
        let encode = |index: usize| {
            let original = &dataset.documents[index];
            let augmented = self.augmenter.augment(original, rng)?;
            let document = augmented.as_ref().unwrap_or(original);
            dataset.encode(model, index, document, self.tables)
        };
        drawn.into_iter().take(count).map(encode).collect()
    }
}
