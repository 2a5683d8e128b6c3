//! A document as a span ranker reads it.

use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use triad_data::vectors::WordVectors;
use triad_data::{Document, Span};

use super::Candidates;
use crate::features::{Names, Numbering, TARGET_SCALE};
use crate::{Error, rule_mentions};

/// A rarer character is read as unknown, so that training also meets unknown ones.
const MIN_CHARACTER_COUNT: usize = 3;
/// The characters that are read of a word.
const MAX_CHARACTERS: usize = 32;

/// The characters and genres of the training documents, and the fixed tables of word vectors.
#[derive(Clone, Debug)]
pub struct Lexicon<'a> {
    pub(super) tables: [Option<&'a WordVectors>; 2],
    characters: Vec<char>,
    pub(super) genres: Names,
    /// Lets a network refuse a text that was numbered by another lexicon. Never stored.
    pub(super) identity: u64,
}

impl<'a> Lexicon<'a> {
    /// The paper's two tables are GloVe and Turian's.
    pub fn new(
        documents: &[Document],
        first: &'a WordVectors,
        second: Option<&'a WordVectors>,
    ) -> Self {
        let mut counts: BTreeMap<char, usize> = BTreeMap::new();
        for word in documents.iter().flat_map(Document::words) {
            (word.chars()).for_each(|character| *counts.entry(character).or_default() += 1);
        }
        counts.retain(|_, count| *count >= MIN_CHARACTER_COUNT);
        let (tables, characters) = ([Some(first), second], Vec::from_iter(counts.into_keys()));
        let genres = Names::new(documents.iter().filter_map(Document::genre));
        let widths = tables.map(|table| table.map(WordVectors::width));
        let mut identity = DefaultHasher::new();
        (&characters, &genres, widths).hash(&mut identity);
        Self {
            tables,
            characters,
            genres,
            identity: identity.finish(),
        }
    }

    /// How many numbers characters have. 0 is a word's edge, and 1 any unknown character.
    pub(super) fn character_numbers(&self) -> usize {
        self.characters.len() + 2
    }

    fn form(&self, word: &str) -> Form<'a> {
        let number = |character| (self.characters.binary_search(&character)).map_or(1, |at| at + 2);
        let scaled = |vector: &'a [f32]| {
            let mean_square = vector.iter().map(|x| x * x).sum::<f32>() / vector.len() as f32;
            let scale = TARGET_SCALE as f32 / mean_square.sqrt();
            scale.is_normal().then_some((vector, scale))
        };
        Form {
            characters: word.chars().take(MAX_CHARACTERS).map(number).collect(),
            vectors: self.tables.map(|table| scaled(table?.get(word)?)),
        }
    }
}

/// A document's words, sentences, speakers and genre, as numbers.
#[derive(Debug)]
pub struct Text<'a> {
    id: String,
    /// Each distinct word, and which of them stands at each position.
    pub(super) forms: Vec<Form<'a>>,
    pub(super) words: Vec<usize>,
    pub(super) sentences: Vec<Span>,
    /// All unknown speakers are one.
    pub(super) speakers: Vec<usize>,
    pub(super) genre: usize,
    pub(super) lexicon: u64,
    /// The entity of each annotated mention. Only losses and [`Candidates::Gold`] read it.
    pub(super) entities: HashMap<Span, usize>,
    rule_mentions: Option<Vec<Span>>,
}

#[derive(Debug)]
pub(super) struct Form<'a> {
    pub(super) characters: Vec<usize>,
    /// Its vector in each table, with the factor that normalises it.
    pub(super) vectors: [Option<(&'a [f32], f32)>; 2],
}

impl<'a> Text<'a> {
    /// Prepares a document once for every pass over it.
    pub fn new(document: &Document, lexicon: &Lexicon<'a>) -> Self {
        let (mut forms, mut numbers) = (Vec::new(), Numbering::default());
        let mut words = Vec::with_capacity(document.words().len());
        for word in document.words() {
            let number = numbers.number(word);
            if number == forms.len() {
                forms.push(lexicon.form(word));
            }
            words.push(number);
        }
        let mut names = Numbering::default();
        let speaker = |at: usize| names.number(document.speakers().map(|speakers| &speakers[at]));
        let mut entities = HashMap::new();
        for (entity, spans) in document.clusters().into_iter().enumerate() {
            entities.extend(spans.into_iter().map(|span| (span, entity)));
        }
        Self {
            id: document.id().to_owned(),
            speakers: (0..words.len()).map(speaker).collect(),
            forms,
            words,
            sentences: document.sentences().to_vec(),
            genre: (document.genre()).map_or(0, |genre| lexicon.genres.number(genre)),
            lexicon: lexicon.identity,
            entities,
            rule_mentions: rule_mentions(document),
        }
    }

    /// The spans that are given to a network, in no order, or `None` if it must find its own.
    pub(super) fn given(&self, candidates: Candidates) -> Result<Option<Vec<Span>>, Error> {
        match candidates {
            Candidates::All => Ok(None),
            Candidates::Gold => Ok(Some(self.entities.keys().copied().collect())),
            Candidates::Rules if self.rule_mentions.is_some() => Ok(self.rule_mentions.clone()),
            Candidates::Rules => Err(Error::NoTrees(self.id.clone())),
        }
    }
}
