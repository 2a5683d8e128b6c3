//! The systems of `study.toml`, as pairs of a dyad and a triad.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::Deserialize;
use toml::Table;

use super::catalogue::Catalogue;
use super::merge::merge;
use super::needs::Needs;
use super::options::Profile;

pub(crate) const NETWORKS: [&str; 2] = ["dyad", "triad"];
/// A smoke run only shows that several seeds work.
const SMOKE_SEEDS: u64 = 2;

/// A dyad and the triad that is compared with it.
#[derive(Clone, Default)]
pub(crate) struct Pair {
    pub(crate) description: String,
    pub(crate) systems: [String; 2],
}

pub(crate) struct Study {
    /// That of `runs.toml` with the study's systems, whose names stay free for users' variants.
    pub(crate) catalogue: Catalogue,
    /// The systems of `runs.toml`, whose records the tables share.
    pub(crate) shared: Needs,
    pub(crate) own: Needs,
    /// The base of the search and of the baseline's steps.
    pub(crate) base: Pair,
    /// The trials, of which the first is `base`.
    pub(crate) search: Vec<Pair>,
    pub(crate) sizes: Vec<Pair>,
    /// The networks after each step towards the authors' code.
    pub(crate) baseline: Vec<Pair>,
    /// The networks after the last of those steps.
    pub(crate) authors: Pair,
    pub(crate) control: Pair,
    pub(crate) decodings: Vec<Pair>,
    /// The search's winners, once they are known.
    pub(crate) best: Option<Pair>,
    /// The winners, cut to give so many entities for each of the key's.
    pub(crate) entity_ratios: Vec<(f64, Pair)>,
    best_step: Step,
    ratios: Vec<f64>,
    most_seeds: u64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    shared: BTreeMap<String, u64>,
    base: Step,
    /// The base's differences in each profile.
    profile: BTreeMap<String, Table>,
    search: Vec<Step>,
    best: Step,
    merging: Merging,
    untagged: Step,
    size: Vec<Step>,
    baseline: Vec<Step>,
    control: Step,
    decoding: Vec<Step>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Merging {
    entity_ratios: Vec<f64>,
}

#[derive(Clone, Deserialize)]
struct Step {
    name: String,
    description: String,
    only: Option<String>,
    base: Option<String>,
    seeds: Option<u64>,
    #[serde(default)]
    test: bool,
    /// The keys of a variant.
    #[serde(flatten)]
    differences: Table,
}

impl Pair {
    /// Both networks' systems of `runs.toml` whose names end with this.
    pub(crate) fn named(suffix: &str, description: &str) -> Self {
        Self {
            description: description.into(),
            systems: NETWORKS.map(|network| format!("{network}-{suffix}")),
        }
    }
}

impl Study {
    pub(crate) fn load(profile: Profile, batch: Option<u16>) -> Result<Self> {
        let catalogue = Catalogue::load(profile)?.with_batch(batch);
        Self::parse(include_str!("../../study.toml"), catalogue, profile).context("in study.toml")
    }

    fn parse(text: &str, catalogue: Catalogue, profile: Profile) -> Result<Self> {
        let mut file: File = toml::from_str(text)?;
        let differences = file.profile.get(&profile.to_string());
        merge(
            &mut file.base.differences,
            differences.context("a profile is missing")?,
        );
        let most_seeds = match profile {
            Profile::Smoke => SMOKE_SEEDS,
            _ => u64::MAX,
        };
        let shared = file.shared.into_iter();
        let mut study = Self {
            catalogue,
            shared: shared
                .map(|(system, seeds)| (system, seeds.min(most_seeds)))
                .collect(),
            own: Needs::default(),
            base: Pair::default(),
            search: Vec::new(),
            sizes: Vec::new(),
            baseline: Vec::new(),
            authors: Pair::default(),
            control: Pair::default(),
            decodings: Vec::new(),
            best: None,
            best_step: file.best,
            entity_ratios: Vec::new(),
            ratios: file.merging.entity_ratios,
            most_seeds,
        };
        let base = study.add(&file.base, &Pair::default())?;
        study.search = [vec![base.clone()], study.add_each(&file.search, &base)?].concat();
        let untagged = study.add(&file.untagged, &base)?;
        study.sizes = study.add_each(&file.size, &untagged)?;
        let mut authors = base.clone();
        for step in &file.baseline {
            authors = study.add(step, &authors)?;
            study.baseline.push(authors.clone());
        }
        authors.description = "each trained as in the authors' code".into();
        study.control = study.add(&file.control, &authors)?;
        study.decodings = study.add_each(&file.decoding, &authors)?;
        (study.base, study.authors) = (base, authors);
        Ok(study)
    }

