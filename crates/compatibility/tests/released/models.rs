use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::atomic::AtomicBool;

use burn::module::{Module, ModuleDisplay};
use burn::optim::Optimizer;
use burn::tensor::Tensor;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use triad_clustering::{Affinities, Decoding, Pooling, Search};
use triad_data::vectors::WordVectors;
use triad_data::{Corpus, Document, Span};
use triad_fetch::Fetcher;
use triad_models::*;

calls! {
    Backend::guard[T](this: Backend, work: impl FnOnce() -> T) -> Result<T, Error>;
    Backend::open(this: Backend) -> Result<Device, Error>;
    Backend::devices(this: Backend) -> Result<usize, Error>;
    Backend::processor(this: Backend, index: usize) -> Result<Processor, Error>;
    Example::new['a](
        document: &Document, vocabulary: &Vocabulary, vectors: &'a WordVectors
    ) -> Result<Example<'a>, Error>;
    Example::mentions['s, 'a](this: &'s Example<'a>) -> &'s [Span];
    Lesson::add_mentions['a](this: &mut Lesson<'a>, other: &Document);
    Lesson::mark_partial['a](this: &mut Lesson<'a>);
    Lexicon::new['a](
        documents: &[Document], first: &'a WordVectors, second: Option<&'a WordVectors>
    ) -> Lexicon<'a>;
    Model::new(
        config: &ModelConfig, corpus: (&Corpus, &[Document]), seed: u64, fetcher: &Fetcher,
        device: &Device
    ) -> Result<Model, Error>;
    Model::open(
        files: &ModelFiles, fetcher: &Fetcher, device: &Device
    ) -> Result<Model, Error>;
    Model::open_as(
        config: &ModelConfig, files: &ModelFiles, fetcher: &Fetcher, device: &Device
    ) -> Result<Model, Error>;
    Model::files(this: &Model, decoding: Decoding, training: Value) -> Result<ModelFiles, Error>;
    Model::config(this: &Model) -> &ModelConfig;
    Model::tables['s](this: &'s Model, documents: &[Document]) -> Result<Tables<'s>, Error>;
    Model::lesson['a](
        this: &Model, document: &Document, tables: &'a Tables<'_>
    ) -> Result<Lesson<'a>, Error>;
    Model::lesson_in['a](
        this: &Model, scheme: Option<Scheme>, document: &Document, tables: &'a Tables<'_>
    ) -> Result<Lesson<'a>, Error>;
    Model::steps(this: &Model, lesson: &Lesson<'_>) -> usize;
    Model::batch_loss(
        this: &Model, lessons: &[&Lesson<'_>], step: usize, noise: &mut Noise
    ) -> Result<Option<Tensor<1>>, Error>;
    Model::score(this: &Model, lesson: &Lesson<'_>) -> Result<Scores, Error>;
    Model::finds_mentions(this: &Model) -> bool;
    Model::gradients(this: &Model, loss: Tensor<1>) -> Vec<Parameter>;
    ModelConfig::validate(this: &ModelConfig) -> Result<(), Error>;
    ModelConfig::anchor(this: &mut ModelConfig, folder: &Path);
    ModelConfig::has_encoder(this: &ModelConfig) -> bool;
    ModelConfig::schemes(this: &ModelConfig) -> &[Scheme];
    ModelConfig::search(this: &ModelConfig) -> Search;
    ModelFiles::read(folder: impl AsRef<Path>) -> Result<ModelFiles, Error>;
    ModelFiles::embedded(
        name: &str, manifest: &[u8], weights: &'static [u8]
    ) -> Result<ModelFiles, Error>;
    ModelFiles::exist_in(folder: &Path) -> bool;
    ModelFiles::write(this: &ModelFiles, folder: &Path) -> Result<(), Error>;
    ModelFiles::fingerprint(this: &ModelFiles) -> String;
    ModelFiles::downloads(this: &ModelFiles, fetcher: &Fetcher) -> Vec<PathBuf>;
    ModelFiles::config(this: &ModelFiles) -> &ModelConfig;
    ModelFiles::decoding(this: &ModelFiles) -> Decoding;
    ModelFiles::training(this: &ModelFiles) -> &Value;
    Network::new(
        config: &NetworkConfig, vocabulary: &Vocabulary, seed: u64, device: &Device
    ) -> Result<Network, Error>;
    Network::config(this: &Network) -> &NetworkConfig;
    Network::steps(this: &Network, example: &Example<'_>) -> usize;
    Network::loss(
        this: &Network, example: &Example<'_>, step: usize, noise: &mut Noise
    ) -> Result<Option<Tensor<1>>, Error>;
    Network::batch_loss(
        this: &Network, examples: &[&Example<'_>], step: usize, noise: &mut Noise
    ) -> Result<Option<Tensor<1>>, Error>;
    Network::affinities(
        this: &Network, example: &Example<'_>, window: usize, pooling: Pooling
    ) -> Result<Affinities, Error>;
    Network::weights(this: &Network) -> Vec<Parameter>;
    Network::gradients(this: &Network, loss: Tensor<1>) -> Vec<Parameter>;
    NetworkConfig::ranks(this: &NetworkConfig) -> bool;
    NetworkConfig::validate(this: &NetworkConfig) -> Result<(), Error>;
    Noise::new(path: &[u64]) -> Noise;
    Noise::permutation(this: &mut Noise, count: usize) -> Vec<usize>;
    Noise::below(this: &mut Noise, bound: usize) -> usize;
    Predictor::open(
        files: &ModelFiles, fetcher: &Fetcher, device: &Device
    ) -> Result<Predictor, Error>;
    Predictor::open_with(
        files: &ModelFiles, fetcher: &Fetcher, device: &Device, inference: Inference
    ) -> Result<Predictor, Error>;
    Predictor::with_scheme(this: Predictor, scheme: Scheme) -> Result<Predictor, Error>;
    Predictor::finds_mentions(this: &Predictor) -> bool;
    Predictor::find(this: &Predictor, document: &Document) -> Result<Vec<Vec<ScoredSpan>>, Error>;
    Predictor::find_until(
        this: &Predictor, document: &Document, stop: &AtomicBool
    ) -> Result<Vec<Vec<ScoredSpan>>, Error>;
    Predictor::link(this: &Predictor, document: &Document) -> Result<Vec<Vec<ScoredSpan>>, Error>;
    Scheme::name(this: Scheme) -> &'static str;
    Scores::entities(
        this: &Scores, decodings: &[Decoding]
    ) -> impl Iterator<Item = Result<Vec<Vec<ScoredSpan>>, Error>>;
    SpanRanker::weights(this: &SpanRanker) -> Vec<Parameter>;
    SpanRanker::gradients(this: &SpanRanker, loss: Tensor<1>) -> Vec<Parameter>;
    SpanRanker::rank(this: &SpanRanker, text: &Text<'_>) -> Result<Ranking, Error>;
    SpanRanker::rank_together(networks: &[SpanRanker], text: &Text<'_>) -> Result<Ranking, Error>;
    SpanRanker::best_spans(
        this: &SpanRanker, text: &Text<'_>, max_width: usize
    ) -> Result<Vec<Span>, Error>;
    SpanRanker::head_attention(
        this: &SpanRanker, text: &Text<'_>, spans: &[Span]
    ) -> Result<Option<Vec<Vec<f32>>>, Error>;
    SpanRanker::new(
        config: &SpanRankerConfig, lexicon: &Lexicon<'_>, seed: u64, device: &Device
    ) -> Result<SpanRanker, Error>;
    SpanRanker::config(this: &SpanRanker) -> &SpanRankerConfig;
    SpanRanker::steps(this: &SpanRanker, text: &Text<'_>) -> usize;
    SpanRanker::batch_loss(
        this: &SpanRanker, texts: &[&Text<'_>], step: usize, noise: &mut Noise
    ) -> Result<Option<Tensor<1>>, Error>;
    SpanRankerConfig::candidates(this: &SpanRankerConfig) -> Candidates;
    SpanRankerConfig::max_width(this: &SpanRankerConfig) -> usize;
    SpanRankerConfig::spans_per_word(this: &SpanRankerConfig) -> f64;
    SpanRankerConfig::validate(this: &SpanRankerConfig) -> Result<(), Error>;
    Text::new['a](document: &Document, lexicon: &Lexicon<'a>) -> Text<'a>;
    Vocabulary::new(documents: &[Document], vectors: &WordVectors) -> Vocabulary;
    rule_mentions(document: &Document) -> Option<Vec<Span>>;
    string_match(document: &Document, mentions: &[Span]) -> Vec<Vec<usize>>;
}

fields! {
    Inference { is_plain: bool, window: NonZeroUsize }
    NetworkConfig { window: NonZeroUsize, members: usize }
    Parameter { name: String, shape: Vec<usize>, values: Vec<f32> }
    Processor { name: String, is_gpu: bool, device: Device }
    Ranking { spans: Vec<Span>, mention_scores: Vec<f32>, affinities: Affinities }
    ScoredSpan { span: Span, score: f32 }
}

variants! {
    Backend { Cpu, Wgpu, Cuda, Torch, TorchCuda }
    Candidates { All, Rules, Gold }
    Error {
        Config { key: &'static str, rule: String, .. },
        VectorWidth { expected: usize, found: usize, .. }, OtherVocabulary, UnknownBackend(String),
        NotCompiled(Backend), NoDevice(Backend),
        Device { backend: Backend, index: usize, cause: String, .. },
        Failed { backend: Backend, cause: String, .. }, Scores(triad_clustering::Error),
        NoTrees(String), Ensemble, Outside(Span), NoEncoder,
        File { path: PathBuf, cause: String, .. }, Fetch(triad_fetch::Error),
        Vectors(triad_data::vectors::Error), NeedsMentions, NotANumber, Instructions(String),
        UnknownScheme(String), UnlearnedScheme(Scheme), Stopped
    }
    Scheme { OntoNotes, LitBank }
}

traits! {
    Adam { Copy + Debug + Default + Optimizer + Send + Sync }
    Backend { Copy + Debug + Default + Display + Eq + FromStr<Err = Error> + Send + Sync }
    Candidates { Copy + Debug + DeserializeOwned + Eq + Send + Serialize + Sync }
    Error {
        From<triad_clustering::Error> + From<triad_data::vectors::Error> +
        From<triad_fetch::Error> + Send + Sync + std::error::Error
    }
    Example<'static> { Debug + Send + Sync }
    Inference { Copy + Debug + Default + Eq + Send + Sync }
    Lesson<'static> { Debug + Send + Sync }
    Lexicon<'static> { Clone + Debug + Send + Sync }
    Model { Clone + Debug + Display + Module + ModuleDisplay + Send + Sync }
    ModelConfig { Clone + Debug + DeserializeOwned + PartialEq + Send + Serialize + Sync }
    ModelFiles { Clone + Debug + Send + Sync }
    Network { Clone + Debug + Display + Module + ModuleDisplay + Send + Sync }
    NetworkConfig { Clone + Debug + DeserializeOwned + PartialEq + Send + Serialize + Sync }
    Noise { Debug + Send + Sync }
    Parameter { Clone + Debug + PartialEq + Send + Sync }
    Predictor { Debug + Send + Sync }
    Processor { Clone + Debug + Send + Sync }
    Ranking { Clone + Debug + Send + Sync }
    Scheme {
        Copy + Debug + DeserializeOwned + Display + Eq + FromStr<Err = Error> + Hash + Send +
        Serialize + Sync
    }
    ScoredSpan { Copy + Debug + PartialEq + Send + Sync }
    Scores { Clone + Debug + Send + Sync }
    SpanRanker { Clone + Debug + Display + Module + ModuleDisplay + Send + Sync }
    SpanRankerConfig { Clone + Debug + DeserializeOwned + PartialEq + Send + Serialize + Sync }
    Tables<'static> { Debug + Send + Sync }
    Text<'static> { Debug + Send + Sync }
    Vocabulary { Clone + Debug + Send + Sync }
}

const _: &[Backend] = Backend::ALL;
const _: u32 = Network::VERSION;
const _: u32 = Predictor::VERSION;
const _: &[Scheme] = Scheme::ALL;
const _: u32 = SpanRanker::VERSION;
const _: fn(burn::tensor::Device) -> triad_models::Device = std::convert::identity;
