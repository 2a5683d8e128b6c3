//! Spelling an entity's name for the place of one pronoun.

use std::collections::HashMap;

use triad_data::Span;
use triad_data::english::{
    POSSESSIVE_DETERMINERS, THIRD_PERSON_PRONOUNS, has_plural_form, is_determiner,
};

use super::capitals::{is_in_capitals, uncapitalised};
use super::constructions;
use super::name::{Name, Namer, Number, Referent};
use super::voices::Voices;
use super::words::Words;
use crate::Entity;

/// How many names may lie inside one another, as in "Bram's tutor's boat".
const MAX_DEPTH: usize = 3;
/// A longer name is not used, so that the output stays in proportion to the input.
const MAX_NAME_BYTES: usize = 300;

/// Where a name is to stand.
#[derive(Clone, Copy)]
struct Place {
    /// The pronoun that is rewritten.
    at: usize,
    is_possessive: bool,
    /// How many names it lies inside.
    depth: usize,
}

pub(super) struct Speller<'a> {
    words: &'a Words<'a>,
    entities: &'a [Entity],
    min_score: f64,
    namer: Namer<'a>,
    voices: Voices<'a>,
    /// For each entity, what its pronouns say of it, and its name in the text.
    names: Vec<(Referent, Option<Name>)>,
    /// The entity and the score of each mention of one word.
    links: HashMap<usize, (usize, f64)>,
    /// The kind that the text itself uses.
    apostrophe: char,
}

/// To two decimals, as scores are shown.
fn rounded(score: f64) -> f64 {
    (score * 100.0).round() / 100.0
}

impl<'a> Speller<'a> {
    pub(super) fn new(words: &'a Words<'a>, entities: &'a [Entity], min_score: f64) -> Self {
        let namer = Namer::new(words);
        let name = |entity: &Entity| {
            // An entity without such pronouns may still own something, as "my".
            let referent = Referent::of(words, entity).unwrap_or(Referent::Person);
            let is_needed = !entity.has_given_name && entity.mentions.len() > 1;
            (
                referent,
                is_needed.then(|| namer.name(entity, referent)).flatten(),
            )
        };
        let mut links = HashMap::new();
        for (index, entity) in entities.iter().enumerate() {
            let single = entity
                .mentions
                .iter()
                .filter(|mention| mention.words.len() == 1);
            links.extend(
                single.map(|mention| (mention.words.start(), (index, mention.score.into()))),
            );
        }
        let count = |sign| {
            words
                .document
                .words()
                .iter()
                .filter(|word| word.contains(sign))
                .count()
        };
        Self {
            names: entities.iter().map(name).collect(),
            voices: Voices::new(words.document),
            apostrophe: if count('’') > count('\'') {
                '’'
            } else {
                '\''
            },
            words,
            entities,
            min_score,
            namer,
            links,
        }
    }

    /// The index of the entity that a word is a mention of.
    pub(super) fn entity_at(&self, at: usize) -> Option<usize> {
        self.links.get(&at).map(|&(entity, _)| entity)
    }

    /// An entity's name, if it is one from the text.
    pub(super) fn name(&self, entity: usize) -> Option<&Name> {
        self.names[entity].1.as_ref()
    }

    /// The name for a pronoun, as in the middle of a sentence, and its score. There is none if
    /// that is below the minimum.
    pub(super) fn spell(&self, at: usize, is_possessive: bool) -> Option<(String, f64)> {
        let entity = self.entity_at(at)?;
        let is_singular = !self.words.lower[at].starts_with("th");
        let disagrees = is_singular && self.name(entity).is_some_and(|name| name.is_common_plural);
        if disagrees || self.holds(entity, at, MAX_DEPTH) {
            return None;
        }
        let place = Place {
            at,
            is_possessive,
            depth: 0,
        };
        let (name, score) = self.referent(at, 1.0, place)?;
        Some((name, rounded(score)))
    }

