//! Entities held together, and kept apart, by their names.
//!
//! A link reaches back only so far, so in a book a returning character would be a new entity. And
//! one wrong pronoun in thousands would make two characters one. So the mentions of one name are
//! one entity, with all that links to them, and the links between names are taken as votes.

mod agreement;
mod speakers;
mod spelling;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use triad_data::english::{Pronoun, honorifics_agree};
use triad_data::{Document, Span};

pub(crate) use self::speakers::SpeakerConstraints;
use self::spelling::{Name, Spelling};
use super::Grouping;
use crate::nn::numbering::Numbering;

/// A name that is used so often is taken to be that of an entity of its own.
const ESTABLISHED: usize = 5;

/// What a model has made of one span.
#[derive(Clone, Copy)]
pub(crate) struct Choice<'a> {
    pub(crate) span: Span,
    /// Those that beat the threshold, from the best.
    pub(crate) antecedents: &'a [usize],
    /// Its probability of being a mention.
    pub(crate) presence: f32,
}

/// The spans that lead back to one name, or to one span without a name. After a merger the `head`
/// speaks for both.
#[derive(Clone, Default)]
struct Entity {
    head: usize,
    /// Its commonest name, and how often that is used.
    name: Option<Name>,
    uses: usize,
    /// Its name of the most words, which tells two people who share a short one.
    fullest: Option<Name>,
    title: Option<String>,
    /// Its personal pronouns and titles, less its other pronouns.
    humanity: isize,
    /// The sum of its mentions' [genders](agreement::gender).
    gender: isize,
}

struct Cast(Vec<Entity>);

