//! What some verbs take after an object: a second object, an amount, a title or another verb.

use triad_data::english::{
    AMOUNT_MODIFIERS, BARE_INFINITIVE_GOVERNORS, BASE_VERBS, CALLING_VERBS, CATERING_VERBS,
    CAUSATIVE_VERBS, COMPLEX_TRANSITIVE_VERBS, DITRANSITIVE_VERBS, FETCHING_VERBS, FOODS, GIFTS,
    MEASURE_VERBS, MOSTLY_NOUNS, NAMING_VERBS, NOUNS_BEFORE_TO, OFFICES, POSSESSIVE_DETERMINERS,
    TELLING_VERBS, UNCOUNTABLE_OBJECTS, UNITS_OF_MEASURE, UTTERANCE_NOUNS, has_plural_form,
    is_person_noun, is_present_participle,
};

use super::{Her, is_modifier, opens_time};
use crate::rewrite::words::{ends_phrase, is_numeral, nth, opens_object};

impl Her<'_> {
    pub(super) fn precedes_complement(&self) -> bool {
        self.precedes_amount()
            || self.precedes_second_object()
            || self.precedes_title()
            || self.precedes_verb()
    }

    /// The words that could be a noun phrase after it, and what follows them.
    fn phrase(&self) -> (&[String], &[String]) {
        let goes_on = |&(index, word): &(usize, &String)| {
            let is_adverbial = index > 0 && (opens_time(word) || word == "back");
            self.words.is_hyphen(self.at + 1 + index) || !ends_phrase(word) && !is_adverbial
        };
        let length = self.after.iter().enumerate().take_while(goes_on).count();
        self.after.split_at(length)
    }

    pub(super) fn may_precede_amount(&self) -> bool {
        MEASURE_VERBS.contains(self.before) || DITRANSITIVE_VERBS.contains(self.before)
    }

    /// As in "took her eleven years", but not in "took her five-year plan".
    pub(super) fn precedes_amount(&self) -> bool {
        let counts = |word: &&String| is_numeral(word) || AMOUNT_MODIFIERS.contains(word);
        let count = self.after.iter().take_while(counts).count();
        let unit = self.next(count);
        self.may_precede_amount()
            && match count {
                0 => UNITS_OF_MEASURE.contains(unit) && ends_phrase(self.next(1)),
                _ if self.next(count - 1) == "-" => false,
                _ => UNITS_OF_MEASURE.contains(unit) || ends_phrase(unit),
            }
    }

    /// As in "sent her flowers". A singular such as "report" would need an article.
    fn precedes_second_object(&self) -> bool {
        let (phrase @ [first, ..], rest) = self.phrase() else {
            return false;
        };
        let (head, next) = (nth(phrase, phrase.len() - 1), nth(rest, 0));
        let has_recipient =
            next == "to" && !BASE_VERBS.contains(nth(rest, 1)) && !NOUNS_BEFORE_TO.contains(head);
        let is_owned = matches!(first.as_str(), "own" | "first" | "last" | "best" | "latest");
        let is_recipient = is_person_noun(first) || is_person_noun(head) || next == "'s";
        if has_recipient || is_recipient || is_owned && head != "aid" {
            return false;
        }
        let is_mass = UNCOUNTABLE_OBJECTS.contains(head) || FOODS.contains(head);
        match self.before {
            verb if TELLING_VERBS.contains(verb) => UTTERANCE_NOUNS.contains(head),
            verb if CATERING_VERBS.contains(verb) => FOODS.contains(head),
            verb if FETCHING_VERBS.contains(verb) => FOODS.contains(head) || GIFTS.contains(head),
            "teach" | "teaches" | "taught" => {
                !matches!(head, "class" | "classes" | "course" | "lessons")
            }
            verb => DITRANSITIVE_VERBS.contains(verb) && (is_mass || has_plural_form(head)),
        }
    }

    /// As in "named her chief executive" and "called her Nina".
    pub(super) fn precedes_title(&self) -> bool {
        let (phrase @ [.., head], rest) = self.phrase() else {
            return false;
        };
        let is_name = (1..=phrase.len()).all(|offset| self.words.is_capitalised(self.at + offset))
            && !is_person_noun(self.next(0))
            && !self.words.document.is_title(self.at);
        let is_title = NAMING_VERBS.contains(self.before) && OFFICES.contains(head)
            || CALLING_VERBS.contains(self.before) && is_name;
        // In "made her manager a partner" the title is still to come.
        is_title && self.next(0) != "own" && !matches!(nth(rest, 0), "'s" | "a" | "an" | "the")
    }

    /// As in "helped her prepare the talk" and "kept her waiting".
    fn precedes_verb(&self) -> bool {
        let (next, second) = (self.next(0), self.next(1));
        if is_present_participle(next) {
            let is_last = ends_phrase(second) || is_modifier(second);
            return is_last && COMPLEX_TRANSITIVE_VERBS.contains(self.before);
        }
        // "Let" and "help" are seldom followed by a thing.
        let expects_verb = CAUSATIVE_VERBS.contains(self.before) || self.before.starts_with("help");
        if !expects_verb && !BARE_INFINITIVE_GOVERNORS.contains(self.before) {
            return false;
        }
        if BASE_VERBS.contains(next) {
            return expects_verb || opens_object(second) || !MOSTLY_NOUNS.contains(next);
        }
        let is_last =
            ends_phrase(second) && !matches!(second, "down" | "go" | "in" | "out" | "know");
        let is_verb = POSSESSIVE_DETERMINERS.contains(second)
            || expects_verb && opens_object(second)
            || CAUSATIVE_VERBS.contains(self.before) && is_last;
        is_verb && !is_person_noun(next) && !has_plural_form(next)
    }
}
