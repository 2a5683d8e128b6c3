//! Whether "her" is a possessive, as in "took her advice", or an object, as in "gave her advice".

use triad_data::english::{
    AMBIGUOUS_MODIFIERS, BARE_INFINITIVE_GOVERNORS, BASE_VERBS, BEFORE_OWNED_TIME, CATERING_VERBS,
    CAUSATIVE_VERBS, COMPLEX_TRANSITIVE_VERBS, COORDINATORS, DITRANSITIVE_VERBS,
    FINITE_AUXILIARIES, FOODS, MEASURE_VERBS, MODAL_VERBS, MOSTLY_NOUNS, NAMING_VERBS,
    NOUNS_BEFORE_TO, OFFICES, PREDICATIVE_ADJECTIVES, PREPOSITIONS, RELATIVES, ROLE_NOUNS,
    SIMPLE_ADVERBS, TELLING_VERBS, TIME_NOUNS, UNCOUNTABLE_OBJECTS, UNITS_OF_MEASURE,
    UTTERANCE_NOUNS, VERBS_OF_RETURN, has_plural_form, is_adverb_in_ly, is_determiner,
    is_past_form, is_present_participle,
};

use super::words::{Words, ends_phrase, is_adverb, is_numeral, is_word, nth, skip_adverbs};
use crate::Mention;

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
    let (before, mut after) = (words.beside(at, -1), words.after(at));
    let opens = !words.is_joined(at + 1) && words.is_joined(at + 2);
    if opens
        && matches!(
            nth(after, 0),
            "\"" | "“" | "‘" | "'" | "#" | "$" | "£" | "€"
        )
    {
        if MEASURE_VERBS.contains(before) || DITRANSITIVE_VERBS.contains(before) {
            return false;
        }
        after = &after[1..];
    }
    let her = Her {
        words,
        at,
        before,
        after,
    };
    if is_word(nth(after, 0)) && words.is_hyphen(at + 2) {
        let is_adverb = her.next(2) == "time" && ends_phrase(her.next(3));
        return !is_adverb && !her.precedes_amount() && !her.precedes_title();
    }
    if her.precedes_no_noun() || her.precedes_time() {
        return false;
    }
    // An object that is the subject too would be "herself".
    before.is_empty()
        || her.is_subject(earlier)
        || !(her.precedes_amount()
            || her.precedes_second_object()
            || her.precedes_title()
            || her.precedes_verb()
            || her.precedes_adverb())
}

fn is_modifier(word: &str) -> bool {
    let suffixes = ["ous", "ful", "less", "worthy", "able", "ible"];
    word.len() > 6
        && suffixes.iter().any(|end| word.ends_with(end))
        && !matches!(
            word,
            "timetable" | "handful" | "vegetable" | "deliverable" | "deductible" | "convertible"
        )
        || PREDICATIVE_ADJECTIVES.contains(word)
        || SIMPLE_ADVERBS.contains(word)
        || is_adverb_in_ly(word)
        || is_past_form(word)
}

fn is_person(noun: &str) -> bool {
    let singular = noun.strip_suffix('s').unwrap_or(noun);
    RELATIVES.contains(singular) || ROLE_NOUNS.contains(singular)
}

