//! A network of any family, with its vocabulary or pretrained encoder.

mod config;
mod files;
mod predictor;
mod preprocessing;
mod scoring;
mod weights;

use std::sync::Arc;

use burn::module::Module;
use burn::store::{ModuleRecord, RecordError};
use burn::tensor::{Device, Tensor};
use triad_clustering::Decoding;
use triad_data::vectors::WordVectors;
use triad_data::{Corpus, Document};
use triad_fetch::Fetcher;

pub use config::{Architecture, ModelConfig};
pub use files::ModelFiles;
pub use predictor::{InferenceOptions, Predictor};
pub use preprocessing::{EmbeddingTables, EncodedDocument};
pub use scoring::ScoringOptions;

use self::files::Manifest;
use self::preprocessing::{Input, Preprocessor, Vectors};
use crate::encoder::{EncoderSource, Pretrained, ReadEncoder};
use crate::nn::parameters;
use crate::{Candidates, Error, Parameter, PolyadNetwork, Scheme, SeededRng, SpanRanker};

/// A model of any family, as it is trained and saved.
#[derive(Module, Debug)]
pub struct Model {
    network: Family,
    #[module(skip)]
    preprocessor: Arc<Preprocessor>,
    /// With its encoder pinned.
    #[module(skip)]
    config: ModelConfig,
}

/// The variants' names are part of the saved tensors' names.
#[derive(Module, Debug)]
#[expect(clippy::large_enum_variant, reason = "a model has only one")]
enum Family {
    GivenMentions(PolyadNetwork),
    SpanRanking(SpanRanker),
}

impl Model {
    /// An untrained model for a corpus, of whose documents it will learn from `train`. Its encoder
    /// or its word vectors are downloaded if need be. To train it, give a device with autodiff.
    pub fn new(
        config: &ModelConfig,
        (corpus, train): (&Corpus, &[Document]),
        seed: u64,
        fetcher: &Fetcher,
        device: &Device,
    ) -> Result<Self, Error> {
        let config = config.pinned(fetcher)?;
        let load = |name: &String| Vectors::load(&name.as_str().into(), corpus, train, fetcher);
        let vectors = config.vectors.iter().map(load).collect::<Result<_, _>>()?;
        let preprocessor = Preprocessor::new(&config, vectors, train, fetcher, device)?;
        Self::assemble(config, preprocessor, seed, device)
    }

    /// Like [`new`](Self::new), with word vectors that are already loaded and that several models
    /// can share. The first of the `tables` replace those that the config names.
    pub fn with_vectors(
        config: &ModelConfig,
        tables: &[Arc<WordVectors>],
        train: &[Document],
        seed: u64,
        fetcher: &Fetcher,
        device: &Device,
    ) -> Result<Self, Error> {
        let mut config = config.clone();
        let tables = tables.iter().take(config.vectors.len());
        config.vectors = Vec::from_iter(tables.clone().map(|table| table.description().into()));
        let config = config.pinned(fetcher)?;
        let vectors = tables.cloned().map(Vectors::Stored).collect();
        let preprocessor = Preprocessor::new(&config, vectors, train, fetcher, device)?;
        Self::assemble(config, preprocessor, seed, device)
    }

    /// A saved model, to be trained further. A [`Predictor`] runs one faster.
    pub fn open(files: &ModelFiles, fetcher: &Fetcher, device: &Device) -> Result<Self, Error> {
        Self::open_with_reader(files, fetcher, device, Pretrained::read)
    }

    /// A saved model under another config, which may differ in all that leaves the weights'
    /// meaning and shapes alone, such as dropout.
    pub fn open_as(
        config: &ModelConfig,
        files: &ModelFiles,
        fetcher: &Fetcher,
        device: &Device,
    ) -> Result<Self, Error> {
        config.validate()?;
        config.require_inputs_of(files.config(), fetcher)?;
        Self::open(&files.with_network_of(config), fetcher, device)
    }

    fn open_with_reader(
        files: &ModelFiles,
        fetcher: &Fetcher,
        device: &Device,
        read: ReadEncoder,
    ) -> Result<Self, Error> {
        let mut tensors = files.tensors()?;
        let Manifest { config, known, .. } = files.manifest();
        let preprocessor =
            Preprocessor::restore(config, known, &mut tensors, fetcher, device, read)?;
        let mut model = Self::assemble(config.clone(), preprocessor, 0, device)?;
        (model.config.encoder.iter_mut()).try_for_each(EncoderSource::make_absolute)?;
        model.network = tensors.fill(model.network)?;
        Ok(model)
    }

    fn assemble(
        config: ModelConfig,
        preprocessor: Preprocessor,
        seed: u64,
        device: &Device,
    ) -> Result<Self, Error> {
        let network = match &config.network {
            Architecture::Polyad(network) => {
                let vocabulary = preprocessor.polyad_vocabulary()?;
                Family::GivenMentions(PolyadNetwork::new(network, vocabulary, seed, device)?)
            }
            Architecture::SpanRanking(network) => {
                let tables = preprocessor.tables(&[])?;
                let vocabulary = preprocessor.span_ranker_vocabulary(&tables)?;
                Family::SpanRanking(SpanRanker::new(network, &vocabulary, seed, device)?)
            }
        };
        Ok(Self {
            network,
            preprocessor: Arc::new(preprocessor),
            config,
        })
    }

