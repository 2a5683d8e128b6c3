//! In a quotation, "I" is the subject of the speech verb beside it, and "you", "he" and "she" are
//! not.

use std::ops::Range;

use triad_data::english::{Pronoun, REPORTING_VERBS, SPEECH_VERBS};
use triad_data::speakers::quoted_words;

use super::constraints::Constraints;
use super::mentions::Mentions;

pub(super) fn constrain(mentions: &Mentions<'_>, constraints: &mut Constraints) {
    let mut previous = None;
    for quotation in quotations(mentions) {
        let before = attribution_before(mentions, quotation.start);
        let after = attribution_after(mentions, quotation.end);
        // As in `"I left," he said. "I am glad."`
        let continued = std::mem::replace(&mut previous, after).filter(|&(_, end)| {
            let mark = mentions.word(end);
            end + 1 == quotation.start
                && (mark == "," || mark == "." && !mentions.starts_line(quotation.start))
        });
        if let Some(speaker) = before.or(after.or(continued).map(|(speaker, _)| speaker)) {
            constrain_quoted(mentions, quotation, speaker, constraints);
        }
    }
}

fn constrain_quoted(
    mentions: &Mentions<'_>,
    quotation: Range<usize>,
    speaker: usize,
    constraints: &mut Constraints,
) {
    let [first, end] =
        [quotation.start, quotation.end].map(|at| mentions.all_starting_at(at).start);
    let name = mentions[speaker].name.as_ref();
    let is_speaker = |at: usize| {
        at == speaker
            || (first..end).contains(&at) && mentions[at].pronoun == Some(Pronoun::I)
            || at < first && name.is_some() && mentions[at].name.as_ref() == name
    };
    let is_other = |at: usize| {
        (first..end).contains(&at)
            && matches!(
                mentions[at].pronoun,
                Some(Pronoun::You | Pronoun::He | Pronoun::She)
            )
    };
    for at in (first..end).chain([speaker]) {
        if is_speaker(at) && mentions[at].is_likely {
            constraints.must_link(at, speaker);
        }
        // Only links that the model proposes are ruled out. In a novel, ruling out all lets one
        // wrong "you" drive a speaker from their entity.
        for &earlier in mentions[at].antecedents {
            if is_speaker(at) && is_other(earlier) || is_other(at) && is_speaker(earlier) {
                constraints.cannot_link(earlier, at);
            }
        }
    }
}

/// The last paragraph of each quotation, with its marks, unless it holds another or is not closed.
fn quotations(mentions: &Mentions<'_>) -> Vec<Range<usize>> {
    let (mut found, mut end) = (Vec::new(), 0);
    for run in quoted_words(mentions.document).chunk_by(|one, other| one == other) {
        let first = end;
        end += run.len();
        let opens = |&at: &usize| matches!(mentions.word(at), "\"" | "“" | "‘" | "``");
        if let Some(start) = (first..end).rfind(opens).filter(|_| run[0])
            && mentions.word(start) == mentions.word(first)
            && matches!(
                (mentions.word(start), mentions.word(end)),
                ("\"", "\"") | ("“", "”") | ("‘", "’") | ("``", "''")
            )
        {
            found.push(start..end + 1);
        }
    }
    found
}

/// The speaker in `said Ilse` or `Ilse said` after a quotation, and where those words end.
fn attribution_after(mentions: &Mentions<'_>, end: usize) -> Option<(usize, usize)> {
    // A full stop ends the sentence, so what follows is about something else.
    if mentions.word_before(end - 1) == "." {
        return None;
    }
    let start = end + usize::from(mentions.word(end) == ",");
    if is_speech_verb(mentions.word(start)) {
        let speaker = mentions.starting_at(start + 1)?;
        return can_speak(mentions, speaker).then(|| (speaker, mentions[speaker].span.end()));
    }
    let speaker = mentions.starting_at(start)?;
    let end = mentions[speaker].span.end();
    let verb = end + usize::from(mentions.word(end) == ",");
    (is_speech_verb(mentions.word(verb)) && can_speak(mentions, speaker))
        .then_some((speaker, verb + 1))
}

/// The speaker in `Ilse said:` before a quotation.
fn attribution_before(mentions: &Mentions<'_>, start: usize) -> Option<usize> {
    let has_pause = matches!(mentions.word_before(start), "," | ":");
    let verb = start.checked_sub(1 + usize::from(has_pause))?;
    let after_comma = (mentions.word_before(verb) == ",").then(|| mentions.ending_at(verb - 1));
    let speaker = mentions.ending_at(verb).or(after_comma.flatten())?;
    // In "Ilse turned to Bram, said" and "the mother of Bram said", a subject opens its clause.
    let first = mentions[speaker].span.start();
    let is_subject = mentions[speaker].pronoun.is_some()
        || mentions.starts_sentence(first)
        || after_comma.is_none()
            && matches!(mentions.word_before(first), "," | "and" | "but" | "then");
    (is_speech_verb(mentions.word(verb)) && is_subject && can_speak(mentions, speaker))
        .then_some(speaker)
}

/// "The sign said" and "they said" introduce someone else's "I".
fn can_speak(mentions: &Mentions<'_>, at: usize) -> bool {
    let word = mentions.word(mentions[at].span.start());
    mentions[at].pronoun.is_none() || matches!(word, "i" | "you" | "he" | "she")
}

fn is_speech_verb(word: &str) -> bool {
    SPEECH_VERBS.contains(word) || REPORTING_VERBS.contains(word)
}
