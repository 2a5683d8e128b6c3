//! Small networks of odd sizes, their data, and the comparison.

use std::sync::Arc;

use triad_clustering::Pooling;
use triad_data::vectors::{WordVectors, learn};
use triad_data::{Corpus, Document, Locations, Span, Split};
use triad_fetch::Fetcher;
use triad_models::{
    Architecture, Backend, Device, Model, ModelConfig, PolyadConfig, PolyadInput, PolyadNetwork,
    SpanRanker, SpanRankerInput, SpanRankerVocabulary, Vocabulary,
};

const BASE: &str = "window = 9
    pair = { layers = [24, 9], dropout = 0.3 }
    mention = { context_words = 3, max_words = 6, word_lstm = WIDTH, tag_embedding = 4, \
                tag_lstm = 5, input_dropout = 0.5, tune_vectors = true }";
const CONTEXT: &str = "triad = { context = 10, decoder = 8, nearest = 2 }";
const RANKING: &str = "ranking = { mention_width = 16, shortlist = 3 }";
const SPAN_RANKER: &str = "
    encoder.lstm = { width = 12, character_embedding = 3, filters = 5, filter_widths = [2, 4], \
                     input_dropout = 0.5 }
    spans = { candidates = 'CANDIDATES', max_width = 5, per_word = 0.4, layers = [9, 7], mention_loss = 1 }
    pairs = { antecedents = 30, layers = [24, 5], projection = 10 }
    feature_embedding = 3
    dropout = 0.2
    training_sentences = 50";
pub const TETRAD: &[&str] = &["triad = { context = 10, decoder = 8, nearest = 2, size = 4 }"];
pub const DYAD: &[&str] = &[];
pub const TRIAD: &[&str] = &[CONTEXT];
pub const DYAD_PLUS: &[&str] = &[RANKING];
pub const TRIAD_PLUS: &[&str] = &[CONTEXT, RANKING];

/// The device under test.
pub struct Subject {
    pub device: Device,
    /// As a share of a tensor's largest value on `cpu`.
    tolerance: f32,
}

impl Subject {
    pub fn new(backend: Backend, tolerance: f32) -> Self {
        let index = std::env::var("TRIAD_TEST_DEVICE").map_or(0, |index| index.parse().unwrap());
        let handle = backend
            .device(index)
            .unwrap_or_else(|error| panic!("{error}"));
        Self {
            device: handle.device,
            tolerance,
        }
    }

    /// The same device, with at least this tolerance.
    pub fn tolerating(&self, tolerance: f32) -> Self {
        Self {
            device: self.device.clone(),
            tolerance: self.tolerance.max(tolerance),
        }
    }

    #[track_caller]
    pub fn assert_close(&self, what: &str, found: &[f32], expected: &[f32]) {
        assert_eq!(found.len(), expected.len(), "{what}");
        // A gradient that should be zero is left with the rounding of terms that cancel.
        let largest = expected.iter().copied().map(f32::abs).fold(1e-4, f32::max);
        for (at, (found, expected)) in found.iter().zip(expected).enumerate() {
            assert!(
                (found - expected).abs() <= self.tolerance * largest,
                "{what}: value {at} is {found}, not {expected}, and the largest is {largest}"
            );
        }
    }
}

pub fn cpu() -> Device {
    Backend::Cpu.open().unwrap()
}

pub struct Fixture {
    pub documents: Vec<Document>,
    vectors: Arc<WordVectors>,
    vocabulary: Vocabulary,
    pub word_lstm: usize,
}

impl Fixture {
    pub fn new(documents: Vec<Document>) -> Self {
        let vectors = learn(documents.iter().map(Document::words));
        let vocabulary = Vocabulary::new(&documents, &vectors);
        Self {
            documents,
            vectors: vectors.into(),
            vocabulary,
            word_lstm: 12,
        }
    }

    pub fn sample() -> Self {
        let corpus = Corpus::load(&"sample".into(), &Locations::default()).unwrap();
        Self::new(corpus.split(Split::Train)[..3].to_vec())
    }

    /// All the sample's training text as one document, which takes two passes.
    pub fn long() -> Self {
        let corpus = Corpus::load(&"sample".into(), &Locations::default()).unwrap();
        let (mut whole, mut shift) = (Document::builder("long"), 0);
        for document in corpus.split(Split::Train) {
            whole = whole.sentence(document.words().to_vec());
            for spans in document.clusters() {
                let shifted = |span: &Span| Span::new(span.start() + shift, span.end() + shift);
                whole = whole.entity(spans.iter().map(shifted));
            }
            shift += document.words().len();
        }
        Self::new(vec![whole.build().unwrap()])
    }

    pub fn inputs(&self) -> Vec<PolyadInput<'_>> {
        let input = |document| PolyadInput::new(document, &self.vocabulary, &self.vectors).unwrap();
        self.documents.iter().map(input).collect()
    }

    pub fn span_ranker(
        &self,
        candidates: &str,
        device: &Device,
    ) -> (SpanRanker, Vec<SpanRankerInput<'_>>) {
        let vocabulary = SpanRankerVocabulary::new(&self.documents, &self.vectors, None);
        let config = toml::from_str(&SPAN_RANKER.replace("CANDIDATES", candidates)).unwrap();
        let network = SpanRanker::new(&config, &vocabulary, 1, &device.clone().autodiff());
        let texts = self
            .documents
            .iter()
            .map(|document| SpanRankerInput::new(document, &vocabulary));
        (network.unwrap(), texts.collect())
    }

    /// One seed gives the same weights on every device.
    pub fn network(&self, parts: &[&str], device: &Device) -> PolyadNetwork {
        let (config, device) = (self.config(parts), device.clone().autodiff());
        PolyadNetwork::new(&config, &self.vocabulary, 1, &device).unwrap()
    }

    pub fn model(&self, parts: &[&str], device: &Device) -> Model {
        let config = ModelConfig::new(Architecture::Polyad(self.config(parts)), None).unwrap();
        let (vectors, device) = (
            std::slice::from_ref(&self.vectors),
            device.clone().autodiff(),
        );
        Model::with_vectors(
            &config,
            vectors,
            &self.documents,
            1,
            &Fetcher::new(""),
            &device,
        )
        .unwrap()
    }

    fn config(&self, parts: &[&str]) -> PolyadConfig {
        let base = BASE.replace("WIDTH", &self.word_lstm.to_string());
        toml::from_str(&format!("{base}\n{}", parts.join("\n"))).unwrap()
    }
}

pub fn scores(network: &PolyadNetwork, input: &PolyadInput<'_>) -> Vec<f32> {
    let affinities = network.affinities(input, 15, Pooling::Mean).unwrap();
    affinities.pairs().map(|(_, _, score)| score).collect()
}
