//! The sentences that share one pass through a span ranker, and the spans in them.

use std::cmp::Reverse;
use std::ops::Range;

use triad_data::Span;

use super::config::Candidates;
use super::input::SpanRankerInput;
use super::prune::best_without_crossing;
use crate::Error;

/// Chunks of one or more documents, whose words are the rows of one tensor.
#[derive(Default)]
pub(super) struct SpanBatch<'a> {
    pub(super) chunks: Vec<Chunk<'a>>,
    pub(super) words: usize,
}

/// Consecutive sentences of one document. No link leaves the chunk.
pub(super) struct Chunk<'a> {
    pub(super) input: &'a SpanRankerInput<'a>,
    pub(super) sentences: &'a [Span],
    pub(super) words: Span,
    first_row: usize,
}

/// A span that may be a mention.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) chunk: usize,
    /// Its position in its document.
    pub(super) span: Span,
    /// Its position among the batch's words.
    pub(super) rows: Span,
}

impl<'a> SpanBatch<'a> {
    /// Takes the given sentences of each document.
    pub(super) fn new(
        parts: impl IntoIterator<Item = (&'a SpanRankerInput<'a>, Range<usize>)>,
    ) -> Self {
        let mut batch = Self::default();
        for (input, sentences) in parts {
            batch.push(input, &input.sentences[sentences]);
        }
        batch
    }

    /// Adds a chunk, unless it has no sentences.
    pub(super) fn push(&mut self, input: &'a SpanRankerInput<'a>, sentences: &'a [Span]) {
        if let Some((first, last)) = sentences.first().zip(sentences.last()) {
            let (words, first_row) = (Span::new(first.start(), last.end()), self.words);
            self.words += words.len();
            self.chunks.push(Chunk {
                input,
                sentences,
                words,
                first_row,
            });
        }
    }

    pub(super) fn whole(input: &'a SpanRankerInput<'a>) -> Self {
        Self::new([(input, 0..input.sentences.len())])
    }

    /// `None` if the span is not within that chunk.
    pub(super) fn candidate(&self, chunk: usize, span: Span) -> Option<Candidate> {
        let Chunk {
            words, first_row, ..
        } = self.chunks.get(chunk)?;
        let row = |position: usize| first_row + position - words.start();
        words.contains(span).then(|| Candidate {
            chunk,
            span,
            rows: Span::new(row(span.start()), row(span.end())),
        })
    }

    /// The candidates of every chunk, [`in_text_order`].
    pub(super) fn candidates(
        &self,
        kind: Candidates,
        max_width: usize,
    ) -> Result<Vec<Candidate>, Error> {
        let mut candidates = Vec::new();
        for (index, chunk) in self.chunks.iter().enumerate() {
            let spans = match chunk.input.given(kind)? {
                Some(given) => in_text_order(given),
                None => chunk.short_spans(max_width),
            };
            candidates.extend((spans.into_iter()).filter_map(|span| self.candidate(index, span)));
        }
        Ok(candidates)
    }

    /// The indices, in order, of the best `per_word` candidates for each word of each chunk.
    pub(super) fn prune(
        &self,
        candidates: &[Candidate],
        scores: &[f32],
        per_word: f64,
        at_least: usize,
    ) -> Vec<usize> {
        let (mut kept, mut first) = (Vec::new(), 0);
        for in_chunk in candidates.chunk_by(|one, other| one.chunk == other.chunk) {
            let words = self.chunks[in_chunk[0].chunk].words.len();
            let spans: Vec<Span> = in_chunk.iter().map(|candidate| candidate.span).collect();
            let count = (per_word * words as f64).ceil().max(at_least as f64) as usize;
            let best = best_without_crossing(&spans, &scores[first..][..in_chunk.len()], count);
            kept.extend(best.into_iter().map(|at| first + at));
            first += in_chunk.len();
        }
        kept.sort_unstable();
        kept
    }

    pub(super) fn input(&self, candidate: &Candidate) -> &SpanRankerInput<'a> {
        self.chunks[candidate.chunk].input
    }

    /// Whether the annotation tells if a candidate is a mention.
    pub(super) fn is_labelled(&self, candidate: &Candidate) -> bool {
        !self.input(candidate).is_partial || self.entity(candidate).is_some()
    }

    /// The entity of a candidate that is an annotated mention.
    pub(super) fn entity(&self, candidate: &Candidate) -> Option<usize> {
        self.input(candidate).entities.get(&candidate.span).copied()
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
