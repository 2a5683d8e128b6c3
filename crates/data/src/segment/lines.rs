//! What a line break means: a new paragraph, a new line, or a soft wrap.

use std::ops::{Range, RangeInclusive};

/// The widths, in characters, at which people wrap text.
const WRAP_WIDTHS: RangeInclusive<usize> = 40..=132;

/// What lies before a word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gap {
    None,
    /// A soft wrap, which is a break after a full line, counts as a space.
    Space,
    Line,
    Paragraph,
}

pub(super) fn gaps(text: &str, words: &[Range<usize>]) -> Vec<Gap> {
    let mut gaps = vec![Gap::Paragraph];
    gaps.extend(
        words
            .windows(2)
            .map(|pair| gap(&text[pair[0].end..pair[1].start])),
    );
    let mut lines: Vec<Range<usize>> = Vec::new();
    for (at, gap) in gaps.iter().enumerate().take(words.len()) {
        match (gap, lines.last_mut()) {
            (Gap::None | Gap::Space, Some(line)) => line.end = at + 1,
            _ => lines.push(at..at + 1),
        }
    }
    let width = |line: &Range<usize>| {
        text[words[line.start].start..words[line.end - 1].end]
            .chars()
            .count()
    };
    let mut wraps = Vec::new();
    for paragraph in lines.chunk_by(|_, next| gaps[next.start] == Gap::Line) {
        let widest = paragraph.iter().map(width).max().unwrap_or(0);
        for pair in paragraph
            .windows(2)
            .filter(|_| WRAP_WIDTHS.contains(&widest))
        {
            let with_next = width(&pair[0]) + 1 + words[pair[1].start].len();
            // Some programs and most people wrap a little early.
            wraps.extend((with_next > widest - widest / 8).then_some(pair[1].start));
        }
    }
    wraps.into_iter().for_each(|at| gaps[at] = Gap::Space);
    gaps
}

fn gap(blanks: &str) -> Gap {
    // A file has one kind of line ending, and CR LF counts once.
    let breaks = match blanks.matches('\n').count() {
        0 => blanks.matches(['\r', '\u{85}', '\u{2028}']).count(),
        breaks => breaks,
    };
    match breaks {
        _ if blanks.contains(['\u{c}', '\u{2029}']) => Gap::Paragraph,
        0 if blanks.is_empty() => Gap::None,
        0 => Gap::Space,
        1 => Gap::Line,
        _ => Gap::Paragraph,
    }
}