    /// Takes its weights from a checkpoint's record of a whole model, or of its bare network,
    /// which is what released checkpoints of the papers' runs hold.
    pub fn restore(mut self, record: ModuleRecord) -> Result<Self, RecordError> {
        self.clone()
            .try_load_record(record.clone())
            .or_else(|error| {
                let network = match self.network {
                    Family::GivenMentions(bare) => {
                        bare.try_load_record(record).map(Family::GivenMentions)
                    }
                    Family::SpanRanking(bare) => {
                        bare.try_load_record(record).map(Family::SpanRanking)
                    }
                };
                self.network = network.map_err(|_| error)?;
                Ok(self)
            })
    }

    /// Its files, with its weights in half precision. `training` says how it was made.
    pub fn files(
        &self,
        decoding: Decoding,
        training: serde_json::Value,
    ) -> Result<ModelFiles, Error> {
        let (vocabularies, mut tensors) = self.preprocessor.store();
        tensors.extend(parameters::weights(&self.network));
        let weights = weights::encode(&tensors)?;
        let manifest = Manifest::new(
            self.config.clone(),
            vocabularies,
            decoding,
            training,
            &weights,
        );
        Ok(ModelFiles::new(manifest, weights))
    }

    /// What it is made of.
    pub fn config(&self) -> &ModelConfig {
        &self.config
    }

    /// Its network, if that is a span ranker.
    pub fn span_ranker(&self) -> Option<&SpanRanker> {
        match &self.network {
            Family::SpanRanking(network) => Some(network),
            Family::GivenMentions(_) => None,
        }
    }

    /// False for a model that only links mentions that it is given, such as a dyad or a triad.
    pub fn finds_mentions(&self) -> bool {
        let candidates = self
            .span_ranker()
            .map(|ranker| ranker.config().candidates());
        candidates.is_some_and(|candidates| candidates != Candidates::Gold)
    }

    /// The word vectors that it needs to [`encode`](Self::encode) some documents, if it reads any.
    pub fn tables(&self, documents: &[Document]) -> Result<EmbeddingTables<'_>, Error> {
        self.preprocessor.tables(documents)
    }

    /// Turns a document into numbers, once for all the passes over it.
    pub fn encode<'a>(
        &self,
        document: &Document,
        tables: &'a EmbeddingTables<'_>,
    ) -> Result<EncodedDocument<'a>, Error> {
        self.preprocessor.encode(document, tables)
    }

    /// [Encodes](Self::encode) a document that follows one of the model's
    /// [`schemes`](ModelConfig::schemes), or the first.
    pub fn encode_in<'a>(
        &self,
        scheme: Option<Scheme>,
        document: &Document,
        tables: &'a EmbeddingTables<'_>,
    ) -> Result<EncodedDocument<'a>, Error> {
        let index = scheme.map_or(Ok(0), |scheme| self.config.scheme_index(scheme))?;
        let mut encoded = self.encode(document, tables)?;
        if let Input::SpanRanker(input) = &mut encoded.0 {
            input.scheme = index;
        }
        Ok(encoded)
    }

    /// The number of training steps that a document takes.
    pub fn steps(&self, document: &EncodedDocument<'_>) -> usize {
        match (&self.network, &document.0) {
            (Family::GivenMentions(network), Input::Polyad(input)) => network.steps(input),
            (Family::SpanRanking(network), Input::SpanRanker(input)) => network.steps(input),
            _ => 0,
        }
    }

    /// The loss on one of the [`steps`](Self::steps) of some documents, or `None` if that step has
    /// nothing to learn from.
    pub fn batch_loss(
        &self,
        documents: &[&EncodedDocument<'_>],
        step: usize,
        rng: &mut SeededRng,
    ) -> Result<Option<Tensor<1>>, Error> {
        let documents = documents.iter().copied();
        match &self.network {
            Family::GivenMentions(network) => {
                let inputs = documents.map(EncodedDocument::polyad_input);
                network.batch_loss(&inputs.collect::<Result<Vec<_>, _>>()?, step, rng)
            }
            Family::SpanRanking(network) => {
                let inputs = documents.map(EncodedDocument::span_ranker_input);
                network.batch_loss(&inputs.collect::<Result<Vec<_>, _>>()?, step, rng)
            }
        }
    }

    /// Every trained weight.
    pub fn weights(&self) -> Vec<Parameter> {
        parameters::weights(self)
    }

    /// The gradient of a [`batch_loss`](Self::batch_loss), for the weights that it depends on.
    pub fn gradients(&self, loss: Tensor<1>) -> Vec<Parameter> {
        parameters::gradients(self, loss)
    }
}
