//! The sentences that share one pass through a span ranker, and the spans in them.

use std::cmp::Reverse;
use std::ops::Range;

use triad_data::Span;

use super::config::Candidates;
use super::input::SpanRankerInput;
use super::prune::best_without_crossing;
use crate::Error;

/// Stretches of one or more texts, whose words are the rows of one tensor.
#[derive(Default)]
pub(super) struct SpanBatch<'a> {
    pub(super) chunks: Vec<Chunk<'a>>,
    pub(super) words: usize,
}

/// Neighbouring sentences of one text. No link leaves it.
pub(super) struct Chunk<'a> {
    pub(super) text: &'a SpanRankerInput<'a>,
    pub(super) sentences: &'a [Span],
    pub(super) words: Span,
    first_row: usize,
}

/// A span that may be a mention.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) chunk: usize,
    /// Where it is in its text.
    pub(super) span: Span,
    /// Where it is among the passage's words.
    pub(super) rows: Span,
}

impl<'a> SpanBatch<'a> {
    /// Takes the given sentences of each text.
    pub(super) fn new(
        parts: impl IntoIterator<Item = (&'a SpanRankerInput<'a>, Range<usize>)>,
    ) -> Self {
        let mut batch = Self::default();
        for (text, sentences) in parts {
            batch.push(text, &text.sentences[sentences]);
        }
        batch
    }

    /// Adds a stretch, unless it has no sentences.
    pub(super) fn push(&mut self, text: &'a SpanRankerInput<'a>, sentences: &'a [Span]) {
        if let Some((first, last)) = sentences.first().zip(sentences.last()) {
            let (words, first_row) = (Span::new(first.start(), last.end()), self.words);
            self.words += words.len();
            self.chunks.push(Chunk {
                text,
                sentences,
                words,
                first_row,
            });
        }
    }

    pub(super) fn whole(text: &'a SpanRankerInput<'a>) -> Self {
        Self::new([(text, 0..text.sentences.len())])
    }

    /// `None` if the span is not within that stretch.
    pub(super) fn candidate(&self, chunk: usize, span: Span) -> Option<Candidate> {
        let own = self.chunks.get(chunk)?;
        let row = |position: usize| own.first_row + position - own.words.start();
        own.words.contains(span).then(|| Candidate {
            chunk,
            span,
            rows: Span::new(row(span.start()), row(span.end())),
        })
    }

    /// They are [`in_text_order`].
    pub(super) fn candidates(
        &self,
        kind: Candidates,
        max_width: usize,
    ) -> Result<Vec<Candidate>, Error> {
        let mut candidates = Vec::new();
        for (index, chunk) in self.chunks.iter().enumerate() {
            let spans = match chunk.text.given(kind)? {
                Some(given) => in_text_order(given),
                None => chunk.short_spans(max_width),
            };
            candidates.extend((spans.into_iter()).filter_map(|span| self.candidate(index, span)));
        }
        Ok(candidates)
    }

    /// The indices, in order, of the best `per_word` candidates for each word of each stretch.
    pub(super) fn prune(
        &self,
        candidates: &[Candidate],
        scores: &[f32],
        per_word: f64,
        at_least: usize,
    ) -> Vec<usize> {
        let (mut kept, mut first) = (Vec::new(), 0);
        for own in candidates.chunk_by(|one, other| one.chunk == other.chunk) {
            let words = self.chunks[own[0].chunk].words.len();
            let spans: Vec<Span> = own.iter().map(|candidate| candidate.span).collect();
            let count = (per_word * words as f64).ceil().max(at_least as f64) as usize;
            let best = best_without_crossing(&spans, &scores[first..][..own.len()], count);
            kept.extend(best.into_iter().map(|at| first + at));
            first += own.len();
        }
        kept.sort_unstable();
        kept
    }

    pub(super) fn text(&self, candidate: &Candidate) -> &SpanRankerInput<'a> {
        self.chunks[candidate.chunk].text
    }

    /// Whether the annotation tells if a candidate is a mention.
    pub(super) fn knows(&self, candidate: &Candidate) -> bool {
        !self.text(candidate).is_partial || self.entity(candidate).is_some()
    }

    /// The entity of a candidate that is an annotated mention.
    pub(super) fn entity(&self, candidate: &Candidate) -> Option<usize> {
        self.text(candidate).entities.get(&candidate.span).copied()
    }
}

/// An outer span comes before those that start with it.
pub(super) fn in_text_order(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_unstable_by_key(|span| (span.start(), Reverse(span.end())));
    spans
}

impl Chunk<'_> {
    pub(super) fn short_spans(&self, max_width: usize) -> Vec<Span> {
        let mut spans = Vec::new();
        for sentence in self.sentences {
            for start in sentence.range() {
                let ends = start + 1..=sentence.end().min(start + max_width);
                spans.extend(ends.rev().map(|end| Span::new(start, end)));
            }
        }
        spans
    }
}
