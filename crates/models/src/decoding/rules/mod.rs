//! Entities merged, and kept apart, by their proper names.
//!
//! Antecedents are only sought within a limited distance, so in a book a returning character would
//! be a new entity. And one wrong pronoun in thousands would merge two characters. So the mentions
//! of one name are one entity, with all that links to them, and the links between names are taken
//! as votes.

mod agreement;
mod names;
mod speakers;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use triad_data::english::{Pronoun, honorifics_agree};
use triad_data::{Document, Span};

use self::names::{Name, NameFinder};
pub(crate) use self::speakers::SpeakerConstraints;
use super::Grouping;
use crate::nn::numbering::Numbering;

/// A name with this many mentions is taken to be a separate entity.
const ESTABLISHED: usize = 5;

/// A candidate mention, with the model's predictions for it.
#[derive(Clone, Copy)]
pub(crate) struct Candidate<'a> {
    pub(crate) span: Span,
    /// The antecedents that score above the threshold, best first.
    pub(crate) antecedents: &'a [usize],
    /// Its probability of being a mention.
    pub(crate) mention_probability: f32,
}

/// The spans that link back to one name, or to one span without a name. After a merge, the root
/// holds the attributes of both.
#[derive(Clone, Default)]
struct Entity {
    parent: usize,
    /// Its most frequent name, and that name's count.
    name: Option<Name>,
    uses: usize,
    /// Tells apart two people who share a short name.
    longest_name: Option<Name>,
    title: Option<String>,
    /// The count of its personal pronouns and titles, minus that of its other pronouns.
    animacy: isize,
    /// The sum of its mentions' [genders](agreement::gender).
    gender: isize,
}

/// A union-find forest of entities.
struct EntitySet(Vec<Entity>);

