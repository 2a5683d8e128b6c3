//! A span ranker's vocabulary, and a document encoded with it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};
use triad_data::english::Pronoun;
use triad_data::vectors::WordVectors;
use triad_data::{Document, Span};

use super::Candidates;
use crate::encoder::Pretrained;
use crate::nn::TARGET_RMS;
use crate::nn::numbering::{LabelSet, Numbering};
use crate::{Error, rule_mentions};

/// A rarer character is read as unknown, so that training also meets unknown ones.
const MIN_CHARACTER_COUNT: usize = 3;
/// The characters that are read of a word.
const MAX_CHARACTERS: usize = 32;

/// The characters and genres of the training documents, and the fixed tables of word vectors.
#[derive(Clone, Debug)]
pub struct SpanRankerVocabulary<'a> {
    pub(super) tables: [Option<&'a WordVectors>; 2],
    characters: CharacterVocabulary,
    pub(super) pretrained: Option<Pretrained>,
    /// Lets a network refuse an input that was encoded with another vocabulary. Never stored.
    pub(super) identity: u64,
}

/// The part of a span ranker's vocabulary that comes from the training documents.
#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CharacterVocabulary {
    characters: Vec<char>,
    genres: LabelSet,
}

impl CharacterVocabulary {
    pub(crate) fn new(documents: &[Document]) -> Self {
        let mut counts: BTreeMap<char, usize> = BTreeMap::new();
        for word in documents.iter().flat_map(Document::words) {
            (word.chars()).for_each(|character| *counts.entry(character).or_default() += 1);
        }
        counts.retain(|_, count| *count >= MIN_CHARACTER_COUNT);
        Self {
            characters: counts.into_keys().collect(),
            genres: LabelSet::new(documents.iter().filter_map(Document::genre)),
        }
    }
}

impl<'a> SpanRankerVocabulary<'a> {
    /// The paper's two tables are GloVe and Turian's.
    pub fn new(
        documents: &[Document],
        first: &'a WordVectors,
        second: Option<&'a WordVectors>,
    ) -> Self {
        Self::of_tables(CharacterVocabulary::new(documents), [Some(first), second])
    }

    pub(crate) fn of_tables(
        characters: CharacterVocabulary,
        tables: [Option<&'a WordVectors>; 2],
    ) -> Self {
        let mut identity = DefaultHasher::new();
        (
            &characters,
            tables.map(|table| table.map(WordVectors::width)),
        )
            .hash(&mut identity);
        Self {
            tables,
            characters,
            pretrained: None,
            identity: identity.finish(),
        }
    }

    /// It knows no genre, as raw text has none.
    pub(crate) fn of_encoder(pretrained: Pretrained) -> Self {
        Self {
            pretrained: Some(pretrained),
            ..Self::of_tables(CharacterVocabulary::default(), [None, None])
        }
    }

    pub(super) fn genres(&self) -> &LabelSet {
        &self.characters.genres
    }

    /// The number of character ids. 0 is the padding around a word, and 1 any unknown character.
    pub(super) fn character_numbers(&self) -> usize {
        self.characters.characters.len() + 2
    }

    fn word_type(&self, word: &str, caseless: &mut Numbering<String>) -> WordType<'a> {
        let number = |character| {
            (self.characters.characters.binary_search(&character)).map_or(1, |at| at + 2)
        };
        let scaled = |vector: &'a [f32]| {
            let mean_square = vector.iter().map(|x| x * x).sum::<f32>() / vector.len() as f32;
            let scale = TARGET_RMS as f32 / mean_square.sqrt();
            scale.is_normal().then_some((vector, scale))
        };
        let lower = word.to_lowercase();
        WordType {
            characters: word.chars().take(MAX_CHARACTERS).map(number).collect(),
            vectors: self.tables.map(|table| scaled(table?.get(word)?)),
            subwords: (self.pretrained.as_ref())
                .map_or(Vec::new(), |encoder| encoder.tokenizer.encode(word)),
            case: case(word),
            pronoun: Pronoun::of(&lower).filter(|_| word != "US"),
            caseless: caseless.number(lower),
        }
    }
}

