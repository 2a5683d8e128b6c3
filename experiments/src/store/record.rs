//! What a finished run leaves behind: small enough to commit, and enough to rebuild its rows.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use triad_data::Corpus;
use triad_fetch::write_atomically;
use triad_training::LearningCurve;

use super::diagnostics::Diagnostics;
use super::files::{VERSION, read_json, to_json};
use super::outcome::Outcome;
use crate::config::{RunConfig, System, digest};

/// Everything on which a run's weights depend.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct RunSpec {
    pub(crate) config: RunConfig,
    /// The system that `config.choose_epoch_by` names.
    pub(crate) chooser: System,
    pub(crate) seed: u64,
    /// Fingerprints of their content.
    pub(crate) corpus: String,
    pub(crate) vectors: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) second_vectors: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) silver: Option<String>,
    pub(crate) backend: String,
    pub(crate) model_version: u32,
    pub(crate) evaluation_version: u32,
}

impl RunSpec {
    pub(crate) fn key(&self) -> Result<String> {
        // The candidates decide each epoch's dev score, and so which epoch is kept.
        let content = (self, self.chooser.decoding.candidates());
        Ok(digest(serde_json::to_vec(&content)?))
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    version: u32,
    pub(crate) key: String,
    #[serde(rename = "recipe")]
    pub(crate) spec: RunSpec,
    pub(crate) curve: LearningCurve,
    systems: BTreeMap<String, System>,
    pub(crate) outcomes: BTreeMap<String, Outcome>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) diagnostics: Option<Diagnostics>,
}

/// The outcome of a system that takes several runs.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct JointRecord {
    version: u32,
    pub(crate) joint: Joint,
    pub(crate) outcome: Outcome,
}

/// Everything on which that outcome depends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Joint {
    pub(crate) name: String,
    pub(crate) seed: u64,
    pub(crate) system: System,
    /// The keys of the runs whose networks it uses.
    pub(crate) members: Vec<String>,
    /// The system whose mentions it links, and the key of that one's run.
    pub(crate) finder: Option<(System, String)>,
}

impl Joint {
    pub(crate) fn path(&self) -> PathBuf {
        format!("runs/joint/{}-seed{}.json", self.name, self.seed).into()
    }
}

impl JointRecord {
    pub(crate) fn new(joint: Joint, outcome: Outcome) -> Self {
        Self {
            version: VERSION,
            joint,
            outcome,
        }
    }

    /// Whether a corpus's `folder` has a record of other runs in this one's place.
    pub(crate) fn replaces(&self, folder: &Path) -> bool {
        read_json(&folder.join(self.joint.path())).is_ok_and(|old: Self| old.joint != self.joint)
    }

    /// The record in a corpus's `folder`, or the reason why it cannot stand in.
    pub(crate) fn read(folder: &Path, joint: &Joint, corpus: &Corpus) -> Result<Self> {
        let mut record: Self = read_json(&folder.join(joint.path()))?;
        ensure!(record.joint == *joint, "it was made from other runs");
        if joint.seed == 1 {
            (record.outcome).restore_predictions(&joint.name, folder, corpus)?;
        }
        Ok(record)
    }
}

impl Record {
    pub(crate) fn new(
        spec: RunSpec,
        curve: LearningCurve,
        systems: BTreeMap<String, System>,
        outcomes: BTreeMap<String, Outcome>,
    ) -> Result<Self> {
        Ok(Self {
            version: VERSION,
            key: spec.key()?,
            spec,
            curve,
            systems,
            outcomes,
            diagnostics: None,
        })
    }

    pub(crate) fn path(spec: &RunSpec) -> PathBuf {
        format!("runs/{}-seed{}.json", spec.chooser.model, spec.seed).into()
    }

    /// Writes the record into a `folder`, without its predictions.
    pub(crate) fn write(&self, folder: &Path) -> Result<()> {
        let path = folder.join(Self::path(&self.spec));
        Ok(write_atomically(path, to_json(self)?.as_bytes())?)
    }

    /// What [`read_counts`](Self::read_counts) gives, with the first seed's predictions.
    pub(crate) fn read(
        folder: &Path,
        spec: &RunSpec,
        systems: [&BTreeMap<String, System>; 2],
        corpus: &Corpus,
    ) -> Result<Self> {
        let mut record = Self::read_counts(folder, spec, systems)?;
        if spec.seed == 1 {
            for (system, outcome) in &mut record.outcomes {
                outcome.restore_predictions(system, folder, corpus)?;
            }
        }
        Ok(record)
    }

    /// The record in a `folder`, or the reason why it cannot stand in for this run and its
    /// `needed` systems. Of its other outcomes, those of `known` systems are read too.
    pub(crate) fn read_counts(
        folder: &Path,
        spec: &RunSpec,
        [needed, known]: [&BTreeMap<String, System>; 2],
    ) -> Result<Self> {
        let mut record: Self = read_json(&folder.join(Self::path(spec)))?;
        ensure!(
            record.key == spec.key()? && record.spec == *spec,
            "its key does not match"
        );
        ensure!(
            (needed.iter()).all(|(name, system)| record.systems.get(name) == Some(system))
                && record.outcomes.keys().eq(record.systems.keys()),
            "it was scored for other systems"
        );
        let epochs = spec.config.schedule.epochs.get();
        ensure!(
            record.curve.epochs.len() == epochs && (1..=epochs).contains(&record.curve.chosen),
            "its learning curve is damaged"
        );
        // A name becomes a path, and a row of that name may since have become another system.
        (record.systems).retain(|name, system| known.get(name) == Some(system));
        (record.outcomes).retain(|name, _| record.systems.contains_key(name));
        Ok(record)
    }

    /// The fingerprint of the silver labels in the record that a `folder` has in this run's place.
    pub(crate) fn stored_silver(folder: &Path, spec: &RunSpec) -> Result<Option<String>> {
        Ok(read_json::<Self>(&folder.join(Self::path(spec)))?
            .spec
            .silver)
    }

    /// Its diagnostics, if they cover so many dev `documents`.
    pub(crate) fn diagnostics(&self, documents: usize) -> Result<&Diagnostics> {
        let diagnostics = self
            .diagnostics
            .as_ref()
            .filter(|all| all.dev.len() == documents);
        diagnostics.context("its diagnostics are damaged")
    }

    /// Whether a corpus's `folder` has a record of another run in this one's place.
    pub(crate) fn replaces(&self, folder: &Path) -> bool {
        let stored = read_json(&folder.join(Self::path(&self.spec)));
        stored.is_ok_and(|old: Value| old["key"] != self.key)
    }
}
