//! The default command: trains what the targets need, and writes their tables and figures.

use std::path::Path;

use anyhow::{Result, ensure};
use triad_data::Split;

use super::cli::Arguments;
use super::pages::Pages;
use crate::config::study::Study;
use crate::config::{Catalogue, Target};
use crate::console::Console;
use crate::report::figures::Sources;
use crate::report::output::{COMMITTED, IGNORED, Output};
use crate::report::study::StudyReport;
use crate::run::{Inputs, Storage, guarded, run_all, run_study, shipped};

pub(super) fn run(arguments: &Arguments, console: &Console) -> Result<()> {
    ensure!(
        !arguments.partial || arguments.targets == [Target::Study],
        "--partial is only for the target `study`, alone"
    );
    let setup = &arguments.setup;
    let shows_test = arguments.wants(Target::Table2) || arguments.wants(Target::Table3);
    let last_split = if shows_test { Split::Test } else { Split::Dev };
    let catalogue =
        Catalogue::load(setup.profile)?.with_variants(&arguments.variant, last_split)?;
    let mut catalogue = catalogue.with_batch(setup.batch);
    let mut inputs = Inputs::load(setup, console)?;
    if inputs.documents().all(|document| document.tags().is_none()) {
        catalogue.merge_untagged_models();
    }
    let shipped = match arguments.wants(Target::Table2) {
        true => shipped::open(&mut inputs, &catalogue, console)?,
        false => Vec::new(),
    };
    let pages = Pages::new(arguments, &catalogue, &inputs)?;
    let load_study = || Study::load(setup.profile, setup.batch);
    let mut study = arguments
        .wants(Target::Study)
        .then(load_study)
        .transpose()?;
    let shared = study.iter().flat_map(|study| study.shared.0.clone());
    let needs = pages.needs().0.into_iter().chain(shared).collect();
    if catalogue.any_span_ranker(&needs) {
        inputs.load_second_vectors(setup, console)?;
    }
    let output = open_output(arguments, &inputs)?;
    let kept = output.record_folders();
    let storage = Storage {
        kept: if arguments.keep { &kept } else { &[] },
        // A study takes hours, and may have to go on from its records on another machine.
        output: study.is_some().then_some(&output.folder),
        is_partial: arguments.partial,
    };
    let train = || run_all(&needs, shipped, storage, &catalogue, &inputs, console);
    let runs = guarded(inputs.backend, train)?;
    let train = |study| {
        guarded(inputs.backend, || {
            run_study(study, storage, &inputs, console)
        })
    };
    let study_runs = study.as_mut().map(train).transpose()?;

    let lock = output.lock(|| console.say("Waiting for another process to write its results."))?;
    let mut made = pages.make(&runs, &inputs, &output)?;
    if let Some((study, own)) = study.as_ref().zip(study_runs.as_ref()) {
        let report = StudyReport {
            study,
            own,
            sources: Sources {
                runs: &runs,
                inputs: &inputs,
                setup: &inputs.describe(&catalogue, false),
            },
        };
        made.printed.push(report.add_files(&mut made.files)?);
        made.notes.extend(report.note().map(String::from));
    }
    output.write(&made.files, lock)?;

    console.print(&made.printed.join("\n"))?;
    for note in inputs.fallbacks.iter().chain(&made.notes) {
        console.note(note);
    }
    console.say(format!(
        "Wrote {}. Start at {}.",
        output.folder.display(),
        output.index().display()
    ));
    Ok(())
}

/// Finds out before any training whether the results can be written.
fn open_output(arguments: &Arguments, inputs: &Inputs) -> Result<Output> {
    let is_standard = inputs.are_standard() && arguments.seeds == 1 && arguments.variant.is_empty();
    let default = if is_standard { COMMITTED } else { IGNORED };
    let root = arguments.out.clone().unwrap_or_else(|| default.into());
    let output = Output::within(root, inputs.corpus.name())?;
    if let Some(corpus) = arguments
        .setup
        .corpus
        .as_deref()
        .filter(|_| !inputs.is_named())
    {
        ensure!(
            !is_within(&output.folder, corpus)?,
            "{} is inside the corpus, where the predictions would be read as part of it: give --out a folder outside",
            output.folder.display()
        );
    }
    output.prepare()?;
    Ok(output)
}

/// Whether `path`, which need not exist yet, is or would be inside `folder`.
fn is_within(path: &Path, folder: &Path) -> Result<bool> {
    let path = std::path::absolute(path)?;
    let existing = path
        .ancestors()
        .find_map(|ancestor| ancestor.canonicalize().ok());
    let folder = fs_err::canonicalize(folder)?;
    Ok(existing.is_some_and(|existing| existing.starts_with(folder)))
}
