//! Speaker constraints on "I" and "you", which a model trained on dialogue without speakers does
//! not learn reliably.

use std::collections::{HashMap, HashSet};

use triad_data::english::Pronoun;
use triad_data::speakers::{quoted_words, speaker_labels};
use triad_data::{Document, Span};

use super::constraints::{Constraints, Feature};
use super::mentions::{Mentions, pronoun};

/// Over a longer distance, the speaker of a text without speaker labels may well have changed.
const NEAR_WORDS: usize = 50;

#[derive(Clone, Debug)]
pub(crate) struct SpeakerConstraints {
    /// For each form of "I", "you", "he" or "she" outside quotes: the pronoun and its speaker.
    spans: Vec<Option<(Pronoun, usize)>>,
    /// A text with one speaker may be a dialogue that does not name them.
    has_several_speakers: bool,
    /// The speakers who have a name or a label, by that name in lower case.
    named: HashMap<String, usize>,
    /// The first word of each label in a chat.
    labels: HashSet<usize>,
}

impl SpeakerConstraints {
    /// `speakers` has a number for each word.
    pub(crate) fn new(document: &Document, spans: &[Span], speakers: &[usize]) -> Self {
        let words = document.words();
        let are_quoted = quoted_words(document);
        let pronoun_and_speaker = |&span: &Span| {
            let at = span.start();
            // After a name it may be a numeral.
            let follows_name =
                at > 0 && words[at] == "I" && words[at - 1].starts_with(char::is_uppercase);
            let person = pronoun(document, span).filter(|person| {
                matches!(
                    person,
                    Pronoun::I | Pronoun::You | Pronoun::He | Pronoun::She
                )
            })?;
            (!are_quoted[at] && !follows_name).then_some((person, speakers[at]))
        };
        let has_several_speakers = speakers.windows(2).any(|pair| pair[0] != pair[1]);
        let (mut named, mut labels) = (HashMap::new(), HashSet::new());
        match document.speakers() {
            Some(names) => {
                let turns =
                    (0..words.len()).filter(|&at| at == 0 || speakers[at] != speakers[at - 1]);
                named.extend(
                    turns.filter_map(|at| Some((names[at].as_ref()?.to_lowercase(), speakers[at]))),
                );
            }
            None if has_several_speakers => {
                for label in speaker_labels(document) {
                    let speaker = speakers[label.start()];
                    named.insert(words[label.range()].join(" ").to_lowercase(), speaker);
                    labels.insert(label.start());
                }
            }
            None => {}
        }
        Self {
            spans: spans.iter().map(pronoun_and_speaker).collect(),
            has_several_speakers,
            named,
            labels,
        }
    }

    pub(super) fn has_several_speakers(&self) -> bool {
        self.has_several_speakers
    }

    /// Whether two spans are two speakers' "I", or one speaker's "I" and "you".
    pub(crate) fn conflict(&self, one: usize, other: usize) -> bool {
        match (self.spans[one], self.spans[other]) {
            (Some((Pronoun::I, one)), Some((Pronoun::I, other))) => one != other,
            (Some((Pronoun::I, one)), Some((Pronoun::You, other)))
            | (Some((Pronoun::You, one)), Some((Pronoun::I, other))) => {
                self.has_several_speakers && one == other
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

    /// Does for whole entities what [`conflict`](Self::conflict) does for links, and keeps speakers
    /// from their own "he" and "she". It also joins a named speaker's "I" to their name, and to the
    /// "you" of the only other party.
    pub(super) fn constrain(&self, mentions: &Mentions<'_>, constraints: &mut Constraints) {
        let parties = HashSet::<usize>::from_iter(self.named.values().copied());
        let addressee = |speaker: usize| {
            let has_one = parties.len() == 2 && parties.contains(&speaker);
            has_one.then(|| parties.iter().copied().find(|&party| party != speaker))?
        };
        let mut anchors = HashMap::new();
        for (at, mention) in mentions.iter().enumerate() {
            let referent = match self.spans[at] {
                Some((Pronoun::I, speaker)) => Some(speaker),
                Some((pronoun, speaker)) if self.has_several_speakers => {
                    constraints.set(at, Feature::IsSpeaker(speaker), false);
                    addressee(speaker).filter(|_| pronoun == Pronoun::You && mention.is_likely)
                }
                Some(_) => None,
                None => self.named_by(mentions, at),
            };
            if let Some(speaker) = referent {
                constraints.set(at, Feature::Speaker, speaker);
                constraints.set(at, Feature::IsSpeaker(speaker), true);
                if parties.contains(&speaker) && mention.is_likely {
                    constraints.must_link(at, *anchors.entry(speaker).or_insert(at));
                }
            }
        }
    }

    /// The speaker whose label or whole name a mention is.
    fn named_by(&self, mentions: &Mentions<'_>, at: usize) -> Option<usize> {
        let mention = &mentions[at];
        let is_label = self.labels.contains(&mention.span.start());
        let may_name = mention.is_likely && (is_label || mention.name.is_some());
        let text = may_name.then(|| mentions.lower[mention.span.range()].join(" "))?;
        // "Q" and "A" label speakers, but name nobody.
        self.named.get(&text).copied().filter(|_| text.len() > 1)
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
