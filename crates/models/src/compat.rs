//! The names of earlier releases.

use triad_clustering::Decoding;
use triad_data::Document;

use crate::{
    Backend, DeviceHandle, EmbeddingTables, EncodedDocument, Error, InferenceOptions, Model,
    PolyadConfig, PolyadInput, PolyadNetwork, Scheme, ScoredSpan, Scores, SeededRng,
    SpanRankerInput, SpanRankerVocabulary,
};

/// The earlier name of [`PolyadInput`].
#[deprecated(note = "renamed to `PolyadInput`")]
pub type Example<'a> = PolyadInput<'a>;

/// The earlier name of [`InferenceOptions`].
#[deprecated(note = "renamed to `InferenceOptions`")]
pub type Inference = InferenceOptions;

/// The earlier name of [`EncodedDocument`].
#[deprecated(note = "renamed to `EncodedDocument`")]
pub type Lesson<'a> = EncodedDocument<'a>;

/// The earlier name of [`SpanRankerVocabulary`].
#[deprecated(note = "renamed to `SpanRankerVocabulary`")]
pub type Lexicon<'a> = SpanRankerVocabulary<'a>;

/// The earlier name of [`PolyadNetwork`].
#[deprecated(note = "renamed to `PolyadNetwork`")]
pub type Network = PolyadNetwork;

/// The earlier name of [`PolyadConfig`].
#[deprecated(note = "renamed to `PolyadConfig`")]
pub type NetworkConfig = PolyadConfig;

/// The earlier name of [`SeededRng`].
#[deprecated(note = "renamed to `SeededRng`")]
pub type Noise = SeededRng;

/// The earlier name of [`DeviceHandle`].
#[deprecated(note = "renamed to `DeviceHandle`")]
pub type Processor = DeviceHandle;

/// The earlier name of [`EmbeddingTables`].
#[deprecated(note = "renamed to `EmbeddingTables`")]
pub type Tables<'a> = EmbeddingTables<'a>;

/// The earlier name of [`SpanRankerInput`].
#[deprecated(note = "renamed to `SpanRankerInput`")]
pub type Text<'a> = SpanRankerInput<'a>;

impl Backend {
    /// The earlier name of [`device`](Self::device).
    #[deprecated(note = "renamed to `device`")]
    pub fn processor(self, index: usize) -> Result<DeviceHandle, Error> {
        self.device(index)
    }
}

impl Model {
    /// The earlier name of [`encode`](Self::encode).
    #[deprecated(note = "renamed to `encode`")]
    pub fn lesson<'a>(
        &self,
        document: &Document,
        tables: &'a EmbeddingTables<'_>,
    ) -> Result<EncodedDocument<'a>, Error> {
        self.encode(document, tables)
    }

    /// The earlier name of [`encode_in`](Self::encode_in).
    #[deprecated(note = "renamed to `encode_in`")]
    pub fn lesson_in<'a>(
        &self,
        scheme: Option<Scheme>,
        document: &Document,
        tables: &'a EmbeddingTables<'_>,
    ) -> Result<EncodedDocument<'a>, Error> {
        self.encode_in(scheme, document, tables)
    }
}

impl Scores {
    /// [`decode`](Self::decode) without the document, and so without the English rules.
    #[deprecated(note = "use `decode`")]
    pub fn entities(
        &self,
        decodings: &[Decoding],
    ) -> impl Iterator<Item = Result<Vec<Vec<ScoredSpan>>, Error>> {
        self.scored_entities(None, decodings)
    }
}
