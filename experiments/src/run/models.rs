//! Builds, trains and runs a [`Model`] of any family on the inputs.

use std::path::Path;

use anyhow::Result;
use triad_data::{Document, Split};
use triad_models::{
    EmbeddingTables, EncodedDocument, Error, Model, Scores, ScoringOptions, map_documents,
};
use triad_training::{CorefTask, Trainer, select_decoding};

use super::inputs::Inputs;
use crate::config::{RunConfig, System};
use crate::store::RunSpec;

impl Inputs {
    /// An untrained model, ready for training.
    pub(crate) fn new_model(&self, config: &RunConfig, seed: u64) -> Result<Model, Error> {
        self.new_model_for(self.corpus.split(Split::Train), config, seed)
    }

    fn new_model_for(
        &self,
        train: &[Document],
        config: &RunConfig,
        seed: u64,
    ) -> Result<Model, Error> {
        let silver = self.silver.as_ref().filter(|_| config.reads_silver());
        let first = silver.map_or(&self.vectors, |silver| &silver.vectors);
        let vectors = [first].into_iter().chain(&self.second_vectors);
        Model::with_vectors(
            &config.model()?,
            &Vec::from_iter(vectors.cloned()),
            train,
            seed,
            &self.fetcher,
            &self.device()?.autodiff(),
        )
    }

    /// Gives `work` a run's trainer, as it stands in the checkpoint.
    pub(super) fn with_trainer<T>(
        &self,
        spec: &RunSpec,
        checkpoint: &Path,
        work: impl FnOnce(Trainer<'_, CorefTask<'_>>) -> Result<T, triad_training::Error>,
    ) -> Result<T> {
        let (train, dev) = (
            &*self.training_documents(spec)?,
            self.corpus.split(Split::Dev),
        );
        let (model, system) = (
            self.new_model_for(train, &spec.config, spec.seed)?,
            &spec.chooser,
        );
        let tables = model.tables(train)?;
        // A share of the corpus is repeated, so that its epochs have as many steps as the whole's.
        let count = train.len().max(self.corpus.split(Split::Train).len());
        let encoded = encode(&model, train.iter().cycle().take(count), &tables)?;
        let task = CorefTask::new(&encoded, |model| {
            let scores = self.score(std::slice::from_ref(model), dev, system)?;
            let keep_singletons = self.keeps_singletons(model, system);
            Ok(select_decoding(dev, &scores, system.decoding, keep_singletons)?.score)
        });
        let schedule = &spec.config.schedule;
        let trainer = Trainer::new(&task, model.clone(), schedule, spec.seed, checkpoint)?;
        Ok(work(trainer)?)
    }

    /// Scores documents with one model or an ensemble, in full precision and without rules.
    pub(crate) fn score(
        &self,
        members: &[Model],
        documents: &[Document],
        system: &System,
    ) -> Result<Vec<Scores>, Error> {
        let tables = members[0].tables(documents)?;
        self.score_encoded(members, &encode(&members[0], documents, &tables)?, system)
    }

    pub(crate) fn score_encoded(
        &self,
        members: &[Model],
        documents: &[EncodedDocument<'_>],
        system: &System,
    ) -> Result<Vec<Scores>, Error> {
        let mut options = ScoringOptions::default();
        (options.window, options.pooling) = (system.window, system.pooling);
        // The paper keeps λ spans a word, however short the document.
        options.min_spans = 0;
        map_documents(&self.device()?, documents, |document| {
            Model::score_ensemble(members, document, options)
        })
    }

    /// Every gold mention is in the response, linked or not, as in the triad paper. A predicted
    /// one stands alone only if the corpus marks singletons.
    pub(super) fn keeps_singletons(&self, model: &Model, system: &System) -> bool {
        let has_gold_mentions = !model.finds_mentions() && system.mentions.is_none();
        !system.drop_singletons && (has_gold_mentions || self.corpus.marks_singletons())
    }
}

pub(crate) fn encode<'a, 'd>(
    model: &Model,
    documents: impl IntoIterator<Item = &'d Document>,
    tables: &'a EmbeddingTables<'_>,
) -> Result<Vec<EncodedDocument<'a>>, Error> {
    let encode = |document| model.encode(document, tables);
    documents.into_iter().map(encode).collect()
}
