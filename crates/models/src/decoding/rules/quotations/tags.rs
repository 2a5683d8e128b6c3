//! Dialogue tags: the "said Ilse" or "Ilse said" beside a quotation.

use std::ops::Range;

use triad_data::Span;
use triad_data::english::{
    FINITE_AUXILIARIES, MODAL_VERBS, PREVERBAL_ADVERBS, Pronoun, SUBJECT_PRONOUNS, is_adverb_in_ly,
    is_past_form, is_speech_verb,
};

use super::super::mentions::Mentions;
use crate::decoding::attribution::Tag;

/// The most words between a speech verb and the quotation after it, or the one it addresses.
const MAX_COMPLEMENT_WORDS: usize = 12;
/// The most words of an apposition between a subject and its verb.
const MAX_APPOSITION_WORDS: usize = 20;
/// A span beside a speech verb is a mention even if the model thinks it no likelier than this.
const LOWEST_PROBABILITY: f32 = 0.001;

/// The tag among the `words` that follow a quotation, up to the next or the paragraph's end.
pub(super) fn after(mentions: &Mentions<'_>, quotation: Span, words: Range<usize>) -> Option<Tag> {
    let last = mentions.word_before(quotation.last());
    let has_pause = is_pause(mentions.word(words.start));
    let start = words.start + usize::from(has_pause);
    let first = mentions.document.words()[..words.end].get(start)?;
    // After a comma, or before a small letter, the sentence goes on.
    let goes_on = last == "," || first.starts_with(char::is_lowercase);
    if last == "." && !goes_on && !has_pause {
        return None;
    }
    let tag = |subject: usize, verb: usize, is_explicit: bool| {
        let end = mentions[subject].span.end().max(verb + 1);
        (end <= words.end).then(|| Tag {
            subject,
            addressee: addressee(mentions, verb, end..words.end),
            is_after: true,
            is_explicit,
        })
    };
    if [mentions.word(start), mentions.word(start + 1)] == ["according", "to"] {
        return tag(subject_from(mentions, start + 2)?, start, true);
    }
    let verb = skip_adverbs(mentions, start);
    if let Some(end) = speech_verb_end(mentions, verb).filter(|_| goes_on) {
        return tag(
            subject_from(mentions, skip_adverbs(mentions, end))?,
            verb,
            true,
        );
    }
    if goes_on && is_past_form(mentions.word(verb)) && mentions.starting_at(verb).is_none() {
        return tag(mentions.starting_at(verb + 1)?, verb, false);
    }
    let subject = subject_from(mentions, start)?;
    let end = mentions[subject].span.end();
    if let Some((speaker, verb)) = overheard(mentions, end) {
        return tag(speaker, verb, true);
    }
    let verb = skip_adverbs(mentions, skip_apposition(mentions, end));
    match speech_verb_end(mentions, verb) {
        Some(_) => tag(subject, verb, true),
        None if goes_on && is_past_form(mentions.word(verb)) => tag(subject, verb, false),
        None => None,
    }
}

/// The tag among the `words` before a quotation, from the start of its sentence.
pub(super) fn before(mentions: &Mentions<'_>, words: Range<usize>) -> Option<Tag> {
    let has_pause = is_pause(mentions.word_before(words.end));
    let reach = if has_pause { MAX_COMPLEMENT_WORDS } else { 2 };
    let mut verbs = words.clone().rev().take(reach);
    let verb = verbs.find(|&at| speech_verb_end(mentions, at).is_some())?;
    let tag = |subject: usize, is_explicit| {
        (mentions[subject].span.start() >= words.start).then(|| Tag {
            subject,
            addressee: addressee(mentions, verb, verb + 1..words.end),
            is_after: false,
            is_explicit,
        })
    };
    if verb == words.start && !mentions.word(verb).ends_with("ing") {
        return tag(mentions.starting_at(verb + 1)?, true);
    }
    let heard = |speaker: usize| mentions.word_before(mentions[speaker].span.start()) == "heard";
    if let Some(speaker) = mentions.ending_at(verb).filter(|&at| heard(at)) {
        return tag(speaker, true);
    }
    let mut end = verb;
    while end > words.start && verb - end < 3 && is_adverb(mentions.word(end - 1)) {
        end -= 1;
    }
    // In "Ilse turned to Bram, said" and "the mother of Bram said", a subject opens its clause.
    let opens_clause = |&at: &usize| {
        let first = mentions[at].span.start();
        first == words.start
            || mentions[at].pronoun.is_some() && SUBJECT_PRONOUNS.contains(mentions.word(first))
            || matches!(
                mentions.word_before(first),
                "," | ";" | "and" | "but" | "then" | "when" | "as" | "so"
            )
    };
    let adjacent = mentions.ending_at(end).filter(opens_clause);
    let opening = subject_from(mentions, words.start);
    let has_verb = |&at: &usize| skip_apposition(mentions, mentions[at].span.end()) == end;
    match adjacent.or(opening.filter(has_verb)) {
        Some(subject) => tag(subject, true),
        // As in "Ilse rose and said".
        None => tag(
            opening.filter(|&at| mentions[at].span.end() <= verb)?,
            false,
        ),
    }
}

