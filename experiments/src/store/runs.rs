//! The finished runs, by the names of their systems.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use triad_data::Split;
use triad_scoring::Difference;

use super::files::{Files, to_json};
use super::outcome::{Outcome, contrast};
use super::record::{JointRecord, Record};
use super::shipped::ShippedRecord;
use crate::config::{Needs, STRING_MATCH};

pub(crate) struct Runs {
    /// Within a model or a system, both are in the order of their seeds.
    pub(crate) records: Vec<Record>,
    pub(crate) joint: Vec<JointRecord>,
    pub(crate) string_match: Outcome,
    pub(crate) shipped: BTreeMap<&'static str, ShippedRecord>,
}

impl Runs {
    /// A system's outcome with each seed. A rule, an ensemble or a shipped model has only one.
    pub(crate) fn outcomes(&self, system: &str) -> Vec<&Outcome> {
        if system == STRING_MATCH {
            return vec![&self.string_match];
        } else if let Some(record) = self.shipped.get(system) {
            return vec![&record.outcome];
        }
        let single = (self.records.iter()).filter_map(|record| record.outcomes.get(system));
        let joint = self
            .joint
            .iter()
            .filter(|record| record.joint.name == system);
        single.chain(joint.map(|record| &record.outcome)).collect()
    }

    /// A system's outcome with the first seed.
    pub(crate) fn outcome(&self, system: &str) -> Result<&Outcome> {
        let first = self.outcomes(system).first().copied();
        first.with_context(|| format!("there is no system `{system}`"))
    }

    /// The first seed's record of a system's model.
    pub(crate) fn record(&self, system: &str) -> Option<&Record> {
        let joint = self.joint.iter().find(|record| record.joint.name == system);
        self.first_seeds().find(|record| match joint {
            Some(joint) => joint.joint.members.first() == Some(&record.key),
            None => record.outcomes.contains_key(system),
        })
    }

    /// The records that scored a system, in the order of their seeds.
    pub(crate) fn records_of(&self, system: &str) -> Vec<&Record> {
        let records = self.records.iter();
        records
            .filter(|record| record.outcomes.contains_key(system))
            .collect()
    }

    /// How many networks decide together in an ensemble over seeds.
    pub(crate) fn members(&self, system: &str) -> Option<usize> {
        let record = self
            .joint
            .iter()
            .find(|record| record.joint.name == system)?;
        record
            .joint
            .system
            .ensemble
            .then_some(record.joint.members.len())
    }

    pub(crate) fn meet(&self, needs: &Needs) -> bool {
        needs.0.iter().all(|(system, &seeds)| {
            // An ensemble of another size is another system.
            (self.members(system)).map_or_else(
                || self.outcomes(system).len() as u64 >= seeds,
                |members| members as u64 == seeds,
            )
        })
    }

    /// Whether one of these systems has a record in a corpus's `folder` that is of another run.
    pub(crate) fn replace_any(&self, needs: &Needs, folder: &Path) -> bool {
        let mut single = needs.0.keys().filter_map(|system| self.record(system));
        let mut joint =
            (self.joint.iter()).filter(|record| needs.0.contains_key(&record.joint.name));
        single.any(|record| record.replaces(folder)) || joint.any(|record| record.replaces(folder))
    }

    /// The system's CoNLL score less the baseline's, with the first seed.
    pub(crate) fn difference(
        &self,
        system: &str,
        baseline: &str,
        split: Split,
    ) -> Result<Difference> {
        let [system, baseline] = [self.outcome(system)?, self.outcome(baseline)?];
        contrast(&[vec![system]], &[vec![baseline]], split, 1)
    }

    fn first_seeds(&self) -> impl Iterator<Item = &Record> {
        self.records.iter().filter(|record| record.spec.seed == 1)
    }

    /// Adds the records and the predictions.
    pub(crate) fn add_files(&self, files: &mut Files) -> Result<()> {
        for record in &self.records {
            files.insert(Record::path(&record.spec), to_json(record)?.into());
        }
        for record in &self.joint {
            files.insert(record.joint.path(), to_json(record)?.into());
            if record.joint.seed == 1 {
                record.outcome.add_predictions(&record.joint.name, files)?;
            }
        }
        for (system, outcome) in self.first_seeds().flat_map(|record| &record.outcomes) {
            outcome.add_predictions(system, files)?;
        }
        for (name, record) in &self.shipped {
            files.insert(ShippedRecord::path(name), to_json(record)?.into());
            record.outcome.add_predictions(name, files)?;
        }
        self.string_match.add_predictions(STRING_MATCH, files)
    }
}
