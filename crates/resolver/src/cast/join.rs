//! One member for those of several documents that have the same name.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use triad_data::EntityType;
use triad_data::english::{
    AMBIGUOUS_RANKS, HONORIFICS, HUSBANDS_HONORIFICS, JOB_TITLES, NAME_PARTICLES, RANKS,
};

use super::CastMember;

/// In the order of their first documents.
pub(super) fn members(documents: &[Vec<CastMember>]) -> Vec<CastMember> {
    let key = |member: &CastMember| (normalised(member), member.entity_type);
    let mut genders = HashMap::<_, HashSet<_>>::new();
    for member in documents.iter().flatten() {
        genders
            .entry(key(member))
            .or_default()
            .extend(gender(member));
    }
    let (mut groups, mut places) = (Vec::<Vec<&CastMember>>::new(), HashMap::new());
    for members in documents {
        // Two of one name in one document are two people, and only the more frequent is joined.
        let mut taken = HashSet::new();
        for member in members {
            let key = key(member);
            let gender = gender(member).filter(|_| genders[&key].len() > 1);
            let key = (key, gender);
            let place = match !member.aliases.is_empty() && taken.insert(key.clone()) {
                true => *places.entry(key).or_insert(groups.len()),
                false => groups.len(),
            };
            match groups.get_mut(place) {
                Some(group) => group.push(member),
                None => groups.push(vec![member]),
            }
        }
    }
    groups.iter().map(|group| joined(group)).collect()
}

fn gender(member: &CastMember) -> Option<&str> {
    (member.pronouns.as_deref()).filter(|&pronoun| matches!(pronoun, "he" | "she"))
}

/// Its name in lower case, without full stops or an article, and a full name without its titles.
/// It is empty for a member without a proper name.
fn normalised(member: &CastMember) -> String {
    if member.aliases.is_empty() {
        return String::new();
    }
    let name = member
        .name
        .to_lowercase()
        .replace('’', "'")
        .replace('.', " ");
    let words = Vec::from_iter(name.split_whitespace());
    let words = words.strip_prefix(&["the"]).unwrap_or(&words);
    let is_title = |word: &str| {
        [HONORIFICS, RANKS, JOB_TITLES]
            .iter()
            .any(|list| list.contains(word))
            && !HUSBANDS_HONORIFICS.contains(word)
            && (member.entity_type.is_some() || !AMBIGUOUS_RANKS.contains(word))
    };
    let rest = &words[words.iter().take_while(|word| is_title(word)).count()..];
    let is_full = rest.len() > 1 && !NAME_PARTICLES.contains(rest[0]);
    match is_full && member.entity_type != Some(EntityType::Organisation) {
        true => rest.join(" "),
        false => words.join(" "),
    }
}

/// A document's name, aliases and pronouns count as often as it mentions the member.
fn joined(group: &[&CastMember]) -> CastMember {
    let ranked = |values: fn(&CastMember) -> &[String]| {
        let mut weights = HashMap::<&String, (usize, Reverse<usize>)>::new();
        for member in group {
            for value in values(member) {
                let order = Reverse(weights.len());
                weights.entry(value).or_insert((0, order)).0 += member.mentions;
            }
        }
        let mut weights = Vec::from_iter(weights);
        weights.sort_unstable_by_key(|&(_, weight)| Reverse(weight));
        weights.into_iter().map(|(value, _)| value.clone())
    };
    let documents = group.iter().flat_map(|member| &member.documents);
    CastMember {
        name: (ranked(|member| std::slice::from_ref(&member.name)).next()).unwrap_or_default(),
        entity_type: group[0].entity_type,
        aliases: ranked(|member| &member.aliases).collect(),
        pronouns: ranked(|member| member.pronouns.as_slice()).next(),
        mentions: group.iter().map(|member| member.mentions).sum(),
        quotations: group.iter().map(|member| member.quotations).sum(),
        documents: documents.cloned().collect(),
    }
}
