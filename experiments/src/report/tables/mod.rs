//! The score tables: what is in them here, and how they are written in the submodules.

mod ablation;
mod csv;
mod definitions;
mod findings;
mod methods;
mod prose;
pub(super) mod published;

use anyhow::Result;
use triad_clustering::Decoding;
use triad_data::Split;
use triad_scoring::{Counts, Difference};

pub(crate) use self::definitions::{Definition, LEAST_SEEDS};
use self::definitions::{Group, Row};
pub(crate) use self::findings::{Finding, interval, signed};
pub(super) use self::methods::opening;
use self::published::Published;
use super::figures::Sources;
use crate::config::{Catalogue, Mentions, Target};
use crate::run::Inputs;
use crate::store::{Files, Runs, contrast};

pub(crate) struct Table<'a> {
    definition: &'a Definition,
    catalogue: &'a Catalogue,
    inputs: &'a Inputs,
    runs: &'a Runs,
    setup: &'a str,
    measured: Vec<Measured<'a>>,
    published: Published,
}

/// A system's scores with the first seed, on the table's split.
struct Measured<'a> {
    group: Group,
    system: &'a str,
    is_shipped: bool,
    mentions: Mentions,
    counts: Counts,
    dev_conll: f64,
    decoding: Option<Decoding>,
    /// The chosen epoch, and the number that were trained. Each of an ensemble has its own.
    epoch: Option<(usize, usize)>,
    /// The CoNLL score with each seed.
    by_seed: Vec<f64>,
    versus: Option<(&'a str, Difference)>,
    /// The number of seeds that the difference covers.
    compared_seeds: usize,
}

impl<'a> Table<'a> {
    pub(crate) fn new(
        definition: &'a Definition,
        catalogue: &'a Catalogue,
        Sources {
            runs,
            inputs,
            setup,
        }: Sources<'a>,
    ) -> Result<Self> {
        let measure = |row| Measured::new(row, definition.split, catalogue, runs);
        Ok(Self {
            definition,
            catalogue,
            inputs,
            runs,
            setup,
            measured: definition.rows.iter().map(measure).collect::<Result<_>>()?,
            published: Published::of(definition.target)?,
        })
    }

    /// Adds the table in every format, and returns its Markdown.
    pub(crate) fn add_files(&self, files: &mut Files) -> Result<String> {
        let (page, figure) = match self.definition.target {
            Target::Ablation => (self.ablation_page()?, Some(self.ablation_figure()?)),
            _ => (self.page()?, None),
        };
        let path = |extension| format!("{}.{extension}", self.definition.target).into();
        let figure = figure.map_or(String::new(), |figure| figure.add_files(files));
        files.insert(path("csv"), self.csv()?);
        files.insert(path("tex"), page.latex().into());
        files.insert(path("md"), (page.markdown() + &figure).into());
        Ok(page.markdown())
    }

    fn has_seeds(&self) -> bool {
        self.measured.iter().any(|row| row.by_seed.len() > 1)
    }

    fn row(&self, system: &str) -> Option<&Measured<'a>> {
        self.measured.iter().find(|row| row.system == system)
    }
}

impl<'a> Measured<'a> {
    fn new(row: &'a Row, split: Split, catalogue: &Catalogue, runs: &Runs) -> Result<Self> {
        let system = row.system.as_str();
        let outcome = runs.outcome(system)?;
        let compare = |baseline| {
            let [system, other] = [system, baseline].map(|system| runs.outcomes(system));
            // The tables on test show the first seed, and the study has the others.
            let most = if split == Split::Dev {
                row.seeds as usize
            } else {
                1
            };
            let seeds = most.min(system.len()).min(other.len());
            anyhow::Ok((
                (baseline, contrast(&[system], &[other], split, seeds)?),
                seeds,
            ))
        };
        let (versus, compared_seeds) = row.baseline.as_deref().map(compare).transpose()?.unzip();
        let by_seed = runs.outcomes(system).into_iter().take(row.seeds as usize);
        let record = runs
            .record(system)
            .filter(|_| runs.members(system).is_none());
        Ok(Self {
            group: row.group,
            system,
            is_shipped: row.is_shipped,
            mentions: match row.is_shipped {
                true => Mentions::Predicted,
                false => catalogue.mentions(system),
            },
            counts: outcome.total(split),
            dev_conll: outcome.total(Split::Dev).conll(),
            decoding: outcome.decoding,
            epoch: record.map(|record| (record.curve.chosen, record.curve.epochs.len())),
            by_seed: by_seed
                .map(|outcome| outcome.total(split).conll())
                .collect(),
            versus,
            compared_seeds: compared_seeds.unwrap_or(0),
        })
    }

    fn epoch_cell(&self) -> String {
        (self.epoch).map_or(String::new(), |(chosen, all)| format!("{chosen} of {all}"))
    }

    /// The mean and the sample standard deviation of the CoNLL score, with several seeds.
    fn over_seeds(&self) -> Option<(f64, f64)> {
        mean_and_deviation(&self.by_seed)
    }
}

pub(super) fn mean_and_deviation(values: &[f64]) -> Option<(f64, f64)> {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (values.len() > 1).then(|| (mean, (squares / (count - 1.0)).sqrt()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_deviation_is_the_samples() {
        assert_eq!(
            super::mean_and_deviation(&[1.0, 3.0, 5.0]),
            Some((3.0, 2.0))
        );
        assert_eq!(super::mean_and_deviation(&[4.0]), None);
    }
}
