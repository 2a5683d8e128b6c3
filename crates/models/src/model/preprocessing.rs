//! How a model turns a document into numbers.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use burn::tensor::Device;
use serde::{Deserialize, Serialize};
use triad_data::vectors::{self, EmbeddingTable, VectorSource, WordVectors};
use triad_data::{Corpus, Document, Split};
use triad_fetch::Fetcher;

use super::ModelConfig;
use super::weights::Tensors;
use crate::encoder::{Pretrained, ReadEncoder};
use crate::polyad::StoredVocabulary;
use crate::span_ranking::CharacterVocabulary;
use crate::{
    Error, Parameter, PolyadInput, SpanRankerConfig, SpanRankerInput, SpanRankerVocabulary,
    Vocabulary,
};

#[derive(Debug)]
pub(super) struct Preprocessor {
    units: Units,
    vectors: Vec<Vectors>,
}

/// What a network has a vocabulary of.
#[derive(Debug)]
enum Units {
    Words(Vocabulary),
    Characters(CharacterVocabulary),
    Subwords(SpanRankerVocabulary<'static>),
}

#[derive(Debug)]
pub(super) enum Vectors {
    /// Gives a vector to any word, and is downloaded like an encoder.
    Computed(Box<EmbeddingTable>),
    /// Those of the corpus's words, which the model's folder keeps.
    Stored(Arc<WordVectors>),
}

/// The vocabularies that a manifest keeps of the training corpus.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredVocabularies {
    vocabulary: Option<StoredVocabulary>,
    /// The characters and genres. The field's name is stored in `model.json`.
    alphabet: Option<CharacterVocabulary>,
    /// For each table of vectors, the word of each row, if the folder holds the table.
    words: Vec<Option<Vec<String>>>,
}

/// Word vectors that cover some documents.
#[derive(Debug)]
pub struct EmbeddingTables<'a>(Vec<Cow<'a, WordVectors>>);

/// A document as the numbers that one [`Model`](crate::Model) reads.
#[derive(Debug)]
pub struct EncodedDocument<'a>(pub(super) Input<'a>);

#[derive(Debug)]
pub(super) enum Input<'a> {
    Polyad(PolyadInput<'a>),
    SpanRanker(SpanRankerInput<'a>),
}

impl Preprocessor {
    pub(super) fn new(
        config: &ModelConfig,
        vectors: Vec<Vectors>,
        train: &[Document],
        fetcher: &Fetcher,
        device: &Device,
    ) -> Result<Self, Error> {
        if let Some(pretrained) = Self::pretrained(config, fetcher, device, Pretrained::read)? {
            return Ok(pretrained);
        }
        let units = match config.network.span_ranker() {
            Some(_) => Units::Characters(CharacterVocabulary::new(train)),
            None => Units::Words(Vocabulary::new(train, &*vectors[0].of(train)?)),
        };
        Ok(Self { units, vectors })
    }

    pub(super) fn restore(
        config: &ModelConfig,
        stored: &StoredVocabularies,
        tensors: &mut Tensors,
        fetcher: &Fetcher,
        device: &Device,
        read: ReadEncoder,
    ) -> Result<Self, Error> {
        if let Some(pretrained) = Self::pretrained(config, fetcher, device, read)? {
            return Ok(pretrained);
        }
        let mut vectors = Vec::new();
        for (at, name) in config.vectors.iter().enumerate() {
            if let Some(table) = EmbeddingTable::open(&name.as_str().into(), fetcher)? {
                vectors.push(Vectors::Computed(table.into()));
                continue;
            }
            let words = stored.words.get(at).cloned().flatten().unwrap_or_default();
            let fits = |shape: &[usize]| matches!(shape, &[rows, (1..)] if rows == words.len());
            let (shape, values) = tensors.take(&table_name(at), fits)?;
            let rows = values.chunks_exact(shape[1]).map(<[f32]>::to_vec);
            let table = WordVectors::from_rows(name, words.into_iter().zip(rows))?;
            vectors.push(Vectors::Stored(table.into()));
        }
        let units = match &stored.vocabulary {
            Some(vocabulary) => Units::Words(vocabulary.clone().into()),
            None => Units::Characters(stored.alphabet.clone().unwrap_or_default()),
        };
        Ok(Self { units, vectors })
    }

    /// `None` if the model has no pretrained encoder.
    fn pretrained(
        config: &ModelConfig,
        fetcher: &Fetcher,
        device: &Device,
        read: ReadEncoder,
    ) -> Result<Option<Self>, Error> {
        let layers = (config.network.span_ranker()).and_then(SpanRankerConfig::transformer_layers);
        let Some((source, layers)) = config.encoder.as_ref().zip(layers) else {
            return Ok(None);
        };
        let files = source.locate(fetcher)?;
        let encoder = read(files.each_ref().map(AsRef::as_ref), layers, device)?;
        let vocabulary = SpanRankerVocabulary::of_encoder(encoder);
        Ok(Some(Self::of_encoder(vocabulary)))
    }

    pub(super) fn of_encoder(vocabulary: SpanRankerVocabulary<'static>) -> Self {
        Self {
            units: Units::Subwords(vocabulary),
            vectors: Vec::new(),
        }
    }

    pub(super) fn store(&self) -> (StoredVocabularies, Vec<Parameter>) {
        let (mut stored, mut tensors) = (StoredVocabularies::default(), Vec::new());
        match &self.units {
            Units::Words(vocabulary) => stored.vocabulary = Some(vocabulary.stored()),
            Units::Characters(characters) => stored.alphabet = Some(characters.clone()),
            Units::Subwords(_) => {}
        }
        for (at, vectors) in self.vectors.iter().enumerate() {
            let Vectors::Stored(table) = vectors else {
                stored.words.push(None);
                continue;
            };
            let (words, rows): (Vec<&str>, Vec<&[f32]>) = table.rows().unzip();
            (stored.words).push(Some(words.into_iter().map(String::from).collect()));
            tensors.push(Parameter {
                name: table_name(at),
                shape: vec![table.len(), table.width()],
                values: rows.concat(),
            });
        }
        (stored, tensors)
    }

    pub(super) fn polyad_vocabulary(&self) -> Result<&Vocabulary, Error> {
        match &self.units {
            Units::Words(vocabulary) => Ok(vocabulary),
            _ => Err(Error::OtherVocabulary),
        }
    }

    pub(super) fn span_ranker_vocabulary<'a>(
        &self,
        tables: &'a EmbeddingTables<'_>,
    ) -> Result<SpanRankerVocabulary<'a>, Error> {
        let tables = [0, 1].map(|at| tables.0.get(at).map(AsRef::as_ref));
        match &self.units {
            Units::Words(_) => Err(Error::OtherVocabulary),
            Units::Characters(characters) => {
                Ok(SpanRankerVocabulary::of_tables(characters.clone(), tables))
            }
            Units::Subwords(vocabulary) => Ok(vocabulary.clone()),
        }
    }

    pub(super) fn tables(&self, documents: &[Document]) -> Result<EmbeddingTables<'_>, Error> {
        let tables = self.vectors.iter().map(|vectors| vectors.of(documents));
        Ok(EmbeddingTables(tables.collect::<Result<_, _>>()?))
    }

    pub(super) fn encode<'a>(
        &self,
        document: &Document,
        tables: &'a EmbeddingTables<'_>,
    ) -> Result<EncodedDocument<'a>, Error> {
        Ok(EncodedDocument(match (&self.units, tables.0.first()) {
            (Units::Words(vocabulary), Some(table)) => {
                Input::Polyad(PolyadInput::new(document, vocabulary, table)?)
            }
            _ => {
                let vocabulary = self.span_ranker_vocabulary(tables)?;
                Input::SpanRanker(SpanRankerInput::new(document, &vocabulary))
            }
        }))
    }
}

