//! Joins the names of one character, by their spelling and by the scenes in which they are used.
//!
//! A model links "Mr. Marr" to "Mrs. Marr" about as readily as to "Marr", and "Lizzy" to
//! "Elizabeth" hardly ever. So where a name is frequent, counts over the whole document decide, and
//! no single link does.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::super::constraints::Constraints;
use super::super::entities::Entities;
use super::holders::{MOST_HOLDERS, holders, rivals};
use super::identity::ESTABLISHED;
use super::spelling::Variant;
use super::usage::{Usage, Uses};

/// Changes the `entities`, which hold only names and their pronouns, and records what it did in the
/// `constraints`.
pub(in super::super) fn resolve(
    usage: &Usage<'_>,
    entities: &mut Entities<'_>,
    constraints: &mut Constraints,
) {
    let [full_names, given_names, surnames] = by_kind(usage);
    join_equal_names(&full_names, entities, constraints);
    // Each kind tells apart the bearers of the next. A given name may bring two full names together.
    for short in [&full_names, &given_names, &full_names, &surnames]
        .into_iter()
        .flatten()
    {
        join_to_holders(usage, short, entities, constraints);
    }
    join_distant_surnames(&full_names, &surnames, entities, constraints);
    separate_namesakes(usage, &given_names, entities, constraints);
}

/// The names of several words, the given names and the surnames, each with the longest first.
fn by_kind<'a>(usage: &'a Usage<'_>) -> [Vec<&'a Uses<'a>>; 3] {
    let personal = |uses: &'a Uses<'a>| Some((uses, uses.name.personal_words()?));
    let mut names = Vec::from_iter(usage.names.iter().filter_map(personal));
    names
        .sort_by_key(|(uses, words)| Reverse((words.len(), words[0].len(), uses.name.has_title())));
    let surnames = names.iter().filter_map(|(_, words)| words[1..].last());
    let surnames = HashSet::<_>::from_iter(surnames);
    let mut kinds = <[Vec<_>; 3]>::default();
    for &(uses, words) in &names {
        let kind = match words {
            [only] => 1 + usize::from(uses.name.is_surname() || surnames.contains(only)),
            _ => 0,
        };
        kinds[kind].push(uses);
    }
    kinds
}

/// "Dr. Ilse Marr" is "Ilse Marr" at any distance.
fn join_equal_names(
    full_names: &[&Uses<'_>],
    entities: &mut Entities<'_>,
    constraints: &mut Constraints,
) {
    let mut firsts = HashMap::new();
    for uses in full_names {
        let first = *firsts
            .entry(uses.name.personal_words())
            .or_insert(uses.first);
        if entities.is_person(first) || entities.is_person(uses.first) {
            join(uses.first, first, entities, constraints);
        }
    }
}

fn join_to_holders(
    usage: &Usage<'_>,
    short: &Uses<'_>,
    entities: &mut Entities<'_>,
    constraints: &mut Constraints,
) {
    let holders = holders(usage, short, entities);
    match rivals(&holders, entities) {
        None => (holders.iter()).for_each(|it| join(short.first, it.first, entities, constraints)),
        // "Miss Marr" is now one sister and now the other, so it is neither.
        Some(both) if short.name.has_title() && both.iter().all(|it| it.shared >= ESTABLISHED) => {
            for holder in &holders {
                separate(short.first, holder.first, entities, constraints);
            }
        }
        Some(_) => {}
    }
}

/// A narrator may give up "Miss Marr" for "Ilse" on knowing her better, so that the two share no
/// scene. "Mrs. Marr" is as likely her mother.
fn join_distant_surnames(
    full_names: &[&Uses<'_>],
    surnames: &[&Uses<'_>],
    entities: &mut Entities<'_>,
    constraints: &mut Constraints,
) {
    let mut families = HashMap::<_, Vec<usize>>::new();
    for full in full_names
        .iter()
        .filter(|it| entities.is_person(it.first) || it.name.looks_personal())
    {
        let surname = full.name.personal_words().and_then(<[_]>::last);
        families.entry(surname).or_default().push(full.first);
    }
    for short in surnames {
        let is_usual = matches!(short.name.title.as_deref(), Some("mr" | "miss" | "ms"));
        let family = families.get(&short.name.words.last());
        let Some(family) = family.filter(|family| is_usual && family.len() <= MOST_HOLDERS) else {
            continue;
        };
        let gender = entities.identity(short.first).gender();
        let alike = family
            .iter()
            .filter(|&&at| entities.identity(at).gender() != -gender);
        if let [only, ref others @ ..] = Vec::from_iter(alike.copied())[..]
            && others.iter().all(|&other| entities.are_one(only, other))
            && entities.identity(only).gender() == gender
            && short.len().max(entities.identity(only).named) >= ESTABLISHED
        {
            join(short.first, only, entities, constraints);
        }
    }
}

/// Keeps a "Mary" who is well known apart from a "Mary Venn" who comes later, in scenes of her own.
fn separate_namesakes(
    usage: &Usage<'_>,
    given_names: &[&Uses<'_>],
    entities: &mut Entities<'_>,
    constraints: &mut Constraints,
) {
    let bare = given_names.iter().filter(|uses| !uses.name.has_title());
    let bare = HashMap::<_, _>::from_iter(bare.map(|uses| (&uses.name.words[0], uses)));
    for full in usage.names.iter().filter(|uses| uses.len() > 1) {
        if let Some([given, ..]) = full.name.personal_words()
            && let Some(short) = bare.get(given)
            && let Some(&established) = short.all.get(ESTABLISHED - 1)
            && usage.uses[established].mention < full.first
            && short.name.variant_of(full.name) == Some(Variant::GivenName)
            && !entities.are_one(short.first, full.first)
        {
            separate(short.first, full.first, entities, constraints);
        }
    }
}

fn join(one: usize, other: usize, entities: &mut Entities<'_>, constraints: &mut Constraints) {
    if entities.may_be_one_person(one, other) {
        entities.join(one, other);
        constraints.must_link(one, other);
    }
}

fn separate(one: usize, other: usize, entities: &mut Entities<'_>, constraints: &mut Constraints) {
    entities.separate(one, other);
    constraints.cannot_link(one, other);
}
