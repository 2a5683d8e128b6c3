//! Whose name a short name can be, among the people in its scenes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use super::super::entities::Entities;
use super::Name;
use super::identity::ESTABLISHED;
use super::spelling::Variant;
use super::usage::{Usage, Uses};

/// Two names belong together only if one in so many uses of either is in a scene with the other.
const USES_PER_SCENE: usize = 2;
/// Of two people who could have a name, one must share so many times as many scenes with it.
const DOMINANCE: usize = 2;
/// The most names that are tried as the full form of one.
pub(super) const MOST_HOLDERS: usize = 16;

/// An entity that has a fuller form of a name.
pub(super) struct Holder {
    /// The first mention of that form.
    pub(super) first: usize,
    /// How many of the name's uses are in a scene with it.
    pub(super) shared: usize,
}

/// The people whose name `short` can be, and in whose scenes it is used. The likeliest is first.
pub(super) fn holders(
    usage: &Usage<'_>,
    short: &Uses<'_>,
    entities: &mut Entities<'_>,
) -> Vec<Holder> {
    // For each, a fuller name's first mention, the uses of `short` that are near the entity's names,
    // and the uses of those that are near `short`.
    let mut shared = BTreeMap::<usize, (usize, [HashSet<usize>; 2])>::new();
    let mut tried = HashSet::new();
    for other in short.all.iter().flat_map(|&at| usage.neighbours(at)) {
        let near = &usage.names[usage.uses[other].name];
        if shared.len() < MOST_HOLDERS && tried.insert(near.first) {
            let longest = entities.identity(near.first).longest_name;
            let mut names = [near]
                .into_iter()
                .chain(longest.and_then(|name| usage.of(name)));
            if let Some(full) = names.find(|full| can_stand_for(usage, short, full, entities)) {
                shared.insert(entities.root(full.first), (full.first, Default::default()));
            }
        }
    }
    if shared.is_empty() {
        return Vec::new();
    }
    for &at in &short.all {
        for other in usage.neighbours(at) {
            let root = entities.root(usage.uses[other].mention);
            if let Some((_, [own, others])) = shared.get_mut(&root) {
                own.insert(at);
                others.insert(other);
            }
        }
    }
    let holder = |(first, [own, others]): (usize, [HashSet<usize>; 2])| {
        let is_near = own.len() * USES_PER_SCENE >= short.len()
            || others.len() * USES_PER_SCENE >= entities.identity(first).named;
        let shared = own.len();
        is_near.then_some(Holder { first, shared })
    };
    let mut holders = Vec::from_iter(shared.into_values().filter_map(holder));
    holders.sort_by_key(|it| Reverse((it.shared, entities.identity(it.first).named)));
    holders
}

fn can_stand_for(
    usage: &Usage<'_>,
    short: &Uses<'_>,
    full: &Uses<'_>,
    entities: &mut Entities<'_>,
) -> bool {
    let [own, others] = [short, full].map(|uses| entities.identity(uses.first).named);
    // Between rare names the links decide, unless one may be a nickname.
    let is_frequent = own.max(others) >= ESTABLISHED;
    let may_count = is_frequent || short.vocatives + full.vocatives > 0;
    let Some(variant) = may_count
        .then(|| short.name.variant_of(full.name))
        .flatten()
    else {
        return false;
    };
    let is_person = entities.is_person(full.first) || entities.is_person(short.first);
    let has_evidence = match variant {
        // A narrator keeps to one form, and the characters use another. If the narrator uses both,
        // "Jack" and "John" are two.
        Variant::Nickname => {
            let is_spoken = |it: &Uses<'_>| it.vocatives > 0 && 4 * it.quoted >= 3 * it.len();
            is_person && (is_spoken(short) || is_spoken(full) && 2 * full.len() >= others)
        }
        Variant::Surname if may_be_mother(usage, short.name, full.name) => false,
        // "Marr Lodge" is no person, though "Marr" is.
        _ => {
            let is_personal =
                entities.is_person(full.first) || is_person && full.name.looks_personal();
            is_personal && is_frequent
        }
    };
    has_evidence
        && !entities.are_one(short.first, full.first)
        && entities.may_be_one_person(short.first, full.first)
}

/// Where there is a "Miss Marr", "Mrs. Marr" is not taken for "Ilse Marr".
fn may_be_mother(usage: &Usage<'_>, short: &Name, full: &Name) -> bool {
    let daughter = Name {
        title: Some("miss".into()),
        ..short.clone()
    };
    matches!(short.title.as_deref(), Some("mrs" | "lady"))
        && short.title != full.title
        && usage.of(&daughter).is_some()
}

/// The likeliest holder and another person who is nearly as likely.
pub(super) fn rivals<'a>(
    holders: &'a [Holder],
    entities: &mut Entities<'_>,
) -> Option<[&'a Holder; 2]> {
    let (best, others) = holders.split_first()?;
    let is_rival = |other: &&Holder| {
        DOMINANCE * other.shared > best.shared
            && !entities.may_be_one_person(best.first, other.first)
    };
    Some([best, others.iter().find(is_rival)?])
}
