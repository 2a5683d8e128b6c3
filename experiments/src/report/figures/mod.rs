//! What each figure shows, and what a run must keep for it. `plot` draws them.

mod cuts;
mod dendrograms;
mod models;
mod spans;

use anyhow::Result;
use triad_data::{Corpus, Document};

use super::page::markdown_text;
use super::plot::Image;
use crate::config::Needs;
use crate::run::Inputs;
use crate::store::figure_data::{SPAN_RANKING, TUNED};
use crate::store::{Files, Runs};

/// One for each model, in one order, so that it has one colour in every figure.
const MODELS: [&str; 5] = [
    "dyad-40",
    "triad-40",
    "dyad-plus",
    "triad-plus",
    SPAN_RANKING,
];

pub(crate) struct Sources<'a> {
    pub(crate) runs: &'a Runs,
    pub(crate) inputs: &'a Inputs,
    /// How the runs were made, for the captions.
    pub(crate) setup: &'a str,
}

pub(crate) struct Figure {
    /// Of its files.
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    /// What it shows, in a few sentences that are made from its numbers.
    pub(crate) finding: String,
    pub(crate) image: Image,
}

pub(crate) fn needs() -> Needs {
    let systems = MODELS.into_iter().chain(TUNED);
    systems.map(|system| (system, 1)).collect()
}

/// Gives a note if a figure is left out, because a kept record is from before there was one.
pub(crate) fn add_files(sources: &Sources<'_>, files: &mut Files) -> Result<Option<String>> {
    let (mut page, mut note) = (
        format!("# Figures\n\n{}\n", markdown_text(sources.setup)),
        None,
    );
    for draw in [
        spans::mention_recall,
        spans::head_attention,
        cuts::draw,
        models::learning_curves,
        models::entity_sizes,
        dendrograms::draw,
    ] {
        match draw(sources)? {
            Some(figure) => page += &figure.add_files(files),
            None => {
                note = Some("A kept record lacks what one figure needs. Run without --keep for it.")
            }
        }
    }
    files.insert("figures.md".into(), page.into());
    Ok(note.map(String::from))
}

impl Figure {
    /// Adds the image in both formats, and returns the Markdown that shows it.
    pub(crate) fn add_files(self, files: &mut Files) -> String {
        let Self { name, title, .. } = self;
        files.insert(format!("figures/{name}.svg").into(), self.image.svg.into());
        files.insert(format!("figures/{name}.png").into(), self.image.png);
        let finding = markdown_text(&self.finding);
        format!("\n## {title}\n\n{finding}\n\n![{title}](figures/{name}.svg)\n")
    }
}

fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

/// A sentence for a figure that quotes a document.
fn credit(corpus: &Corpus, document: &Document) -> String {
    let credit = (corpus.quotable(document))
        .unwrap_or_else(|| "Check the licence of this text before you publish the figure".into());
    format!("{}.", credit.trim_end_matches('.'))
}
