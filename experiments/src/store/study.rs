//! The records of the study's own runs. They have no predictions, which would be most of their size.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use super::files::{Files, to_json};
use super::record::Record;

/// By model and seed.
#[derive(Default)]
pub(crate) struct StudyRuns(BTreeMap<(String, u64), Record>);

impl StudyRuns {
    /// Within a corpus's folder.
    pub(crate) const FOLDER: &str = "study";

    /// Adds records, each in place of any earlier one of its run.
    pub(crate) fn replace(&mut self, records: Vec<Record>) {
        for record in records {
            (self.0).insert(
                (record.spec.chooser.model.clone(), record.spec.seed),
                record,
            );
        }
    }

    /// The records that scored a system, in the order of their seeds.
    pub(crate) fn of(&self, system: &str) -> Vec<&Record> {
        let records = self.0.values();
        records
            .filter(|record| record.outcomes.contains_key(system))
            .collect()
    }

    pub(crate) fn add_files(&self, files: &mut Files) -> Result<()> {
        for record in self.0.values() {
            let path = Path::new(Self::FOLDER).join(Record::path(&record.spec));
            files.insert(path, to_json(record)?.into());
        }
        Ok(())
    }
}
