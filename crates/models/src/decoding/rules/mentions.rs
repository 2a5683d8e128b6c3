//! The candidates, with what their words show.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Deref;

use triad_data::english::{PRONOUN_ACRONYMS, Pronoun};
use triad_data::{Document, Layout, Span};

use super::Candidate;
use super::head::Head;
use super::names::{Name, NameFinder};
use crate::decoding::TypeProbabilities;

pub(super) struct Mention<'a> {
    pub(super) span: Span,
    /// Best first.
    pub(super) antecedents: &'a [usize],
    pub(super) probability: f32,
    pub(super) types: Option<&'a TypeProbabilities>,
    /// Whether it is probably a mention, or a best link has it. Most candidates are neither.
    pub(super) is_likely: bool,
    /// Whether a likelier span has its name, as "Ilse" has that of "Ilse's".
    pub(super) is_duplicate: bool,
    pub(super) pronoun: Option<Pronoun>,
    pub(super) name: Option<Name>,
    /// Only a span that may be linked has one.
    pub(super) head: Option<Head>,
}

/// All candidates in text order, as a slice.
pub(super) struct Mentions<'a> {
    pub(super) document: &'a Document,
    /// Each word in lower case.
    pub(super) lower: Vec<String>,
    all: Vec<Mention<'a>>,
    /// By position, the longest probable mention that starts there, and that ends there.
    starting: Vec<Option<usize>>,
    ending: Vec<Option<usize>>,
    starts_sentence: Vec<bool>,
    layout: OnceCell<Cow<'a, Layout>>,
}

impl<'a> Mentions<'a> {
    pub(super) fn new(document: &'a Document, candidates: &[Candidate<'a>]) -> Self {
        let words = document.words();
        let lower = Vec::from_iter(words.iter().map(|word| word.to_lowercase()));
        let finder = NameFinder::new(document);
        let (is_linked, is_linkable) = (linked(candidates, 1), linked(candidates, usize::MAX));
        let names = names(&finder, candidates, &is_linked);
        let mention = |(at, (candidate, (name, is_duplicate))): (
            usize,
            (&Candidate<'a>, (Option<Name>, bool)),
        )| {
            let (span, probability) = (candidate.span, candidate.mention_probability);
            let pronoun = pronoun(document, span);
            let has_head = pronoun.is_none() && (is_linkable[at] || name.is_some());
            Mention {
                span,
                antecedents: candidate.antecedents,
                probability,
                types: candidate.types,
                is_likely: is_linked[at] || probability > 0.5,
                is_duplicate,
                pronoun,
                name,
                head: has_head
                    .then(|| Head::of(words, &lower, span, &finder))
                    .flatten(),
            }
        };
        let all = Vec::from_iter(candidates.iter().zip(names).enumerate().map(mention));
        let mut starts_sentence = vec![false; words.len() + 1];
        (document.sentences().iter()).for_each(|sentence| starts_sentence[sentence.start()] = true);
        Self {
            document,
            lower,
            starting: longest_by(&all, words.len(), Span::start),
            ending: longest_by(&all, words.len(), Span::end),
            all,
            starts_sentence,
            layout: OnceCell::new(),
        }
    }

    /// The word in lower case, or nothing outside the document.
    pub(super) fn word(&self, at: usize) -> &str {
        self.lower.get(at).map_or("", String::as_str)
    }

    pub(super) fn word_before(&self, at: usize) -> &str {
        at.checked_sub(1).map_or("", |before| self.word(before))
    }

    /// The longest probable mention that starts at a position.
    pub(super) fn starting_at(&self, position: usize) -> Option<usize> {
        *self.starting.get(position)?
    }

    /// The longest probable mention that ends just before a position.
    pub(super) fn ending_at(&self, position: usize) -> Option<usize> {
        *self.ending.get(position)?
    }

    /// All candidates that start at a position.
    pub(super) fn all_starting_at(&self, position: usize) -> std::ops::Range<usize> {
        let first_from = |start| self.partition_point(|mention| mention.span.start() < start);
        first_from(position)..first_from(position + 1)
    }

    pub(super) fn starts_sentence(&self, position: usize) -> bool {
        self.starts_sentence.get(position) == Some(&true)
    }

    pub(super) fn starts_line(&self, position: usize) -> bool {
        let layout = self.layout.get_or_init(|| self.document.layout());
        layout.gap_before(position).contains(['\n', '\r'])
    }

    /// Takes away a mention's name and antecedents, so that only constraints place it.
    pub(super) fn defer(&mut self, at: usize) {
        (self.all[at].name, self.all[at].antecedents) = (None, &[]);
    }
}

impl<'a> Deref for Mentions<'a> {
    type Target = [Mention<'a>];

    fn deref(&self) -> &Self::Target {
        &self.all
    }
}

pub(super) fn pronoun(document: &Document, span: Span) -> Option<Pronoun> {
    match &document.words()[span.range()] {
        [word] if !PRONOUN_ACRONYMS.contains(word) => Pronoun::of(&word.to_lowercase()),
        _ => None,
    }
}

/// Whether each candidate is in one of the `best` links of any.
fn linked(candidates: &[Candidate<'_>], best: usize) -> Vec<bool> {
    let mut is_linked = vec![false; candidates.len()];
    for (at, candidate) in candidates.iter().enumerate() {
        for &earlier in candidate.antecedents.iter().take(best) {
            (is_linked[at], is_linked[earlier]) = (true, true);
        }
    }
    is_linked
}

fn longest_by(all: &[Mention<'_>], words: usize, edge: fn(Span) -> usize) -> Vec<Option<usize>> {
    let mut longest = vec![None::<usize>; words + 1];
    for (at, mention) in all.iter().enumerate() {
        let best = &mut longest[edge(mention.span)];
        if mention.probability > 0.5
            && best.is_none_or(|best| all[best].span.len() < mention.span.len())
        {
            *best = Some(at);
        }
    }
    longest
}

/// The name of each span that is a mention. An unlinked span counts only if it is the likeliest of
/// the spans that contain its name, such as "Ilse" and "Ilse's". The others are marked as duplicates.
fn names(
    finder: &NameFinder<'_>,
    candidates: &[Candidate<'_>],
    is_linked: &[bool],
) -> Vec<(Option<Name>, bool)> {
    let mut likeliest = HashMap::new();
    let rank = |at: usize| (is_linked[at], candidates[at].mention_probability);
    let name = |at: usize| {
        let is_mention = is_linked[at] || candidates[at].mention_probability > 0.5;
        let (name, end) = is_mention.then(|| finder.name(candidates[at].span))??;
        let best = likeliest.entry(end).or_insert(at);
        if rank(at) > rank(*best) {
            *best = at;
        }
        Some((name, end))
    };
    let names = Vec::from_iter((0..candidates.len()).map(name));
    let counted = |(at, name): (usize, Option<(Name, usize)>)| match name {
        Some((name, end)) if is_linked[at] || likeliest[&end] == at => (Some(name), false),
        other => (None, other.is_some()),
    };
    names.into_iter().enumerate().map(counted).collect()
}
