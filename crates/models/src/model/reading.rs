//! How a model turns a document into numbers.

use std::borrow::Cow;
use std::collections::BTreeSet;

use burn::tensor::Device;
use serde::{Deserialize, Serialize};
use triad_data::vectors::{self, EmbeddingTable, VectorSource, WordVectors};
use triad_data::{Corpus, Document, Split};
use triad_fetch::Fetcher;

use super::ModelConfig;
use super::weights::Tensors;
use crate::features::StoredVocabulary;
use crate::span_ranking::Alphabet;
use crate::transformer::{Pretrained, ReadEncoder};
use crate::{Error, Example, Lexicon, Parameter, Text, Vocabulary};

#[derive(Debug)]
pub(super) struct Reading {
    numbering: Numbering,
    vectors: Vec<Vectors>,
}

#[derive(Debug)]
enum Numbering {
    Words(Vocabulary),
    Characters(Alphabet),
    Pieces(Lexicon<'static>),
}

#[derive(Debug)]
enum Vectors {
    /// Gives a vector to any word, and is downloaded like an encoder.
    Computed(Box<EmbeddingTable>),
    /// Those of the corpus's words, which the model's folder keeps.
    Stored(WordVectors),
}

/// What a manifest keeps of the training corpus.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Known {
    vocabulary: Option<StoredVocabulary>,
    alphabet: Option<Alphabet>,
    /// For each table of vectors, the word of each row, if the folder holds the table.
    words: Vec<Option<Vec<String>>>,
}

/// Word vectors that cover some documents.
#[derive(Debug)]
pub struct Tables<'a>(Vec<Cow<'a, WordVectors>>);

/// A document as one [`Model`](crate::Model) reads it.
#[derive(Debug)]
pub struct Lesson<'a>(pub(super) Prepared<'a>);

#[derive(Debug)]
pub(super) enum Prepared<'a> {
    Example(Example<'a>),
    Text(Text<'a>),
}

impl Reading {
    pub(super) fn new(
        config: &ModelConfig,
        (corpus, train): (&Corpus, &[Document]),
        fetcher: &Fetcher,
        device: &Device,
    ) -> Result<Self, Error> {
        if let Some(reading) = Self::pretrained(config, fetcher, device, Pretrained::read)? {
            return Ok(reading);
        }
        let load = |name: &String| Vectors::load(&name.as_str().into(), (corpus, train), fetcher);
        let vectors: Vec<Vectors> = config.vectors.iter().map(load).collect::<Result<_, _>>()?;
        let numbering = match config.network.span_ranker() {
            Some(_) => Numbering::Characters(Alphabet::new(train)),
            None => Numbering::Words(Vocabulary::new(train, &*vectors[0].of(train)?)),
        };
        Ok(Self { numbering, vectors })
    }

    pub(super) fn restore(
        config: &ModelConfig,
        known: &Known,
        tensors: &mut Tensors,
        fetcher: &Fetcher,
        device: &Device,
        read: ReadEncoder,
    ) -> Result<Self, Error> {
        if let Some(reading) = Self::pretrained(config, fetcher, device, read)? {
            return Ok(reading);
        }
        let mut vectors = Vec::new();
        for (at, name) in config.vectors.iter().enumerate() {
            vectors.push(match EmbeddingTable::open(&name.as_str().into(), fetcher)? {
                Some(table) => Vectors::Computed(table.into()),
                None => {
                    let words = known.words.get(at).cloned().flatten().unwrap_or_default();
                    let fits = |shape: &[usize]| matches!(shape, &[rows, (1..)] if rows == words.len());
                    let (shape, values) = tensors.take(&table_name(at), fits)?;
                    let rows = values.chunks_exact(shape[1]).map(<[f32]>::to_vec);
                    Vectors::Stored(WordVectors::from_rows(name, words.into_iter().zip(rows))?)
                }
            });
        }
        let numbering = match &known.vocabulary {
            Some(vocabulary) => Numbering::Words(vocabulary.clone().into()),
            None => Numbering::Characters(known.alphabet.clone().unwrap_or_default()),
        };
        Ok(Self { numbering, vectors })
    }

    fn pretrained(
        config: &ModelConfig,
        fetcher: &Fetcher,
        device: &Device,
        read: ReadEncoder,
    ) -> Result<Option<Self>, Error> {
        let layers = (config.network.span_ranker()).and_then(|own| own.transformer_layers());
        let Some((source, layers)) = config.encoder.as_ref().zip(layers) else {
            return Ok(None);
        };
        let files = source.locate(fetcher)?;
        let encoder = read(files.each_ref().map(AsRef::as_ref), layers, device)?;
        Ok(Some(Self::of_lexicon(Lexicon::of_encoder(encoder))))
    }

    pub(super) fn of_lexicon(lexicon: Lexicon<'static>) -> Self {
        Self {
            numbering: Numbering::Pieces(lexicon),
            vectors: Vec::new(),
        }
    }

    pub(super) fn store(&self) -> (Known, Vec<Parameter>) {
        let (mut known, mut tensors) = (Known::default(), Vec::new());
        match &self.numbering {
            Numbering::Words(vocabulary) => known.vocabulary = Some(vocabulary.stored()),
            Numbering::Characters(alphabet) => known.alphabet = Some(alphabet.clone()),
            Numbering::Pieces(_) => {}
        }
        for (at, vectors) in self.vectors.iter().enumerate() {
            let Vectors::Stored(table) = vectors else {
                known.words.push(None);
                continue;
            };
            let (words, rows): (Vec<&str>, Vec<&[f32]>) = table.rows().unzip();
            (known.words).push(Some(words.into_iter().map(String::from).collect()));
            tensors.push(Parameter {
                name: table_name(at),
                shape: vec![table.len(), table.width()],
                values: rows.concat(),
            });
        }
        (known, tensors)
    }

    pub(super) fn vocabulary(&self) -> Option<&Vocabulary> {
        match &self.numbering {
            Numbering::Words(vocabulary) => Some(vocabulary),
            _ => None,
        }
    }

    pub(super) fn lexicon<'a>(&self, tables: &'a Tables<'_>) -> Option<Lexicon<'a>> {
        let tables = [0, 1].map(|at| tables.0.get(at).map(AsRef::as_ref));
        match &self.numbering {
            Numbering::Words(_) => None,
            Numbering::Characters(alphabet) => Some(Lexicon::of_tables(alphabet.clone(), tables)),
            Numbering::Pieces(lexicon) => Some(lexicon.clone()),
        }
    }

    pub(super) fn tables(&self, documents: &[Document]) -> Result<Tables<'_>, Error> {
        let tables = self.vectors.iter().map(|vectors| vectors.of(documents));
        Ok(Tables(tables.collect::<Result<_, _>>()?))
    }

    pub(super) fn lesson<'a>(
        &self,
        document: &Document,
        tables: &'a Tables<'_>,
    ) -> Result<Lesson<'a>, Error> {
        Ok(Lesson(match self.vocabulary().zip(tables.0.first()) {
            Some((vocabulary, table)) => {
                Prepared::Example(Example::new(document, vocabulary, table)?)
            }
            None => {
                let lexicon = self.lexicon(tables).ok_or(Error::OtherVocabulary)?;
                Prepared::Text(Text::new(document, &lexicon))
            }
        }))
    }
}

