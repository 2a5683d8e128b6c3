//! A system that is given as its differences from another.

use std::num::NonZeroUsize;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use toml::Table;
use triad_clustering::{Pooling, Search};
use triad_models::EncoderSource;
use triad_training::TrainingConfig;

use super::catalogue::Catalogue;
use super::merge::merge;
use super::model::RunConfig;
use super::system::{STRING_MATCH, System};

/// A name becomes part of a file's.
const MAX_NAME_LENGTH: usize = 64;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Variant {
    /// In a file of its own, if not that file's name.
    pub(super) name: Option<String>,
    pub(super) base: String,
    description: Option<String>,
    network: Option<Table>,
    pub(super) encoder: Option<EncoderSource>,
    schedule: Option<Table>,
    data: Option<Table>,
    window: Option<NonZeroUsize>,
    pooling: Option<Pooling>,
    decoding: Option<Search>,
    mentions: Option<String>,
    drop_singletons: Option<bool>,
}

impl Catalogue {
    /// The system of this name, or the one that chooses the epoch of the model of this name.
    pub(super) fn base<'a>(&'a self, name: &'a str) -> Result<&'a str> {
        let system = self.systems.contains_key(name).then_some(name);
        let of_model = || Some(self.models.get(name)?.choose_epoch_by.as_str());
        system.or_else(of_model).with_context(|| {
            let bases = self.systems.iter().filter(|(_, system)| !system.dev_only);
            let bases: Vec<&str> = bases.map(|(name, _)| name.as_str()).collect();
            format!(
                "the base `{name}` is not a system: choose one such as {}",
                bases.join(", ")
            )
        })
    }

    pub(super) fn check_name(&self, name: &str) -> Result<()> {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        ensure!(
            name.starts_with(|c: char| c.is_ascii_alphanumeric())
                && name.chars().all(is_allowed)
                && name.len() <= MAX_NAME_LENGTH,
            "`{name}` cannot name a variant: set `name` to at most {MAX_NAME_LENGTH} ASCII \
             letters, digits, `-`, `_` and `.`, of which the first is a letter or a digit"
        );
        // Some file systems ignore case.
        let taken = self.systems.keys().chain(self.models.keys());
        let mut taken = taken.map(String::as_str).chain([STRING_MATCH]);
        ensure!(
            !taken.any(|taken| taken.eq_ignore_ascii_case(name)),
            "the name `{name}` is taken: set another `name`"
        );
        Ok(())
    }

    pub(super) fn add(&mut self, name: &str, variant: &Variant) -> Result<()> {
        self.check_name(name)?;
        let (system, trained) = self.resolve(name, variant)?;
        if let Some((model, chooser)) = trained {
            self.models.insert(name.into(), model);
            self.choosers.insert(name.into(), chooser);
        }
        self.systems.insert(name.into(), system);
        (self.descriptions).extend(variant.description.clone().map(|text| (name.into(), text)));
        Ok(())
    }

    /// The variant's system, and if it needs training, its model and that model's chooser.
    fn resolve(
        &self,
        name: &str,
        variant: &Variant,
    ) -> Result<(System, Option<(RunConfig, System)>)> {
        let base_name = self.base(&variant.base)?;
        let base = self.system(base_name)?;
        let base_model = &self.models[&base.model];
        let mut system = System {
            model: base.model.clone(),
            window: variant.window.or(base.window),
            decoding: variant.decoding.unwrap_or(base.decoding),
            pooling: variant.pooling.unwrap_or(base.pooling),
            mentions: variant.mentions.clone().or_else(|| base.mentions.clone()),
            ensemble: base.ensemble,
            drop_singletons: variant.drop_singletons.unwrap_or(base.drop_singletons),
            dev_only: false,
            entity_ratio: None,
        };
        let mut model = variant.model(base_model)?;
        self.check(&system, &model)?;
        if model == *base_model {
            return Ok((system, None));
        }
        // The epoch is chosen as the base's is, so that the two are compared fairly.
        let mut chooser = self.choosers[&base.model].clone();
        if base_name == base_model.choose_epoch_by {
            chooser.window = system.window;
        }
        for name_of_model in [
            &mut system.model,
            &mut chooser.model,
            &mut model.choose_epoch_by,
        ] {
            name.clone_into(name_of_model);
        }
        Ok((system, Some((model, chooser))))
    }
}

impl Variant {
    fn model(&self, base: &RunConfig) -> Result<RunConfig> {
        let mut differences = Table::new();
        for (key, table) in [("network", &self.network), ("schedule", &self.schedule)] {
            differences.extend(table.clone().map(|table| (key.into(), table.into())));
        }
        // A training config has the network under `model`.
        let mut wrapped = Table::from_iter([("model".into(), differences.into())]);
        TrainingConfig::normalise_keys(&mut wrapped);
        let mut settings = Table::try_from(base)?;
        merge(&mut settings, &wrapped["model"].clone().try_into()?);
        if let Some(data) = &self.data {
            settings.insert("data".into(), data.clone().into());
        }
        if let Some(encoder) = &self.encoder {
            settings.insert("encoder".into(), Table::try_from(encoder)?.into());
        }
        RunConfig::new(settings)
    }
}
