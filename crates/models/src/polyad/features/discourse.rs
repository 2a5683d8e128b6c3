//! Each word's position in the discourse: its sentence, speaker turn and quotation.

use triad_data::Document;

use crate::nn::numbering::Numbering;

#[derive(Clone, Copy, Debug)]
pub(super) struct DiscoursePosition {
    pub(super) sentence: usize,
    pub(super) in_sentence: usize,
    pub(super) speaker: Option<usize>,
    /// How often the speaker has changed.
    pub(super) turn: usize,
    /// How many quotations have opened.
    pub(super) quotation: usize,
    pub(super) is_quoted: bool,
    /// How many words before this one are tagged as verbs.
    pub(super) verbs: usize,
}

pub(super) fn positions(document: &Document) -> Vec<DiscoursePosition> {
    let mut speakers = Numbering::default();
    let mut positions: Vec<DiscoursePosition> = Vec::with_capacity(document.words().len());
    let (mut turn, mut quotation, mut verbs, mut is_quoted) = (0, 0, 0, false);
    for (sentence, span) in document.sentences().iter().enumerate() {
        for (in_sentence, position) in span.range().enumerate() {
            let speaker = document
                .speakers()
                .and_then(|names| names[position].as_ref());
            let speaker = speaker.map(|name| speakers.number(name));
            turn += usize::from(positions.last().is_some_and(|last| last.speaker != speaker));
            let tag = document.tags().map(|tags| tags[position].as_str());
            let was_quoted = is_quoted;
            is_quoted = match (document.words()[position].as_str(), tag) {
                ("“" | "``", _) | ("\"", Some("``")) => true,
                ("”" | "''", _) | ("\"", Some("''")) => false,
                ("\"", _) => !is_quoted,
                _ => is_quoted,
            };
            quotation += usize::from(is_quoted && !was_quoted);
            positions.push(DiscoursePosition {
                sentence,
                in_sentence,
                speaker,
                turn,
                quotation,
                is_quoted,
                verbs,
            });
            verbs += usize::from(tag.is_some_and(|tag| tag.starts_with('V')));
        }
    }
    positions
}