impl Her<'_> {
    fn next(&self, index: usize) -> &str {
        nth(self.after, index)
    }

    /// The words that could be a noun phrase after it, and what follows them.
    fn phrase(&self) -> (&[String], &[String]) {
        let goes_on = |(index, word): &(usize, &String)| {
            self.words.is_hyphen(self.at + 1 + index)
                || !ends_phrase(word)
                    && !(*index > 0 && matches!(word.as_str(), "last" | "next" | "every" | "back"))
        };
        (self.after).split_at(self.after.iter().enumerate().take_while(goes_on).count())
    }

    /// As in "thanked her warmly", "found her rude" and "those who knew her will say".
    fn precedes_no_noun(&self) -> bool {
        let (next, verb) = (
            self.next(0),
            nth(skip_adverbs(self.after.get(1..).unwrap_or(&[])), 0),
        );
        if MODAL_VERBS.contains(next) {
            return !matches!(next, "will" | "might" | "may") || BASE_VERBS.contains(verb);
        }
        // As in "her then husband" and "her later novels".
        if next == "then" && is_person(self.next(1))
            || next == "later" && !ends_phrase(self.next(1)) && !is_modifier(self.next(1))
        {
            return false;
        }
        if next == "several" {
            return true;
        }
        if next == "left" && PREPOSITIONS.contains(self.before) {
            return false;
        }
        let modifiers = self.after.iter().take_while(|word| is_modifier(word));
        let count = modifiers.count();
        // As in "her long and happy life".
        let is_list = count > 0
            && (COORDINATORS.contains(self.next(count)) || matches!(self.next(count), "," | "but"))
            && !is_adverb_in_ly(next)
            && !COMPLEX_TRANSITIVE_VERBS.contains(self.before)
            && !ends_phrase(self.next(count + 1));
        let is_time = count > 0 && matches!(self.next(count), "last" | "next" | "every");
        (ends_phrase(self.next(count)) || is_time) && !is_list
    }

    /// As in "met her last week", "rang her two days later" and "told her three times".
    fn precedes_time(&self) -> bool {
        let (first, second, third) = (self.next(0), self.next(1), self.next(2));
        let is_count = is_numeral(first) || matches!(first, "several" | "many");
        let is_time = match first {
            "last" | "next" => TIME_NOUNS.contains(second),
            "every" => TIME_NOUNS.contains(second) || UNITS_OF_MEASURE.contains(second),
            _ if is_count && second == "times" => return true,
            _ if is_count && matches!(third, "ago" | "later" | "earlier" | "before") => {
                return true;
            }
            _ if UNITS_OF_MEASURE.contains(first) => matches!(second, "ago" | "later" | "earlier"),
            _ => first.ends_with("day") && TIME_NOUNS.contains(first) && ends_phrase(second),
        };
        is_time
            && third != "'s"
            && !self.before.is_empty()
            && !BEFORE_OWNED_TIME.contains(self.before)
    }

    /// Whether the verb before it has the same entity as its subject.
    fn is_subject(&self, earlier: &[Mention]) -> bool {
        let sentence = self.words.sentence(self.at);
        let lower = &self.words.lower;
        let is_between = |word: &&String| {
            is_adverb(word)
                || FINITE_AUXILIARIES.contains(word)
                || MODAL_VERBS.contains(word)
                || matches!(word.as_str(), "'s" | "'d" | "'ll" | "n't" | "been")
        };
        let preceding = lower[sentence.start()..self.at - 1].iter().rev().take(4);
        let end = self.at - 1 - preceding.take_while(is_between).count();
        // As in "Ilse wanted to show" and "asked Ilse to show".
        let is_infinitive = end > sentence.start() && lower[end - 1] == "to";
        let is_conjoined = end > sentence.start() && COORDINATORS.contains(&lower[end - 1]);
        let is_subject = |mention: &Mention| {
            let (span, next) = (mention.words, &lower[mention.words.end().min(self.at)]);
            let is_verb = is_past_form(next) || FINITE_AUXILIARIES.contains(next);
            span.end() == end
                || is_infinitive && (end - 1 == span.end() || end == span.end() + 2)
                || is_conjoined && span.start() == sentence.start() && is_verb
        };
        let near = earlier.iter().rev().take(4);
        is_word(self.before)
            && !PREPOSITIONS.contains(self.before)
            && (near.filter(|mention| mention.words.start() >= sentence.start())).any(is_subject)
    }

    /// As in "took her eleven years".
    fn precedes_amount(&self) -> bool {
        let is_count = |word: &&String| {
            is_numeral(word)
                || matches!(
                    word.as_str(),
                    "-" | "several"
                        | "many"
                        | "half"
                        | "nearly"
                        | "almost"
                        | "only"
                        | "just"
                        | "more"
                        | "much"
                        | "less"
                        | "extra"
                )
        };
        let count = self.after.iter().take_while(is_count).count();
        let (unit, rest) = (self.next(count), self.next(count + 1));
        let is_amount = UNITS_OF_MEASURE.contains(unit) || count > 0 && ends_phrase(unit);
        (MEASURE_VERBS.contains(self.before) || DITRANSITIVE_VERBS.contains(self.before))
            && is_amount
            && (count > 0 || ends_phrase(rest))
            && self.next(count.wrapping_sub(1)) != "-"
    }

    /// As in "sent her flowers". A singular such as "report" would need an article.
    fn precedes_second_object(&self) -> bool {
        let (phrase, rest) = self.phrase();
        let Some(head) = phrase.last() else {
            return false;
        };
        if TELLING_VERBS.contains(self.before) {
            return UTTERANCE_NOUNS.contains(head) && nth(rest, 0) != "to";
        }
        if CATERING_VERBS.contains(self.before) && FOODS.contains(head) {
            return true;
        }
        let has_recipient = nth(rest, 0) == "to"
            && !BASE_VERBS.contains(nth(rest, 1))
            && !NOUNS_BEFORE_TO.contains(head);
        let has_object = is_determiner(nth(rest, 0))
            && !matches!(nth(rest, 0), "that" | "this" | "each" | "all");
        let is_whole = has_plural_form(head)
            || UNCOUNTABLE_OBJECTS.contains(head)
            || FOODS.contains(head)
            || is_numeral(head);
        DITRANSITIVE_VERBS.contains(self.before)
            && is_whole
            && !is_person(head)
            && !has_recipient
            && !has_object
            && !matches!(nth(rest, 0), "'s" | "'")
            && (head == "aid"
                || !matches!(self.next(0), "own" | "first" | "last" | "best" | "latest"))
    }

    /// As in "named her chief executive" and "called her Nina".
    fn precedes_title(&self) -> bool {
        let (phrase, rest) = self.phrase();
        let Some(head) = phrase.last() else {
            return false;
        };
        let is_name = (1..=phrase.len()).all(|offset| self.words.is_capitalised(self.at + offset))
            && !is_person(&phrase[0])
            && !self.words.document.is_title(self.at);
        let names = NAMING_VERBS.contains(self.before);
        let calls = self.before.starts_with("call");
        (names && OFFICES.contains(head)
            || (calls || names && !self.before.starts_with("ma")) && is_name)
            && !matches!(nth(rest, 0), "'s" | "a" | "an" | "the")
            && self.next(0) != "own"
    }

    /// As in "helped her prepare the talk" and "kept her waiting".
    fn precedes_verb(&self) -> bool {
        let (next, second) = (self.next(0), self.next(1));
        let has_object = is_determiner(second) && second != "that"
            || matches!(second, "it" | "him" | "them" | "me" | "us");
        if is_present_participle(next) {
            return COMPLEX_TRANSITIVE_VERBS.contains(self.before)
                && (ends_phrase(second) || is_modifier(second));
        }
        let is_causative = CAUSATIVE_VERBS.contains(self.before);
        let takes_only_verbs = is_causative || self.before.starts_with("help");
        (is_causative || BARE_INFINITIVE_GOVERNORS.contains(self.before) || self.before == "making")
            && match BASE_VERBS.contains(next) {
                true => takes_only_verbs || has_object || !MOSTLY_NOUNS.contains(next),
                false => {
                    (has_object
                        || is_causative
                            && ends_phrase(second)
                            && !matches!(second, "down" | "go" | "in" | "out" | "know"))
                        && takes_only_verbs
                        && !is_person(next)
                        && !has_plural_form(next)
                }
            }
    }

    /// As in "called her back" and "liked her best".
    fn precedes_adverb(&self) -> bool {
        let (next, second) = (self.next(0), self.next(1));
        let is_last = ends_phrase(second)
            || is_modifier(second)
            || matches!(second, "home" | "last" | "next");
        match next {
            "back" | "home" => {
                let has_object = self.before == "gave" || self.before == "give";
                VERBS_OF_RETURN.contains(self.before) && (is_last || has_object)
            }
            "right" if matches!(second, "to" | "of") => false,
            _ => {
                AMBIGUOUS_MODIFIERS.contains(next)
                    && is_last
                    && !PREPOSITIONS.contains(self.before)
                    && !FINITE_AUXILIARIES.contains(self.before)
                    && !is_modifier(second)
            }
        }
    }
}
