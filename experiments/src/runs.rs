//! The finished runs, by the names of their systems.

use anyhow::{Context, Result};
use triad_scoring::{Bootstrap, Difference};

use crate::catalogue::STRING_MATCH;
use crate::output::Files;
use crate::record::{Outcome, Record};

pub(crate) struct Runs {
    /// Within a model, in the order of their seeds.
    pub(crate) records: Vec<Record>,
    pub(crate) string_match: Outcome,
}

impl Runs {
    /// A system's outcome with each seed. A rule has only one.
    pub(crate) fn outcomes(&self, system: &str) -> Vec<&Outcome> {
        if system == STRING_MATCH {
            return vec![&self.string_match];
        }
        self.records
            .iter()
            .filter_map(|record| record.outcomes.get(system))
            .collect()
    }

    /// A system's outcome with the first seed.
    pub(crate) fn outcome(&self, system: &str) -> Result<&Outcome> {
        let first = self.outcomes(system).first().copied();
        first.with_context(|| format!("there is no system `{system}`"))
    }

    /// The first seed's record of a system's model.
    pub(crate) fn record(&self, system: &str) -> Option<&Record> {
        self.first_seeds()
            .find(|record| record.outcomes.contains_key(system))
    }

    /// The system's CoNLL score on test less the baseline's.
    pub(crate) fn difference(&self, system: &str, baseline: &str) -> Result<Difference> {
        let by_document =
            |system| anyhow::Ok(Vec::from_iter(self.outcome(system)?.test.values().cloned()));
        Ok(Bootstrap::default().difference(&by_document(system)?, &by_document(baseline)?)?)
    }

    pub(crate) fn first_seeds(&self) -> impl Iterator<Item = &Record> {
        self.records.iter().filter(|record| record.recipe.seed == 1)
    }

    /// Adds the records and the predictions.
    pub(crate) fn add_files(&self, files: &mut Files) -> Result<()> {
        for record in &self.records {
            files.insert(Record::path(&record.recipe), record.to_json()?.into());
        }
        for (system, outcome) in self.first_seeds().flat_map(|record| &record.outcomes) {
            outcome.add_predictions(system, files)?;
        }
        self.string_match.add_predictions(STRING_MATCH, files)
    }
}
