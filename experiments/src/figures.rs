//! What each figure shows. `plot` draws them.

use std::collections::HashMap;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use triad_clustering::{Affinities, Dendrogram, Linkage};
use triad_data::{Corpus, Document, Span, Split};

use crate::decoding::{Decoding, PAPER_CUT};
use crate::inputs::Inputs;
use crate::output::Files;
use crate::page::markdown_text;
use crate::plot::{self, DendrogramFigure, DendrogramPanel};
use crate::predictions::inclusive;
use crate::runs::Runs;

/// The system whose scores are kept for the dendrograms.
pub(crate) const DENDROGRAM_SYSTEM: &str = "triad-40";
const TUNED_SYSTEM: &str = "triad-40-tuned";
/// One for each model, in one order, so that it has one colour in every figure.
const SYSTEMS: [&str; 4] = ["dyad-40", "triad-40", "dyad-plus", "triad-plus"];
const IDEAL_DRAWN_MENTIONS: usize = 45;
const MAX_DRAWN_MENTIONS: usize = 64;

/// The first mentions of the drawn document and their scores. It holds no text.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Drawn {
    mentions: Vec<[usize; 2]>,
    affinities: Affinities,
}

impl Drawn {
    pub(crate) fn new(mentions: &[Span], scores: &Affinities) -> Result<Self> {
        let mentions = &mentions[..mentions.len().min(MAX_DRAWN_MENTIONS)];
        let mut affinities = Affinities::new(mentions.len(), scores.window());
        for (earlier, later, score) in scores.pairs().take_while(|pair| pair.1 < mentions.len()) {
            affinities.set(earlier, later, score)?;
        }
        Ok(Self {
            mentions: mentions.iter().map(inclusive).collect(),
            affinities,
        })
    }
}

/// The test document that is drawn, whatever the scores: one that may be quoted if there is any,
/// whose mentions all fit and fill the page.
pub(crate) fn dendrogram_document(corpus: &Corpus) -> usize {
    let unsuitability = |document: &Document| {
        let mentions: usize = document.clusters().iter().map(Vec::len).sum();
        (
            corpus.quotable(document).is_none(),
            mentions > MAX_DRAWN_MENTIONS,
            mentions.abs_diff(IDEAL_DRAWN_MENTIONS),
        )
    };
    let documents = corpus.split(Split::Test).iter().enumerate();
    documents
        .min_by_key(|(_, document)| unsuitability(document))
        .map_or(0, |(index, _)| index)
}

pub(crate) fn add_files(
    runs: &Runs,
    inputs: &Inputs,
    setup: &str,
    files: &mut Files,
) -> Result<()> {
    let mut page = format!("# Figures\n\n{}\n", markdown_text(setup));
    for (name, description, image) in [
        (
            "dendrograms",
            "True and predicted dendrograms",
            dendrograms(runs, &inputs.corpus, setup)?,
        ),
        (
            "entity-sizes",
            "True and predicted entity sizes",
            entity_sizes(runs, &inputs.corpus, setup)?,
        ),
        (
            "learning-curves",
            "Learning curves",
            learning_curves(runs, setup)?,
        ),
    ] {
        page += &format!("\n![{description}](figures/{name}.svg)\n");
        files.insert(format!("figures/{name}.svg").into(), image.svg.into());
        files.insert(format!("figures/{name}.png").into(), image.png);
    }
    files.insert("figures.md".into(), page.into());
    Ok(())
}

fn dendrograms(runs: &Runs, corpus: &Corpus, setup: &str) -> Result<plot::Image> {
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
    let credit = (corpus.quotable(document))
        .unwrap_or_else(|| "Check the licence of this text before you publish the figure".into());
    plot::dendrograms(&DendrogramFigure {
        title: format!("The mentions of {}", document.id()),
        credit: format!("{extent}{}. {setup}", credit.trim_end_matches('.')),
        labels: labels.context("the triad's record is of another document")?,
        entities,
        panels,
    })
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

fn entity_sizes(runs: &Runs, corpus: &Corpus, setup: &str) -> Result<plot::Image> {
    let entities = corpus
        .split(Split::Test)
        .iter()
        .flat_map(Document::clusters);
    let mut series = vec![(
        "true".to_owned(),
        entities.map(|entity| entity.len()).collect(),
    )];
    for system in SYSTEMS {
        let [_, test] = &runs.outcome(system)?.predictions;
        let entities = test
            .iter()
            .flat_map(|prediction| &prediction.predicted_clusters);
        series.push((system.to_owned(), entities.map(Vec::len).collect()));
    }
    plot::entity_sizes("Entity sizes on test, with gold mentions", setup, &series)
}

fn learning_curves(runs: &Runs, setup: &str) -> Result<plot::Image> {
    let curves: Vec<plot::Curve> = (SYSTEMS.iter().filter_map(|system| runs.record(system)))
        .map(|record| plot::Curve {
            name: record.recipe.config.choose_epoch_by.clone(),
            loss: record.curve.epochs.iter().map(|epoch| epoch.loss).collect(),
            dev: record.curve.epochs.iter().map(|epoch| epoch.dev).collect(),
            chosen: record.curve.chosen,
        })
        .collect();
    let caption = format!(
        "The ranking loss of the -plus models is not comparable with the others' cross-entropy. {setup}"
    );
    plot::learning_curves("Learning curves", &caption, &curves)
}
