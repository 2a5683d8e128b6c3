//! The models and systems of `runs.toml`, resolved for one profile.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use toml::{Table, Value};
use triad_models::NetworkConfig;
use triad_training::Schedule;

use crate::cli::Profile;
use crate::decoding::Search;

/// The system, and the model, that needs no training.
pub(crate) const STRING_MATCH: &str = "string-match";

pub(crate) struct Catalogue {
    /// How the profile stands to the paper, in a few words.
    pub(crate) summary: String,
    pub(crate) models: BTreeMap<String, Model>,
    pub(crate) systems: BTreeMap<String, System>,
}

/// Everything that decides what a run's weights will be, but for its inputs and its seed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Model {
    pub(crate) network: NetworkConfig,
    pub(crate) schedule: Schedule,
    /// The system whose dev score chooses the epoch.
    pub(crate) choose_epoch_by: String,
}

/// One row of a table: a model, and how its scores become entities.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct System {
    pub(crate) model: String,
    pub(crate) window: usize,
    pub(crate) decoding: Search,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    model: BTreeMap<String, Table>,
    system: BTreeMap<String, System>,
    profile: BTreeMap<String, Differences>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Differences {
    summary: String,
    #[serde(default)]
    model: BTreeMap<String, Table>,
}

impl Catalogue {
    pub(crate) fn load(profile: Profile) -> Result<Self> {
        Self::parse(include_str!("../runs.toml"), profile).context("in runs.toml")
    }

    /// The same, with so many documents in each step of every model.
    pub(crate) fn with_batch(mut self, documents: u16) -> Self {
        for model in self.models.values_mut() {
            // One is left unsaid, as in the keys of runs that are already stored.
            let documents = NonZeroUsize::new(documents.into()).filter(|count| count.get() > 1);
            model.schedule.documents_per_step = documents;
        }
        self
    }

    fn parse(text: &str, profile: Profile) -> Result<Self> {
        let mut file: File = toml::from_str(text)?;
        let differences = (file.profile.remove(&profile.to_string()))
            .with_context(|| format!("there is no profile `{profile}`"))?;
        let mut models = BTreeMap::new();
        for name in file.model.keys() {
            let model = file.resolve(name, &differences);
            models.insert(
                name.clone(),
                model.with_context(|| format!("model `{name}`"))?,
            );
        }
        let named = file.system.values().map(|system| &system.model);
        for name in named.chain(differences.model.keys()) {
            ensure!(models.contains_key(name), "there is no model `{name}`");
        }
        Ok(Self {
            summary: differences.summary,
            models,
            systems: file.system,
        })
    }

    pub(crate) fn systems_of(&self, model: &str) -> BTreeMap<String, System> {
        let own = self
            .systems
            .iter()
            .filter(|(_, system)| system.model == model);
        own.map(|(name, system)| (name.clone(), system.clone()))
            .collect()
    }
}

impl File {
    /// A model's bases and itself, from the first, and then the profile's differences to each.
    fn resolve(&self, name: &str, profile: &Differences) -> Result<Model> {
        let mut lineage = vec![name];
        while let Some(base) = self.model[lineage[0]].get("base") {
            let base = base.as_str().filter(|base| self.model.contains_key(*base));
            let base = base.context("its base is not a model")?;
            ensure!(!lineage.contains(&base), "it is its own base");
            lineage.insert(0, base);
        }
        let mut settings = Table::new();
        for layers in [&self.model, &profile.model] {
            for layer in lineage.iter().filter_map(|name| layers.get(*name)) {
                merge(&mut settings, layer);
            }
        }
        settings.remove("base");
        let model: Model = settings.try_into()?;
        let chooser = self.system.get(&model.choose_epoch_by);
        ensure!(
            chooser.is_some_and(|system| system.model == name),
            "`choose_epoch_by` must name one of its own systems"
        );
        Ok(model)
    }
}

fn merge(settings: &mut Table, differences: &Table) {
    for (key, value) in differences {
        match (settings.get_mut(key), value) {
            (Some(Value::Table(inner)), Value::Table(differences)) => merge(inner, differences),
            _ => drop(settings.insert(key.clone(), value.clone())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settings(profile: Profile, model: &str) -> Table {
        Table::try_from(&Catalogue::load(profile).unwrap().models[model]).unwrap()
    }

    #[test]
    fn the_paper_profile_has_the_published_schedule() {
        for (model, documents) in [("dyad", 100), ("triad", 50)] {
            let settings = settings(Profile::Paper, model);
            assert_eq!(settings["schedule"]["epochs"], 300.into());
            assert_eq!(
                settings["schedule"]["documents_per_epoch"],
                documents.into()
            );
            assert_eq!(settings["network"]["window"], 15.into());
            assert_eq!(settings["network"]["mention"]["tune_vectors"], true.into());
        }
    }

    #[test]
    fn the_plus_models_differ_only_in_the_triad() {
        for profile in [Profile::Smoke, Profile::Cpu, Profile::Paper] {
            let [dyad, mut triad] = ["dyad-plus", "triad-plus"].map(|m| settings(profile, m));
            assert!(
                triad["network"]
                    .as_table_mut()
                    .unwrap()
                    .remove("triad")
                    .is_some()
            );
            assert_eq!(dyad["network"], triad["network"]);
            assert_eq!(dyad["schedule"], triad["schedule"]);
        }
    }

    #[test]
    fn a_mistake_in_the_file_is_named() {
        for (right, wrong, message) in [
            ("max_words", "most_words", "unknown field `most_words`"),
            (
                "base = \"dyad-plus\"",
                "base = \"triad-plus\"",
                "it is its own base",
            ),
            (
                "base = \"dyad-plus\"",
                "base = \"monad\"",
                "its base is not a model",
            ),
            (
                "by = \"triad-40\"",
                "by = \"dyad-40\"",
                "one of its own systems",
            ),
        ] {
            let text = include_str!("../runs.toml").replace(right, wrong);
            let error = Catalogue::parse(&text, Profile::Cpu).err().unwrap();
            assert!(format!("{error:#}").contains(message), "{error:#}");
        }
    }
}