impl Vectors {
    fn load(
        source: &VectorSource,
        (corpus, train): (&Corpus, &[Document]),
        fetcher: &Fetcher,
    ) -> Result<Self, Error> {
        if let Some(table) = EmbeddingTable::open(source, fetcher)? {
            return Ok(Self::Computed(table.into()));
        }
        Ok(Self::Stored(match source {
            VectorSource::Learned => vectors::learn(train.iter().flat_map(|document| {
                (document.sentences().iter()).map(|sentence| &document.words()[sentence.range()])
            })),
            _ => {
                let all = Split::ALL.iter().flat_map(|&split| corpus.split(split));
                vectors::load(source, &words(all), fetcher)?
            }
        }))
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

impl Known {
    pub(super) fn is_empty(&self) -> bool {
        self.words.is_empty()
    }
}

impl<'a> Lesson<'a> {
    /// Lets a span ranker's mention loss also learn from another annotation of the same words,
    /// such as one that marks singletons.
    pub fn add_mentions(&mut self, other: &Document) {
        if let Prepared::Text(text) = &mut self.0 {
            text.add_mentions(other);
        }
    }

    /// Says that only some of its mentions are annotated. A span ranker then learns from those and
    /// the links among them, and takes no other span to be wrong.
    pub fn mark_partial(&mut self) {
        if let Prepared::Text(text) = &mut self.0 {
            text.is_partial = true;
        }
    }

    pub(super) fn example(&self) -> Result<&Example<'a>, Error> {
        match &self.0 {
            Prepared::Example(example) => Ok(example),
            Prepared::Text(_) => Err(Error::OtherVocabulary),
        }
    }

    pub(super) fn text(&self) -> Result<&Text<'a>, Error> {
        match &self.0 {
            Prepared::Text(text) => Ok(text),
            Prepared::Example(_) => Err(Error::OtherVocabulary),
        }
    }
}
