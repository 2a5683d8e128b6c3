//! How much of the gain each difference in the authors' treatment of the networks accounts for.

use anyhow::Result;
use triad_data::Split;

use super::statistics::{Estimate, grid, seed_count};
use super::{Answer, StudyReport};
use crate::config::study::Pair;
use crate::report::page::Block::{Heading, Paragraph};
use crate::report::tables::signed;

const STEP_COLUMNS: [&str; 5] = ["Step", "Dyad", "Triad", "Gain", "Change in the gain"];
const HIGHEST: &str = "triad-authors-highest";

impl StudyReport<'_> {
    pub(super) fn baseline_answer(&self) -> Result<Option<Answer>> {
        let study = self.study;
        let pairs = [&study.base, &study.authors, &study.control].into_iter();
        if !self.has(pairs.chain(&study.decodings)) {
            return Ok(None);
        }
        let ladder = self.ladder();
        let seeds = self.seeds(ladder.iter().flat_map(|pair| &pair.systems));
        let (mut steps, mut changes) = (vec![self.step_row(&study.base, None, seeds)?], Vec::new());
        for (before, after) in ladder.iter().zip(&ladder[1..]) {
            let change = self.change(after, before, seeds)?;
            steps.push(self.step_row(after, Some(change), seeds)?);
            changes.push(change.difference.estimate);
        }

        let decoded_seeds = self.seeds(study.decodings.iter().flat_map(|pair| &pair.systems));
        let mut decodings = vec![self.step_row(&study.authors, None, decoded_seeds)?];
        let mut shifts = Vec::new();
        for pair in &study.decodings {
            let change = self.change(pair, &study.authors, decoded_seeds)?;
            decodings.push(self.step_row(pair, Some(change), decoded_seeds)?);
            shifts.push(change.difference.estimate);
        }
        let highest = Pair {
            description: "the same, with a pair's highest score over its triads".into(),
            systems: [study.authors.systems[0].clone(), HIGHEST.into()],
        };
        Ok(Some(Answer {
            findings: vec![
                format!(
                    "With the same layers and training for both smaller networks, {}.",
                    self.leader(&study.base, Split::Test)?
                ),
                format!(
                    "With each trained as in the authors' code, the gain on test is {} if a pair \
                     gets the mean of its triads, as in the paper. It is {} with the highest, as in \
                     that code.",
                    self.gain(&study.authors, Split::Test)?,
                    self.gain(&highest, Split::Test)?
                ),
                format!(
                    "On dev, single changes towards that training move the gain by {}, with {}. \
                     Other windows, cuts and scoring move it by {}, with {}.",
                    range(&changes),
                    seed_count(seeds),
                    range(&shifts),
                    seed_count(decoded_seeds),
                ),
            ],
            blocks: vec![
                Heading("On test".into()),
                self.gains(
                    &[&study.base, &study.authors, &highest, &study.control],
                    Split::Test,
                )?,
                Paragraph(format!(
                    "{} The last row's dyad is the authors' triad without its shared context and \
                     decoder. So it lacks both the third mention and two layers.",
                    self.base_setting()
                )),
                Heading("From the base to the authors' code, on dev".into()),
                grid(&STEP_COLUMNS, steps),
                Paragraph(format!(
                    "Each step keeps those above it, so the changes add up, and another order could \
                     divide them otherwise. Every row has {}.",
                    seed_count(seeds)
                )),
                Heading("Windows, averaging, the cut and singletons, on dev".into()),
                grid(&STEP_COLUMNS, decodings),
                Paragraph(format!(
                    "Each row differs from the first in one way, and has its weights and {}. A cut \
                     that is chosen on dev makes both scores a little high.",
                    seed_count(decoded_seeds)
                )),
            ],
            figure: None,
        }))
    }

    /// The base, and the steps from it. One that has no run is joined to the next.
    fn ladder(&self) -> Vec<Pair> {
        let (mut ladder, mut descriptions) = (vec![self.study.base.clone()], Vec::new());
        for step in &self.study.baseline {
            descriptions.push(&*step.description);
            if self.has([step]) {
                ladder.push(Pair {
                    description: std::mem::take(&mut descriptions).join("; "),
                    systems: step.systems.clone(),
                });
            }
        }
        ladder
    }

    /// The gain of one pair minus that of another.
    pub(super) fn change(&self, after: &Pair, before: &Pair, seeds: usize) -> Result<Estimate> {
        let ([dyad, triad], [old_dyad, old_triad]) = (&after.systems, &before.systems);
        self.contrast([&[triad, old_dyad], &[dyad, old_triad]], Split::Dev, seeds)
    }

    fn step_row(&self, pair: &Pair, change: Option<Estimate>, seeds: usize) -> Result<Vec<String>> {
        let [dyad, triad] = &pair.systems;
        Ok(vec![
            pair.description.clone(),
            self.score_cell(dyad, Split::Dev, seeds),
            self.score_cell(triad, Split::Dev, seeds),
            self.contrast([&[triad], &[dyad]], Split::Dev, seeds)?
                .to_string(),
            change.map(|change| change.to_string()).unwrap_or_default(),
        ])
    }
}

/// From the greatest fall to the greatest rise.
fn range(changes: &[f64]) -> String {
    let [least, most] = [f64::min, f64::max].map(|pick| changes.iter().copied().fold(0.0, pick));
    format!("{} to {}", signed(least), signed(most))
}