/// The `choices` are in text order.
pub(super) fn group(document: &Document, choices: &[Choice<'_>]) -> Grouping {
    let names = names(document, choices);
    let best = Vec::from_iter(choices.iter().map(|own| own.antecedents.first().copied()));
    let first = group_by(document, choices, &names, &best);
    let agreeing = agreement::agreeing_antecedents(document, choices, &first.groups, &names);
    match agreeing == best {
        true => first,
        false => group_by(document, choices, &names, &agreeing),
    }
}

fn group_by(
    document: &Document,
    choices: &[Choice<'_>],
    names: &[Option<Name>],
    antecedents: &[Option<usize>],
) -> Grouping {
    let (mut cast, mut entities, mut repeats) = (Cast(Vec::new()), Vec::new(), Vec::new());
    let (mut by_name, mut votes) = (HashMap::new(), BTreeMap::new());
    for (at, (choice, name)) in choices.iter().zip(names).enumerate() {
        let linked: Option<usize> = antecedents[at].map(|own| entities[own]);
        let entity = match name {
            Some(name) => *by_name.entry(name).or_insert_with(|| cast.add(Some(name))),
            None => linked.unwrap_or_else(|| cast.add(None)),
        };
        let own = &mut cast.0[entity];
        own.uses += usize::from(name.is_some());
        own.humanity += name.as_ref().map_or_else(
            || humanity(document, choice.span),
            |own| own.is_personal().into(),
        );
        own.gender += agreement::gender(document, choice.span, name.as_ref());
        if name.is_some() && own.uses > 1 {
            repeats.push(at);
        }
        if let Some(other) = linked.filter(|&other| other != entity) {
            *votes
                .entry([other.min(entity), other.max(entity)])
                .or_insert(0) += 1;
        }
        entities.push(entity);
    }
    let short_forms = cast.short_forms();
    let mut votes = Vec::from_iter(votes);
    votes.sort_by_key(|&(_, count)| Reverse(count));
    votes.into_iter().for_each(|(pair, _)| cast.merge(pair));
    for (short, full) in short_forms {
        let head = cast.head(full[0]);
        if cast.0[head].humanity > 0 && full.iter().all(|&own| cast.head(own) == head) {
            cast.merge([head, short]);
        }
    }

    let (mut groups, mut numbers) = (Vec::<Vec<usize>>::new(), Numbering::default());
    for (at, entity) in entities.into_iter().enumerate() {
        let number = numbers.number(cast.head(entity));
        groups.resize(groups.len().max(number + 1), Vec::new());
        groups[number].push(at);
    }
    Grouping { groups, repeats }
}

/// The name of each span that is a mention. One that no link has made a mention must be the
/// likeliest of those that hold its name, such as "Ilse" and "Ilse's".
fn names(document: &Document, choices: &[Choice<'_>]) -> Vec<Option<Name>> {
    let mut is_linked = Vec::from_iter(choices.iter().map(|own| !own.antecedents.is_empty()));
    (choices.iter().flat_map(|own| own.antecedents.first())).for_each(|&at| is_linked[at] = true);
    let (spelling, mut likeliest) = (Spelling::new(document), HashMap::new());
    let rank = |at: usize| (is_linked[at], choices[at].presence);
    let name = |at: usize| {
        let is_mention = is_linked[at] || choices[at].presence > 0.5;
        let (name, end) = is_mention.then(|| spelling.name(choices[at].span))??;
        let best = likeliest.entry(end).or_insert(at);
        if rank(at) > rank(*best) {
            *best = at;
        }
        Some((name, end))
    };
    let names = Vec::from_iter((0..choices.len()).map(name));
    let counted = |(at, name): (usize, Option<(Name, usize)>)| {
        name.filter(|(_, end)| is_linked[at] || likeliest[end] == at)
            .map(|(name, _)| name)
    };
    names.into_iter().enumerate().map(counted).collect()
}

fn pronoun(document: &Document, span: Span) -> Option<Pronoun> {
    (span.len() == 1).then(|| Pronoun::of(&document.words()[span.start()].to_lowercase()))?
}

fn humanity(document: &Document, span: Span) -> isize {
    match pronoun(document, span) {
        Some(Pronoun::He | Pronoun::She) => 1,
        Some(Pronoun::It | Pronoun::They) => -1,
        _ => 0,
    }
}

impl Cast {
    fn add(&mut self, name: Option<&Name>) -> usize {
        let head = self.0.len();
        self.0.push(Entity {
            head,
            name: name.cloned(),
            fullest: name.cloned(),
            title: name.and_then(|own| own.title.clone()),
            ..Entity::default()
        });
        head
    }

    fn head(&mut self, mut entity: usize) -> usize {
        while self.0[entity].head != entity {
            self.0[entity].head = self.0[self.0[entity].head].head;
            entity = self.0[entity].head;
        }
        entity
    }

    /// Each name of one word, with the earlier names that hold that word, if there are any.
    fn short_forms(&self) -> Vec<(usize, Vec<usize>)> {
        let (mut holders, mut found) = (HashMap::<&str, Vec<usize>>::new(), Vec::new());
        for (at, name) in
            (self.0.iter().enumerate()).filter_map(|(at, own)| Some((at, own.name.as_ref()?)))
        {
            match (&name.title, &name.words[..]) {
                (None, [word]) => {
                    found.extend(holders.remove(word.as_str()).map(|full| (at, full)))
                }
                (_, words) => words
                    .iter()
                    .for_each(|word| holders.entry(word).or_default().push(at)),
            }
        }
        found
    }

    /// Makes two entities one, unless their names forbid it.
    fn merge(&mut self, pair: [usize; 2]) {
        let mut pair = pair.map(|own| self.head(own));
        pair.sort_by_key(|&own| Reverse(self.0[own].uses));
        if let Ok([greater, lesser]) = self.0.get_disjoint_mut(pair)
            && !greater.excludes(lesser)
        {
            lesser.head = greater.head;
            greater.title = greater.title.take().or(lesser.title.take());
            let length = |own: &Entity| own.fullest.as_ref().map(|name| name.without_rank().len());
            if length(lesser) > length(greater) {
                greater.fullest = lesser.fullest.take();
            }
            greater.gender += lesser.gender;
            greater.humanity += lesser.humanity;
        }
    }
}

impl Entity {
    /// A person has one name. A thing may have several, unless each is well established.
    fn excludes(&self, lesser: &Self) -> bool {
        let (Some(own), Some(other)) = (&self.name, &lesser.name) else {
            return false;
        };
        let titles = self.title.as_ref().zip(lesser.title.as_ref());
        let is_person = self.humanity > 0 || lesser.humanity > 0;
        let fullest = self.fullest.as_ref().zip(lesser.fullest.as_ref());
        self.gender.signum() * lesser.gender.signum() < 0
            || self.humanity.signum() * lesser.humanity.signum() < 0
            || titles.is_some_and(|(own, other)| !honorifics_agree(own, other))
            || is_person && fullest.is_some_and(|(own, other)| !own.resembles(other))
            || !own.resembles(other) && (is_person || lesser.uses >= ESTABLISHED)
    }
}
