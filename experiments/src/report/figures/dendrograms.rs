//! One document's mentions, as they are and as the triad joins them.

use std::collections::HashMap;

use anyhow::{Context, Result};
use triad_clustering::{Affinities, Decoding, Dendrogram, Linkage, PAPER_CUT};
use triad_data::{Document, Span, Split};

use super::{Figure, Sources, credit};
use crate::report::plot::{self, DendrogramFigure, DendrogramPanel};
use crate::store::figure_data::{DENDROGRAM_SYSTEM, dendrogram_document};
use crate::store::predictions::inclusive;

const TUNED_SYSTEM: &str = "triad-40-tuned";

pub(super) fn draw(sources: &Sources<'_>) -> Result<Option<Figure>> {
    let (runs, corpus, setup) = (sources.runs, &sources.inputs.corpus, sources.setup);
    let document = &corpus.split(Split::Test)[dendrogram_document(corpus)];
    let drawn = runs.outcome(DENDROGRAM_SYSTEM)?.drawn.as_ref();
    let drawn = drawn.context("the triad's record holds no scores to draw")?;
    let label = |&[first, last]: &[usize; 2]| Some(document.words().get(first..=last)?.join(" "));
    let labels: Option<Vec<String>> = drawn.mentions.iter().map(label).collect();
    let entities = true_groups(document, &drawn.mentions);

    let mut truth = Affinities::new(drawn.mentions.len(), usize::MAX);
    for neighbours in entities.iter().flat_map(|group| group.windows(2)) {
        truth.set(neighbours[0], neighbours[1], 1.0)?;
    }
    let mut panels = vec![DendrogramPanel {
        title: "True entities".into(),
        tree: Dendrogram::new(&truth, Linkage::Single)?,
        cut: PAPER_CUT,
    }];
    for system in [DENDROGRAM_SYSTEM, TUNED_SYSTEM] {
        if let Some(Decoding::Linkage { linkage, cut }) = runs.outcome(system)?.decoding {
            panels.push(DendrogramPanel {
                title: format!("{system}, {linkage} linkage"),
                tree: Dendrogram::new(&drawn.affinities, linkage)?,
                cut,
            });
        }
    }
    let (shown, all) = (drawn.mentions.len(), document.clusters().concat().len());
    let extent = if shown < all {
        format!("The first {shown} of {all} mentions, clustered among themselves. ")
    } else {
        String::new()
    };
    let image = plot::dendrograms(&DendrogramFigure {
        title: format!("The mentions of {}", document.id()),
        credit: format!("{extent}{} {setup}", credit(corpus, document)),
        labels: labels.context("the triad's record is of another document")?,
        entities,
        panels,
    })?;
    Ok(Some(Figure {
        name: "dendrograms",
        title: "True and predicted dendrograms",
        finding:
            "One test document's true entities, beside the trees that the triad's scores give \
                  with the paper's linkage and with the one chosen on dev."
                .into(),
        image,
    }))
}

/// The true entities among some of a document's mentions, as indices into those.
fn true_groups(document: &Document, mentions: &[[usize; 2]]) -> Vec<Vec<usize>> {
    let indices: HashMap<[usize; 2], usize> = mentions.iter().copied().zip(0..).collect();
    let index = |span: &Span| indices.get(&inclusive(span)).copied();
    let group = |entity: Vec<Span>| entity.iter().filter_map(index).collect::<Vec<_>>();
    document
        .clusters()
        .into_iter()
        .map(group)
        .filter(|group| !group.is_empty())
        .collect()
}
