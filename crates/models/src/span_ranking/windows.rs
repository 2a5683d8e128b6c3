//! Sliding-window inference over a document of any length.
//!
//! The document is encoded a window at a time. Only the spans that a later one can still link to
//! are carried on, so working memory does not grow with the document.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use burn::tensor::Tensor;
use triad_data::Span;

use super::antecedents::Projected;
use super::batch::{Candidate, SpanBatch, in_text_order};
use super::inference::MIN_SPANS;
use super::pairs::Block;
use super::segmentation::split_at_sentences;
use super::spans::Spans;
use super::type_head::{self, TypeHead};
use super::{Candidates, SpanRanker, SpanRankerInput};
use crate::Error;
use crate::decoding::Link;
use crate::device::{documents_at_once, map_documents};
use crate::nn::layers::{matrix, values};
use crate::nn::rng::Mode;

/// A link whose log odds are this far below a span's best changes no score by a thousandth.
const NEGLIGIBLE: f32 = 7.0;

/// A text's spans that survive pruning, and those of their links that matter.
#[derive(Default)]
pub(crate) struct SparseRanking {
    pub(crate) spans: Vec<Span>,
    pub(crate) mention_scores: Vec<f32>,
    /// Sorted by the later span, and then by the earlier.
    pub(crate) links: Vec<Link>,
    /// A row of the [`Readout`] for each span.
    pub(crate) readout: Vec<f32>,
}

/// What else is computed of each kept span, while its window's states are at hand.
#[derive(Clone, Copy)]
pub(crate) enum Readout<'a> {
    Nothing,
    Types(&'a TypeHead),
    /// The input of a type head.
    States,
}

/// The settings of windowed inference.
#[derive(Clone, Copy)]
pub(crate) struct WindowOptions<'a> {
    pub(crate) candidates: Candidates,
    /// The most words in a window.
    pub(crate) window: usize,
    /// The log odds that a link must beat.
    pub(crate) threshold: f32,
    pub(crate) readout: Readout<'a>,
}

/// Consecutive spans that survived pruning, with all that their links depend on.
#[derive(Default)]
struct SpanBuffer {
    spans: Vec<Candidate>,
    scores: Vec<f32>,
    /// The tables of a [`Projected`], a row for each span. The second may be empty.
    tables: [Vec<f32>; 2],
    /// Only a new window has it.
    readout: Vec<f32>,
}

impl SpanRanker {
    /// The network may not have autodiff. The result does not depend on the number of threads.
    pub(crate) fn link_in_windows(
        &self,
        input: &SpanRankerInput<'_>,
        options: WindowOptions<'_>,
        stop: &AtomicBool,
    ) -> Result<SparseRanking, Error> {
        self.check_vocabulary(input)?;
        let given = input.given(options.candidates)?.map(in_text_order);
        let windows = windows(input, given.as_deref().unwrap_or_default(), options.window);
        let at_least = if windows.len() == 1 { MIN_SPANS } else { 0 };
        let device = &self.spans.end.device();
        let (mut ranking, mut kept) = (SparseRanking::default(), SpanBuffer::default());
        let (whole, max_antecedents) = (SpanBatch::whole(input), self.config.pairs.antecedents);
        for group in windows.chunks(documents_at_once(device)) {
            if stop.load(Ordering::Relaxed) {
                return Err(Error::Stopped);
            }
            kept.keep_last(max_antecedents);
            let (offset, mut blocks) = (ranking.spans.len() - kept.spans.len(), Vec::new());
            let encode = |words: &_| {
                self.encode_window(input, words, given.as_deref(), at_least, options.readout)
            };
            for new in map_documents(device, group, encode)? {
                let targets = kept.spans.len()..kept.spans.len() + new.spans.len();
                blocks.extend(Block::of(targets, 0, max_antecedents));
                ranking
                    .spans
                    .extend(new.spans.iter().map(|candidate| candidate.span));
                ranking.mention_scores.extend(&new.scores);
                ranking.readout.extend(&new.readout);
                kept.append(new);
            }
            let link = |block: &_| self.link_block(&whole, &kept, block, offset, options.threshold);
            ranking
                .links
                .extend(map_documents(device, &blocks, link)?.concat());
        }
        Ok(ranking)
    }

