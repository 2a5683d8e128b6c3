//! Speaker constraints on "I" and "you", which a model trained on dialogue without speakers does
//! not learn reliably.

use std::collections::HashMap;

use triad_data::english::Pronoun;
use triad_data::speakers::quoted_words;
use triad_data::{Document, Span};

use super::pronoun;

/// Over a longer distance, the speaker of a text without speaker labels may well have changed.
const NEAR_WORDS: usize = 50;

pub(crate) struct SpeakerConstraints {
    /// For each form of "I" or "you" outside quotes: the pronoun and its speaker.
    spans: Vec<Option<(Pronoun, usize)>>,
    /// A text with one speaker may be a dialogue that does not name them.
    has_several_speakers: bool,
}

impl SpeakerConstraints {
    /// `speakers` has a number for each word.
    pub(crate) fn new(document: &Document, spans: &[Span], speakers: &[usize]) -> Self {
        let words = document.words();
        let are_quoted = quoted_words(words);
        let pronoun_and_speaker = |&span: &Span| {
            let at = span.start();
            // After a name it may be a numeral.
            let follows_name =
                at > 0 && words[at] == "I" && words[at - 1].starts_with(char::is_uppercase);
            let person = pronoun(document, span)
                .filter(|person| matches!(person, Pronoun::I | Pronoun::You))?;
            (!are_quoted[at] && !follows_name).then_some((person, speakers[at]))
        };
        Self {
            spans: spans.iter().map(pronoun_and_speaker).collect(),
            has_several_speakers: speakers.windows(2).any(|pair| pair[0] != pair[1]),
        }
    }

    /// Whether two spans are two speakers' "I", or one speaker's "I" and "you".
    pub(crate) fn conflict(&self, one: usize, other: usize) -> bool {
        match (self.spans[one], self.spans[other]) {
            (Some((Pronoun::I, one)), Some((Pronoun::I, other))) => one != other,
            (Some(one), Some(other)) => {
                self.has_several_speakers && one.0 != other.0 && one.1 == other.1
            }
            _ => false,
        }
    }

    /// For each "I", the same speaker's previous "I", if that is near.
    pub(crate) fn same_speaker_antecedents(&self, spans: &[Span]) -> Vec<Option<usize>> {
        let mut latest = HashMap::new();
        let earlier = |(at, span): (usize, &Option<(Pronoun, usize)>)| {
            let (_, speaker) = span.filter(|&(person, _)| person == Pronoun::I)?;
            let earlier = latest.insert(speaker, at)?;
            (spans[at].start() - spans[earlier].start() <= NEAR_WORDS).then_some(earlier)
        };
        self.spans.iter().enumerate().map(earlier).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn speakers_link_and_separate_pronouns_outside_quotes() {
        let words = "I said \" I go \" . my turn , me you , Henry I".split(' ');
        let document = Document::builder("").sentence(words).build().unwrap();
        let spans = [0, 3, 7, 10, 11, 14].map(|at| Span::new(at, at + 1));
        let one = SpeakerConstraints::new(&document, &spans, &[0; 15]);
        assert_eq!(
            one.same_speaker_antecedents(&spans),
            [None, None, Some(0), Some(2), None, None]
        );
        assert!(!one.conflict(3, 4));

        let speakers = Vec::from_iter((0..15).map(|at| usize::from((3..9).contains(&at))));
        let two = SpeakerConstraints::new(&document, &spans, &speakers);
        assert_eq!(two.same_speaker_antecedents(&spans)[2..4], [None, Some(0)]);
        let pairs = [(0, 2), (3, 4), (0, 1), (2, 4), (0, 3)];
        assert_eq!(
            pairs.map(|(a, b)| two.conflict(a, b)),
            [true, true, false, false, false]
        );
    }
}
