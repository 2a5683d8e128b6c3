//! A contract's defined terms. After `Marlow Ltd (the "Supplier")`, the Supplier is Marlow Ltd, and
//! is nothing that another pair of brackets defines.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use triad_data::english::{DEFINING_WORDS, NAME_PARTICLES, PARTY_DESCRIPTION_OPENERS};

use super::constraints::{Constraints, Feature};
use super::mentions::Mentions;

/// The most words between a definition's brackets, and in the description before them.
const LONGEST_DEFINITION: usize = 24;
const LONGEST_DESCRIPTION: usize = 60;

struct Definition {
    /// The positions of its brackets.
    open: usize,
    close: usize,
    /// The mention that it gives a term.
    party: Option<usize>,
}

pub(super) fn constrain(mentions: &mut Mentions<'_>, constraints: &mut Constraints) {
    // A file of several contracts defines a term anew.
    let mut definitions = HashMap::<Vec<String>, Vec<Definition>>::new();
    for open in (0..mentions.lower.len()).filter(|&at| mentions.word(at) == "(") {
        let mut inside = open..open + LONGEST_DEFINITION;
        let Some(close) = inside.find(|&at| mentions.word(at) == ")") else {
            continue;
        };
        for term in terms(mentions, open + 1..close) {
            let party = party(mentions, open, close);
            if let Some(party) = party {
                constraints.set(party, Feature::Definition, open);
            }
            let words = mentions.lower[term].to_vec();
            definitions
                .entry(words)
                .or_default()
                .push(Definition { open, close, party });
        }
    }
    let pronouns = mentions.iter().filter(|mention| mention.pronoun.is_some());
    let pronoun_antecedents = HashSet::<usize>::from_iter(
        pronouns.filter_map(|pronoun| pronoun.antecedents.first().copied()),
    );
    for at in 0..mentions.len() {
        let (span, name) = (mentions[at].span, mentions[at].name.as_ref());
        let all = name.and_then(|name| definitions.get(&name.words));
        let all = all.map_or(&[][..], Vec::as_slice);
        let earlier = all.partition_point(|definition| definition.open < span.start());
        let Some(&Definition { open, close, party }) = all[..earlier].last() else {
            continue;
        };
        constraints.set(at, Feature::Definition, open);
        if let Some(party) = party {
            // Between the brackets it is a quoted word, unless a pronoun points to it.
            if span.start() > close || pronoun_antecedents.contains(&at) {
                constraints.must_link(at, party);
            }
            mentions.defer(at);
        }
    }
}

/// The terms that the words between two brackets define, as in `the "Company" or "Marlow"`. What
/// follows any other word, such as "each" or "together", is for something else.
fn terms(mentions: &Mentions<'_>, inside: Range<usize>) -> Vec<Range<usize>> {
    let words = mentions.document.words();
    let is_mark = |at: usize| {
        matches!(
            mentions.word(at),
            "\"" | "“" | "”" | "'" | "‘" | "’" | "``" | "''"
        )
    };
    let is_capitalised = |at: &usize| words[*at].starts_with(char::is_uppercase);
    let (mut terms, mut at) = (Vec::new(), inside.start);
    while at < inside.end {
        let start = at + usize::from(is_mark(at));
        let start = start + usize::from(mentions.word(start) == "the");
        let end = start + (start..inside.end).take_while(is_capitalised).count();
        let is_quoted = is_mark(at) && is_mark(end);
        let is_announced = mentions.word(at) == "the" && end == inside.end;
        if start < end && (is_quoted || is_announced) {
            terms.push(start..end);
            at = end;
        } else if !DEFINING_WORDS.contains(mentions.word(at)) {
            break;
        }
        at += 1;
    }
    terms
}

/// The mention that the brackets at `open` and `close` define.
fn party(mentions: &Mentions<'_>, open: usize, close: usize) -> Option<usize> {
    // A party's description may be longer than any mention, and end in a place.
    let listed = party_start(mentions, open).and_then(|start| {
        let rank = |at: &usize| {
            let mention = &mentions[*at];
            (
                mention.name.is_some(),
                mention.is_likely,
                mention.probability.to_bits(),
            )
        };
        let starting = mentions.all_starting_at(start);
        starting
            .filter(|&at| mentions[at].span.end() <= close + 1)
            .max_by_key(rank)
    });
    let whole = (mentions.ending_at(close + 1)).filter(|&at| mentions[at].span.start() < open);
    listed.or(whole).or(mentions.ending_at(open))
}

/// Where a name with its description starts, if it opens a sentence or an item in a list of parties.
fn party_start(mentions: &Mentions<'_>, open: usize) -> Option<usize> {
    let opens_item = |&at: &usize| match mentions.word_before(at) {
        "between" | ":" => true,
        "and" => matches!(mentions.word_before(at - 1), ")" | "," | ";"),
        ")" => mentions.word_before(at - 1).starts_with(char::is_numeric),
        _ => mentions.starts_sentence(at),
    };
    let start = (open.saturating_sub(LONGEST_DESCRIPTION)..open).rfind(opens_item)?;
    let words = mentions.document.words();
    let in_name = |&at: &usize| {
        words[at].starts_with(char::is_uppercase)
            || at > start && words[at] != "of" && NAME_PARTICLES.contains(&words[at])
    };
    let end = start + (start..open).take_while(in_name).count();
    let next = mentions.word(end + usize::from(mentions.word(end) == ","));
    // After an earlier bracket, the name has its own term.
    let is_next = !(end..open).any(|at| matches!(mentions.word(at), "\"" | "“"));
    (end > start && is_next && PARTY_DESCRIPTION_OPENERS.contains(next)).then_some(start)
}
