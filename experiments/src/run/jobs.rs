//! Which runs some systems take.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use triad_fetch::Fetcher;

use super::evaluation;
use super::inputs::Inputs;
use crate::config::{Catalogue, Needs, System};
use crate::store::{Joint, RunSpec};

/// One model with one seed.
pub(super) struct Job {
    pub(super) name: String,
    pub(super) key: String,
    pub(super) spec: RunSpec,
    /// All the model's systems, which a fresh run scores so that its record serves every table.
    pub(super) systems: BTreeMap<String, System>,
    /// Those that a kept record must have.
    pub(super) needed: BTreeMap<String, System>,
    pub(super) checkpoint: PathBuf,
    /// Whether its record gets the study's diagnostics.
    pub(super) is_diagnosed: bool,
    /// Where its record is written as soon as it is finished, before any page is made.
    pub(super) record_folder: Option<PathBuf>,
}

/// The jobs by model and seed, and the systems that are made from several.
pub(super) fn list(
    needs: &Needs,
    catalogue: &Catalogue,
    inputs: &Inputs,
) -> Result<(Vec<Job>, Vec<Joint>)> {
    let mut wanted = Vec::from_iter(needs.0.iter().map(|(name, &seeds)| (name.as_str(), seeds)));
    for name in needs.0.keys() {
        wanted.extend(
            catalogue
                .system(name)?
                .mentions
                .as_deref()
                .map(|finder| (finder, 1)),
        );
    }
    let mut seeds_of: BTreeMap<&str, u64> = BTreeMap::new();
    for &(name, seeds) in &wanted {
        let most = seeds_of.entry(&catalogue.system(name)?.model).or_default();
        *most = seeds.max(*most);
    }
    let fingerprints = Fingerprints::new(inputs);
    let mut jobs = Vec::new();
    for (model, seeds) in seeds_of {
        for seed in 1..=seeds {
            let spec = fingerprints.spec(catalogue, model, seed, &inputs.fetcher)?;
            let (key, systems) = (spec.key()?, catalogue.systems_of(model));
            let mut needed = systems.clone();
            needed.retain(|name, _| {
                wanted
                    .iter()
                    .any(|&(system, most)| system == name && seed <= most)
            });
            let file = format!("runs/{model}-{key}.checkpoint");
            jobs.push(Job {
                name: match seeds {
                    1 => model.to_owned(),
                    _ => format!("{model} (seed {seed})"),
                },
                checkpoint: inputs.fetcher.cache_dir().join(file),
                key,
                spec,
                systems,
                needed,
                is_diagnosed: false,
                record_folder: None,
            });
        }
    }
    let joints = joints(needs, catalogue, &jobs)?;
    Ok((jobs, joints))
}

/// Every seed of a system that borrows mentions links those of its finder's first seed.
fn joints(needs: &Needs, catalogue: &Catalogue, jobs: &[Job]) -> Result<Vec<Joint>> {
    let keys = |system: &System| -> Vec<String> {
        let of_model = (jobs.iter()).filter(|job| job.spec.chooser.model == system.model);
        of_model.map(|job| job.key.clone()).collect()
    };
    let mut joints = Vec::new();
    for (name, &seeds) in &needs.0 {
        let system = catalogue.system(name)?;
        let finder = system
            .mentions
            .as_deref()
            .map(|name| catalogue.system(name));
        let finder = (finder.transpose()?).map(|finder| (finder.clone(), keys(finder).remove(0)));
        let (run_keys, seeds) = (keys(system), seeds as usize);
        let groups = run_keys[..seeds].chunks(if system.ensemble { seeds } else { 1 });
        let groups = groups.filter(|_| system.is_joint());
        joints.extend(groups.zip(1..).map(|(members, seed)| Joint {
            name: name.clone(),
            seed,
            system: system.clone(),
            members: members.to_vec(),
            finder: finder.clone(),
        }));
    }
    Ok(joints)
}

struct Fingerprints {
    corpus: String,
    vectors: String,
    second_vectors: Option<String>,
    silver: Option<String>,
    backend: String,
}

impl Fingerprints {
    fn new(inputs: &Inputs) -> Self {
        Self {
            corpus: inputs.corpus.fingerprint(),
            vectors: inputs.vectors.fingerprint(),
            second_vectors: inputs.second_vectors.as_ref().map(|v| v.fingerprint()),
            silver: (inputs.silver.as_ref()).map(|silver| silver.fingerprint.clone()),
            backend: inputs.backend.to_string(),
        }
    }

    fn spec(
        &self,
        catalogue: &Catalogue,
        model: &str,
        seed: u64,
        fetcher: &Fetcher,
    ) -> Result<RunSpec> {
        let mut config = catalogue.models[model].clone();
        // A pinned encoder has its files' checksums, so that they are part of the key.
        config.encoder = (config.encoder.map(|encoder| encoder.pinned(fetcher))).transpose()?;
        Ok(RunSpec {
            chooser: catalogue.choosers[model].clone(),
            seed,
            corpus: self.corpus.clone(),
            vectors: self.vectors.clone(),
            second_vectors: config
                .network
                .span_ranker()
                .and(self.second_vectors.clone()),
            silver: self.silver.clone().filter(|_| config.reads_silver()),
            backend: self.backend.clone(),
            model_version: config.network.version(),
            evaluation_version: evaluation::VERSION,
            config,
        })
    }
}
