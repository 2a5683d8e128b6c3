//! The models and systems of `runs.toml` and of the user's variants, resolved for one profile.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use anyhow::{Context, Result, ensure};
use triad_models::Candidates;

use super::model::RunConfig;
use super::needs::Needs;
use super::system::{Mentions, System};

pub(crate) struct Catalogue {
    /// How the profile stands to the papers, in a few words.
    pub(crate) summary: String,
    pub(crate) models: BTreeMap<String, RunConfig>,
    pub(crate) systems: BTreeMap<String, System>,
    /// For each model, the system whose dev score chooses its epoch.
    pub(crate) choosers: BTreeMap<String, System>,
    /// How a variant differs from its base, in words.
    pub(crate) descriptions: BTreeMap<String, String>,
    /// The user's variants in the order given, each with the system that it is based on.
    pub(crate) added: Vec<(String, String)>,
}

impl Catalogue {
    /// Sets every model's batch size, in documents, if one is given.
    pub(crate) fn with_batch(mut self, documents: Option<u16>) -> Self {
        if let Some(documents) = documents {
            // A size of 1 is not stored, as in the keys of runs that are already stored.
            let documents = NonZeroUsize::new(documents.into()).filter(|count| count.get() > 1);
            (self.models.values_mut()).for_each(|m| m.schedule.documents_per_step = documents);
        }
        self
    }

    /// For a corpus without tags, where a model that leaves them out need not be trained twice.
    pub(crate) fn merge_untagged_models(&mut self) {
        for (untagged, base) in [("dyad-no-tags", "dyad"), ("triad-no-tags", "triad")] {
            let systems = self.systems.values_mut().filter(|s| s.model == untagged);
            systems.for_each(|system| system.model = base.into());
        }
    }

    pub(crate) fn system(&self, name: &str) -> Result<&System> {
        (self.systems.get(name)).with_context(|| format!("there is no system `{name}`"))
    }

    /// The systems that one run of a model is enough for.
    pub(crate) fn systems_of(&self, model: &str) -> BTreeMap<String, System> {
        let systems = (self.systems.iter()).filter(|(_, s)| s.model == model && !s.is_joint());
        systems
            .map(|(name, system)| (name.clone(), system.clone()))
            .collect()
    }

    pub(crate) fn config_of(&self, system: &str) -> Option<&RunConfig> {
        self.models.get(&self.systems.get(system)?.model)
    }

    /// Whether a system is a span ranker, or links the mentions of one.
    pub(crate) fn needs_span_ranker(&self, system: &str) -> bool {
        self.candidates(system).is_some() || self.mentions(system) == Mentions::Predicted
    }

    pub(crate) fn any_span_ranker(&self, needs: &Needs) -> bool {
        needs.0.keys().any(|system| self.needs_span_ranker(system))
    }

    /// Where a system's mentions come from, if its own network chooses among them.
    pub(crate) fn candidates(&self, system: &str) -> Option<Candidates> {
        Some(self.config_of(system)?.network.span_ranker()?.candidates())
    }

    pub(crate) fn mentions(&self, system: &str) -> Mentions {
        let borrows = (self.systems.get(system)).is_some_and(|system| system.mentions.is_some());
        match self.candidates(system) {
            None | Some(Candidates::Gold) if !borrows => Mentions::Gold,
            _ => Mentions::Predicted,
        }
    }

    /// Refuses a system whose settings do not suit its model.
    pub(super) fn check(&self, system: &System, config: &RunConfig) -> Result<()> {
        if config.network.span_ranker().is_some() {
            ensure!(
                system.window.is_none(),
                "a span ranker has no `window`: set `network.pairs.antecedents`"
            );
            ensure!(system.pools_by_mean(), "a span ranker has no `pooling`");
            ensure!(
                system.mentions.is_none(),
                "a span ranker takes no `mentions`: set `network.spans.candidates`"
            );
        } else {
            let window = system.window.context("it needs a `window`")?.get();
            let least = config.least_window();
            ensure!(
                window >= least,
                "`window` must be at least {least}, to hold one polyad"
            );
            ensure!(!system.ensemble, "only span rankers make an `ensemble`");
        }
        if let Some(finder) = &system.mentions {
            let finds = self.mentions(finder) == Mentions::Predicted;
            ensure!(
                finds && !self.system(finder)?.is_joint(),
                "`mentions` must name a single span ranker that finds its own, such as `span-ranking`"
            );
        }
        Ok(())
    }
}
