//! Two things of one kind that a word tells apart: "the first van" and "the second van", "room 12"
//! and "room 14", or "the buyer" and "the seller".

use std::collections::HashMap;

use triad_data::english::Contrast;

use super::constraints::{Constraints, Feature};
use super::head::Head;
use super::mentions::Mentions;
use crate::nn::numbering::Numbering;

pub(super) fn constrain(mentions: &Mentions<'_>, constraints: &mut Constraints) {
    let (mut words, mut latest_nouns) = (Numbering::default(), HashMap::new());
    for (at, mention) in mentions.iter().enumerate() {
        let Some(Head::Noun(head)) = &mention.head else {
            continue;
        };
        let word = mentions.word(head.at);
        let noun = words.number(word);
        // "The new one" and "the second" stand for the last noun that was told apart in this way.
        let is_elliptical = matches!(word, "one" | "ones") || Contrast::of_modifier(word).is_some();
        let modifiers = head.modifiers.start..head.at + usize::from(is_elliptical);
        let is_whole =
            |&at: &usize| mentions.word_before(at) != "-" && mentions.word(at + 1) != "-";
        let modifiers = modifiers.filter(is_whole).map(|at| mentions.word(at));
        for Contrast { set, value } in modifiers.clone().filter_map(Contrast::of_modifier) {
            let latest = latest_nouns.entry(set).or_insert(noun);
            if !is_elliptical {
                *latest = noun;
            }
            constraints.set(at, Feature::Modifier { noun: *latest, set }, value);
        }
        for &earlier in mention.antecedents {
            if differ_in_their_modifier(mentions, earlier, at) {
                constraints.cannot_link(earlier, at);
            }
        }
        let is_number = |word: &&str| {
            word.starts_with(char::is_numeric) && Contrast::of_modifier(word).is_none()
        };
        if let Some(number) = modifiers.clone().find(is_number) {
            constraints.set(at, Feature::Number { noun }, words.number(number));
        }
        if let Some(label) = head.label {
            constraints.set(
                at,
                Feature::Label { noun },
                words.number(mentions.word(label)),
            );
        }
        if let Some(Contrast { set, value }) = Contrast::of_role(word) {
            constraints.set(at, Feature::Role(set), value);
        }
    }
}

/// Whether two phrases are alike but for their one modifier, as "the staging server" and "the
/// production server" are. "The cheaper server" and "the damaged server" may describe either.
fn differ_in_their_modifier(mentions: &Mentions<'_>, one: usize, other: usize) -> bool {
    let parts = |at: usize| {
        let Some(Head::Noun(head)) = &mentions[at].head else {
            return None;
        };
        let modifier = mentions.word(head.modifiers.start);
        let contrast = Contrast::of_modifier(modifier);
        let describes = modifier.ends_with("ed") || contrast.is_some() && modifier.ends_with("er");
        let frame = [
            mentions.word_before(head.modifiers.start),
            mentions.word(head.at),
        ];
        (head.modifiers.len() == 1 && !head.is_proper && !describes)
            .then_some((frame, modifier, contrast))
    };
    // Between two listed words, their sets decide.
    parts(one).zip(parts(other)).is_some_and(|(one, other)| {
        one.0 == other.0 && one.1 != other.1 && (one.2.is_none() || other.2.is_none())
    })
}
