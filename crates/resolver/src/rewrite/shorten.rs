//! Cutting a mention down to the words that name its entity.

use triad_data::Span;
use triad_data::english::{
    APPROXIMATORS, BASE_VERBS, CLASSIFYING_NOUNS, CLAUSE_OPENERS, DEMONSTRATIVES, EMPTY_HEADS,
    FINITE_AUXILIARIES, FORMS_OF_ADDRESS, JOB_TITLES, LONG_TITLE_ENDS, MODAL_VERBS, NAME_PARTICLES,
    NUMBER_WORDS, OFFICES, POSSESSIVE_DETERMINERS, POSSESSIVE_MARKERS, PREPOSITIONS, PRONOUNS,
    QUANTITY_NOUNS, RELATIVES, ROLE_NOUNS, SUBJECT_PRONOUNS, TIME_NOUNS, is_determiner,
    is_past_form, is_present_participle,
};

use super::name::Referent;
use super::phrase::Phrase;
use super::words::{Words, is_numeral, is_word};

/// The words of a mention that are looked at.
const MAX_MENTION_WORDS: usize = 40;
/// A name keeps what follows its head only up to this length.
pub(super) const MAX_EXTENDED_WORDS: usize = 9;

/// The part of a mention that names its entity.
pub(super) struct Short {
    pub words: Span,
    /// The end of its head noun, which a phrase with "of" may follow.
    pub head_end: usize,
    /// The mention without a possessive ending.
    pub whole: Span,
}

/// `None` for a clause, and for a phrase such as "those who came".
pub(super) fn shorten(words: &Words, mention: Span, referent: Referent) -> Option<Short> {
    let whole = trimmed(words, mention, referent)?;
    let mut phrase = Phrase {
        words,
        span: whole,
        may_be_list: referent == Referent::Plural,
    };
    phrase.span = Span::non_empty(counted_start(&phrase), whole.end())?;
    if is_clause(&phrase) {
        return None;
    }
    let mut head = phrase.up_to_head()?;
    if let Some(name) = apposed_name(&phrase, head, referent) {
        phrase.span = name;
        head = phrase.up_to_head()?;
    }
    if !has_noun(&phrase, head) {
        return None;
    }
    let start = name_start(&phrase, head, referent);
    let is_full_name = referent == Referent::Person
        && (start..head.end()).all(|at| phrase.is_capitalised(at))
        && head.end() - start > 1
        && !is_determiner(phrase.word(start))
        && !is_title(phrase.word(head.last()));
    let end = match is_full_name {
        true => head.end(),
        false => complement_end(&phrase, Span::new(start, head.end())),
    };
    Some(Short {
        words: Span::new(start, end),
        head_end: head.end(),
        whole,
    })
}

/// Without a possessive ending, or punctuation at either end other than quotation marks.
fn trimmed(words: &Words, mention: Span, referent: Referent) -> Option<Span> {
    let is_loose = |at: &usize| {
        matches!(
            words.lower[*at].as_str(),
            "," | "." | ":" | ";" | "-" | "—" | "–" | "*" | "•" | "(" | "[" | "?" | ""
        )
    };
    let start = mention.range().find(|at| !is_loose(at))?;
    let last = (start..mention.end().min(start + MAX_MENTION_WORDS)).rfind(|at| !is_loose(at))?;
    let (ending, next) = (words.lower[last].as_str(), words.beside(last, 1));
    let is_quotation =
        ending == "'" && (start..last).any(|at| words.lower[at] == "‘" || words.lower[at] == "'");
    // "McDonald's" owns nothing in "McDonald's has closed".
    let is_part_of_name = referent != Referent::Person
        && ending == "'s"
        && last > start
        && words.is_capitalised(last - 1)
        && (FINITE_AUXILIARIES.contains(next)
            || MODAL_VERBS.contains(next) && next != "will"
            || matches!(next, "said" | "says" | "," | "." | "in" | "on" | "for"));
    let has_ending = POSSESSIVE_MARKERS.contains(ending) && !is_quotation && !is_part_of_name;
    Span::non_empty(start, last + usize::from(!has_ending))
}

