//! Whether "her" is a possessive, as in "took her advice", or an object, as in "gave her advice".

mod complements;

use triad_data::english::{
    AMBIGUOUS_MODIFIERS, BASE_VERBS, BEFORE_OWNED_TIME, CALLING_VERBS, COMPLEX_TRANSITIVE_VERBS,
    COORDINATORS, FINITE_AUXILIARIES, MODAL_VERBS, PREPOSITIONS, SIMPLE_ADVERBS, TIME_NOUNS,
    UNITS_OF_MEASURE, VERBS_OF_RETURN, is_adverb_in_ly, is_past_form, is_person_noun,
    is_predicative,
};

use super::words::{
    Words, ends_phrase, is_adverb, is_contraction, is_numeral, is_word, nth, skip_adverbs,
};
use crate::Mention;

/// The most words between a subject and its verb, and the most mentions tried as the subject.
const MAX_SUBJECT_DISTANCE: usize = 4;

/// One "her", with the words around it in lower case.
struct Her<'a> {
    words: &'a Words<'a>,
    at: usize,
    before: &'a str,
    after: &'a [String],
}

/// Tells by its tag, or else by the words around it. `earlier` has the entity's mentions before it.
pub(super) fn is_possessive(words: &Words, at: usize, earlier: &[Mention]) -> bool {
    if words.tag(at).starts_with("PRP") {
        return words.tag(at) == "PRP$";
    }
    let her = Her {
        words,
        at,
        before: words.beside(at, -1),
        after: words.after(at),
    };
    if her.precedes_sign() {
        return !her.may_precede_amount() && !CALLING_VERBS.contains(her.before);
    }
    if her.precedes_compound() {
        let is_adverb = her.next(2) == "time" && ends_phrase(her.next(3));
        return !(is_adverb || her.precedes_amount() || her.precedes_title());
    }
    if her.ends_turn() || her.precedes_no_noun() || her.precedes_time() {
        return false;
    }
    // An object that is the subject too would be "herself".
    her.before.is_empty()
        || her.is_subject(earlier)
        || !(her.precedes_complement() || her.precedes_adverb())
}

/// Whether a word is an adjective or an adverb that cannot end a noun phrase.
fn is_modifier(word: &str) -> bool {
    is_predicative(word)
        || SIMPLE_ADVERBS.contains(word)
        || is_adverb_in_ly(word)
        || is_past_form(word)
}

fn opens_time(word: &str) -> bool {
    matches!(word, "last" | "next" | "every")
}

