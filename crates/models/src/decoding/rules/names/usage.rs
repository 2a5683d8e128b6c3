//! Where and how a document uses each of its names.

use std::collections::HashMap;

use triad_data::speakers::quoted_words;

use super::super::mentions::Mentions;
use super::Name;

/// Names within so many words of each other are in one scene.
const SCENE_WORDS: usize = 500;
/// Of the names in a scene, so many on either side are looked at.
const MOST_NEIGHBOURS: usize = 32;

/// A mention that has a name.
pub(in super::super) struct Use {
    pub(in super::super) mention: usize,
    /// Its index among the distinct names.
    pub(super) name: usize,
    pub(in super::super) is_quoted: bool,
    /// Whether it is quoted and set off by punctuation, as in "Come, Ilse!"
    pub(super) is_vocative: bool,
}

/// One distinct name.
pub(in super::super) struct Uses<'a> {
    pub(in super::super) name: &'a Name,
    /// Its first mention, which stands for them all.
    pub(in super::super) first: usize,
    /// Indices into [`Usage::uses`].
    pub(super) all: Vec<usize>,
    /// How many of them are quoted, and how many are vocatives.
    pub(super) quoted: usize,
    pub(in super::super) vocatives: usize,
}

pub(in super::super) struct Usage<'a> {
    pub(super) mentions: &'a Mentions<'a>,
    /// Whether each word is inside quotation marks.
    pub(in super::super) are_quoted: Vec<bool>,
    /// In text order.
    pub(super) uses: Vec<Use>,
    /// In the order of their first uses.
    pub(in super::super) names: Vec<Uses<'a>>,
    numbers: HashMap<&'a Name, usize>,
}

impl<'a> Usage<'a> {
    pub(in super::super) fn new(mentions: &'a Mentions<'a>) -> Self {
        let are_quoted = quoted_words(mentions.document);
        let (mut uses, mut names, mut numbers) = (Vec::new(), Vec::new(), HashMap::new());
        for (at, mention) in mentions.iter().enumerate() {
            let Some(name) = &mention.name else {
                continue;
            };
            let number = *numbers.entry(name).or_insert(names.len());
            if number == names.len() {
                names.push(Uses {
                    name,
                    first: at,
                    all: Vec::new(),
                    quoted: 0,
                    vocatives: 0,
                });
            }
            let (span, is_quoted) = (mention.span, are_quoted[mention.span.start()]);
            let is_mark = |word: &str| !word.contains(char::is_alphanumeric);
            let before = mentions.word_before(span.start());
            let is_set_off =
                (is_mark(before) || before == "oh") && is_mark(mentions.word(span.end()));
            let is_vocative = is_quoted && is_set_off;
            names[number].all.push(uses.len());
            names[number].quoted += usize::from(is_quoted);
            names[number].vocatives += usize::from(is_vocative);
            uses.push(Use {
                mention: at,
                name: number,
                is_quoted,
                is_vocative,
            });
        }
        Self {
            mentions,
            are_quoted,
            uses,
            names,
            numbers,
        }
    }

    pub(super) fn of(&self, name: &Name) -> Option<&Uses<'a>> {
        self.numbers.get(name).map(|&number| &self.names[number])
    }

    /// How many of a name's uses pass a test.
    pub(in super::super) fn count(&self, name: &Uses<'_>, test: impl Fn(&Use) -> bool) -> usize {
        name.all.iter().filter(|&&at| test(&self.uses[at])).count()
    }

    /// The uses of other names in the scene of one use.
    pub(super) fn neighbours(&self, at: usize) -> impl Iterator<Item = usize> {
        let position = |at: usize| self.mentions[self.uses[at].mention].span.start();
        let nearest = at.saturating_sub(MOST_NEIGHBOURS)..self.uses.len().min(at + MOST_NEIGHBOURS);
        nearest.filter(move |&other| {
            self.uses[other].name != self.uses[at].name
                && position(other).abs_diff(position(at)) <= SCENE_WORDS
        })
    }
}

impl Uses<'_> {
    pub(in super::super) fn len(&self) -> usize {
        self.all.len()
    }
}
