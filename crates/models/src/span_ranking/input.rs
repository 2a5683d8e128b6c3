//! A document as a span ranker reads it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};
use triad_data::english::Pronoun;
use triad_data::vectors::WordVectors;
use triad_data::{Document, Span};

use super::Candidates;
use crate::encoder::Pretrained;
use crate::nn::TARGET_SCALE;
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
    alphabet: Alphabet,
    pub(super) pretrained: Option<Pretrained>,
    /// Lets a network refuse a text that was numbered by another lexicon. Never stored.
    pub(super) identity: u64,
}

/// What a lexicon takes from the training documents.
#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Alphabet {
    characters: Vec<char>,
    genres: LabelSet,
}

impl Alphabet {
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
        Self::of_tables(Alphabet::new(documents), [Some(first), second])
    }

    pub(crate) fn of_tables(alphabet: Alphabet, tables: [Option<&'a WordVectors>; 2]) -> Self {
        let mut identity = DefaultHasher::new();
        (&alphabet, tables.map(|table| table.map(WordVectors::width))).hash(&mut identity);
        Self {
            tables,
            alphabet,
            pretrained: None,
            identity: identity.finish(),
        }
    }

    /// It knows no genre, as raw text has none.
    pub(crate) fn of_encoder(pretrained: Pretrained) -> Self {
        Self {
            pretrained: Some(pretrained),
            ..Self::of_tables(Alphabet::default(), [None, None])
        }
    }

    pub(super) fn genres(&self) -> &LabelSet {
        &self.alphabet.genres
    }

    /// How many numbers characters have. 0 is a word's edge, and 1 any unknown character.
    pub(super) fn character_numbers(&self) -> usize {
        self.alphabet.characters.len() + 2
    }

    fn form(&self, word: &str, caseless: &mut Numbering<String>) -> Form<'a> {
        let number =
            |character| (self.alphabet.characters.binary_search(&character)).map_or(1, |at| at + 2);
        let scaled = |vector: &'a [f32]| {
            let mean_square = vector.iter().map(|x| x * x).sum::<f32>() / vector.len() as f32;
            let scale = TARGET_SCALE as f32 / mean_square.sqrt();
            scale.is_normal().then_some((vector, scale))
        };
        let lower = word.to_lowercase();
        Form {
            characters: word.chars().take(MAX_CHARACTERS).map(number).collect(),
            vectors: self.tables.map(|table| scaled(table?.get(word)?)),
            pieces: (self.pretrained.as_ref()).map_or(Vec::new(), |own| own.pieces.of(word)),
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
    pub(super) forms: Vec<Form<'a>>,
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
    /// Its annotation scheme's place among the network's.
    pub(crate) scheme: usize,
    /// Spans that only the mention loss counts as mentions.
    other_mentions: HashSet<Span>,
    rule_mentions: Option<Vec<Span>>,
}

#[derive(Debug)]
pub(super) struct Form<'a> {
    pub(super) characters: Vec<usize>,
    /// Its vector in each table, with the factor that normalises it.
    pub(super) vectors: [Option<(&'a [f32], f32)>; 2],
    /// For a pretrained encoder, which may itself be blind to case.
    pub(super) pieces: Vec<u32>,
    pub(super) case: usize,
    pub(super) pronoun: Option<Pronoun>,
    /// Shared by the forms of a text that differ only in their capitals.
    pub(super) caseless: usize,
}

impl<'a> SpanRankerInput<'a> {
    /// Prepares a document once for every pass over it.
    pub fn new(document: &Document, vocabulary: &SpanRankerVocabulary<'a>) -> Self {
        let (mut forms, mut numbers) = (Vec::new(), Numbering::default());
        let mut caseless = Numbering::default();
        let mut words = Vec::with_capacity(document.words().len());
        for word in document.words() {
            let number = numbers.number(word);
            if number == forms.len() {
                forms.push(vocabulary.form(word, &mut caseless));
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
            genre: (document.genre()).map_or(0, |genre| vocabulary.genres().number(genre)),
            vocabulary: vocabulary.identity,
            entities,
            is_partial: false,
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

    pub(super) fn form(&self, word: usize) -> &Form<'a> {
        &self.forms[self.words[word]]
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