    /// Gives the search's `winners` more seeds, other cuts, and scores on test. Returns what that
    /// takes.
    pub(crate) fn add_best(&mut self, winners: [String; 2]) -> Result<Needs> {
        let winners = Pair {
            systems: winners,
            ..Pair::default()
        };
        let best = self.add(&self.best_step.clone(), &winners)?;
        for ratio in self.ratios.clone() {
            let step = Step {
                name: format!("entities-{ratio:.2}"),
                description: format!("{ratio:.2} entities per true entity"),
                ..self.best_step.clone()
            };
            let pair = self.add(&step, &best)?;
            for name in &pair.systems {
                let system = self.catalogue.systems.entry(name.clone());
                system.and_modify(|system| system.entity_ratio = Some(ratio));
            }
            self.entity_ratios.push((ratio, pair));
        }
        let pairs = self.entity_ratios.iter().map(|(_, pair)| pair);
        let systems = pairs.chain([&best]).flat_map(|pair| &pair.systems);
        let needs = systems.map(|system| (system, self.seeds(system))).collect();
        self.best = Some(best);
        Ok(needs)
    }

    /// How many seeds the study has of a system.
    pub(crate) fn seeds(&self, system: &str) -> u64 {
        let seeds = self.own.0.get(system).or(self.shared.0.get(system));
        seeds.copied().unwrap_or(0)
    }

    fn add_each(&mut self, steps: &[Step], base: &Pair) -> Result<Vec<Pair>> {
        steps.iter().map(|step| self.add(step, base)).collect()
    }

    /// The systems after a step from `base`.
    fn add(&mut self, step: &Step, base: &Pair) -> Result<Pair> {
        let mut systems = base.systems.clone();
        for (network, system) in NETWORKS.into_iter().zip(&mut systems) {
            if step.only.as_ref().is_some_and(|only| only != network) {
                continue;
            }
            let parent = step.base.as_ref();
            let parent = parent.map_or(system.clone(), |name| name.replace('*', network));
            *system = format!("{network}-{}", step.name);
            let mut variant = step.differences.clone();
            variant.insert("base".into(), parent.into());
            let added = self.catalogue.add(system, &variant.try_into()?);
            added.with_context(|| format!("step `{}`", step.name))?;
            let added = self.catalogue.systems.entry(system.clone());
            added.and_modify(|system| system.dev_only = !step.test);
            let seeds = step.seeds.unwrap_or(1).min(self.most_seeds);
            self.own.0.insert(system.clone(), seeds);
        }
        Ok(Pair {
            description: step.description.clone(),
            systems,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_control_differs_from_the_authors_triad_only_in_the_triad() {
        for profile in [Profile::Smoke, Profile::Cpu, Profile::Paper] {
            let study = Study::load(profile, None).unwrap();
            let [dyad, mut triad] = (study.control.systems.each_ref())
                .map(|system| Table::try_from(study.catalogue.config_of(system).unwrap()).unwrap());
            let network = triad["network"].as_table_mut().unwrap();
            assert!(network.remove("triad").is_some());
            assert_eq!(dyad["network"], triad["network"]);
            assert_eq!(dyad["schedule"], triad["schedule"]);
        }
    }

    #[test]
    fn no_trial_of_the_search_but_its_base_is_scored_on_test() {
        let study = Study::load(Profile::Cpu, None).unwrap();
        for system in study.search[1..].iter().flat_map(|pair| &pair.systems) {
            assert!(study.catalogue.systems[system].dev_only, "{system}");
        }
    }
}
