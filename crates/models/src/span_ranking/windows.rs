//! A trained span ranker over a text of any length.
//!
//! The text is read a window at a time. Only the spans that a later one can still link to are
//! carried on, so working memory does not grow with the text.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use triad_data::Span;

use super::antecedents::Projected;
use super::batch::{Candidate, SpanBatch, in_text_order};
use super::cuts::cut;
use super::inference::{MIN_SPANS, SPANS_PER_PASS};
use super::pairs::Block;
use super::{Candidates, SpanRanker, SpanRankerInput};
use crate::Error;
use crate::decoding::Link;
use crate::device::{documents_at_once, map_documents};
use crate::nn::layers::{matrix, values};
use crate::nn::rng::Mode;

/// A link whose log odds are so far below a span's best changes no score by a thousandth.
const NEGLIGIBLE: f32 = 7.0;

/// A text's spans that survive pruning, and those of their links that matter.
#[derive(Default)]
pub(crate) struct Linked {
    pub(crate) spans: Vec<Span>,
    pub(crate) mention_scores: Vec<f32>,
    /// Sorted by the later span, and then by the earlier.
    pub(crate) links: Vec<Link>,
}

/// How a text is read.
#[derive(Clone, Copy)]
pub(crate) struct Plan {
    pub(crate) candidates: Candidates,
    /// The most words in a window.
    pub(crate) window: usize,
    /// The log odds that a link must beat.
    pub(crate) threshold: f32,
}

/// Neighbouring spans, with all that their links depend on.
#[derive(Default)]
struct Kept {
    spans: Vec<Candidate>,
    scores: Vec<f32>,
    /// The tables of a [`Projected`], a row for each span. The second may be empty.
    tables: [Vec<f32>; 2],
}

impl SpanRanker {
    /// The network may not have autodiff. The result does not depend on the number of threads.
    pub(crate) fn link_in_windows(
        &self,
        text: &SpanRankerInput<'_>,
        plan: Plan,
        stop: &AtomicBool,
    ) -> Result<Linked, Error> {
        self.admit(text)?;
        let given = text.given(plan.candidates)?.map(in_text_order);
        let windows = windows(text, given.as_deref().unwrap_or_default(), plan.window);
        let at_least = if windows.len() == 1 { MIN_SPANS } else { 0 };
        let device = &self.spans.end.device();
        let (mut linked, mut kept) = (Linked::default(), Kept::default());
        let (whole, reach) = (SpanBatch::whole(text), self.config.pairs.antecedents);
        for group in windows.chunks(documents_at_once(device)) {
            if stop.load(Ordering::Relaxed) {
                return Err(Error::Stopped);
            }
            kept.keep_last(reach);
            let (forgotten, mut blocks) = (linked.spans.len() - kept.spans.len(), Vec::new());
            let read = |words: &_| {
                Ok::<_, Error>(self.read_window(text, words, given.as_deref(), at_least))
            };
            for new in map_documents(device, group, read)? {
                let targets = kept.spans.len()..kept.spans.len() + new.spans.len();
                blocks.extend(Block::of(targets, 0, reach));
                linked.spans.extend(new.spans.iter().map(|own| own.span));
                linked.mention_scores.extend(&new.scores);
                kept.append(new);
            }
            let link =
                |block: &_| self.link_block(&whole, &kept, (block, forgotten), plan.threshold);
            linked
                .links
                .extend(map_documents(device, &blocks, link)?.concat());
        }
        Ok(linked)
    }