    /// The name of what a word refers to, and `score` multiplied by that of each link to it.
    fn referent(&self, word: usize, score: f64, place: Place) -> Option<(String, f64)> {
        let &(index, link) = self.links.get(&word).filter(|_| place.depth < MAX_DEPTH)?;
        let (entity, (referent, name)) = (&self.entities[index], &self.names[index]);
        let score = score * link * name.as_ref().map_or(1.0, |name| name.score);
        let is_sure = rounded(score) >= self.min_score;
        let (mut text, score) = match name {
            _ if !is_sure => return None,
            Some(name) => self.copied(name, score, place),
            None if entity.has_given_name => (given(&entity.name), score),
            None => return None,
        };
        if place.is_possessive && !text.ends_with("'s") && !text.ends_with("’s") {
            let last = text.rsplit(' ').next().unwrap_or_default().to_lowercase();
            let is_plural = name
                .as_ref()
                .is_some_and(|name| name.number == Number::Plural);
            let is_bare = *referent != Referent::Person
                && last.ends_with('s')
                && (is_plural || has_plural_form(&last));
            text.extend(
                [self.apostrophe]
                    .into_iter()
                    .chain((!is_bare).then_some('s')),
            );
        }
        (text.len() <= MAX_NAME_BYTES).then_some((text, score))
    }

    fn copied(&self, name: &Name, mut score: f64, place: Place) -> (String, f64) {
        let words = self.words;
        let span = name
            .longer
            .filter(|_| !place.is_possessive)
            .unwrap_or(name.words);
        let is_counted = place.depth == 0
            && constructions::is_partitive(words, place.at)
            && !is_determiner(&words.lower[span.start()])
            && name.is_common;
        let determiner = name.determiner.or(is_counted.then_some("the"));
        let (mut parts, mut done) = (Vec::from_iter(determiner.map(String::from)), span.start());
        let prose = |start, end| {
            let part = words.layout.prose(Span::non_empty(start, end)?);
            Some(match start == span.start() && name.is_common {
                _ if is_in_capitals(&part)
                    && words.document.is_title(start)
                    && !is_in_capitals(words.written(place.at)) =>
                {
                    self.namer.capitals.respelled(&part)
                }
                true if words.is_capitalised(start)
                    && words.written(start).chars().skip(1).all(char::is_lowercase) =>
                {
                    uncapitalised(&part)
                }
                _ => part,
            })
        };
        for at in self.owners(span) {
            let is_third_person = THIRD_PERSON_PRONOUNS.contains(&words.lower[at]);
            if !is_third_person && self.voices.are_same(at, place.at) {
                continue;
            }
            parts.extend(prose(done, at));
            // The owner may be the one who speaks here, and would not say their own name.
            let may_speak =
                !is_third_person && (words.lower[at] == "your" || self.voices.is_quoted(place.at));
            let inner = Place {
                is_possessive: true,
                depth: place.depth + 1,
                ..place
            };
            let owner = self.referent(at, score, inner).filter(|_| !may_speak);
            done = at + 1 + usize::from(owner.is_none() && words.lower[at + 1] == "own");
            let (owner, both) = owner.unwrap_or(("the".into(), score));
            parts.push(owner);
            score = both;
        }
        parts.extend(prose(done, span.end()));
        (parts.join(" "), score)
    }

    /// The possessives in a name, each of which is replaced in turn or stays.
    fn owners(&self, name: Span) -> impl Iterator<Item = usize> {
        let words = self.words;
        name.range().filter(move |&at| {
            let is_in_title =
                at > name.start() && words.is_capitalised(at) && !is_in_capitals(words.written(at));
            POSSESSIVE_DETERMINERS.contains(&words.lower[at])
                && at < name.last()
                && !is_in_title
                && !constructions::is_compound(words, at)
        })
    }

    /// Whether a word is in an entity's name, or in the names of that one's owners.
    fn holds(&self, entity: usize, word: usize, depth: usize) -> bool {
        self.name(entity).is_some_and(|name| {
            let mut owners = self.owners(name.words).filter_map(|at| self.links.get(&at));
            name.words.range().contains(&word)
                || depth > 1 && owners.any(|&(owner, _)| self.holds(owner, word, depth - 1))
        })
    }
}

/// A name that the input gave, as in the middle of a sentence.
fn given(name: &str) -> String {
    match name.strip_prefix("The ") {
        Some(rest) if rest.starts_with(char::is_lowercase) => format!("the {rest}"),
        _ => name.to_owned(),
    }
}