/// 1 for most words, 2 for one with a capital, and 3 for a longer one that is all capitals.
fn case(word: &str) -> usize {
    let capitals = word.chars().filter(|letter| letter.is_uppercase()).count();
    match word.starts_with(char::is_uppercase) {
        true if capitals > 1 && !word.contains(char::is_lowercase) => 3,
        true => 2,
        false => 1,
    }
}

/// A document's words, sentences, speakers and genre, as numbers.
#[derive(Debug)]
pub struct SpanRankerInput<'a> {
    id: String,
    /// Each distinct word, and which of them stands at each position.
    pub(super) word_types: Vec<WordType<'a>>,
    pub(super) words: Vec<usize>,
    pub(super) sentences: Vec<Span>,
    /// All unknown speakers are one.
    pub(crate) speakers: Vec<usize>,
    pub(super) genre: usize,
    pub(super) vocabulary: u64,
    /// The entity of each annotated mention. Only losses and [`Candidates::Gold`] read it.
    pub(super) entities: HashMap<Span, usize>,
    /// Whether a span that is not among those may be a mention all the same.
    pub(crate) is_partial: bool,
    /// Whether such a span may be a singleton, so that the mention loss must pass it over.
    pub(crate) lacks_singletons: bool,
    /// Its annotation scheme's place among the network's.
    pub(crate) scheme: usize,
    /// Spans that only the mention loss counts as mentions.
    other_mentions: HashSet<Span>,
    rule_mentions: Option<Vec<Span>>,
}

/// A distinct word of a document.
#[derive(Debug)]
pub(super) struct WordType<'a> {
    pub(super) characters: Vec<usize>,
    /// Its vector in each table, with the factor that normalises it.
    pub(super) vectors: [Option<(&'a [f32], f32)>; 2],
    /// Empty without a pretrained encoder.
    pub(super) subwords: Vec<u32>,
    /// Its [`case`], since a pretrained encoder may be uncased.
    pub(super) case: usize,
    pub(super) pronoun: Option<Pronoun>,
    /// An id that is shared by the word types of a document that differ only in case.
    pub(super) caseless: usize,
}

impl<'a> SpanRankerInput<'a> {
    /// Prepares a document once for every pass over it.
    pub fn new(document: &Document, vocabulary: &SpanRankerVocabulary<'a>) -> Self {
        let (mut word_types, mut numbers) = (Vec::new(), Numbering::default());
        let mut caseless = Numbering::default();
        let mut words = Vec::with_capacity(document.words().len());
        for word in document.words() {
            let number = numbers.number(word);
            if number == word_types.len() {
                word_types.push(vocabulary.word_type(word, &mut caseless));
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
            word_types,
            words,
            sentences: document.sentences().to_vec(),
            genre: (document.genre()).map_or(0, |genre| vocabulary.genres().number(genre)),
            vocabulary: vocabulary.identity,
            entities,
            is_partial: false,
            lacks_singletons: false,
            scheme: 0,
            other_mentions: HashSet::new(),
            rule_mentions: rule_mentions(document),
        }
    }

    /// Lets the mention loss learn from another annotation of the same words, such as one with
    /// singletons.
    pub(crate) fn add_mentions(&mut self, other: &Document) {
        self.other_mentions.extend(other.clusters().concat());
    }

    pub(super) fn has_mention(&self, span: Span) -> bool {
        self.entities.contains_key(&span) || self.other_mentions.contains(&span)
    }

    pub(super) fn word_type(&self, word: usize) -> &WordType<'a> {
        &self.word_types[self.words[word]]
    }

    /// The given candidates, in no order, or `None` if the network must find them.
    pub(super) fn given(&self, candidates: Candidates) -> Result<Option<Vec<Span>>, Error> {
        match candidates {
            Candidates::All => Ok(None),
            Candidates::Gold => Ok(Some(self.entities.keys().copied().collect())),
            Candidates::Rules if self.rule_mentions.is_some() => Ok(self.rule_mentions.clone()),
            Candidates::Rules => Err(Error::NoTrees(self.id.clone())),
        }
    }
}