    fn encode_window(
        &self,
        input: &SpanRankerInput<'_>,
        words: &Range<usize>,
        given: Option<&[Span]>,
        at_least: usize,
        readout: Readout<'_>,
    ) -> Result<SpanBuffer, Error> {
        let sentences = &input.sentences[input
            .sentences
            .partition_point(|sentence| sentence.end() <= words.start)..];
        let inside = sentences
            .iter()
            .take_while(|sentence| sentence.start() < words.end);
        let clip = |sentence: &Span| {
            Span::new(
                sentence.start().max(words.start),
                sentence.end().min(words.end),
            )
        };
        let (sentences, mut batch) = (Vec::from_iter(inside.map(clip)), SpanBatch::default());
        batch.push(input, &sentences);
        let (kind, spans) = match given {
            Some(all) => {
                let [start, end] = [words.start, words.end]
                    .map(|at| all.partition_point(|span| span.start() < at));
                (Candidates::Gold, all[start..end].to_vec())
            }
            None => (
                Candidates::All,
                batch.chunks[0].short_spans(self.config.max_width()),
            ),
        };
        let candidates = Vec::from_iter(
            spans
                .into_iter()
                .filter_map(|span| batch.candidate(0, span)),
        );
        if candidates.is_empty() {
            return Ok(SpanBuffer::default());
        }

        let encoded = self.encode_words(&batch, &mut Mode::Inference);
        let scores = self.spans.inferred_scores(&encoded, &candidates);
        let best = self.keep(kind, at_least, &batch, &candidates, || scores.clone());
        let spans = Vec::from_iter(best.iter().map(|&at| candidates[at]));
        let download = |table: Option<Tensor<2>>| {
            table.map_or(Vec::new(), |table| {
                let (width, mut padded) = (table.dims()[1], values(table));
                padded.truncate(spans.len() * width);
                padded
            })
        };
        let represented = self.spans.represent(&encoded, &spans);
        let readout = download(readout.of(&represented)?);
        let Projected {
            vectors,
            unit_heads,
        } = self.antecedents.project(represented);
        Ok(SpanBuffer {
            tables: [Some(vectors), unit_heads].map(download),
            scores: best.iter().map(|&at| scores[at]).collect(),
            spans,
            readout,
        })
    }

    /// The block counts from the first span that is `kept`, whose index in the document is
    /// `offset`.
    fn link_block(
        &self,
        whole: &SpanBatch<'_>,
        kept: &SpanBuffer,
        block: &Block,
        offset: usize,
        threshold: f32,
    ) -> Result<Vec<Link>, Error> {
        let (range, device) = (block.spans(), self.spans.end.device());
        let upload = |table: &[f32]| {
            let width = table.len() / kept.spans.len();
            matrix(
                table[range.start * width..range.end * width].to_vec(),
                width,
                &device,
            )
        };
        let [vectors, unit_heads] = &kept.tables;
        let projected = Projected {
            vectors: upload(vectors),
            unit_heads: (!unit_heads.is_empty()).then(|| upload(unit_heads)),
        };
        let spans = &kept.spans[range.clone()];
        let Some(scored) = (self.antecedents).forward(
            whole,
            spans,
            &[block.alone()],
            projected,
            upload(&kept.scores),
            &mut Mode::Inference,
        ) else {
            return Ok(Vec::new());
        };
        let link = |(pair, margin): ([usize; 2], f32)| {
            let [earlier, later] = pair.map(|at| offset + range.start + at);
            let link = Link {
                earlier,
                later,
                margin,
            };
            margin.is_finite().then_some(link).ok_or(Error::NotANumber)
        };
        let all = scored
            .pairs
            .into_iter()
            .zip(values(scored.margins))
            .map(link);
        let (all, mut links) = (all.collect::<Result<Vec<_>, _>>()?, Vec::new());
        for of_span in all.chunk_by(|one, other| one.later == other.later) {
            let best = of_span
                .iter()
                .map(|link| link.margin)
                .fold(threshold, f32::max);
            links.extend(
                of_span
                    .iter()
                    .filter(|link| link.margin > best - NEGLIGIBLE),
            );
        }
        Ok(links)
    }
}

/// Ranges of whole sentences where they fit. No `given` span, of which the starts ascend, is split.
fn windows(input: &SpanRankerInput<'_>, given: &[Span], longest: usize) -> Vec<Range<usize>> {
    let mut starts_sentence = vec![false; input.words.len()];
    (input.sentences.iter()).for_each(|sentence| starts_sentence[sentence.start()] = true);
    let mut windows = split_at_sentences(
        &vec![1; starts_sentence.len()],
        &starts_sentence,
        longest,
        None,
    );
    let (mut given, mut furthest) = (given.iter().peekable(), 0);
    windows.dedup_by(|next, window| {
        while let Some(span) = given.next_if(|span| span.start() < next.start) {
            furthest = span.end().max(furthest);
        }
        if furthest > next.start {
            window.end = next.end;
        }
        furthest > next.start
    });
    windows
}

impl Readout<'_> {
    fn of(self, spans: &Spans) -> Result<Option<Tensor<2>>, Error> {
        let head = match self {
            Self::Nothing => return Ok(None),
            Self::States => return Ok(Some(type_head::states(spans))),
            Self::Types(head) => head,
        };
        match type_head::states(spans) {
            states if states.dims()[1] == head.width() => Ok(Some(head.forward(states))),
            _ => Err(Error::Config {
                key: "type_head",
                rule: "trained on this network".into(),
            }),
        }
    }
}

impl SpanBuffer {
    fn append(&mut self, other: Self) {
        self.spans.extend(other.spans);
        self.scores.extend(other.scores);
        (self.tables.iter_mut().zip(other.tables)).for_each(|(table, other)| table.extend(other));
    }

    fn keep_last(&mut self, count: usize) {
        let (all, old) = (self.spans.len(), self.spans.len().saturating_sub(count));
        for table in self.tables.iter_mut().chain([&mut self.scores]) {
            table.drain(..table.len() / all.max(1) * old);
        }
        self.spans.drain(..old);
    }
}
