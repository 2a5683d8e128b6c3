//! Replacing third-person pronouns with the names of their entities.

mod grammar;
mod options;

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use serde::Serialize;
use triad_data::english::{
    DETERMINERS_AND_NUMERALS, FIRST_AND_SECOND_PERSON_PRONOUNS, THIRD_PERSON_PRONOUNS,
    TITLE_CASE_EXCEPTIONS,
};
use triad_data::{CodePoint, MentionKind, Offsets, Span};

use self::grammar::Grammar;
pub use self::options::{DEFAULT_MIN_SCORE, RewriteOptions, Style};
use crate::Resolution;

/// How many names may lie inside one another, as in "Bram's tutor's boat".
const MAX_DEPTH: usize = 3;
/// A longer description says less than the pronoun did.
const MAX_NAME_WORDS: usize = 20;

/// A text with its pronouns replaced.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Rewritten {
    /// The new text. Outside the edits it has the old one's bytes.
    pub text: String,
    /// In the order of the text. No two overlap.
    pub edits: Vec<Edit>,
}

/// One replacement. Its offsets are into the old text.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Edit {
    /// Where it starts, in code points.
    pub start: CodePoint,
    /// The place after its last code point.
    pub end: CodePoint,
    /// What the old text has there.
    pub text: String,
    /// What the new text has instead.
    pub replacement: String,
    /// The probability that the name is right, to two decimals.
    pub score: f64,
    /// The [`id`](crate::Entity::id) of the entity that is named.
    pub entity: usize,
    /// The mention that the name was copied from. A name that the input gave has none.
    pub source: Option<Range<CodePoint>>,
    /// Where it is, for slicing the old text in Rust.
    #[serde(skip)]
    pub bytes: Range<usize>,
}

// A score is never NaN, since it has reached a minimum.
impl Eq for Edit {}

/// What a pronoun is linked to.
#[derive(Clone)]
struct Link {
    score: f64,
    entity: usize,
    source: Option<Range<CodePoint>>,
}

struct Rewriter<'a> {
    resolution: &'a Resolution,
    grammar: Grammar<'a>,
    /// The name for each pronoun that has one, by the pronoun's position.
    names: BTreeMap<usize, Span>,
    links: BTreeMap<usize, Link>,
    style: Style,
    words: HashSet<&'a str>,
}

impl Resolution {
    /// Replaces each third-person pronoun whose entity has a name, unless its score is below
    /// [`DEFAULT_MIN_SCORE`]. Reflexives stay.
    ///
    /// ```
    /// use triad_resolver::{Document, Resolution, Span};
    ///
    /// let document = Document::builder("kayak")
    ///     .sentence(["Ilse", "sold", "her", "kayak"])
    ///     .entity([Span::new(0, 1), Span::new(2, 3)])
    ///     .build()?;
    /// let rewritten = Resolution::of_annotation(document).rewrite();
    /// assert_eq!(rewritten.text, "Ilse sold Ilse's kayak");
    /// assert_eq!(rewritten.edits[0].bytes, 10..13);
    /// # Ok::<(), triad_data::Error>(())
    /// ```
    pub fn rewrite(&self) -> Rewritten {
        self.rewrite_with(&RewriteOptions::default())
    }

    /// A [`rewrite`](Self::rewrite) with another minimum score, or in another style.
    pub fn rewrite_with(&self, options: &RewriteOptions) -> Rewritten {
        let (rewriter, old) = (Rewriter::new(self, options), self.text());
        let changes = rewriter.changes(0..self.document.words().len(), 0);
        let offsets = Offsets::new(old);
        let text = apply(old, 0..old.len(), &changes);
        let edit = |(bytes, replacement, link): Change| {
            let [start, end] = offsets.code_points(&bytes);
            Edit {
                start,
                end,
                text: old[bytes.clone()].to_owned(),
                replacement,
                score: link.score,
                entity: link.entity,
                source: link.source,
                bytes,
            }
        };
        let edits = changes.into_iter().map(edit).collect();
        Rewritten { text, edits }
    }
}

/// Some bytes of the text, and what replaces them.
type Change = (Range<usize>, String, Link);

fn apply(text: &str, bytes: Range<usize>, changes: &[Change]) -> String {
    let (mut new, mut done) = (String::new(), bytes.start);
    for (place, replacement, _) in changes {
        new.extend([&text[done..place.start], replacement]);
        done = place.end;
    }
    new + &text[done..bytes.end]
}

