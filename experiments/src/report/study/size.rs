//! Both networks against the size of their training data.

use anyhow::Result;
use triad_data::Split;

use super::statistics::{mean, seed_count};
use super::{Answer, StudyReport};
use crate::config::study::Pair;
use crate::report::figures::Figure;
use crate::report::page::Block::{Heading, Paragraph};
use crate::report::plot::{self, LinePanel};

const DESIGN: &str = "These networks have no context words, less dropout and wider pair layers, \
    as in the search's combined trial. They read no tags, which silver text lacks. The seed chooses \
    the documents, the same for both networks. A share of the corpus is repeated, so that it gives \
    as many training steps as the whole.";
const NO_GROWTH: &str = " The last step up in data does not clearly improve the dyad.";
const SILVER: &str = "The added text's labels are a model's, with its mistakes, and the text is \
    from other sources than the corpus. That point has longer epochs, each over a part of the text.";
const NO_SILVER: &str =
    "The point with model-labelled text is left out: give --silver a file for it.";

impl StudyReport<'_> {
    /// The points that have runs.
    pub(super) fn sizes(&self) -> Vec<&Pair> {
        let pairs = self.study.sizes.iter();
        pairs.filter(|&pair| self.has([pair])).collect()
    }

    /// Says so if the point with silver labels has no runs.
    pub(crate) fn note(&self) -> Option<&'static str> {
        (!self.has(self.study.sizes.last())).then_some(NO_SILVER)
    }

    pub(super) fn size_answer(&self) -> Result<Option<Answer>> {
        let sizes = self.sizes();
        if sizes.len() < 2 {
            return Ok(None);
        }
        let labelled = Vec::from_iter(sizes.iter().map(|&pair| Pair {
            description: format!("{}, {} words", pair.description, in_words(self.words(pair))),
            systems: pair.systems.clone(),
        }));
        let [least, most] = [&labelled[0], &labelled[labelled.len() - 1]];
        let points = Vec::from_iter(sizes.iter().map(|&pair| (self.words(pair) / 1e3, pair)));
        let panel = LinePanel {
            heading: String::new(),
            x: "Thousands of training words",
            y: "CoNLL F1 on dev",
            lines: self.lines(&points, Split::Dev),
            mark: Some((
                self.corpus_words() / 1e3,
                "the whole corpus: labels beyond it are a model's".into(),
            )),
        };
        let before = &labelled[labelled.len() - 2];
        let growth = self.difference(&most.systems[0], &before.systems[0], Split::Dev)?;
        let seeds = self.seeds(least.systems.iter().chain(&most.systems));
        let caption = format!("{} {}", self.base_setting(), self.sources.setup);
        let title = "Score against training size";
        Ok(Some(Answer {
            findings: vec![format!(
                "The smaller networks' gain on dev is {} with {} training words, and {} with {}{}. \
                 The change is {}, with {}.{}",
                self.gain(least, Split::Dev)?,
                in_words(self.words(least)),
                self.gain(most, Split::Dev)?,
                in_words(self.words(most)),
                self.note().map_or(", partly model-labelled", |_| ""),
                self.change(most, least, seeds)?,
                seed_count(seeds),
                if growth.difference.low > 0.0 {
                    ""
                } else {
                    NO_GROWTH
                }
            )],
            blocks: vec![
                Heading("On dev".into()),
                self.gains(&Vec::from_iter(&labelled), Split::Dev)?,
                Paragraph(format!(
                    "{} {DESIGN} {}",
                    self.base_setting(),
                    self.note().unwrap_or(SILVER)
                )),
            ],
            figure: Some(Figure {
                name: "size",
                title,
                finding: "The same scores, drawn.".into(),
                image: plot::lines_on_log_scale(title, &caption, &panel)?,
            }),
        }))
    }

    /// The mean over seeds. A run without diagnostics is one of the tables', on the whole corpus.
    fn words(&self, pair: &Pair) -> f64 {
        let records = self.records(&pair.systems[0]).into_iter();
        mean(records.map(|record| match &record.diagnostics {
            Some(diagnostics) => diagnostics.training_words as f64,
            None => self.corpus_words(),
        }))
    }

    fn corpus_words(&self) -> f64 {
        let train = self.sources.inputs.corpus.split(Split::Train).iter();
        train.map(|document| document.words().len() as f64).sum()
    }
}

fn in_words(count: f64) -> String {
    match count < 1e6 {
        true => format!("{:.0} thousand", count / 1e3),
        false => format!("{:.1} million", count / 1e6),
    }
}
