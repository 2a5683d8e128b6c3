//! A writer does not change from one of a person's names to another within a sentence. So two
//! names that keep meeting in one, as in "Ilse wrote to Miss Marr", belong to two people.

use std::collections::BTreeMap;

use triad_data::english::{LINKING_WORDS, REPORTING_VERBS, SPEECH_VERBS};

use super::super::constraints::Constraints;
use super::usage::{Usage, Use};

/// The most words between two names that meet.
const FARTHEST: usize = 12;
/// They must meet twice, and once in so many uses of the rarer name.
const USES_PER_MEETING: usize = 40;

pub(in super::super) fn constrain(usage: &Usage<'_>, constraints: &mut Constraints) {
    let mut meetings = BTreeMap::new();
    for (at, later) in usage.uses.iter().enumerate() {
        for earlier in &usage.uses[at.saturating_sub(3)..at] {
            if earlier.name != later.name && meet(usage, earlier, later) {
                let pair = [earlier.name.min(later.name), earlier.name.max(later.name)];
                *meetings.entry(pair).or_insert(0) += 1;
            }
        }
    }
    for (pair, count) in meetings {
        let [one, other] = pair.map(|name| &usage.names[name]);
        let is_often = count > 1 && count * USES_PER_MEETING >= one.len().min(other.len());
        if is_often && !one.name.resembles(other.name) {
            constraints.cannot_link(one.first, other.first);
        }
    }
}

/// Whether a sentence treats them as two, which "Ilse, known as Miss Marr" does not.
fn meet(usage: &Usage<'_>, earlier: &Use, later: &Use) -> bool {
    let mentions = usage.mentions;
    let [one, other] = [earlier, later].map(|it| mentions[it.mention].span);
    let between = one.end()..other.start();
    if between.is_empty()
        || between.len() > FARTHEST
        || (one.end()..=other.start()).any(|at| mentions.starts_sentence(at))
    {
        return false;
    }
    let words = &mentions.lower[between];
    if earlier.is_quoted != later.is_quoted {
        // Nobody addresses themselves: `"Come, Lizzy," said Elizabeth`.
        let (quoted, speaker) = match earlier.is_quoted {
            true => (earlier, other),
            false => (later, one),
        };
        let beside = [
            mentions.word_before(speaker.start()),
            mentions.word(speaker.end()),
        ];
        let is_speech_verb = |word| SPEECH_VERBS.contains(word) || REPORTING_VERBS.contains(word);
        return quoted.is_vocative && beside.into_iter().any(is_speech_verb);
    }
    let equates = |word: &String| {
        LINKING_WORDS.contains(word) && words.len() <= 4
            || matches!(
                word.as_str(),
                "(" | "or" | "as" | "call" | "calls" | "name" | "“" | "\""
            )
    };
    let is_linked = mentions[later.mention].antecedents.first() == Some(&earlier.mention);
    !is_linked && words != [","] && !words.iter().any(equates)
}
