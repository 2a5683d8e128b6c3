//! Coreference models: the dyad and triad networks of Meng and Rumshisky (COLING 2018) and their
//! ranking forms, the span ranking of Lee et al. (EMNLP 2017), and rule baselines.
//!
//! A document goes through three stages:
//!
//! 1. **Encoding.** [`Model::encode`] turns it into numbers.
//! 2. **Scoring.** The network gives [`Scores`] for its mentions and their links, or a training
//!    loss. A [`PolyadNetwork`] links given mentions, and a [`SpanRanker`] also finds them, with
//!    an LSTM or a pretrained BERT or RoBERTa encoder.
//! 3. **Decoding.** [`Scores::decode`] groups the mentions into entities.
//!
//! A [`Model`] is a network of either family with its vocabulary or encoder. It is saved as a
//! folder, and a [`Predictor`] runs all three stages on that, with the optimisations for inference:
//!
//! ```no_run
//! use triad_data::Document;
//! use triad_fetch::Fetcher;
//! use triad_models::{Backend, ModelFiles, Predictor};
//!
//! let files = ModelFiles::read("my-model")?;
//! let predictor = Predictor::open(&files, &Fetcher::from_env()?, &Backend::Cpu.open()?)?;
//! let document = Document::from_text("story", "Ilse sold her kayak.");
//! for entity in predictor.find(&document)? {
//!     println!("{:?}", &document.words()[entity[0].span.range()]);
//! }
//! # Ok::<(), triad_models::Error>(())
//! ```

mod backend;
mod baselines;
mod compat;
mod decoding;
mod device;
mod encoder;
mod error;
mod kernels;
mod model;
mod nn;
mod polyad;
mod scheme;
mod span_ranking;

pub use backend::Backend;
pub use baselines::{rule_mentions, string_match};
pub use burn::tensor::Device;
pub use compat::*;
pub use decoding::{Calibration, Prediction, ScoredSpan, Scores};
#[doc(hidden)]
pub use decoding::{GoldEntities, SpeakerExamples, SpeakerRanker};
pub use device::{DeviceHandle, map_documents};
pub use encoder::EncoderSource;
pub use error::Error;
pub use kernels::Adam;
pub use model::{
    Architecture, EmbeddingTables, EncodedDocument, InferenceOptions, Model, ModelConfig,
    ModelFiles, Predictor, ScoringOptions,
};
pub use nn::parameters::Parameter;
pub use nn::rng::SeededRng;
pub use polyad::{PolyadConfig, PolyadInput, PolyadNetwork, Vocabulary};
pub use scheme::Scheme;
#[doc(hidden)]
pub use span_ranking::TypeHead;
pub use span_ranking::{
    Candidates, Ranking, SpanRanker, SpanRankerConfig, SpanRankerInput, SpanRankerVocabulary,
};