/// The name that ends a quoted letter, on a line of its own or after "yours".
pub(super) fn signature(mentions: &Mentions<'_>, quotation: Span) -> Option<Tag> {
    let is_word = |&at: &usize| mentions.word(at).starts_with(char::is_alphanumeric);
    let last = quotation.range().rfind(is_word)?;
    let subject = (mentions.ending_at(last + 1)).filter(|&at| mentions[at].name.is_some())?;
    let start = mentions[subject].span.start();
    let mut closing = (quotation.start()..start).rev().take(MAX_COMPLEMENT_WORDS);
    let is_reopened = start > quotation.start() + 1
        && mentions.word(start - 1) == mentions.word(quotation.start())
        && mentions.starts_line(start - 1);
    let follows_closing = mentions.word_before(start) == ","
        && closing.any(|at| mentions.document.words()[at] == "Yours");
    (is_reopened || follows_closing).then_some(Tag {
        subject,
        addressee: None,
        is_after: false,
        is_explicit: true,
    })
}

/// The speaker and the verb in "heard Ilse say".
fn overheard(mentions: &Mentions<'_>, at: usize) -> Option<(usize, usize)> {
    let speaker = (mentions.starting_at(at + 1)).filter(|_| mentions.word(at) == "heard")?;
    let verb = mentions[speaker].span.end();
    is_speech_verb(mentions.word(verb)).then_some((speaker, verb))
}

/// The one in "told Bram" or "said softly to Bram". The `words` follow the verb and its subject.
fn addressee(mentions: &Mentions<'_>, verb: usize, words: Range<usize>) -> Option<usize> {
    let is_object = |&at: &usize| {
        at == verb + 1 || matches!(mentions.word_before(at), "to" | "at" | "addressing")
    };
    let words = words.take(MAX_COMPLEMENT_WORDS);
    let objects = words.take_while(|&at| !mentions.starts_sentence(at));
    objects
        .filter(is_object)
        .find_map(|at| mentions.starting_at(at))
}

/// A model that follows OntoNotes takes a speaker who is named only once for no mention.
fn subject_from(mentions: &Mentions<'_>, start: usize) -> Option<usize> {
    let likeliest = || {
        let candidates = mentions.all_starting_at(start);
        candidates
            .filter(|&at| mentions[at].probability > LOWEST_PROBABILITY)
            .max_by(|&one, &other| {
                (mentions[one].probability).total_cmp(&mentions[other].probability)
            })
    };
    let subject = mentions.starting_at(start).or_else(likeliest)?;
    let word = mentions.word(start);
    let can_be_subject = match mentions[subject].pronoun {
        Some(Pronoun::This | Pronoun::These) => false,
        Some(_) => SUBJECT_PRONOUNS.contains(word),
        None => true,
    };
    can_be_subject.then_some(subject)
}

/// Where a speech verb that starts here ends, with its particle.
fn speech_verb_end(mentions: &Mentions<'_>, at: usize) -> Option<usize> {
    match [mentions.word(at), mentions.word(at + 1)] {
        ["went" | "goes", "on"] | ["put" | "broke" | "chimed" | "cut", "in"] => Some(at + 2),
        ["cried" | "called" | "burst" | "pointed", "out"] => Some(at + 2),
        [verb, _] => is_speech_verb(verb).then_some(at + 1),
    }
}

/// As in "Ilse Marr, the firm's head, said".
fn skip_apposition(mentions: &Mentions<'_>, end: usize) -> usize {
    if mentions.word(end) != "," {
        return end;
    }
    let words = (end..end + MAX_APPOSITION_WORDS).take_while(|&at| !mentions.starts_sentence(at));
    let mut commas = words.filter(|&at| mentions.word(at) == ",");
    (commas.find(|&at| is_speech_verb(mentions.word(at + 1)))).map_or(end, |comma| comma + 1)
}

fn skip_adverbs(mentions: &Mentions<'_>, start: usize) -> usize {
    let is_skipped = |at: usize| is_adverb(mentions.word(at)) && mentions.starting_at(at).is_none();
    (start..start + 3)
        .find(|&at| !is_skipped(at))
        .unwrap_or(start)
}

/// With the auxiliaries, which stand in the same place.
fn is_adverb(word: &str) -> bool {
    let lists = [PREVERBAL_ADVERBS, FINITE_AUXILIARIES, MODAL_VERBS];
    let is_passive = matches!(word, "is" | "are" | "was" | "were");
    word == "also"
        || is_adverb_in_ly(word)
        || !is_passive && lists.iter().any(|list| list.contains(word))
}

pub(super) fn is_pause(word: &str) -> bool {
    matches!(word, "," | ":" | "—" | "–" | "--")
}
