//! What a finished run leaves behind: small enough to commit, and enough to rebuild its rows.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};
use triad_data::Corpus;
use triad_training::Curve;

use crate::catalogue::{Model, System};
use crate::outcome::Outcome;

pub(crate) const VERSION: u32 = 1;

/// Everything on which a run's weights depend.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Recipe {
    pub(crate) config: Model,
    /// The system that `config.choose_epoch_by` names.
    pub(crate) chooser: System,
    pub(crate) seed: u64,
    /// Fingerprints of their content.
    pub(crate) corpus: String,
    pub(crate) vectors: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) second_vectors: Option<String>,
    pub(crate) backend: String,
    pub(crate) model_version: u32,
    pub(crate) evaluation_version: u32,
}

impl Recipe {
    pub(crate) fn key(&self) -> Result<String> {
        // The candidates decide each epoch's dev score, and so which epoch is kept.
        let content = (self, self.chooser.decoding.candidates());
        let digest = Sha256::digest(serde_json::to_vec(&content)?);
        Ok(digest[..12]
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect())
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    version: u32,
    pub(crate) key: String,
    pub(crate) recipe: Recipe,
    pub(crate) curve: Curve,
    systems: BTreeMap<String, System>,
    pub(crate) outcomes: BTreeMap<String, Outcome>,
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
        recipe: Recipe,
        curve: Curve,
        systems: BTreeMap<String, System>,
        outcomes: BTreeMap<String, Outcome>,
    ) -> Result<Self> {
        Ok(Self {
            version: VERSION,
            key: recipe.key()?,
            recipe,
            curve,
            systems,
            outcomes,
        })
    }

    pub(crate) fn path(recipe: &Recipe) -> PathBuf {
        format!("runs/{}-seed{}.json", recipe.chooser.model, recipe.seed).into()
    }

    /// The record in a corpus's `folder`, or the reason why it cannot stand in for this run
    /// and its `needed` systems. Of its other outcomes, those of `known` systems are read too.
    pub(crate) fn read(
        folder: &Path,
        recipe: &Recipe,
        [needed, known]: [&BTreeMap<String, System>; 2],
        corpus: &Corpus,
    ) -> Result<Self> {
        let mut record: Self = read_json(&folder.join(Self::path(recipe)))?;
        ensure!(
            record.key == recipe.key()? && record.recipe == *recipe,
            "its key does not match"
        );
        ensure!(
            (needed.iter()).all(|(name, system)| record.systems.get(name) == Some(system))
                && record.outcomes.keys().eq(record.systems.keys()),
            "it was scored for other systems"
        );
        let epochs = recipe.config.schedule.epochs.get();
        ensure!(
            record.curve.epochs.len() == epochs && (1..=epochs).contains(&record.curve.chosen),
            "its learning curve is damaged"
        );
        // A name becomes a path, and a row of that name may since have become another system.
        (record.systems).retain(|name, system| known.get(name) == Some(system));
        (record.outcomes).retain(|name, _| record.systems.contains_key(name));
        if recipe.seed == 1 {
            for (system, outcome) in &mut record.outcomes {
                outcome.restore_predictions(system, folder, corpus)?;
            }
        }
        Ok(record)
    }

    /// Whether a corpus's `folder` has a record of another run in this one's place.
    pub(crate) fn replaces(&self, folder: &Path) -> bool {
        let stored = read_json(&folder.join(Self::path(&self.recipe)));
        stored.is_ok_and(|old: Value| old["key"] != self.key)
    }
}

pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = fs_err::read_to_string(path)?;
    let version = &serde_json::from_str::<Value>(&text)?["version"];
    ensure!(
        *version == VERSION,
        "it has format {version}, and this release reads {VERSION}"
    );
    Ok(serde_json::from_str(&text)?)
}

/// JSON with a line for each document, which keeps it short and its changes readable.
pub(crate) fn to_json(record: &impl Serialize) -> Result<String> {
    // By way of text, or each `f32` would be widened to seventeen digits.
    let value: Value = serde_json::from_str(&serde_json::to_string(record)?)?;
    Ok(indented(&value, 0) + "\n")
}

fn indented(value: &Value, depth: usize) -> String {
    let (items, open, close): (Vec<String>, _, _) = match value {
        Value::Object(fields)
            if depth < 4 && fields.values().any(|v| v.is_object() || v.is_array()) =>
        {
            let field = |(key, value): (&String, _)| {
                format!("{}: {}", Value::from(&**key), indented(value, depth + 1))
            };
            (fields.iter().map(field).collect(), '{', '}')
        }
        Value::Array(items) if depth < 4 && items.iter().any(Value::is_object) => (
            items.iter().map(|item| indented(item, depth + 1)).collect(),
            '[',
            ']',
        ),
        _ => return value.to_string(),
    };
    let margin = "  ".repeat(depth);
    format!(
        "{open}\n{margin}  {}\n{margin}{close}",
        items.join(&format!(",\n{margin}  "))
    )
}
