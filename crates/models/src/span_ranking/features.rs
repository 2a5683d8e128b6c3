//! Lexical pair features: string matches, pronoun classes and speaker changes.
//!
//! A network needs far more text than open corpora have to learn that "you" is the last speaker's
//! "I". A score for each such type of pair learns it from a few examples.

use triad_data::english::Pronoun;

use super::batch::{Candidate, SpanBatch};
use crate::nn::numbering::Numbering;

/// The kinds of pronoun, and anything else.
const KINDS: usize = Pronoun::COUNT + 1;
const SAME_LAST_WORD: usize = 2 * KINDS * KINDS;
const SAME_WORDS: usize = SAME_LAST_WORD + 1;
/// How many types [`SpanFeatures::pair_type`] tells apart.
pub(super) const PAIR_TYPES: usize = SAME_WORDS + 1;

/// The features of one span from which a pair's type follows.
#[derive(Clone, Copy)]
pub(super) struct SpanFeatures {
    pronoun: Option<Pronoun>,
    speaker: usize,
    last_word: usize,
    words: usize,
}

impl SpanFeatures {
    /// Without `speakers`, one person says everything.
    pub(super) fn all(batch: &SpanBatch<'_>, spans: &[Candidate], speakers: bool) -> Vec<Self> {
        let mut strings = Numbering::default();
        let features = |candidate: &Candidate| {
            let (input, span) = (batch.input(candidate), candidate.span);
            let last = input.word_type(span.end() - 1);
            let words = Vec::from_iter(span.range().map(|word| input.word_type(word).caseless));
            Self {
                pronoun: last.pronoun.filter(|_| span.len() == 1),
                speaker: usize::from(speakers) * input.speakers[span.start()],
                last_word: last.caseless,
                words: strings.number(words),
            }
        };
        spans.iter().map(features).collect()
    }

    pub(super) fn is_pronoun(self) -> bool {
        self.pronoun.is_some()
    }

    pub(super) fn pair_type(self, later: Self) -> usize {
        match (self.pronoun, later.pronoun) {
            (None, None) if self.words == later.words => SAME_WORDS,
            (None, None) if self.last_word == later.last_word => SAME_LAST_WORD,
            _ => {
                let changes_speaker =
                    self.speaker != later.speaker && self.is_deictic() && later.is_deictic();
                2 * (KINDS * self.kind() + later.kind()) + usize::from(changes_speaker)
            }
        }
    }

    fn kind(self) -> usize {
        self.pronoun.map_or(0, |pronoun| pronoun as usize + 1)
    }

    /// Whether its meaning depends on who says it.
    fn is_deictic(self) -> bool {
        self.pronoun.is_some_and(Pronoun::is_first_or_second_person)
    }
}

#[cfg(test)]
mod tests {
    use triad_data::{Document, Span};

    use super::super::input::{CharacterVocabulary, SpanRankerInput, SpanRankerVocabulary};
    use super::*;

    /// The pair type of two utterances, each of which is one span.
    fn pair_type(said: [(&str, &str); 2], speakers: bool) -> usize {
        let document =
            Document::from_utterances("", said.map(|(who, utterance)| (Some(who), utterance)));
        let input = SpanRankerInput::new(
            &document,
            &SpanRankerVocabulary::of_tables(CharacterVocabulary::default(), [None; 2]),
        );
        let batch = SpanBatch::whole(&input);
        let candidate = |&span: &Span| batch.candidate(0, span).unwrap();
        let spans = Vec::from_iter(document.sentences().iter().map(candidate));
        let [earlier, later] = SpanFeatures::all(&batch, &spans, speakers)[..] else {
            panic!("{said:?} are not two sentences");
        };
        earlier.pair_type(later)
    }

    fn alone(earlier: &str, later: &str) -> usize {
        pair_type([("A", earlier), ("A", later)], true)
    }

    #[test]
    fn words_match_whatever_their_capitals() {
        assert_eq!(alone("The old pump", "the old pump"), SAME_WORDS);
        assert_eq!(alone("the old pump", "a pump"), SAME_LAST_WORD);
        assert_eq!(alone("the old pump", "the old tap"), 0);
    }

    #[test]
    fn pronouns_count_by_kind_and_order() {
        assert_eq!(alone("She", "his"), alone("herself", "him"));
        assert_ne!(alone("she", "he"), alone("he", "she"));
        assert_ne!(alone("Ilse", "she"), alone("Ilse", "he"));
        assert_eq!(alone("US", "it"), alone("Norway", "it"));
        assert_eq!(alone("most of them", "it"), alone("Norway", "it"));
        assert!(alone("those", "those") < SAME_LAST_WORD);
    }

    #[test]
    fn a_new_speaker_changes_only_i_we_and_you() {
        let between =
            |earlier, later, speakers| pair_type([("A", earlier), ("B", later)], speakers);
        assert_ne!(between("I", "you", true), alone("I", "you"));
        assert_eq!(between("I", "you", false), alone("I", "you"));
        assert_eq!(between("she", "her", true), alone("she", "her"));
    }
}
