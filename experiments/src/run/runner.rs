//! Gets a record for every run: from `--keep`, from the cache, or by training.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use triad_models::Model;

use super::evaluation::{evaluate_joint, evaluate_string_match};
use super::inputs::Inputs;
use super::jobs::{self, Job};
use super::shipped::Shipped;
use super::storage::Storage;
use super::training;
use crate::config::{Catalogue, Needs};
use crate::console::Console;
use crate::store::{Joint, JointRecord, Record, RunCache, Runs, ShippedRecord};

pub(crate) fn run_all(
    needs: &Needs,
    shipped: Vec<Shipped>,
    storage: Storage<'_>,
    catalogue: &Catalogue,
    inputs: &Inputs,
    console: &Console,
) -> Result<Runs> {
    let (mut jobs, mut joints) = jobs::list(needs, catalogue, inputs)?;
    let cache = RunCache {
        folders: storage.kept,
        console,
    };
    let corpus = &inputs.corpus;
    let mut runs = Runs {
        records: Vec::new(),
        joint: Vec::new(),
        string_match: evaluate_string_match(corpus),
        shipped: Default::default(),
    };
    for model in shipped {
        let path = ShippedRecord::path(model.name);
        let read = |folder: &Path| ShippedRecord::read(folder, model.name, &model.key, corpus);
        let record = cache.find(model.name, &path, read);
        let record = record.map_or_else(|| model.measure(inputs, console), Ok)?;
        runs.shipped.insert(model.name, record);
    }
    joints.retain(|joint| {
        let read = |folder: &Path| JointRecord::read(folder, joint, corpus);
        let record = cache.find(&joint.name, &joint.path(), read);
        record.map(|record| runs.joint.push(record)).is_none()
    });
    // A record holds no weights, so it cannot stand in for a network that is still to be run.
    let is_member = |job: &Job| joints.iter().any(|joint| joint.members.contains(&job.key));
    jobs.retain(|job| {
        let systems = [&job.needed, &job.systems];
        let read = |folder: &Path| Record::read(folder, &job.spec, systems, corpus);
        let find = || cache.find(&job.name, &Record::path(&job.spec), read);
        is_member(job) || find().map(|record| runs.records.push(record)).is_none()
    });
    for job in jobs.iter_mut().filter(|job| job.spec.seed > 1) {
        job.record_folder = storage.output.map(Path::to_owned);
    }
    if !jobs.is_empty() && !storage.is_partial {
        let mut models = BTreeMap::new();
        for (record, model) in training::train_all(jobs, inputs, console, is_member)? {
            models.extend(model.map(|model| (record.key.clone(), model)));
            runs.records.push(record);
        }
        (runs.records).sort_by_key(|record| record.spec.seed);
        for joint in joints {
            let name = joint.name.clone();
            // Inside the pool of threads, as a run is.
            let record = rayon::scope(|_| combine(joint, &models, &runs, inputs));
            runs.joint.push(record.context(name)?);
        }
    }
    (runs.records).sort_by_key(|record| (record.spec.chooser.model.clone(), record.spec.seed));
    runs.joint.sort_by_key(|record| record.joint.seed);
    Ok(runs)
}

fn combine(
    joint: Joint,
    models: &BTreeMap<String, Model>,
    runs: &Runs,
    inputs: &Inputs,
) -> Result<JointRecord> {
    let members = Vec::from_iter(joint.members.iter().map(|key| models[key].clone()));
    let finder = joint
        .system
        .mentions
        .as_deref()
        .map(|name| runs.outcome(name));
    let outcome = evaluate_joint(inputs, &members, &joint.system, finder.transpose()?)?;
    Ok(JointRecord::new(joint, outcome))
}
