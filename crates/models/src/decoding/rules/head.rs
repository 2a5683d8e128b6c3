//! The head of a noun phrase, where its words leave no doubt. A constraint from a wrong head would
//! forbid a right link, so this gives up where the models' features guess.

use std::ops::Range;

use triad_data::Span;
use triad_data::english::{
    COORDINATORS, HONORIFICS, JOB_TITLES, NounClass, POSSESSIVE_MARKERS, POSTMODIFIER_OPENERS,
    PREPOSITIONS, Pronoun, is_determiner, is_past_participle,
};

use super::names::NameFinder;

pub(super) enum Head {
    Noun(Noun),
    /// Two or more phrases that are joined by "and".
    Coordination,
}

/// Its fields are positions in the document.
pub(super) struct Noun {
    pub(super) at: usize,
    /// The words before it, after any determiner or possessor.
    pub(super) modifiers: Range<usize>,
    /// The number or letter after it, as in "room 12" and "plan B".
    pub(super) label: Option<usize>,
    pub(super) is_proper: bool,
}

impl Head {
    pub(super) fn of(
        words: &[String],
        lower: &[String],
        span: Span,
        finder: &NameFinder<'_>,
    ) -> Option<Self> {
        let is_possessive = |at: usize| POSSESSIVE_MARKERS.contains(&lower[at]);
        let end = span.end() - usize::from(is_possessive(span.end() - 1));
        let mut start = (span.start()..end).find(|&at| !is_determiner(&lower[at]))?;
        let mut stop = start + 1;
        let is_numeral = |at: usize| at + 1 == end && words[at] == "I";
        while stop < end
            && (is_possessive(stop) || is_numeral(stop) || !ends_phrase(words, lower, stop))
        {
            stop += 1;
            if is_possessive(stop - 1) {
                start = stop;
            }
        }
        if start == stop {
            return None;
        }
        let rest = &lower[stop..end];
        match rest.first().map(String::as_str) {
            Some("and") => return are_two(words, lower, stop, end).then_some(Self::Coordination),
            // It may be a list.
            Some("," | "or") if rest.iter().any(|word| COORDINATORS.contains(word)) => return None,
            _ => {}
        }
        let label = Some(stop - 1).filter(|&last| last > start && is_label(&words[last]));
        let at = label.unwrap_or(stop) - 1;
        let is_proper = finder.is_proper(at);
        // As in "the man holding flowers", and "Bank of England governor Ilse Marr".
        let is_participle = |word: &String| word.ends_with("ing") || is_past_participle(word);
        let is_common = |word: &&String| word.starts_with(char::is_lowercase);
        let has_clause = words[start..at]
            .iter()
            .skip(1)
            .filter(is_common)
            .any(is_participle);
        let may_go_on = is_proper && rest.len() > 2 && rest[0] == "of";
        (!has_clause && !may_go_on).then_some(Self::Noun(Noun {
            at,
            modifiers: start..at,
            label,
            is_proper,
        }))
    }
}

/// Whether the word, which is not the first, opens what follows a head.
fn ends_phrase(words: &[String], lower: &[String], at: usize) -> bool {
    let word = lower[at].as_str();
    let is_hyphenated = lower[at - 1] == "-" || lower.get(at + 1).is_some_and(|next| next == "-");
    let is_function_word = || {
        POSTMODIFIER_OPENERS.contains(word)
            || PREPOSITIONS.contains(word)
            || is_determiner(word)
            || Pronoun::of(word).is_some()
    };
    !is_hyphenated && words[at] != "A" && is_function_word()
}

fn is_label(word: &str) -> bool {
    word.contains(|letter: char| letter.is_ascii_digit())
        || word.len() == 1 && word.starts_with(char::is_uppercase)
        || word.chars().all(|letter| matches!(letter, 'I' | 'V' | 'X'))
}

/// Whether the word `and` joins two referents, which in "my friend and colleague" and "Health and
/// Safety Officer Ilse Marr" it does not.
fn are_two(words: &[String], lower: &[String], and: usize, end: usize) -> bool {
    let Some(next) = lower[..end].get(and + 1) else {
        return false;
    };
    let is_name_word = |at: usize| {
        let is_role = JOB_TITLES.contains(&lower[at])
            || matches!(NounClass::of(&lower[at]), Some(NounClass::Person(_)));
        words[at].starts_with(char::is_uppercase) && !is_role
    };
    let has_title = HONORIFICS.contains(next.trim_end_matches('.'));
    let are_names = is_name_word(and - 1) && end - and <= 4 && (and + 1..end).all(is_name_word);
    is_determiner(next) || Pronoun::of(next).is_some() || has_title || are_names
}