impl Her<'_> {
    fn next(&self, index: usize) -> &str {
        nth(self.after, index)
    }

    /// As in `her "lucky" hat` and "cost her £40".
    fn precedes_sign(&self) -> bool {
        let opens = !self.words.is_joined(self.at + 1) && self.words.is_joined(self.at + 2);
        opens
            && self
                .next(0)
                .starts_with(['"', '“', '‘', '\'', '#', '$', '£', '€'])
    }

    /// As in "her in-laws".
    fn precedes_compound(&self) -> bool {
        is_word(self.next(0)) && self.words.is_hyphen(self.at + 2)
    }

    /// A turn of a chat may end without a full stop, before the next one's label or time.
    fn ends_turn(&self) -> bool {
        (self.next(0).contains(':') || self.next(1) == ":") && self.words.starts_line(self.at + 1)
    }

    /// As in "thanked her warmly", "found her rude" and "those who knew her will say".
    fn precedes_no_noun(&self) -> bool {
        let (next, second) = (self.next(0), self.next(1));
        match next {
            "will" | "might" | "may" => BASE_VERBS.contains(nth(skip_adverbs(&self.after[1..]), 0)),
            "then" => !is_person_noun(second),
            "later" => ends_phrase(second) || is_modifier(second),
            "left" if PREPOSITIONS.contains(self.before) => false,
            _ => MODAL_VERBS.contains(next) || next == "several" || self.precedes_only_modifiers(),
        }
    }

    fn precedes_only_modifiers(&self) -> bool {
        let count = self
            .after
            .iter()
            .take_while(|word| is_modifier(word))
            .count();
        if count == 0 {
            return ends_phrase(self.next(0));
        }
        let end = self.next(count);
        // As in "her happy and fruitful life".
        let goes_on = matches!(end, "and" | "or" | "but" | ",")
            && !ends_phrase(self.next(count + 1))
            && !is_adverb_in_ly(self.next(0))
            && !COMPLEX_TRANSITIVE_VERBS.contains(self.before);
        (ends_phrase(end) || opens_time(end)) && !goes_on
    }

    /// As in "met her last week", "rang her two days later" and "told her three times".
    fn precedes_time(&self) -> bool {
        let (first, second, third) = (self.next(0), self.next(1), self.next(2));
        let is_relative = |word| matches!(word, "ago" | "later" | "earlier" | "before");
        if is_numeral(first) || first == "many" {
            return second == "times" || UNITS_OF_MEASURE.contains(second) && is_relative(third);
        }
        let is_time = match first {
            "last" | "next" => TIME_NOUNS.contains(second),
            "every" => TIME_NOUNS.contains(second) || UNITS_OF_MEASURE.contains(second),
            _ if UNITS_OF_MEASURE.contains(first) => is_relative(second),
            _ => first.ends_with("day") && TIME_NOUNS.contains(first) && ends_phrase(second),
        };
        let is_hers = self.before.is_empty() || BEFORE_OWNED_TIME.contains(self.before);
        is_time && !is_hers && third != "'s"
    }

    /// As in "called her back" and "liked her best".
    fn precedes_adverb(&self) -> bool {
        let (next, second) = (self.next(0), self.next(1));
        let is_last = ends_phrase(second) || opens_time(second);
        match next {
            "back" | "home" => {
                let is_last = is_last || is_modifier(second) || second == "home";
                is_last && VERBS_OF_RETURN.contains(self.before)
            }
            "right" if matches!(second, "to" | "of") => false,
            _ if PREPOSITIONS.contains(self.before) => false,
            _ if FINITE_AUXILIARIES.contains(self.before) => false,
            _ => is_last && AMBIGUOUS_MODIFIERS.contains(next),
        }
    }

    /// Whether the verb before it has the same entity as its subject.
    fn is_subject(&self, earlier: &[Mention]) -> bool {
        if !is_word(self.before) || PREPOSITIONS.contains(self.before) {
            return false;
        }
        let (lower, start) = (&self.words.lower, self.words.sentence(self.at).start());
        let is_auxiliary =
            |word: &str| FINITE_AUXILIARIES.contains(word) || MODAL_VERBS.contains(word);
        let is_between = |word: &&String| {
            is_adverb(word)
                || is_auxiliary(word)
                || is_contraction(word)
                || matches!(word.as_str(), "n't" | "been")
        };
        let preceding = lower[start..self.at - 1]
            .iter()
            .rev()
            .take(MAX_SUBJECT_DISTANCE);
        let verb = self.at - 1 - preceding.take_while(is_between).count();
        let is_subject = |mention: &Mention| match (mention.words, self.words.beside(verb, -1)) {
            (span, _) if span.start() < start => false,
            // As in "asked Ilse to show" and "Ilse wanted to show".
            (span, "to") => span.end() + 1 == verb || span.end() + 2 == verb,
            // As in "Ilse came in and showed".
            (span, link) if COORDINATORS.contains(link) => {
                let first_verb = self.words.beside(span.last(), 1);
                span.start() == start && (is_past_form(first_verb) || is_auxiliary(first_verb))
            }
            (span, _) => span.end() == verb,
        };
        earlier
            .iter()
            .rev()
            .take(MAX_SUBJECT_DISTANCE)
            .any(is_subject)
    }
}
