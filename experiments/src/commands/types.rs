//! `types`: trains a model's entity type head, and stores it in the model's folder.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use triad_models::ModelFiles;

use super::machine::Machine;
use crate::console::Console;
use crate::run::{TYPED_CORPORA, guarded};

#[derive(Debug, Args)]
pub(crate) struct Types {
    /// The folder of a model that finds mentions. Both of its files are replaced
    #[arg(value_name = "DIR", default_values = ["crates/model-fast/model", "crates/model-accurate/model"])]
    folders: Vec<PathBuf>,

    /// Train on one document in N, to save time with a large encoder
    #[arg(long, value_name = "N", default_value = "1")]
    every: NonZeroUsize,

    #[command(flatten)]
    machine: Machine,
}

pub(crate) fn types(request: &Types, console: &Console) -> Result<()> {
    let models: Vec<_> =
        (request.folders.iter().map(ModelFiles::read)).collect::<Result<_, _>>()?;
    let evaluator = request.machine.evaluator(console)?;
    let locations = &request.machine.locations(console)?;
    for (folder, files) in request.folders.iter().zip(models) {
        console.say(format!(
            "{}: training its type head on GUM and LitBank.",
            folder.display()
        ));
        let checkpoint = folder.join(format!("{}.checkpoint", &files.fingerprint()[..12]));
        let train = || evaluator.type_head(&files, locations, request.every, &checkpoint);
        let (head, accuracies) = guarded(evaluator.backend, train)?;
        files.with_type_head(&head)?.write(folder)?;
        for (corpus, accuracy) in TYPED_CORPORA.iter().zip(accuracies) {
            console.print(&format!(
                "{corpus}: {accuracy:.1}% of dev's entities get a right type\n"
            ))?;
        }
    }
    Ok(())
}
