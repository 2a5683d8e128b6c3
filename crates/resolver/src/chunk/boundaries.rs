//! How good a place for a cut lies before each word. No model has a say, so every model gives the
//! same chunks.

use triad_data::english::{NAME_PARTICLES, NAME_SUFFIXES, POSSESSIVE_MARKERS, is_determiner};
use triad_data::speakers::paragraph_starts;
use triad_data::{Document, Layout, Span};

/// A longer run of capitalised words is a title or a list, and may be cut.
const MAX_NAME_WORDS: usize = 12;
/// A longer line of plain text is no heading.
const MAX_HEADING_WORDS: usize = 14;

/// From the worst place for a cut to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Boundary {
    /// Inside a name, or where there is no space.
    None,
    /// Inside a line of markup or code, or before punctuation.
    Sign,
    Word,
    Clause,
    /// Between a heading and what it heads.
    AfterHeading,
    Sentence,
    /// Between paragraphs that no blank line separates.
    Line,
    Paragraph,
    Heading,
}

pub(super) fn before_words(document: &Document, layout: &Layout) -> Vec<Boundary> {
    let words = document.words();
    let mut boundaries = Vec::from_iter((0..words.len()).map(|at| in_sentence(words, at)));
    for sentence in document.sentences() {
        for name in names(words, *sentence) {
            boundaries[name.start() + 1..name.end()].fill(Boundary::None);
        }
        boundaries[sentence.start()] = Boundary::Sentence;
    }
    let paragraphs = paragraph_starts(document).unwrap_or_default();
    for &at in paragraphs.iter().filter(|&&at| at < words.len()) {
        boundaries[at] = match line_breaks(layout.gap_before(at)) {
            1 => Boundary::Line,
            _ => Boundary::Paragraph,
        };
    }
    let speakers = document.speakers().unwrap_or_default();
    let is_heading = headings(document, layout, &paragraphs);
    for at in 1..words.len() {
        let boundary = boundaries[at];
        boundaries[at] = match [is_heading[at - 1], is_heading[at]] {
            _ if !layout.gap_before(at).contains(char::is_whitespace) => Boundary::None,
            [false, true] => Boundary::Heading,
            [true, _] => boundary.min(Boundary::AfterHeading),
            _ if speakers.get(at - 1) != speakers.get(at) => Boundary::Paragraph,
            _ => boundary,
        };
    }
    boundaries
}

/// CR LF counts once.
pub(super) fn line_breaks(gap: &str) -> usize {
    gap.matches('\n').count().max(gap.matches('\r').count())
}

/// A tokenised document has spaces around its punctuation too.
fn in_sentence(words: &[String], at: usize) -> Boundary {
    match at.checked_sub(1).map_or("", |before| &words[before]) {
        _ if words[at].starts_with(['.', ',', ';', ':', '!', '?', ')', ']', '”', '’']) => {
            Boundary::Sign
        }
        "(" | "[" | "“" => Boundary::Sign,
        "," | ";" | ":" | "—" | "–" => Boundary::Clause,
        _ => Boundary::Word,
    }
}

/// The runs of capitalised words in a sentence, such as "Bank of the North" and "Apollo 11".
fn names(words: &[String], sentence: Span) -> Vec<Span> {
    let word = |at: usize| words[..sentence.end()].get(at).map_or("", String::as_str);
    let is_capitalised = |at: usize| word(at).contains(char::is_uppercase);
    let joins = |at: usize| match word(at) {
        "for" => true,
        "the" => matches!(word(at - 1), "of" | "for"),
        "," => NAME_SUFFIXES.contains_ignore_case(word(at + 1).trim_end_matches('.')),
        other => NAME_PARTICLES.contains(other) || POSSESSIVE_MARKERS.contains(other),
    };
    let mut names: Vec<Span> = Vec::new();
    for at in sentence.range() {
        let is_number = word(at).starts_with(char::is_numeric);
        let continues = |name: &Span| match is_capitalised(at) {
            true => at <= name.end() + 2 && (name.end()..at).all(joins),
            false => is_number && at == name.end() && is_capitalised(at - 1),
        };
        match names.last_mut() {
            Some(name) if continues(name) => *name = Span::new(name.start(), at + 1),
            _ if is_capitalised(at) && !is_determiner(&word(at).to_lowercase()) => {
                names.push(Span::new(at, at + 1));
            }
            _ => {}
        }
    }
    names.retain(|name| name.len() <= MAX_NAME_WORDS);
    names
}

/// Whether each word is in a heading. Where the format marks none, that is a short paragraph that
/// starts with `#`, or has a blank line after it and no punctuation at its end.
fn headings(document: &Document, layout: &Layout, paragraphs: &[usize]) -> Vec<bool> {
    let words = document.words();
    let mut is_heading = Vec::from_iter((0..words.len()).map(|at| layout.is_heading(at)));
    if is_heading.contains(&true) {
        return is_heading;
    }
    for pair in paragraphs.windows(2) {
        let (first, last) = (&words[pair[0]], &words[pair[1] - 1]);
        // In the source, so that a table's cell is none.
        let [end, next] = [pair[1] - 1, pair[1]].map(|at| layout.bytes(Span::new(at, at + 1)));
        let gap = layout.text().get(end.end..next.start).unwrap_or_default();
        let stands_alone = gap.trim().is_empty() && line_breaks(gap) > 1;
        let is_title = first.starts_with(|first: char| first.is_uppercase() || first.is_numeric())
            && last.ends_with(char::is_alphanumeric);
        let is_marked = !first.is_empty() && first.bytes().all(|sign| sign == b'#');
        if pair[1] - pair[0] <= MAX_HEADING_WORDS && (is_marked || is_title && stands_alone) {
            is_heading[pair[0]..pair[1]].fill(true);
        }
    }
    is_heading
}
