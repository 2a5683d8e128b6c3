//! What the words of two spans say of a link, whatever their context.
//!
//! A network needs far more text than open corpora have to learn that "you" is the last speaker's
//! "I". A score for each such case learns it from a few.

use triad_data::english::Pronoun;

use super::batch::{Candidate, SpanBatch};
use crate::nn::numbering::Numbering;

/// The kinds of pronoun, and anything else.
const KINDS: usize = Pronoun::COUNT + 1;
const SAME_LAST_WORD: usize = 2 * KINDS * KINDS;
const SAME_WORDS: usize = SAME_LAST_WORD + 1;
/// How many cases [`PairFeature::case`] tells apart.
pub(super) const CASES: usize = SAME_WORDS + 1;

/// One span's part in a case.
#[derive(Clone, Copy)]
pub(super) struct PairFeature {
    pronoun: Option<Pronoun>,
    speaker: usize,
    last_word: usize,
    words: usize,
}

impl PairFeature {
    /// Without `speakers`, one person says everything.
    pub(super) fn all(batch: &SpanBatch<'_>, spans: &[Candidate], speakers: bool) -> Vec<Self> {
        let mut wordings = Numbering::default();
        let cue = |candidate: &Candidate| {
            let (text, span) = (batch.text(candidate), candidate.span);
            let last = text.form(span.end() - 1);
            let words = Vec::from_iter(span.range().map(|word| text.form(word).caseless));
            Self {
                pronoun: last.pronoun.filter(|_| span.len() == 1),
                speaker: usize::from(speakers) * text.speakers[span.start()],
                last_word: last.caseless,
                words: wordings.number(words),
            }
        };
        spans.iter().map(cue).collect()
    }

    pub(super) fn is_pronoun(self) -> bool {
        self.pronoun.is_some()
    }

    pub(super) fn case(self, later: Self) -> usize {
        match (self.pronoun, later.pronoun) {
            (None, None) if self.words == later.words => SAME_WORDS,
            (None, None) if self.last_word == later.last_word => SAME_LAST_WORD,
            _ => {
                let changes_speaker =
                    self.speaker != later.speaker && self.is_in_talk() && later.is_in_talk();
                2 * (KINDS * self.kind() + later.kind()) + usize::from(changes_speaker)
            }
        }
    }

    fn kind(self) -> usize {
        self.pronoun.map_or(0, |pronoun| pronoun as usize + 1)
    }

    /// Whether its meaning depends on who says it.
    fn is_in_talk(self) -> bool {
        self.pronoun.is_some_and(Pronoun::is_first_or_second_person)
    }
}

#[cfg(test)]
mod tests {
    use triad_data::{Document, Span};

    use super::super::input::{Alphabet, SpanRankerInput, SpanRankerVocabulary};
    use super::*;

    /// The case of two utterances, each of which is one span.
    fn case(said: [(&str, &str); 2], speakers: bool) -> usize {
        let document = Document::from_utterances("", said.map(|(who, text)| (Some(who), text)));
        let text = SpanRankerInput::new(
            &document,
            &SpanRankerVocabulary::of_tables(Alphabet::default(), [None; 2]),
        );
        let batch = SpanBatch::whole(&text);
        let candidate = |&span: &Span| batch.candidate(0, span).unwrap();
        let spans = Vec::from_iter(document.sentences().iter().map(candidate));
        let [earlier, later] = PairFeature::all(&batch, &spans, speakers)[..] else {
            panic!("{said:?} are not two sentences");
        };
        earlier.case(later)
    }

    fn alone(earlier: &str, later: &str) -> usize {
        case([("A", earlier), ("A", later)], true)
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
        let between = |earlier, later, speakers| case([("A", earlier), ("B", later)], speakers);
        assert_ne!(between("I", "you", true), alone("I", "you"));
        assert_eq!(between("I", "you", false), alone("I", "you"));
        assert_eq!(between("she", "her", true), alone("she", "her"));
    }
}