/// Where the thing starts that "a lot of", "all of" or "more than 200" counts.
fn counted_start(phrase: &Phrase) -> usize {
    let start = phrase.span.start();
    let is_approximator = |&at: &usize| APPROXIMATORS.contains(phrase.word(at));
    let count = start + (start..).take_while(is_approximator).count();
    let noun = start + usize::from(phrase.word(start) == "a");
    if count > start && is_numeral(phrase.word(count)) && phrase.word(count + 1) != "of" {
        count
    } else if count == start + 1
        && is_determiner(phrase.word(count))
        && !PREPOSITIONS.contains(phrase.word(start))
    {
        count
    } else if QUANTITY_NOUNS.contains(phrase.word(noun)) && phrase.word(noun + 1) == "of" {
        noun + 2
    } else if matches!(phrase.word(start), "all" | "both")
        && (is_determiner(phrase.word(start + 1)) || phrase.is_capitalised(start + 1))
    {
        start + 1
    } else {
        start
    }
}

fn is_clause(phrase: &Phrase) -> bool {
    let start = phrase.span.start();
    let (first, second) = (phrase.word(start), phrase.word(start + 1));
    let is_in_name =
        phrase.is_capitalised(start) && (second.is_empty() || phrase.is_capitalised(start + 1));
    let has_object =
        is_determiner(second) && second != "that" || matches!(second, "it" | "them" | "him");
    let is_verb = BASE_VERBS.contains(first) || is_present_participle(first) || is_past_form(first);
    let opens = CLAUSE_OPENERS.contains(first)
        || SUBJECT_PRONOUNS.contains(first)
        || FINITE_AUXILIARIES.contains(first)
        || matches!(
            first,
            "to" | "in" | "on" | "at" | "for" | "with" | "by" | "from" | "of" | "there"
        );
    !is_in_name
        && !phrase.words.is_hyphenated(start)
        && (opens || (is_verb || first == "that") && has_object)
}

fn has_noun(phrase: &Phrase, head: Span) -> bool {
    let last = head.range().rfind(|&at| is_word(phrase.word(at)));
    last.is_some_and(|at| {
        let word = phrase.word(at);
        let is_empty = EMPTY_HEADS.contains(word) || is_determiner(word) || PRONOUNS.contains(word);
        // "The red one" will do, but not "the one" or "two".
        let is_bare = (NUMBER_WORDS.contains(word)
            || word == "ones"
            || is_numeral(word) && phrase.word(at + 1) == "of")
            && (head.start()..at).all(|at| is_determiner(phrase.word(at)));
        let is_acronym =
            phrase.is_capitalised(at) && (at > head.start() || word == "us" || word == "it");
        is_acronym
            || !is_empty && !is_bare && !FORMS_OF_ADDRESS.contains(word.trim_end_matches('.'))
    })
}

/// The proper name in "the new boat, the Petrel" or "a man called Bram".
fn apposed_name(phrase: &Phrase, head: Span, referent: Referent) -> Option<Span> {
    let is_separator = |&at: &usize| {
        matches!(
            phrase.word(at),
            "," | "—" | "–" | "--" | ":" | "called" | "named"
        )
    };
    let separator = (head.end()..phrase.span.end()).find(is_separator)?;
    let start = separator + 1;
    let first = start + usize::from(phrase.word(start) == "the");
    let is_part = |&at: &usize| {
        phrase.is_capitalised(at) || at > first && NAME_PARTICLES.contains(phrase.word(at))
    };
    let end = first + (first..).take_while(is_part).count();
    let is_name = end > first
        && !is_word(phrase.word(end))
        && phrase.word(end) != "'s"
        && !TIME_NOUNS.contains(phrase.word(first)) | (referent == Referent::Person);
    let is_description = !phrase.is_capitalised(head.last())
        || referent == Referent::Person
            && is_title(phrase.word(head.last()))
            && !is_title(phrase.word(end - 1));
    // In "the office in Austin, Texas" the name is the place's.
    let is_about_head = separator == head.end()
        || referent == Referent::Person
            && end - first > 1
            && first == start
            && phrase.word(head.end()) == "of";
    let is_office = (first..end).any(|at| OFFICES.contains(phrase.word(at)));
    let is_list = phrase.may_be_list && (end..phrase.span.end()).any(|at| phrase.word(at) == "and");
    (is_name && !is_list && is_description && is_about_head && !is_office)
        .then(|| Span::new(start, end))
}

