//! Finding quotations, by pairing their marks within each paragraph.

use super::marks::{Family, Mark, Side, marks};
use super::paragraph_starts;
use crate::english::is_speech_verb;
use crate::{Document, Span};

/// Deeper quotations are left out, so that their lengths add up to a multiple of the text's.
const MAX_DEPTH: usize = 4;
/// The most words over which a quotation runs on without a mark at each paragraph's start.
const MAX_UNMARKED_WORDS: usize = 1000;
/// The most words that a mark closes if it may be an apostrophe, unless punctuation follows it.
const MAX_DOUBTFUL_WORDS: usize = 12;

/// The quotations of a document with their marks, each before those inside it.
///
/// One whose closing mark is missing ends with its paragraph, unless the next paragraph opens with
/// a mark or the next mark closes it. A single mark that is never closed is an apostrophe.
pub fn quotations(document: &Document) -> Vec<Span> {
    let marks = marks(document, &document.layout());
    if marks.is_empty() {
        return Vec::new();
    }
    let known = paragraph_starts(document);
    let sentences = || Vec::from_iter(document.sentences().iter().map(|one| one.start()));
    let text = Text {
        words: document.words(),
        has_paragraphs: known.is_some(),
        starts: known.unwrap_or_else(sentences),
    };
    let mut found = Vec::new();
    for family in [
        Family::Double,
        Family::Guillemet,
        Family::SingleGuillemet,
        Family::Single,
    ] {
        let own = Vec::from_iter(marks.iter().copied().filter(|mark| mark.family == family));
        let spans = text.pair(&text.without_apostrophes(own), family);
        found.extend(spans.into_iter().map(|span| (span, family)));
    }
    nested(found)
}

/// For each word, whether it is in one of the [`quotations`]. An opening mark is, and a closing
/// mark is not.
pub fn quoted_words(document: &Document) -> Vec<bool> {
    let mut are_quoted = vec![false; document.words().len()];
    for span in quotations(document) {
        let is_closed = is_quotation_mark(&document.words()[span.last()]);
        are_quoted[span.start()..span.end() - usize::from(is_closed)].fill(true);
    }
    are_quoted
}

/// Whether a word has nothing but characters that can open or close a quotation.
pub fn is_quotation_mark(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|sign| "\"＂“”„«»‹›'‘’`".contains(sign))
}

struct Text<'a> {
    words: &'a [String],
    /// Of the paragraphs, or of the sentences if it has none.
    starts: Vec<usize>,
    has_paragraphs: bool,
}

/// A quotation that is not closed yet.
#[derive(Clone, Copy)]
struct Open {
    start: usize,
    /// Its opening mark in the latest of its paragraphs.
    latest: usize,
}

