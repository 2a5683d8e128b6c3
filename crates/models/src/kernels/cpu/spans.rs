//! Mention scores in one pass, with no hidden layer in memory.

use std::ops::Range;

use super::cell::exp;
use super::lanes::dot;
use super::matrix::{row, vectorised};

/// A scorer with one hidden layer. Each table has a row of terms of that layer.
pub(crate) struct SpanScorer<'a> {
    /// For each word as a span's first, as its last, and as its head.
    pub(crate) starts: &'a [f32],
    pub(crate) ends: &'a [f32],
    pub(crate) heads: &'a [f32],
    pub(crate) head_logits: &'a [f32],
    /// The most words of a span that are attended to.
    pub(crate) most_attended: usize,
    /// For each width from 1. The last serves all that are wider.
    pub(crate) widths: &'a [f32],
    pub(crate) output_weights: &'a [f32],
}

impl SpanScorer<'_> {
    /// The score of each span, without the output's bias. Head attention is an online softmax, so a
    /// span that extends the one before it costs only its new words.
    pub(crate) fn scores(&self, spans: impl Iterator<Item = Range<usize>>) -> Vec<f32> {
        let size = self.output_weights.len();
        let (mut scores, mut hidden, mut head) = (Vec::new(), vec![0.0; size], vec![0.0; size]);
        let (mut attended, mut largest, mut total) = (0..0, f32::NEG_INFINITY, 0.0);
        vectorised(
            #[inline(always)]
            || {
                for span in spans {
                    let end = span.end.min(span.start + self.most_attended);
                    if span.start != attended.start || end < attended.end {
                        (attended, largest, total) = (span.start..span.start, f32::MIN, 0.0);
                    }
                    for word in attended.end..end {
                        let logit = self.head_logits[word];
                        let (old, weight) = match logit > largest {
                            true => (total * exp(largest - logit), 1.0),
                            false => (total, exp(logit - largest)),
                        };
                        (largest, total) = (largest.max(logit), old + weight);
                        let (kept, share) = (old / total, weight / total);
                        for (head, term) in head.iter_mut().zip(row(self.heads, word, size)) {
                            *head = kept * *head + share * term;
                        }
                    }
                    attended.end = end;
                    let width = span.len().min(self.widths.len() / size) - 1;
                    let ends = row(self.starts, span.start, size).iter().zip(row(
                        self.ends,
                        span.end - 1,
                        size,
                    ));
                    let terms = ends.zip(head.iter().zip(row(self.widths, width, size)));
                    for (hidden, ((start, end), (head, width))) in hidden.iter_mut().zip(terms) {
                        let sum = head + start + end + width;
                        *hidden = if sum <= 0.0 { 0.0 } else { sum };
                    }
                    scores.push(dot(&hidden, self.output_weights));
                }
            },
        );
        scores
    }
}
