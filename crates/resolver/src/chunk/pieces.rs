//! The source as the smallest pieces that a chunk can hold.
//!
//! Markup and code lie in the gaps between a document's words. They are divided too, so that a
//! heading keeps its `#`, a subtitle its times, and no code block is lost.

use std::ops::Range;

use triad_data::{Document, Layout, Span};

use super::boundaries::{self, Boundary, line_breaks};

/// What opens and closes each kind of tag. A script is one tag with all its content.
const TAGS: [(&str, &str); 4] = [
    ("<!--", "-->"),
    ("<script", "</script>"),
    ("<style", "</style>"),
    ("<", ">"),
];

#[derive(Debug)]
pub(super) struct Piece {
    pub bytes: Range<usize>,
    /// Its place among the source's words, which white space separates.
    pub words: Range<usize>,
    pub before: Boundary,
}

/// White space, or the empty place between two tags.
struct Separator {
    bytes: Range<usize>,
    /// Its line breaks, up to the two of a blank line.
    breaks: usize,
}

pub(super) fn pieces(document: &Document, layout: &Layout) -> Vec<Piece> {
    let text = layout.text();
    let words = (0..document.words().len()).map(|at| layout.bytes(Span::new(at, at + 1)));
    let words = words.zip(boundaries::before_words(document, layout));
    let (mut cuts, mut tags, mut done) = (Vec::new(), Vec::new(), 0);
    for (word, boundary) in words.chain([(text.len()..text.len(), Boundary::Paragraph)]) {
        if boundary != Boundary::None && done <= word.start {
            let gap = done..word.start;
            let separators = separators(text, gap.clone(), &mut tags);
            cuts.extend(ranked(separators, between_cells(&text[gap], boundary)));
        }
        done = done.max(word.end);
    }

    let starts = word_starts(text);
    let (mut pieces, mut start, mut before) = (Vec::new(), 0, Boundary::None);
    for (separator, boundary) in cuts {
        let bytes = start..separator.start;
        let tag = tags.binary_search_by_key(&start, |tag| tag.start);
        // A tag by itself is no piece, so that no chunk starts or ends with it.
        if !bytes.is_empty() && !tag.is_ok_and(|at| tags[at] == bytes) {
            let [first, end] = [bytes.start + 1, bytes.end]
                .map(|byte| starts.partition_point(|&start| start < byte));
            pieces.push(Piece {
                bytes,
                words: first.saturating_sub(1)..end,
                before: std::mem::replace(&mut before, Boundary::None),
            });
        }
        (start, before) = (start.max(separator.end), before.max(boundary));
    }
    pieces
}

fn is_blank(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}

fn word_starts(text: &str) -> Vec<usize> {
    let signs = text.char_indices().filter(|&(_, sign)| !is_blank(sign));
    let starts = signs.filter(|&(at, _)| at == 0 || text[..at].ends_with(is_blank));
    starts.map(|(at, _)| at).collect()
}

/// Each cell of a table is a paragraph, and yet a row should stay whole.
fn between_cells(gap: &str, boundary: Boundary) -> Boundary {
    let is_in_row = gap.contains('|') && line_breaks(gap) == 0
        || (gap.contains("<td") || gap.contains("<th")) && !gap.contains("<tr");
    match is_in_row {
        true => boundary.min(Boundary::Sentence),
        false => boundary,
    }
}

/// Those of one gap, whose tags are added to `tags`. Both ends of the text count as blank lines.
fn separators(text: &str, gap: Range<usize>, tags: &mut Vec<Range<usize>>) -> Vec<Separator> {
    let empty = |at: usize, breaks: usize| Separator {
        bytes: at..at,
        breaks,
    };
    let mut separators = Vec::from_iter((gap.start == 0).then(|| empty(0, 2)));
    // In a code block, tags are content.
    let mut has_tags = !["```", "~~~"]
        .map(|fence| text[gap.clone()].contains(fence))
        .contains(&true);
    let mut at = gap.start;
    while let Some(next) = text[at..gap.end].chars().next() {
        let rest = &text[at..gap.end];
        let blank = &rest[..rest.len() - rest.trim_start_matches(is_blank).len()];
        if !blank.is_empty() {
            separators.push(Separator {
                bytes: at..at + blank.len(),
                breaks: line_breaks(blank).min(2),
            });
            at += blank.len();
        } else if has_tags && let Some(closing) = closing(rest) {
            // Looking again for the end of each later tag would take quadratic time.
            let Some(end) = rest.find(closing).map(|place| at + place + closing.len()) else {
                has_tags = false;
                continue;
            };
            if tags.last().is_some_and(|tag| tag.end == at) {
                separators.push(empty(at, 0));
            }
            tags.push(at..end);
            at = end;
        } else {
            at += next.len_utf8();
        }
    }
    separators.extend((gap.end == text.len()).then(|| empty(gap.end, 2)));
    separators
}

/// What closes the tag that `markup` starts with, if it starts with one.
fn closing(markup: &str) -> Option<&'static str> {
    let name = markup.strip_prefix('<')?;
    let is_tag =
        name.starts_with(|first: char| first.is_ascii_alphabetic() || "/!?".contains(first));
    let kind = TAGS.iter().find(|(opening, _)| markup.starts_with(opening));
    kind.filter(|_| is_tag).map(|&(_, closing)| closing)
}

/// The last of a gap's widest separators is where its words part. So a code block stays with the
/// paragraph before it if it can, and otherwise whole.
fn ranked(
    separators: Vec<Separator>,
    boundary: Boundary,
) -> impl Iterator<Item = (Range<usize>, Boundary)> {
    let main = (0..separators.len()).max_by_key(|&at| separators[at].breaks);
    let first = (separators.iter()).position(|one| one.breaks > 0 || one.bytes.is_empty());
    let rank = move |(at, Separator { bytes, breaks })| {
        let most = match breaks {
            _ if Some(at) == main => boundary,
            _ if boundary < Boundary::AfterHeading => Boundary::Sign,
            _ if Some(at) == first => Boundary::Line,
            0 => Boundary::Sign,
            1 => Boundary::Word,
            _ => Boundary::Clause,
        };
        (bytes, most.min(boundary))
    };
    separators.into_iter().enumerate().map(rank)
}