impl<'a> Rewriter<'a> {
    fn new(resolution: &'a Resolution, options: &RewriteOptions) -> Self {
        let document = &resolution.document;
        let mut rewriter = Self {
            resolution,
            grammar: Grammar::new(resolution),
            names: BTreeMap::new(),
            links: BTreeMap::new(),
            style: options.style,
            words: document.words().iter().map(String::as_str).collect(),
        };
        for entity in resolution.entities() {
            let spans = entity.mentions.iter().map(|mention| mention.words);
            let Some(name) = document.name(spans.clone()) else {
                continue;
            };
            let source = entity.mentions.iter().find(|mention| {
                mention.words.start() <= name.start() && name.end() <= mention.words.end()
            });
            for mention in &entity.mentions {
                let link = Link {
                    score: (f64::from(mention.score) * 100.0).round() / 100.0,
                    entity: entity.id,
                    source: source.map(|source| source.start..source.end),
                };
                if link.score >= options.min_score && rewriter.can_replace(mention.words, name) {
                    rewriter.names.insert(mention.words.start(), name);
                    rewriter.links.insert(mention.words.start(), link);
                }
            }
        }
        let mut names = rewriter.names.clone();
        names.retain(|&at, &mut name| !rewriter.holds(name, at, MAX_DEPTH));
        Self { names, ..rewriter }
    }

    /// Whether a word is in a name, or in the names of that one's pronouns.
    fn holds(&self, name: Span, word: usize, depth: usize) -> bool {
        let mut inner = self.names.range(name.range());
        name.range().contains(&word)
            || depth > 1 && inner.any(|(_, &nested)| self.holds(nested, word, depth - 1))
    }

    fn can_replace(&self, mention: Span, name: Span) -> bool {
        let document = &self.resolution.document;
        let is_pronoun = THIRD_PERSON_PRONOUNS
            .contains_ignore_case(&document.words()[mention.start()])
            && document.kind(&mention.into()) == MentionKind::Pronoun;
        // "my stove" is another stove in another speaker's mouth.
        let shifts = |speakers: &[Option<String>]| {
            let mut words = document.words()[name.range()].iter();
            speakers[name.start()] != speakers[mention.start()]
                && words.any(|word| FIRST_AND_SECOND_PERSON_PRONOUNS.contains_ignore_case(word))
        };
        is_pronoun
            && name.len() <= MAX_NAME_WORDS
            && !self.grammar.is_verb(name)
            && !document.speakers().is_some_and(shifts)
    }

    /// The changes among some words, which lie inside so many names.
    fn changes(&self, words: Range<usize>, depth: usize) -> Vec<Change> {
        let (layout, end) = (&self.resolution.layout, words.end);
        let change = |(&at, &name): (&usize, &Span)| {
            if depth == MAX_DEPTH {
                return None;
            }
            let mut new = self.spelled(name, depth);
            let link = self.links[&at].clone();
            if self.style == Style::Annotate && depth == 0 {
                let (pronoun, ending) = (
                    Span::new(at, at + 1),
                    self.grammar.possessive_ending(at, &new),
                );
                let new = format!("{} [{new}{ending}]", layout.prose(pronoun));
                return Some((layout.bytes(pronoun), new, link));
            }
            if self.resolution.document.words()[at].starts_with(char::is_uppercase) {
                new = capitalised(&new);
            }
            let verb = self.grammar.contracted_verb(at).filter(|_| at + 1 < end);
            match verb {
                Some(verb) => new.extend([" ", verb]),
                None => new += &self.grammar.possessive_ending(at, &new),
            }
            let replaced = Span::new(at, at + 1 + usize::from(verb.is_some()));
            Some((layout.bytes(replaced), new, link))
        };
        self.names.range(words).filter_map(change).collect()
    }

    /// A name as it would stand in the middle of a sentence, on one line.
    fn spelled(&self, name: Span, depth: usize) -> String {
        let Resolution {
            layout, document, ..
        } = self.resolution;
        let changes = self.changes(name.range(), depth + 1);
        let bytes = layout.bytes(name);
        let opens_with_name = changes
            .first()
            .is_some_and(|(edited, ..)| edited.start == bytes.start);
        let text = apply(layout.text(), bytes, &changes);
        let text = Vec::from_iter(text.split_whitespace()).join(" ");
        let first = text.split(' ').next().unwrap_or_default();
        let lower = first.to_lowercase();
        let words = &document.words()[name.range()];
        let is_titled = |word: &String| {
            !word.starts_with(char::is_lowercase)
                || TITLE_CASE_EXCEPTIONS.contains_ignore_case(word)
        };
        let is_name = opens_with_name
            || document.kind(&name.into()) == MentionKind::Name && words.iter().all(is_titled);
        let is_common = DETERMINERS_AND_NUMERALS.contains_ignore_case(first) && first != "I"
            || !is_name && self.words.contains(lower.as_str());
        let has_one_capital = !first.chars().skip(1).any(char::is_uppercase);
        match self.grammar.opens_sentence(name.start())
            && is_common
            && has_one_capital
            && text.len() > first.len()
        {
            true => lower + &text[first.len()..],
            false => text,
        }
    }
}

/// A name such as "iPhone" keeps its spelling.
fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    let has_capital = name
        .split(' ')
        .next()
        .is_some_and(|first| first.contains(char::is_uppercase));
    match letters.next() {
        Some(first) if !has_capital => first.to_uppercase().chain(letters).collect(),
        _ => name.to_owned(),
    }
}
