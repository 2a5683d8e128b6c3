//! Spelling an entity's name for the place of one mention.

use std::collections::HashMap;

use triad_data::english::{
    POSSESSIVE_DETERMINERS, Pronoun, THIRD_PERSON_PRONOUNS, has_plural_form, is_determiner,
};
use triad_data::{MentionKind, Span};

use super::constructions;
use super::name::{MAX_NAME_BYTES, Name, Namer, Number, Referent};
use super::voices::Voices;
use super::words::{Words, is_in_capitals, uncapitalised};
use crate::{Entity, Mention};

/// How many names may lie inside one another, as in "Bram's tutor's boat".
const MAX_DEPTH: usize = 3;

/// Where a name is to stand.
#[derive(Clone, Copy)]
struct Place {
    /// The first word that is rewritten.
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
        let (mut names, mut links) = (Vec::new(), HashMap::new());
        for (index, entity) in entities.iter().enumerate() {
            let referent = Referent::of(words, entity);
            let is_needed = !entity.has_given_name && entity.mentions.len() > 1;
            let name = is_needed.then(|| namer.name(entity, referent));
            names.push((referent, name.flatten()));
            for mention in entity.mentions.iter().filter(|one| one.words.len() == 1) {
                links.insert(
                    mention.words.start(),
                    (index, rounded(mention.score.into())),
                );
            }
        }
        let written = words.document.words();
        let count = |sign| written.iter().filter(|word| word.contains(sign)).count();
        let is_curly = count('’') > count('\'');
        Self {
            words,
            entities,
            min_score,
            namer,
            voices: Voices::new(words.document),
            names,
            links,
            apostrophe: if is_curly { '’' } else { '\'' },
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

    pub(super) fn referent_of(&self, entity: usize) -> Referent {
        self.names[entity].0
    }

    /// The words that an entity is named by, unless they are a description.
    pub(super) fn proper_name(&self, entity: &Entity) -> Option<String> {
        let Some(name) = self.name(entity.id - 1) else {
            let is_usable = entity.has_given_name && entity.name.len() <= MAX_NAME_BYTES;
            let name = is_usable.then(|| given(&entity.name));
            return name.filter(|name| name.contains(char::is_uppercase));
        };
        let is_proper = self.words.document.kind(&name.words.into()) == MentionKind::Name
            || name.is_list && !name.is_common;
        is_proper.then(|| self.words.layout.prose(name.words))
    }

    /// The name for any mention, and its score, as [`spell`](Self::spell) has them for a pronoun.
    pub(super) fn spell_for(
        &self,
        entity: usize,
        mention: &Mention,
        is_possessive: bool,
    ) -> Option<(String, f64)> {
        let place = Place {
            at: mention.words.start(),
            is_possessive,
            depth: 0,
        };
        let (name, score) = self.named(entity, rounded(mention.score.into()), place)?;
        Some((name, rounded(score)))
    }

    /// The name for a pronoun, as in the middle of a sentence, and its score. There is none if
    /// that is below the minimum.
    pub(super) fn spell(&self, at: usize, is_possessive: bool) -> Option<(String, f64)> {
        let entity = self.entity_at(at)?;
        let is_singular = Pronoun::of(&self.words.lower[at]) != Some(Pronoun::They);
        let disagrees = is_singular && self.name(entity).is_some_and(|name| name.is_only_plural);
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
        self.named(index, score * link, place)
    }

    /// The name of an entity, if `score` and that of the name itself reach the minimum together.
    fn named(&self, index: usize, score: f64, place: Place) -> Option<(String, f64)> {
        let (entity, name) = (&self.entities[index], self.name(index));
        let score = score * name.map_or(1.0, |name| rounded(name.score));
        let score = Some(score).filter(|&score| rounded(score) >= self.min_score)?;
        let (mut text, score) = match name {
            Some(name) => self.copied(name, score, place),
            None if entity.has_given_name && entity.name.len() <= MAX_NAME_BYTES => {
                (given(&entity.name), score)
            }
            None => return None,
        };
        if place.is_possessive {
            text += &self.possessive_ending(index, &text);
        }
        Some((text, score))
    }

    /// "The twins' bikes" and "Acme Systems' plant", but "James's oar" and "McDonald's prices".
    fn possessive_ending(&self, entity: usize, text: &str) -> String {
        let (referent, name) = &self.names[entity];
        let last = text.rsplit(' ').next().unwrap_or_default().to_lowercase();
        let is_plural = has_plural_form(&last)
            || name
                .as_ref()
                .is_some_and(|name| name.number == Number::Plural);
        match last.strip_suffix('s') {
            Some(stem) if stem.ends_with(['\'', '’']) => String::new(),
            Some(_) if is_plural && *referent != Referent::Person => self.apostrophe.into(),
            _ => format!("{}s", self.apostrophe),
        }
    }

    /// A name from the text, in which each owner is named in turn, or else gives way to "the".
    fn copied(&self, name: &Name, mut score: f64, place: Place) -> (String, f64) {
        let words = self.words;
        let longer = name.longer.filter(|_| !place.is_possessive);
        let span = longer.unwrap_or(name.words);
        let is_bare = name.is_common && !is_determiner(&words.lower[span.start()]);
        let is_counted = is_bare && constructions::is_partitive(words, place.at);
        let determiner = name.determiner.or(is_counted.then_some("the"));
        let (mut parts, mut done) = (Vec::from_iter(determiner.map(String::from)), span.start());
        for at in self.owners(span) {
            let is_third_person = THIRD_PERSON_PRONOUNS.contains(&words.lower[at]);
            if !is_third_person && self.voices.are_same(at, place.at) {
                continue;
            }
            parts.extend(Span::non_empty(done, at).map(|part| self.prose(name, part, place)));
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
        parts.extend(Span::non_empty(done, span.end()).map(|part| self.prose(name, part, place)));
        (parts.join(" "), score)
    }

    /// Some words of a name, without the capitals that only their first place gave them.
    fn prose(&self, name: &Name, part: Span, place: Place) -> String {
        let (words, prose) = (self.words, self.words.layout.prose(part));
        let was_in_capitals = is_in_capitals(&prose) && words.is_in_capitals(part.start());
        if was_in_capitals && !words.is_in_capitals(place.at) {
            self.namer.capitals.respelled(&prose)
        } else if name.is_common && part.start() == name.words.start() {
            uncapitalised(&prose)
        } else {
            prose
        }
    }

    /// The possessives in a name.
    fn owners(&self, name: Span) -> impl Iterator<Item = usize> {
        let words = self.words;
        (name.start()..name.last()).filter(move |&at| {
            let is_in_title =
                at > name.start() && words.is_capitalised(at) && !words.is_in_capitals(at);
            POSSESSIVE_DETERMINERS.contains(&words.lower[at])
                && !is_in_title
                && !constructions::is_compound(words, at)
        })
    }

    /// Whether a word is in an entity's name, or in the names of that one's owners.
    fn holds(&self, entity: usize, word: usize, depth: usize) -> bool {
        self.name(entity).is_some_and(|name| {
            let mut owners = self.owners(name.words).filter_map(|at| self.entity_at(at));
            name.words.range().contains(&word)
                || depth > 1 && owners.any(|owner| self.holds(owner, word, depth - 1))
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
