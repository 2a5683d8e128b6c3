//! The score tables: what is in them here, and how they are written in the submodules.

mod csv;
mod findings;
mod prose;
mod published;

use anyhow::Result;
use triad_scoring::{Counts, Difference};

use crate::catalogue::STRING_MATCH;
use crate::cli::Target;
use crate::decoding::Decoding;
use crate::inputs::Inputs;
use crate::output::Files;
use crate::record::Outcome;
use crate::runs::Runs;
use published::Published;

pub(crate) struct Definition {
    pub(crate) target: Target,
    label: &'static str,
    title: &'static str,
    /// Each system, and the one that it is compared with.
    rows: &'static [(&'static str, Option<&'static str>)],
}

pub(crate) const ALL: [Definition; 2] = [TABLE2, TABLE3];

const TABLE2: Definition = Definition {
    target: Target::Table2,
    label: "Table 2",
    title: "Coreference scores",
    rows: &[
        (STRING_MATCH, None),
        ("dyad-40", Some(STRING_MATCH)),
        ("triad-40", Some(STRING_MATCH)),
        ("dyad-40-tuned", Some(STRING_MATCH)),
        ("triad-40-tuned", Some(STRING_MATCH)),
        ("dyad-plus", Some(STRING_MATCH)),
        ("triad-plus", Some(STRING_MATCH)),
    ],
};

const TABLE3: Definition = Definition {
    target: Target::Table3,
    label: "Table 3",
    title: "The dyad against the triad",
    rows: &[
        ("dyad-15", None),
        ("triad-15", Some("dyad-15")),
        ("dyad-40", None),
        ("triad-40", Some("dyad-40")),
        ("dyad-15-tuned", None),
        ("triad-15-tuned", Some("dyad-15-tuned")),
        ("dyad-40-tuned", None),
        ("triad-40-tuned", Some("dyad-40-tuned")),
        ("dyad-plus", None),
        ("triad-plus", Some("dyad-plus")),
    ],
};

pub(crate) struct Table<'a> {
    definition: &'a Definition,
    inputs: &'a Inputs,
    runs: &'a Runs,
    setup: &'a str,
    measured: Vec<Measured>,
    published: Vec<Published>,
}

/// A system's test scores with the first seed.
struct Measured {
    system: &'static str,
    counts: Counts,
    dev_conll: f64,
    decoding: Option<Decoding>,
    /// The chosen epoch, and the number that were trained.
    epoch: Option<(usize, usize)>,
    /// The mean and the sample standard deviation of the CoNLL score, with several seeds.
    over_seeds: Option<(f64, f64)>,
    versus: Option<(&'static str, Difference)>,
}

impl<'a> Table<'a> {
    pub(crate) fn new(
        definition: &'a Definition,
        runs: &'a Runs,
        inputs: &'a Inputs,
        setup: &'a str,
    ) -> Result<Self> {
        let measured = definition
            .rows
            .iter()
            .map(|&(system, baseline)| Measured::new(system, baseline, runs));
        Ok(Self {
            definition,
            inputs,
            runs,
            setup,
            measured: measured.collect::<Result<_>>()?,
            published: published::rows(&definition.target.to_string())?,
        })
    }

    /// Adds the table in every format, and returns its Markdown.
    pub(crate) fn add_files(&self, files: &mut Files) -> Result<String> {
        let page = self.page()?;
        let path = |extension| format!("{}.{extension}", self.definition.target).into();
        files.insert(path("csv"), self.csv()?);
        files.insert(path("tex"), page.latex().into());
        files.insert(path("md"), page.markdown().into());
        Ok(page.markdown())
    }

    fn has_seeds(&self) -> bool {
        self.measured.iter().any(|row| row.over_seeds.is_some())
    }
}

impl Measured {
    fn new(system: &'static str, baseline: Option<&'static str>, runs: &Runs) -> Result<Self> {
        let outcome = runs.outcome(system)?;
        let total = |outcome: &Outcome| outcome.test.values().sum::<Counts>();
        let compare = |baseline| anyhow::Ok((baseline, runs.difference(system, baseline)?));
        let seeds: Vec<f64> = runs
            .outcomes(system)
            .into_iter()
            .map(|o| total(o).conll())
            .collect();
        Ok(Self {
            system,
            counts: total(outcome),
            dev_conll: outcome.dev.values().sum::<Counts>().conll(),
            decoding: outcome.decoding,
            epoch: runs
                .record(system)
                .map(|record| (record.curve.chosen, record.curve.epochs.len())),
            over_seeds: mean_and_deviation(&seeds),
            versus: baseline.map(compare).transpose()?,
        })
    }
}

fn mean_and_deviation(values: &[f64]) -> Option<(f64, f64)> {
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
