//! The documents that a run trains on: the corpus's, a share of them, or those and silver ones.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use triad_data::vectors::{self, WordVectors};
use triad_data::{Corpus, Document, DocumentBuilder, Split, read_file};
use triad_models::SeededRng;

use super::inputs::Inputs;
use crate::config::{TrainingData, digest};
use crate::store::{RunSpec, predictions};

/// The model-labelled documents of `--silver`.
pub(crate) struct Silver {
    documents: Vec<Document>,
    /// For their words and the corpus's.
    pub(super) vectors: Arc<WordVectors>,
    pub(super) fingerprint: String,
}

impl Silver {
    /// Singletons are dropped unless the corpus marks them too.
    pub(super) fn read(
        path: &Path,
        corpus: &Corpus,
        vectors: impl FnOnce(&[Document]) -> Result<WordVectors, vectors::Error>,
    ) -> Result<Self> {
        let (least, mut documents) = (if corpus.marks_singletons() { 1 } else { 2 }, Vec::new());
        for document in read_file(path)? {
            let mut entities = document.clusters();
            entities.retain(|entity| entity.len() >= least);
            if entities.iter().any(|entity| entity.len() > 1) {
                let builder = entities
                    .into_iter()
                    .fold(text_of(&document), DocumentBuilder::entity);
                documents.push(builder.build()?);
            }
        }
        ensure!(
            !documents.is_empty(),
            "{} has no coreference to train on",
            path.display()
        );
        let content = documents.iter().map(|document| {
            (
                document.words(),
                document.speakers(),
                predictions::key(document),
            )
        });
        Ok(Self {
            fingerprint: digest(serde_json::to_vec(&Vec::from_iter(content))?),
            vectors: vectors(&documents)
                .context("cannot load the word vectors")?
                .into(),
            documents,
        })
    }
}

impl Inputs {
    /// The run's seed chooses among the documents, so a smaller share is part of a larger one.
    pub(super) fn training_documents(&self, spec: &RunSpec) -> Result<Cow<'_, [Document]>> {
        let train = self.corpus.split(Split::Train);
        Ok(match spec.config.data {
            None => train.into(),
            Some(TrainingData::Fraction(share)) => {
                let count = (share * train.len() as f64).ceil() as usize;
                shuffled(train, spec.seed).take(count).cloned().collect()
            }
            Some(TrainingData::SilverWords(most)) => {
                let silver = self.silver.as_ref();
                let silver = silver.context("it trains on silver labels: give --silver a file")?;
                let mut words = 0;
                let added = shuffled(&silver.documents, spec.seed).take_while(|document| {
                    let is_needed = words < most;
                    words += document.words().len();
                    is_needed
                });
                train.iter().chain(added).cloned().collect()
            }
        })
    }
}

fn shuffled(documents: &[Document], seed: u64) -> impl Iterator<Item = &Document> {
    let order = SeededRng::new(&[seed]).permutation(documents.len());
    order.into_iter().map(|at| &documents[at])
}

/// A document's words, speakers and genre, without its tags, trees or entities.
pub(super) fn text_of(document: &Document) -> DocumentBuilder {
    let mut builder = Document::builder(document.id());
    for sentence in document.sentences() {
        builder = builder.sentence(&document.words()[sentence.range()]);
    }
    if let Some(speakers) = document.speakers() {
        builder = builder.speakers(speakers.iter().map(Option::as_deref));
    }
    if let Some(genre) = document.genre() {
        builder = builder.genre(genre);
    }
    builder
}
