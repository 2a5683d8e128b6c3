//! Mentions as the brackets on each word, for writing CoNLL-2012 and CoNLL-U.

use crate::formats::{Format, Losses};
use crate::{Document, Span};

/// The entities whose mentions open on a word, are that word alone, or close on it. Outer mentions
/// open first and close last.
#[derive(Clone, Default)]
pub(super) struct Cell {
    pub opens: Vec<usize>,
    /// The mention of each of `opens`.
    pub opened: Vec<Span>,
    pub single_word: Vec<usize>,
    pub closes: Vec<usize>,
}

pub(super) fn cells(document: &Document, format: Format, losses: &mut Losses) -> Vec<Cell> {
    let mut mentions = Vec::new();
    for (index, entity) in document.entities().iter().enumerate() {
        let spans = nested(losses.spans(entity), format, losses);
        mentions.extend(spans.into_iter().map(|span| (span, index)));
    }
    mentions.sort_by_key(|&(span, _)| span.outer_first());
    let mut cells = vec![Cell::default(); document.words().len()];
    for (span, entity) in mentions {
        if span.len() == 1 {
            cells[span.start()].single_word.push(entity);
        } else {
            cells[span.start()].opens.push(entity);
            cells[span.start()].opened.push(span);
            cells[span.last()].closes.insert(0, entity);
        }
    }
    cells
}

/// Leaves out the later of two mentions of one entity that cross: their brackets would be read as
/// two other mentions. CoNLL-U can hold those that share only one word, as it closes before it
/// opens.
fn nested(mut spans: Vec<Span>, format: Format, losses: &mut Losses) -> Vec<Span> {
    spans.sort_by_key(|&span| span.outer_first());
    let mut open: Vec<Span> = Vec::new();
    spans.retain(|&span| {
        let may_touch = format == Format::Conllu && span.len() > 1;
        let is_over = |outer: &mut Span| outer.end() <= span.start() + usize::from(may_touch);
        while open.pop_if(is_over).is_some() {}
        let fits = open.last().is_none_or(|outer| outer.contains(span));
        if fits {
            open.push(span);
        } else {
            losses.count("mentions that cross another of their entity, which are left out");
        }
        fits
    });
    spans
}
