//! The layout of `runs.toml`.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use toml::Table;

use super::catalogue::Catalogue;
use super::merge::merge;
use super::model::RunConfig;
use super::options::Profile;
use super::system::System;
use super::variant::Variant;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    model: BTreeMap<String, Table>,
    system: BTreeMap<String, System>,
    variant: BTreeMap<String, Variant>,
    ablation: BTreeMap<String, Variant>,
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
        parse(include_str!("../../runs.toml"), profile).context("in runs.toml")
    }
}

fn parse(text: &str, profile: Profile) -> Result<Catalogue> {
    let mut file: File = toml::from_str(text)?;
    let differences = (file.profile.remove(&profile.to_string()))
        .with_context(|| format!("there is no profile `{profile}`"))?;
    let (mut models, mut choosers) = (BTreeMap::new(), BTreeMap::new());
    for name in file.model.keys() {
        let model =
            (file.resolve(name, &differences)).with_context(|| format!("model `{name}`"))?;
        choosers.insert(name.clone(), file.system[&model.choose_epoch_by].clone());
        models.insert(name.clone(), model);
    }
    let named = file.system.values().map(|system| &system.model);
    for name in named.chain(differences.model.keys()) {
        ensure!(models.contains_key(name), "there is no model `{name}`");
    }
    let mut catalogue = Catalogue {
        summary: differences.summary,
        models,
        systems: file.system,
        choosers,
        descriptions: BTreeMap::new(),
        added: Vec::new(),
    };
    for (name, system) in &catalogue.systems {
        let config = &catalogue.models[&system.model];
        (catalogue.check(system, config)).with_context(|| format!("system `{name}`"))?;
    }
    let ablations: Vec<String> = file.ablation.keys().cloned().collect();
    add_variants(
        &mut catalogue,
        file.variant.into_iter().chain(file.ablation).collect(),
    )?;
    for (name, system) in &mut catalogue.systems {
        system.dev_only |= ablations.contains(name);
    }
    Ok(catalogue)
}

/// Each after its base, wherever that stands in the file.
fn add_variants(catalogue: &mut Catalogue, mut waiting: Vec<(String, Variant)>) -> Result<()> {
    while !waiting.is_empty() {
        let is_ready = |(_, variant): &(_, Variant)| catalogue.base(&variant.base).is_ok();
        let Some(next) = waiting.iter().position(is_ready) else {
            bail!("the base of `{}` is not a system", waiting[0].0);
        };
        let (name, variant) = waiting.remove(next);
        (catalogue.add(&name, &variant)).with_context(|| format!("variant `{name}`"))?;
    }
    Ok(())
}

impl File {
    /// A model's bases and itself, from the first, and then the profile's differences to each.
    fn resolve(&self, name: &str, profile: &Differences) -> Result<RunConfig> {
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
        let model = RunConfig::new(settings)?;
        let chooser = self.system.get(&model.choose_epoch_by);
        ensure!(
            chooser.is_some_and(|system| system.model == name),
            "`choose_epoch_by` must name one of its own systems"
        );
        Ok(model)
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
            let text = include_str!("../../runs.toml").replace(right, wrong);
            let error = parse(&text, Profile::Cpu).err().unwrap();
            assert!(format!("{error:#}").contains(message), "{error:#}");
        }
    }
}
