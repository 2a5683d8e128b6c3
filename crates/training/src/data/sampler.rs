//! What is drawn at random for a training step: augmentations, and auxiliary documents.

use std::ops::Range;

use triad_models::{EmbeddingTables, EncodedDocument, Model, SeededRng};

use super::Dataset;
use super::augmentation::Augmenter;
use crate::Error;
use crate::config::DataConfig;

pub(crate) struct Sampler<'a> {
    main: &'a Dataset,
    auxiliary_batches: Vec<(&'a Dataset, Batch)>,
    augmenter: Augmenter,
    tables: &'a EmbeddingTables<'a>,
}

/// Documents of an auxiliary dataset that are trained together.
#[derive(Clone)]
enum Batch {
    /// This many random documents, for one step on a random chunk.
    Random(usize),
    /// These documents, for a step on each chunk.
    Fixed(Range<usize>),
}

impl<'a> Sampler<'a> {
    /// `auxiliary` has a dataset for each of the config's auxiliary corpora, in order.
    pub(crate) fn new(
        config: &DataConfig,
        main: &'a Dataset,
        auxiliary: &'a [Dataset],
        tables: &'a EmbeddingTables<'a>,
    ) -> Self {
        let mut auxiliary_batches = Vec::new();
        for (dataset, corpus) in auxiliary.iter().zip(config.auxiliary.values()) {
            let (size, all) = (corpus.documents_per_step.get(), dataset.documents.len());
            let fixed = |first: usize| Batch::Fixed(first..all.min(first.saturating_add(size)));
            let batches = match corpus.steps_per_epoch {
                Some(steps) => vec![Batch::Random(size); steps.get()],
                None => (0..all).step_by(size).map(fixed).collect(),
            };
            auxiliary_batches.extend(batches.into_iter().map(|batch| (dataset, batch)));
        }
        let documents = (auxiliary.iter().chain([main])).flat_map(|dataset| &dataset.documents);
        Self {
            main,
            auxiliary_batches,
            augmenter: Augmenter::new(config.augmentation, documents),
            tables,
        }
    }

    /// The number of auxiliary batches in one pass over the data.
    pub(crate) fn auxiliary_batches(&self) -> usize {
        self.auxiliary_batches.len()
    }

    /// The number of steps that an auxiliary batch takes.
    pub(crate) fn auxiliary_steps(&self, model: &Model, batch: usize) -> usize {
        let (dataset, Batch::Fixed(indices)) = &self.auxiliary_batches[batch] else {
            return 1;
        };
        let encode = |at| dataset.encode(model, at, None, self.tables);
        // The first step reports a document that cannot be encoded.
        most_steps(model, &Vec::from_iter(indices.clone().flat_map(encode)))
    }

    /// An augmented document of the main dataset, or `None` if no augmentation is drawn.
    pub(crate) fn augmented(
        &self,
        model: &Model,
        index: usize,
        rng: &mut SeededRng,
    ) -> Result<Option<EncodedDocument<'a>>, Error> {
        let drawn = self.augmenter.draw(&self.main.documents[index], rng);
        let encode = |drawn| self.main.encode(model, index, Some(&drawn), self.tables);
        drawn.map(encode).transpose()
    }

    /// The documents for a step of an auxiliary batch, each perhaps augmented, and which of their
    /// chunks it trains on. There are none after its last step.
    pub(crate) fn auxiliary_step(
        &self,
        model: &Model,
        batch: usize,
        step: usize,
        rng: &mut SeededRng,
    ) -> Result<(Vec<EncodedDocument<'a>>, usize), Error> {
        match &self.auxiliary_batches[batch] {
            (dataset, Batch::Fixed(indices)) => {
                Ok((self.encode(model, dataset, indices.clone(), rng)?, step))
            }
            (dataset, Batch::Random(size)) if step == 0 => {
                let drawn = rng.permutation(dataset.documents.len());
                let documents = self.encode(model, dataset, drawn.into_iter().take(*size), rng)?;
                let chunk = rng.below(most_steps(model, &documents));
                Ok((documents, chunk))
            }
            (_, Batch::Random(_)) => Ok((Vec::new(), step)),
        }
    }

    fn encode(
        &self,
        model: &Model,
        dataset: &Dataset,
        indices: impl Iterator<Item = usize>,
        rng: &mut SeededRng,
    ) -> Result<Vec<EncodedDocument<'a>>, Error> {
        let encode = |index: usize| {
            let drawn = self.augmenter.draw(&dataset.documents[index], rng);
            dataset.encode(model, index, drawn.as_ref(), self.tables)
        };
        indices.map(encode).collect()
    }
}

/// The steps of the longest document, and at least one.
fn most_steps(model: &Model, documents: &[EncodedDocument<'_>]) -> usize {
    let steps = documents.iter().map(|document| model.steps(document));
    steps.fold(1, usize::max)
}
