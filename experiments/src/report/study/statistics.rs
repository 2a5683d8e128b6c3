//! Means over seeds, and differences with their intervals over documents and seeds.

use std::fmt;

use anyhow::Result;
use triad_data::Split;
use triad_scoring::Difference;

use super::StudyReport;
use crate::config::study::{NETWORKS, Pair};
use crate::report::page::Align::{Left, Right};
use crate::report::page::{Block, Grid};
use crate::report::plot::Line;
use crate::report::tables::{Finding, LEAST_SEEDS, interval, mean_and_deviation, signed};
use crate::store::{Outcome, Record, contrast};

#[derive(Clone, Copy)]
pub(super) struct Estimate {
    pub(super) difference: Difference,
    pub(super) seeds: usize,
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} ({})",
            signed(self.difference.estimate),
            interval(&self.difference)
        )
    }
}

impl StudyReport<'_> {
    /// A system's outcome with each of its seeds. It has none if it was left out.
    pub(super) fn outcomes(&self, system: &str) -> Vec<&Outcome> {
        let records = self.records(system).into_iter();
        records.map(|record| &record.outcomes[system]).collect()
    }

    pub(super) fn records(&self, system: &str) -> Vec<&Record> {
        let mut records = match self.study.own.0.contains_key(system) {
            true => self.own.of(system),
            false => self.sources.runs.records_of(system),
        };
        // In a partial study, only the seeds before the first that is missing.
        let seeds = records.iter().zip(1..=self.study.seeds(system));
        let count = seeds.take_while(|(record, seed)| record.spec.seed == *seed);
        records.truncate(count.count());
        records
    }

    /// The number of seeds that all these systems have.
    pub(super) fn seeds<'s>(&self, systems: impl IntoIterator<Item = &'s String>) -> usize {
        let seeds = systems.into_iter().map(|system| self.records(system).len());
        seeds.min().unwrap_or(0)
    }

    /// Whether both networks of every pair have a run.
    pub(super) fn has<'p>(&self, pairs: impl IntoIterator<Item = &'p Pair>) -> bool {
        self.seeds(pairs.into_iter().flat_map(|pair| &pair.systems)) > 0
    }

    pub(super) fn scores(&self, system: &str, split: Split, seeds: usize) -> Vec<f64> {
        let outcomes = self.outcomes(system).into_iter().take(seeds);
        outcomes
            .map(|outcome| outcome.total(split).conll())
            .collect()
    }

    /// A line for each network, through its mean score in each pair at that pair's x.
    pub(super) fn lines(&self, points: &[(f64, &Pair)], split: Split) -> Vec<Line> {
        let line = |(network, name): (usize, &str)| {
            let point = |&(x, pair): &(f64, &Pair)| {
                let seeds = self.seeds(&pair.systems);
                (x, mean(self.scores(&pair.systems[network], split, seeds)))
            };
            Line {
                name: name.into(),
                points: points.iter().map(point).collect(),
            }
        };
        NETWORKS.into_iter().enumerate().map(line).collect()
    }

    pub(super) fn score_cell(&self, system: &str, split: Split, seeds: usize) -> String {
        let scores = self.scores(system, split, seeds);
        match mean_and_deviation(&scores) {
            Some((mean, deviation)) => format!("{mean:.2} ± {deviation:.2}"),
            None => format!("{:.2}", mean(scores)),
        }
    }

    /// The scores of the first systems minus those of the second, over the first `seeds`.
    pub(super) fn contrast(
        &self,
        [plus, minus]: [&[&String]; 2],
        split: Split,
        seeds: usize,
    ) -> Result<Estimate> {
        let terms = |systems: &[&String], others: &[&String]| {
            let uncancelled = systems.iter().filter(|system| !others.contains(system));
            Vec::from_iter(uncancelled.map(|system| self.outcomes(system)))
        };
        let difference = contrast(&terms(plus, minus), &terms(minus, plus), split, seeds)?;
        Ok(Estimate { difference, seeds })
    }

    pub(super) fn difference(
        &self,
        system: &String,
        baseline: &String,
        split: Split,
    ) -> Result<Estimate> {
        self.contrast(
            [&[system], &[baseline]],
            split,
            self.seeds([system, baseline]),
        )
    }

    pub(super) fn gain(&self, pair: &Pair, split: Split) -> Result<Estimate> {
        self.difference(&pair.systems[1], &pair.systems[0], split)
    }

    /// Who leads, as a clause with the gain.
    pub(super) fn leader(&self, pair: &Pair, split: Split) -> Result<String> {
        let gain = self.gain(pair, split)?;
        let documents = self.sources.inputs.corpus.split(split).len();
        let is_unconfirmed = (gain.seeds as u64) < LEAST_SEEDS;
        let verdict = match Finding::of(gain.difference.low, gain.difference.high, documents) {
            Finding::Better if is_unconfirmed => "the triad seems ahead",
            Finding::Worse if is_unconfirmed => "the triad seems behind",
            Finding::Better => "the triad is ahead",
            Finding::Worse => "the triad is behind",
            Finding::Unclear => "neither network is clearly ahead",
            Finding::TooFewDocuments => "there are too few documents to tell",
        };
        Ok(format!(
            "{verdict}: {gain} on {split}, with {}",
            seed_count(gain.seeds)
        ))
    }

    /// A row for each pair, with both scores and the gain.
    pub(super) fn gains(&self, pairs: &[&Pair], split: Split) -> Result<Block> {
        let row = |pair: &&Pair| {
            let gain = self.gain(pair, split)?;
            let mut cells = vec![pair.description.clone(), gain.seeds.to_string()];
            cells.extend(
                pair.systems
                    .iter()
                    .map(|system| self.score_cell(system, split, gain.seeds)),
            );
            cells.push(gain.to_string());
            Ok(cells)
        };
        Ok(grid(
            &["Setting", "Seeds", "Dyad", "Triad", "Gain"],
            pairs.iter().map(row).collect::<Result<_>>()?,
        ))
    }
}

/// A column of names, and then columns of numbers.
pub(super) fn grid(titles: &[&'static str], rows: Vec<Vec<String>>) -> Block {
    let aligns = [Left].into_iter().chain(std::iter::repeat(Right));
    let columns = titles.iter().copied().zip(aligns).collect();
    Block::Grid(Grid { columns, rows })
}

pub(super) fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values = Vec::from_iter(values);
    values.iter().sum::<f64>() / values.len() as f64
}

pub(super) fn seed_count(seeds: usize) -> String {
    match seeds {
        1 => "one seed".into(),
        _ => format!("{seeds} seeds"),
    }
}
