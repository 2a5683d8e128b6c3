//! A union-find forest of entities, which refuses a union that breaks a constraint.

use std::collections::HashMap;
use std::mem::take;

use super::agreement::Referents;
use super::constraints::{Constraints, Feature};
use super::mentions::Mentions;
use super::names::Identity;
use crate::nn::numbering::Numbering;

/// A root holds what is known of all its mentions.
#[derive(Default)]
struct Entity<'a> {
    referents: Referents,
    features: HashMap<Feature, usize>,
    identity: Identity<'a>,
}

/// Each mention starts as an entity, and its index stands for the entity that it is in.
pub(super) struct Entities<'a> {
    parents: Vec<usize>,
    entities: Vec<Entity<'a>>,
}

impl<'a> Entities<'a> {
    pub(super) fn new(
        mentions: &'a Mentions<'_>,
        constraints: &Constraints,
        referents: &[Referents],
    ) -> Self {
        let entity = |at: usize| Entity {
            referents: referents[at],
            features: constraints.features(at).iter().copied().collect(),
            identity: Identity::of(&mentions[at]),
        };
        Self {
            parents: (0..mentions.len()).collect(),
            entities: (0..mentions.len()).map(entity).collect(),
        }
    }

    pub(super) fn root(&mut self, mut at: usize) -> usize {
        while self.parents[at] != at {
            self.parents[at] = self.parents[self.parents[at]];
            at = self.parents[at];
        }
        at
    }

    pub(super) fn are_one(&mut self, one: usize, other: usize) -> bool {
        self.root(one) == self.root(other)
    }

    pub(super) fn is_person(&mut self, at: usize) -> bool {
        self.identity(at).is_person()
    }

    pub(super) fn identity(&mut self, at: usize) -> &Identity<'a> {
        let root = self.root(at);
        &self.entities[root].identity
    }

    /// Whether the constraints and their names allow them to be one, if a nickname counts.
    pub(super) fn may_be_one_person(&mut self, one: usize, other: usize) -> bool {
        let [own, others] = [one, other].map(|at| self.root(at));
        let [own, others] = [own, others].map(|root| &self.entities[root].identity);
        own.may_be_one_person(others) && self.are_compatible(one, other)
    }

    /// Keeps two entities from being joined later.
    pub(super) fn separate(&mut self, one: usize, other: usize) {
        for at in [one, other] {
            let root = self.root(at);
            (self.entities[root].features).insert(Feature::Pair(one, other), at);
        }
    }

    /// Whether the constraints allow them to be one.
    pub(super) fn are_compatible(&mut self, one: usize, other: usize) -> bool {
        let [large, small] = self.larger_first(one, other);
        large == small || self.entities[large].unify(&self.entities[small]).is_some()
    }

    /// Makes them one if the constraints allow it, and says whether they do.
    pub(super) fn join(&mut self, one: usize, other: usize) -> bool {
        let [large, small] = self.larger_first(one, other);
        let Ok([root, child]) = self.entities.get_disjoint_mut([large, small]) else {
            return true;
        };
        let Some(referents) = root.unify(child) else {
            return false;
        };
        let child = take(child);
        root.referents = referents;
        root.features.extend(child.features);
        root.identity.absorb(child.identity);
        self.parents[small] = large;
        true
    }

    /// [Joins](Self::join) them, unless their names are those of two entities.
    pub(super) fn join_if_names_agree(&mut self, one: usize, other: usize) {
        let [one, other] = [one, other].map(|at| self.root(at));
        if !(self.entities[one].identity).excludes(&self.entities[other].identity) {
            self.join(one, other);
        }
    }

    /// The mentions of each entity, in the order of their first mentions.
    pub(super) fn groups(mut self) -> Vec<Vec<usize>> {
        let (mut groups, mut numbers) = (Vec::<Vec<usize>>::new(), Numbering::default());
        for at in 0..self.parents.len() {
            let number = numbers.number(self.root(at));
            groups.resize(groups.len().max(number + 1), Vec::new());
            groups[number].push(at);
        }
        groups
    }

    /// Their roots. Only the smaller one's features are read and moved, so a mention joins a book's
    /// main character in constant time.
    fn larger_first(&mut self, one: usize, other: usize) -> [usize; 2] {
        let [one, other] = [one, other].map(|at| self.root(at));
        let (earlier, later) = (one.min(other), one.max(other));
        match self.entities[later].features.len() > self.entities[earlier].features.len() {
            true => [later, earlier],
            false => [earlier, later],
        }
    }
}

impl Entity<'_> {
    /// What both can refer to, unless they conflict.
    fn unify(&self, smaller: &Self) -> Option<Referents> {
        let agrees = |(feature, value)| self.features.get(feature).is_none_or(|own| own == value);
        let referents = self.referents.intersect(smaller.referents)?;
        smaller.features.iter().all(agrees).then_some(referents)
    }
}
