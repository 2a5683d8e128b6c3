//! Sentence splitting, at terminal punctuation, line breaks and paragraph breaks.

use std::ops::Range;

use super::lines::{Gap, gaps};
use super::words::is_list_number;
use crate::english::{NON_FINAL_ABBREVIATIONS, NON_FINAL_WORDS, SENTENCE_STARTERS, SPEECH_VERBS};

/// The bytes at a word's end that say whether it ends a sentence.
const MAX_TERMINATOR_BYTES: usize = 32;

struct Words<'a> {
    words: Vec<&'a str>,
    gaps: Vec<Gap>,
}

/// Each sentence, as positions in `words`.
pub(super) fn split(text: &str, words: &[Range<usize>]) -> Vec<Range<usize>> {
    let all = Words {
        words: words.iter().map(|bytes| &text[bytes.clone()]).collect(),
        gaps: gaps(text, words),
    };
    let is_line_start = |at: usize| text[words[at - 1].end..words[at].start].contains(['\n', '\r']);
    // `last` is the latest word that does more than close a quotation or cite a source.
    let (mut sentences, mut start, mut last) = (Vec::new(), 0, 0);
    for at in 1..words.len() {
        let is_item = is_line_start(at) && all.opens_item(at);
        if is_item || !all.is_citation(at) && all.ends_before(at, start, last) {
            sentences.push(start..at);
            (start, last) = (at, at);
        } else if !all.closes(at) {
            last = at;
        }
    }
    sentences.extend((start < words.len()).then_some(start..words.len()));
    sentences
}

impl Words<'_> {
    fn word(&self, at: usize) -> &str {
        self.words.get(at).copied().unwrap_or_default()
    }

    fn opens_item(&self, at: usize) -> bool {
        let is_bullet = matches!(
            self.word(at),
            "-" | "*" | "•" | "‣" | "◦" | "#" | "##" | "###"
        );
        is_bullet && self.gaps.get(at + 1) == Some(&Gap::Space) || is_list_number(self.word(at))
    }

    /// Whether `[12]` starts here, on the line of what it follows.
    fn is_citation(&self, at: usize) -> bool {
        let is_number = self.word(at + 1).starts_with(char::is_numeric);
        let is_inline = matches!(self.gaps[at], Gap::None | Gap::Space);
        self.word(at) == "[" && is_number && self.word(at + 2) == "]" && is_inline
    }

    fn closes(&self, at: usize) -> bool {
        let is_closer = matches!(
            self.word(at),
            "\"" | "'" | "”" | "’" | "»" | ")" | "]" | "*" | "_"
        );
        is_closer && self.gaps[at] == Gap::None || self.is_citation(at) || self.is_citation(at - 1)
    }

    fn ends_before(&self, at: usize, start: usize, last: usize) -> bool {
        let (ending, next) = (self.word(last), self.word(at));
        // Every closing quote or bracket reads this word again, so its length is bounded.
        let ending =
            &ending[ending.ceil_char_boundary(ending.len().saturating_sub(MAX_TERMINATOR_BYTES))..];
        let is_lower = next.starts_with(char::is_lowercase);
        let is_terminator = ending
            .chars()
            .all(|character| matches!(character, '.' | '!' | '?' | '…' | '。'));
        let abbreviation = ending.strip_suffix('.').filter(|_| !is_terminator);
        let continues = abbreviation
            .is_some_and(|word| NON_FINAL_ABBREVIATIONS.contains_ignore_case(word))
            || last == start && is_list_number(ending);
        match self.gaps[at] {
            Gap::Paragraph => true,
            _ if continues || matches!(next, "," | ";" | ":" | ".") => false,
            Gap::Line if is_terminator => !is_lower || last + 1 == at,
            Gap::Line => !is_lower && !NON_FINAL_WORDS.contains(self.word(at - 1)),
            // Only a missing space, as in `left.She`.
            Gap::None => is_terminator && last + 1 == at && SENTENCE_STARTERS.contains(next),
            Gap::Space if abbreviation.is_some() => SENTENCE_STARTERS.contains(next),
            Gap::Space if !is_terminator => false,
            // A writer who uses no capitals still ends sentences.
            Gap::Space if is_lower => {
                ending.len() == 1
                    && last + 1 == at
                    && self.word(start).starts_with(char::is_lowercase)
            }
            Gap::Space => ending == "." || !self.reports_speech(at, last),
        }
    }

    /// As in `"Stop!" Ilse cried.`
    fn reports_speech(&self, at: usize, last: usize) -> bool {
        last + 1 < at && (at + 1..at + 3).any(|verb| SPEECH_VERBS.contains(self.word(verb)))
    }
}