fn is_title(word: &str) -> bool {
    [OFFICES, JOB_TITLES, LONG_TITLE_ENDS]
        .iter()
        .any(|list| list.contains(word))
}

/// Where the proper name starts in "former chief executive Paul Renner". A title of one word, as
/// in "Judge Amy Wu", stays.
fn name_start(phrase: &Phrase, head: Span, referent: Referent) -> usize {
    let is_in_name = |&at: &usize| {
        let is_particle =
            NAME_PARTICLES.contains(phrase.word(at)) && !matches!(phrase.word(at), "of" | "and");
        phrase.is_capitalised(at) && !is_determiner(phrase.word(at))
            || at < head.last() && is_particle && phrase.is_capitalised(at + 1)
    };
    let Some(run) = head.range().rev().take_while(is_in_name).last() else {
        return head.start();
    };
    // As in "Mr. and Mrs. Marr", but not in "President and CEO Ilse Marr".
    let follows_name = |at: usize| phrase.is_capitalised(at - 1) && !is_title(phrase.word(at - 1));
    let is_list = (head.start() + 1..run).any(|at| {
        phrase.word(at) == "and"
            && (referent == Referent::Plural || at + 1 == run && follows_name(at))
    });
    if is_list || phrase.words.document.is_title(run) && run > head.start() {
        return head.start();
    }
    if referent == Referent::Person {
        let title = (run..head.end().saturating_sub(2))
            .rfind(|&at| is_title(phrase.word(at)) && !is_title(phrase.word(head.last())));
        if let Some(title) = title.filter(|&title| title > head.start()) {
            return title + 1;
        }
        // As in "a Mrs Marr", and in "Biologist Ilse Marr" at the start of a sentence.
        let first = phrase.word(run);
        if FORMS_OF_ADDRESS.contains(first.trim_end_matches('.')) {
            return run;
        }
        if head.end() - run > 2
            && (ROLE_NOUNS.contains(first) || first.ends_with("ist") || first == "former")
        {
            return run + 1;
        }
    }
    let before = if run > head.start() {
        phrase.word(run - 1)
    } else {
        ""
    };
    let is_role = ROLE_NOUNS.contains(before) || RELATIVES.contains(before) || is_title(before);
    let has_article = matches!(phrase.word(head.start()), "a" | "an" | "the")
        || DEMONSTRATIVES.contains(phrase.word(head.start()));
    let is_described = match referent {
        _ if is_title(phrase.word(head.last()))
            || !is_word(before)
            || POSSESSIVE_DETERMINERS.contains(before) =>
        {
            false
        }
        // "The young American" is no name.
        Referent::Person => {
            !is_determiner(before)
                && before != "and"
                && (is_role || !has_article || head.end() - run > 1)
        }
        _ => is_role || CLASSIFYING_NOUNS.contains(before),
    };
    if is_described { run } else { head.start() }
}

/// The end of "the mayor of Dunmere" or "the Centre for Ageing", given the words up to the head.
fn complement_end(phrase: &Phrase, head: Span) -> usize {
    let mut end = head.end();
    loop {
        let (preposition, is_name) = (phrase.word(end), phrase.is_capitalised(end - 1));
        let rest = Span::non_empty(end + 1, phrase.span.end());
        let rest = rest.map(|span| Phrase {
            span,
            may_be_list: false,
            ..*phrase
        });
        let object = rest.filter(|rest| !is_clause(rest));
        let object =
            object.and_then(|rest| rest.up_to_head().filter(|&object| has_noun(&rest, object)));
        let is_kept = |object: &Span| {
            let is_in_name = is_name
                && matches!(preposition, "for" | "on" | "upon")
                && phrase.is_capitalised(object.last())
                && !TIME_NOUNS.contains(phrase.word(object.last()));
            (preposition == "of" || is_in_name) && object.end() - head.start() <= MAX_EXTENDED_WORDS
        };
        match object.filter(is_kept) {
            Some(object) => end = object.end(),
            None => return end,
        }
    }
}