    fn read_window(
        &self,
        text: &SpanRankerInput<'_>,
        words: &Range<usize>,
        given: Option<&[Span]>,
        at_least: usize,
    ) -> Kept {
        let sentences = &text.sentences[text
            .sentences
            .partition_point(|own| own.end() <= words.start)..];
        let inside = sentences.iter().take_while(|own| own.start() < words.end);
        let clip = |own: &Span| Span::new(own.start().max(words.start), own.end().min(words.end));
        let (sentences, mut batch) = (Vec::from_iter(inside.map(clip)), SpanBatch::default());
        batch.push(text, &sentences);
        let (kind, spans) = match given {
            Some(all) => {
                let [start, end] =
                    [words.start, words.end].map(|at| all.partition_point(|own| own.start() < at));
                (Candidates::Gold, all[start..end].to_vec())
            }
            None => (
                Candidates::All,
                batch.chunks[0].short_spans(self.config.max_width()),
            ),
        };
        let candidates =
            Vec::from_iter(spans.into_iter().filter_map(|own| batch.candidate(0, own)));
        if candidates.is_empty() {
            return Kept::default();
        }

        let (encoded, mut scores) = (self.read(&batch, &mut Mode::Inference), Vec::new());
        for own in candidates.chunks(SPANS_PER_PASS) {
            let column = (self.spans).mention_scores(&encoded, own, &mut Mode::Inference);
            scores.extend(&values(column)[..own.len()]);
        }
        let best = self.keep((kind, at_least), &batch, &candidates, || scores.clone());
        let spans = Vec::from_iter(best.iter().map(|&at| candidates[at]));
        let Projected {
            vectors,
            directions,
        } = self
            .antecedents
            .project(self.spans.represent(&encoded, &spans));
        let tables = [Some(vectors), directions].map(|table| {
            table.map_or(Vec::new(), |table| {
                let (width, mut padded) = (table.dims()[1], values(table));
                padded.truncate(spans.len() * width);
                padded
            })
        });
        let scores = best.iter().map(|&at| scores[at]).collect();
        Kept {
            spans,
            scores,
            tables,
        }
    }

    /// The block counts from the first span that is `kept`, before which so many are `forgotten`.
    fn link_block(
        &self,
        whole: &SpanBatch<'_>,
        kept: &Kept,
        (block, forgotten): (&Block, usize),
        threshold: f32,
    ) -> Result<Vec<Link>, Error> {
        let (own, device) = (block.spans(), self.spans.end.device());
        let upload = |table: &[f32]| {
            let width = table.len() / kept.spans.len();
            matrix(
                table[own.start * width..own.end * width].to_vec(),
                width,
                &device,
            )
        };
        let [vectors, directions] = &kept.tables;
        let projected = Projected {
            vectors: upload(vectors),
            directions: (!directions.is_empty()).then(|| upload(directions)),
        };
        let context = (whole, &kept.spans[own.clone()], &[block.alone()][..]);
        let Some(scored) = (self.antecedents).forward(
            context,
            projected,
            upload(&kept.scores),
            &mut Mode::Inference,
        ) else {
            return Ok(Vec::new());
        };
        let link = |(pair, margin): ([usize; 2], f32)| {
            let [earlier, later] = pair.map(|at| forgotten + own.start + at);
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
        for own in all.chunk_by(|one, other| one.later == other.later) {
            let best = own.iter().map(|link| link.margin).fold(threshold, f32::max);
            links.extend(own.iter().filter(|link| link.margin > best - NEGLIGIBLE));
        }
        Ok(links)
    }
}

/// Runs of whole sentences where they fit. No `given` span, of which the starts ascend, is cut.
fn windows(text: &SpanRankerInput<'_>, given: &[Span], longest: usize) -> Vec<Range<usize>> {
    let mut opens = vec![false; text.words.len()];
    (text.sentences.iter()).for_each(|own| opens[own.start()] = true);
    let mut windows = cut(&vec![1; opens.len()], &opens, longest, None);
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

impl Kept {
    fn append(&mut self, other: Self) {
        self.spans.extend(other.spans);
        self.scores.extend(other.scores);
        (self.tables.iter_mut().zip(other.tables)).for_each(|(own, other)| own.extend(other));
    }

    fn keep_last(&mut self, count: usize) {
        let (all, old) = (self.spans.len(), self.spans.len().saturating_sub(count));
        for table in self.tables.iter_mut().chain([&mut self.scores]) {
            table.drain(..table.len() / all.max(1) * old);
        }
        self.spans.drain(..old);
    }
}
