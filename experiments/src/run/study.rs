//! Gets the records of the study's own runs: first the fixed ones, and then the search's winners.

use std::path::Path;

use anyhow::Result;
use triad_data::Split;

use super::inputs::Inputs;
use super::storage::Storage;
use super::{jobs, training};
use crate::config::study::Study;
use crate::config::{Catalogue, Needs};
use crate::console::Console;
use crate::store::{Record, RunCache, StudyRuns};

/// Returns the records. If every trial has one, the search's winners are added to the `study`.
pub(crate) fn run_study(
    study: &mut Study,
    storage: Storage<'_>,
    inputs: &Inputs,
    console: &Console,
) -> Result<StudyRuns> {
    let within = |folder: &Path| folder.join(StudyRuns::FOLDER);
    let kept = Vec::from_iter(storage.kept.iter().map(|folder| within(folder)));
    let output = storage.output.map(within);
    let storage = Storage {
        kept: &kept,
        output: output.as_deref(),
        ..storage
    };
    let mut runs = StudyRuns::default();
    runs.replace(records(
        &study.own,
        &study.catalogue,
        storage,
        inputs,
        console,
    )?);
    if let [Some(dyad), Some(triad)] = [0, 1].map(|network| winner(study, &runs, network)) {
        let needs = study.add_best([dyad, triad])?;
        runs.replace(records(&needs, &study.catalogue, storage, inputs, console)?);
    }
    Ok(runs)
}

/// A network's best trial on dev with the first seed. The first of equals wins.
fn winner(study: &Study, runs: &StudyRuns, network: usize) -> Option<String> {
    let mut scored = Vec::new();
    for system in study.search.iter().map(|pair| &pair.systems[network]) {
        let outcome = &runs.of(system).first()?.outcomes[system];
        scored.push((outcome.total(Split::Dev).conll(), system));
    }
    let best = (scored.into_iter().rev()).max_by(|one, other| one.0.total_cmp(&other.0));
    best.map(|(_, system)| system.clone())
}

/// Without `--silver`, a run on silver labels is kept whichever file it read, or else left out.
fn records(
    needs: &Needs,
    catalogue: &Catalogue,
    storage: Storage<'_>,
    inputs: &Inputs,
    console: &Console,
) -> Result<Vec<Record>> {
    let cache = RunCache {
        folders: storage.kept,
        console,
    };
    let (mut records, mut untrained) = (Vec::new(), Vec::new());
    for mut job in jobs::list(needs, catalogue, inputs)?.0 {
        let lacks_silver = job.spec.config.reads_silver() && inputs.silver.is_none();
        let read = |folder: &Path| {
            let mut spec = job.spec.clone();
            if lacks_silver {
                spec.silver = Record::stored_silver(folder, &spec)?;
            }
            let record = Record::read_counts(folder, &spec, [&job.needed, &job.systems])?;
            record.diagnostics(inputs.corpus.split(Split::Dev).len())?;
            Ok(record)
        };
        match cache.find(&job.name, &Record::path(&job.spec), read) {
            Some(record) => records.push(record),
            None if lacks_silver || storage.is_partial => {}
            None => {
                job.is_diagnosed = true;
                job.record_folder = storage.output.map(Path::to_owned);
                untrained.push(job);
            }
        }
    }
    if !untrained.is_empty() {
        let trained = training::train_all(untrained, inputs, console, |_| false)?;
        records.extend(trained.into_iter().map(|(record, _)| record));
    }
    Ok(records)
}