impl Vectors {
    pub(super) fn load(
        source: &VectorSource,
        corpus: &Corpus,
        train: &[Document],
        fetcher: &Fetcher,
    ) -> Result<Self, Error> {
        if let Some(table) = EmbeddingTable::open(source, fetcher)? {
            return Ok(Self::Computed(table.into()));
        }
        Ok(Self::Stored(Arc::new(match source {
            VectorSource::Learned => vectors::learn(train.iter().flat_map(|document| {
                (document.sentences().iter()).map(|sentence| &document.words()[sentence.range()])
            })),
            _ => {
                let all = Split::ALL.iter().flat_map(|&split| corpus.split(split));
                vectors::load(source, &words(all), fetcher)?
            }
        })))
    }

    fn of(&self, documents: &[Document]) -> Result<Cow<'_, WordVectors>, Error> {
        Ok(match self {
            Self::Computed(table) => Cow::Owned(table.vectors(&words(documents))?),
            Self::Stored(table) => Cow::Borrowed(table),
        })
    }
}

fn words<'a>(documents: impl IntoIterator<Item = &'a Document>) -> BTreeSet<String> {
    let words: BTreeSet<&String> = documents.into_iter().flat_map(Document::words).collect();
    words.into_iter().cloned().collect()
}

fn table_name(number: usize) -> String {
    format!("vectors.{number}")
}

impl StoredVocabularies {
    pub(super) fn is_empty(&self) -> bool {
        self.words.is_empty()
    }
}

impl<'a> EncodedDocument<'a> {
    /// Lets a span ranker's mention loss also learn from another annotation of the same words,
    /// such as one that marks singletons.
    pub fn add_mentions(&mut self, other: &Document) {
        if let Input::SpanRanker(input) = &mut self.0 {
            input.add_mentions(other);
        }
    }

    /// Says that only some of its mentions are annotated. A span ranker then learns from those and
    /// the links among them, and takes no other span to be wrong.
    pub fn mark_partial(&mut self) {
        if let Input::SpanRanker(input) = &mut self.0 {
            input.is_partial = true;
        }
    }

    /// Tells a span ranker that singletons are not annotated. It learns that any other span
    /// corefers with nothing, but not that it is no mention.
    pub fn mark_without_singletons(&mut self) {
        if let Input::SpanRanker(input) = &mut self.0 {
            input.lacks_singletons = true;
        }
    }

    /// What the model's [`span_ranker`](crate::Model::span_ranker) reads. It is an error if a dyad
    /// or a triad encoded the document.
    pub fn span_ranker_input(&self) -> Result<&SpanRankerInput<'a>, Error> {
        match &self.0 {
            Input::SpanRanker(input) => Ok(input),
            Input::Polyad(_) => Err(Error::OtherVocabulary),
        }
    }

    pub(super) fn polyad_input(&self) -> Result<&PolyadInput<'a>, Error> {
        match &self.0 {
            Input::Polyad(input) => Ok(input),
            Input::SpanRanker(_) => Err(Error::OtherVocabulary),
        }
    }
}
