//! Filling each chunk up to the best boundary that its size reaches.

use std::ops::{Range, RangeInclusive};

use super::ChunkOptions;
use super::boundaries::Boundary;
use super::pieces::Piece;

/// A chunk is short if so many of it would not fill one.
const SHORT: usize = 4;
/// One in so many of a chunk's words is never repeated, which keeps the output in proportion to
/// the input.
const UNREPEATED: usize = 10;

/// The bytes of each chunk.
pub(super) fn cut(pieces: &[Piece], options: &ChunkOptions) -> Vec<Range<usize>> {
    let cutter = Cutter { pieces, options };
    let (mut chunks, mut start, mut done) = (Vec::new(), 0, 0);
    while done < pieces.len() {
        let (mut end, without_overlap) = (cutter.end(start, done), cutter.end(done, done));
        // The overlap gives way before a sentence is cut for it.
        let least = cutter.boundary(without_overlap).min(Boundary::Sentence);
        if cutter.size(start..end) > options.words || cutter.boundary(end) < least {
            (start, end) = (done, without_overlap);
        }
        chunks.push(pieces[start].bytes.start..pieces[end - 1].bytes.end);
        (start, done) = (cutter.next_start(start..end), end);
    }
    chunks
}

/// Its positions count pieces.
struct Cutter<'a> {
    pieces: &'a [Piece],
    options: &'a ChunkOptions,
}

impl Cutter<'_> {
    fn size(&self, chunk: Range<usize>) -> usize {
        self.pieces[chunk.end - 1].words.end - self.pieces[chunk.start].words.start
    }

    fn boundary(&self, at: usize) -> Boundary {
        (self.pieces.get(at)).map_or(Boundary::Heading, |piece| piece.before)
    }

    /// The furthest end of a chunk that starts here.
    fn limit(&self, start: usize) -> usize {
        let end = (self.pieces[start].words.start).saturating_add(self.options.words);
        self.pieces.partition_point(|piece| piece.words.end <= end)
    }

    /// The last of the best boundaries.
    fn best(&self, ends: RangeInclusive<usize>) -> Option<usize> {
        ends.max_by_key(|&at| self.boundary(at))
    }

    /// The end of a chunk whose new pieces start at `done`. It has one even if that is too large.
    fn end(&self, start: usize, done: usize) -> usize {
        let limit = self.limit(start);
        let end = self.best(done + 1..=limit).unwrap_or(done + 1);
        let boundary = self.boundary(end);
        // A short paragraph need not stand alone before one that has to be cut anyway.
        let goes_on = matches!(boundary, Boundary::Line | Boundary::Paragraph)
            && self.size(start..end) * SHORT < self.options.words
            && (end + 1..=self.limit(end)).all(|at| self.boundary(at) < boundary);
        let later = goes_on.then(|| self.best(end + 1..=limit)).flatten();
        (later.filter(|&at| self.boundary(at) >= Boundary::Sentence)).unwrap_or(end)
    }

    /// Whole sentences are repeated, or words if the cut lies in a sentence. A section starts anew.
    fn next_start(&self, chunk: Range<usize>) -> usize {
        let least = match self.boundary(chunk.end) {
            Boundary::Heading => return chunk.end,
            boundary if boundary >= Boundary::Sentence => Boundary::Sentence,
            boundary => boundary.min(Boundary::Word),
        };
        let size = self.size(chunk.clone());
        let overlap = self.options.overlap.min(size - size.div_ceil(UNREPEATED));
        let can_start =
            |&at: &usize| self.boundary(at) >= least && self.size(at..chunk.end) <= overlap;
        ((chunk.start + 1..chunk.end).find(can_start)).unwrap_or(chunk.end)
    }
}
