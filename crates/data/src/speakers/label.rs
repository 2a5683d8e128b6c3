//! The label that opens a line of a chat, a transcript or an email.

use std::ops::Range;

use crate::english::TIME_SUFFIXES;

const MAX_NAME_WORDS: usize = 3;
/// The most words in a date and time or a role beside a name, brackets included.
const MAX_ASIDE_WORDS: usize = 16;

/// Positions count from the start of the line.
pub(super) struct Label {
    /// In lower case.
    pub(super) name: String,
    /// Where the name stands.
    pub(super) words: Range<usize>,
    /// Where the rest of the line starts.
    pub(super) end: usize,
}

impl Label {
    /// As in `Agent:`, `10:02 ilse:`, `[10:02] Ilse Marr (host):` and `<ilse>`, or `Ilse 10:02` on
    /// a line of its own.
    pub(super) fn of(line: &[String]) -> Option<Self> {
        let word = |at: usize| line.get(at).map_or("", String::as_str);
        let opening = aside_length(line);
        let is_bracketed = word(opening) == "<";
        let start = opening + usize::from(is_bracketed);
        let words = start..start + name_length(&line[start..])?;
        let after = words.end + aside_length(&line[words.end..]);
        let is_heading =
            opening == 0 && after == line.len() && line[words.end..].iter().any(|at| is_time(at));
        let end = match word(after) {
            ">" if is_bracketed => after + 1,
            ":" if !is_bracketed => after + 1,
            _ => is_heading.then_some(after)?,
        };
        let name = line[words.clone()].join(" ").to_lowercase();
        Some(Self { name, words, end })
    }
}

/// A name's words have capitals, or else it has only one. A number may follow.
fn name_length(words: &[String]) -> Option<usize> {
    let first = (words.first()).filter(|first| first.starts_with(char::is_alphabetic))?;
    let continues = |word: &&String| {
        word.starts_with(char::is_uppercase) && first.starts_with(char::is_uppercase)
            || word.chars().all(char::is_numeric)
    };
    let rest = words[1..].iter().take(MAX_NAME_WORDS - 1);
    Some(1 + rest.take_while(continues).count())
}

/// The number of leading words that are in brackets, or are a time with its date.
fn aside_length(words: &[String]) -> usize {
    let words = &words[..words.len().min(MAX_ASIDE_WORDS)];
    if words.first().is_some_and(|word| word == "[" || word == "(") {
        let close = words.iter().position(|word| word == "]" || word == ")");
        return close.map_or(0, |at| at + 1);
    }
    let is_part = |word: &&String| {
        word.starts_with(char::is_numeric)
            || matches!(word.as_str(), "," | "/" | "-" | "–" | "—" | "|")
            || TIME_SUFFIXES.contains_ignore_case(word)
    };
    let parts = &words[..words.iter().take_while(is_part).count()];
    match parts.iter().any(|word| is_time(word)) {
        true => parts.len(),
        false => 0,
    }
}

fn is_time(word: &str) -> bool {
    word.starts_with(char::is_numeric) && word.contains(':')
}