impl Text<'_> {
    fn paragraph_end(&self, at: usize) -> usize {
        let next = self.starts.partition_point(|&start| start <= at);
        self.starts.get(next).copied().unwrap_or(self.words.len())
    }

    /// A doubtful mark closes nothing if a sure one is there to do it.
    fn without_apostrophes(&self, mut marks: Vec<Mark>) -> Vec<Mark> {
        let mut next = None::<Mark>;
        marks.reverse();
        marks.retain(|&mark| {
            if mark.side != Side::Doubtful {
                next = Some(mark);
                return true;
            }
            !next.is_some_and(|next| {
                (next.side == Side::Closing
                    || next.side == Side::Either && self.ends_clause(next, mark))
                    && (!self.has_paragraphs || next.at < self.paragraph_end(mark.at))
            })
        });
        marks.reverse();
        marks
    }

    /// Whether a spaced single mark is likelier to close than the `doubtful` one before it.
    fn ends_clause(&self, mark: Mark, doubtful: Mark) -> bool {
        mark.family == Family::Single
            && mark.follows_punctuation
            && self.words[doubtful.at + 1].starts_with(char::is_alphabetic)
    }

    /// The `marks` are of one family.
    fn pair(&self, marks: &[Mark], family: Family) -> Vec<Span> {
        let (mut found, mut unclosed, mut carried) = (Vec::new(), Vec::new(), None::<Open>);
        for paragraph in marks.chunk_by(|one, next| next.at < self.paragraph_end(one.at)) {
            let (mut stack, mut marks) = (Vec::new(), paragraph);
            match carried.take() {
                Some(open) if self.closes_later(open, paragraph[0]) => stack.push(open),
                Some(Open { start, latest }) if self.reopens(start, latest, paragraph) => {
                    let latest = paragraph[0].at;
                    stack.push(Open { start, latest });
                    marks = &paragraph[1..];
                }
                Some(open) => unclosed.push((open, self.paragraph_end(open.latest))),
                None => {}
            }
            for (index, &mark) in marks.iter().enumerate() {
                match (mark.side, stack.last()) {
                    (Side::Opening, Some(_)) if self.is_elision(&marks[index..]) => {}
                    (Side::Opening, _) | (Side::Either, None) => stack.push(Open {
                        start: mark.at,
                        latest: mark.at,
                    }),
                    (_, Some(&open)) if self.closes(open, mark) => {
                        found.push(Span::inclusive(open.start, mark.at));
                        stack.pop();
                    }
                    _ => {}
                }
            }
            // One whose closing mark is missing ends where another opens.
            for open in stack {
                let later = &paragraph[paragraph.partition_point(|mark| mark.at <= open.latest)..];
                match later.iter().find(|mark| mark.side == Side::Opening) {
                    Some(next) => unclosed.push((open, next.at)),
                    None => carried = Some(open),
                }
            }
        }
        unclosed.extend(carried.map(|open| (open, self.paragraph_end(open.latest))));
        if matches!(family, Family::Double | Family::Guillemet) {
            let has_words = |(open, end): &(Open, usize)| open.start + 1 < *end;
            let spans = unclosed.into_iter().filter(has_words);
            found.extend(spans.map(|(open, end)| Span::new(open.start, end)));
        }
        found
    }

    /// Whether the first of the `marks` is as in `'I saw 'im go,'`, where only one closes.
    fn is_elision(&self, marks: &[Mark]) -> bool {
        let is_small = |word: &String| word.starts_with(char::is_lowercase);
        let closing = marks
            .iter()
            .take(3)
            .filter(|mark| mark.side != Side::Opening);
        marks[0].family == Family::Single
            && self.words.get(marks[0].at + 1).is_some_and(is_small)
            && closing.count() < 2
    }

    fn closes(&self, open: Open, mark: Mark) -> bool {
        let next = self.words.get(mark.at + 1);
        mark.side != Side::Doubtful
            || mark.at - open.latest <= MAX_DOUBTFUL_WORDS
            || !next.is_some_and(|next| next.starts_with(char::is_alphanumeric))
    }

    /// Whether the first mark of a later paragraph closes a quotation.
    fn closes_later(&self, open: Open, mark: Mark) -> bool {
        let is_sure = mark.follows_punctuation || mark.family != Family::Single;
        let closes =
            mark.side == Side::Closing || mark.side == Side::Either && !self.has_paragraphs;
        closes && is_sure && mark.at - open.latest <= MAX_UNMARKED_WORDS
    }

    /// Whether the `marks` of a later paragraph go on with the quotation that opens at `start`.
    fn reopens(&self, start: usize, latest: usize, marks: &[Mark]) -> bool {
        let starts_paragraph = |at: usize| self.starts.binary_search(&at).is_ok();
        let (first, end) = (marks[0], self.paragraph_end(latest));
        let is_next = match self.has_paragraphs {
            true => first.at == end,
            false => starts_paragraph(first.at) && first.at - latest <= MAX_UNMARKED_WORDS,
        };
        // If each part says who speaks, a closing mark is missing.
        let has_verb = |from: usize, to: usize| {
            let words = &self.words[from.min(self.words.len())..to.min(self.words.len())];
            words.iter().any(|word| is_speech_verb(word))
        };
        let is_attributed = marks
            .get(1)
            .is_some_and(|close| has_verb(close.at, close.at + 5));
        let was_attributed =
            !starts_paragraph(start) || has_verb(end.saturating_sub(5).max(latest), end);
        let is_apostrophe = first.family == Family::Single
            && !(self.words.get(start + 1))
                .is_some_and(|word| word.starts_with(char::is_uppercase));
        first.side == Side::Opening
            && is_next
            && !(is_attributed && was_attributed)
            && !is_apostrophe
    }
}

/// Sorts the quotations. Of two that cross, one in single marks gives way, or else the later.
fn nested(mut found: Vec<(Span, Family)>) -> Vec<Span> {
    found.sort_by_key(|(span, _)| span.outer_first());
    let (mut kept, mut around) = (Vec::new(), Vec::<(usize, Span, Family)>::new());
    for (span, family) in found {
        while let Some(&(index, outer, outer_family)) = around.last() {
            let has_ended = outer.end() <= span.start();
            if !has_ended && (outer.contains(span) || outer_family != Family::Single) {
                break;
            }
            if !has_ended {
                kept[index] = None;
            }
            around.pop();
        }
        if around.len() < MAX_DEPTH && (around.last()).is_none_or(|outer| outer.1.contains(span)) {
            around.push((kept.len(), span, family));
            kept.push(Some(span));
        }
    }
    kept.into_iter().flatten().collect()
}