/// The `candidates` are in text order.
pub(super) fn group(document: &Document, candidates: &[Candidate<'_>]) -> Grouping {
    let names = names(document, candidates);
    let best = Vec::from_iter(
        candidates
            .iter()
            .map(|candidate| candidate.antecedents.first().copied()),
    );
    let first = group_by(document, candidates, &names, &best);
    let agreeing = agreement::agreeing_antecedents(document, candidates, &first.groups, &names);
    match agreeing == best {
        true => first,
        false => group_by(document, candidates, &names, &agreeing),
    }
}

fn group_by(
    document: &Document,
    candidates: &[Candidate<'_>],
    names: &[Option<Name>],
    antecedents: &[Option<usize>],
) -> Grouping {
    let (mut entity_set, mut entities, mut repeats) =
        (EntitySet(Vec::new()), Vec::new(), Vec::new());
    let (mut by_name, mut votes) = (HashMap::new(), BTreeMap::new());
    for (at, (candidate, name)) in candidates.iter().zip(names).enumerate() {
        let linked: Option<usize> = antecedents[at].map(|antecedent| entities[antecedent]);
        let entity = match name {
            Some(name) => *by_name
                .entry(name)
                .or_insert_with(|| entity_set.add(Some(name))),
            None => linked.unwrap_or_else(|| entity_set.add(None)),
        };
        let state = &mut entity_set.0[entity];
        state.uses += usize::from(name.is_some());
        state.animacy += name.as_ref().map_or_else(
            || animacy(document, candidate.span),
            |name| name.is_personal().into(),
        );
        state.gender += agreement::gender(document, candidate.span, name.as_ref());
        if name.is_some() && state.uses > 1 {
            repeats.push(at);
        }
        if let Some(other) = linked.filter(|&other| other != entity) {
            *votes
                .entry([other.min(entity), other.max(entity)])
                .or_insert(0) += 1;
        }
        entities.push(entity);
    }
    let short_forms = entity_set.short_forms();
    let mut votes = Vec::from_iter(votes);
    votes.sort_by_key(|&(_, count)| Reverse(count));
    votes
        .into_iter()
        .for_each(|(pair, _)| entity_set.merge(pair));
    for (short, full) in short_forms {
        let root = entity_set.root(full[0]);
        if entity_set.0[root].animacy > 0
            && full.iter().all(|&entity| entity_set.root(entity) == root)
        {
            entity_set.merge([root, short]);
        }
    }

    let (mut groups, mut numbers) = (Vec::<Vec<usize>>::new(), Numbering::default());
    for (at, entity) in entities.into_iter().enumerate() {
        let number = numbers.number(entity_set.root(entity));
        groups.resize(groups.len().max(number + 1), Vec::new());
        groups[number].push(at);
    }
    Grouping { groups, repeats }
}

/// The name of each span that is a mention. An unlinked span counts only if it is the likeliest of
/// the spans that contain its name, such as "Ilse" and "Ilse's".
fn names(document: &Document, candidates: &[Candidate<'_>]) -> Vec<Option<Name>> {
    let mut is_linked = Vec::from_iter(
        candidates
            .iter()
            .map(|candidate| !candidate.antecedents.is_empty()),
    );
    (candidates
        .iter()
        .flat_map(|candidate| candidate.antecedents.first()))
    .for_each(|&at| is_linked[at] = true);
    let (finder, mut likeliest) = (NameFinder::new(document), HashMap::new());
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
    let counted = |(at, name): (usize, Option<(Name, usize)>)| {
        name.filter(|(_, end)| is_linked[at] || likeliest[end] == at)
            .map(|(name, _)| name)
    };
    names.into_iter().enumerate().map(counted).collect()
}

fn pronoun(document: &Document, span: Span) -> Option<Pronoun> {
    (span.len() == 1).then(|| Pronoun::of(&document.words()[span.start()].to_lowercase()))?
}

fn animacy(document: &Document, span: Span) -> isize {
    match pronoun(document, span) {
        Some(Pronoun::He | Pronoun::She) => 1,
        Some(Pronoun::It | Pronoun::They) => -1,
        _ => 0,
    }
}

impl EntitySet {
    fn add(&mut self, name: Option<&Name>) -> usize {
        let parent = self.0.len();
        self.0.push(Entity {
            parent,
            name: name.cloned(),
            longest_name: name.cloned(),
            title: name.and_then(|name| name.title.clone()),
            ..Entity::default()
        });
        parent
    }

    fn root(&mut self, mut entity: usize) -> usize {
        while self.0[entity].parent != entity {
            self.0[entity].parent = self.0[self.0[entity].parent].parent;
            entity = self.0[entity].parent;
        }
        entity
    }

    /// Each one-word name, with the earlier names that contain that word, if there are any.
    fn short_forms(&self) -> Vec<(usize, Vec<usize>)> {
        let (mut holders, mut found) = (HashMap::<&str, Vec<usize>>::new(), Vec::new());
        for (at, name) in
            (self.0.iter().enumerate()).filter_map(|(at, entity)| Some((at, entity.name.as_ref()?)))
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

    /// Merges two entities, unless their names or attributes conflict.
    fn merge(&mut self, pair: [usize; 2]) {
        let mut pair = pair.map(|entity| self.root(entity));
        pair.sort_by_key(|&entity| Reverse(self.0[entity].uses));
        if let Ok([greater, lesser]) = self.0.get_disjoint_mut(pair)
            && !greater.excludes(lesser)
        {
            lesser.parent = greater.parent;
            greater.title = greater.title.take().or(lesser.title.take());
            let length = |entity: &Entity| {
                entity
                    .longest_name
                    .as_ref()
                    .map(|name| name.without_rank().len())
            };
            if length(lesser) > length(greater) {
                greater.longest_name = lesser.longest_name.take();
            }
            greater.gender += lesser.gender;
            greater.animacy += lesser.animacy;
        }
    }
}

impl Entity {
    /// A person has one name. A thing may have several, unless each is well established.
    fn excludes(&self, lesser: &Self) -> bool {
        let (Some(one), Some(other)) = (&self.name, &lesser.name) else {
            return false;
        };
        let titles = self.title.as_ref().zip(lesser.title.as_ref());
        let is_person = self.animacy > 0 || lesser.animacy > 0;
        let longest_name = self.longest_name.as_ref().zip(lesser.longest_name.as_ref());
        self.gender.signum() * lesser.gender.signum() < 0
            || self.animacy.signum() * lesser.animacy.signum() < 0
            || titles.is_some_and(|(one, other)| !honorifics_agree(one, other))
            || is_person && longest_name.is_some_and(|(one, other)| !one.resembles(other))
            || !one.resembles(other) && (is_person || lesser.uses >= ESTABLISHED)
    }
}
