//! `calibrate`: fits a model's calibration on the dev splits, and stores it in the model's folder.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use triad_models::ModelFiles;

use super::machine::Machine;
use crate::console::Console;
use crate::run::guarded;

#[derive(Debug, Args)]
pub(crate) struct Calibrate {
    /// The folder of a model that finds mentions. Its `model.json` is replaced
    #[arg(value_name = "DIR", default_values = ["crates/model-fast/model", "crates/model-accurate/model"])]
    folders: Vec<PathBuf>,

    #[command(flatten)]
    machine: Machine,
}

pub(crate) fn calibrate(request: &Calibrate, console: &Console) -> Result<()> {
    let models: Vec<_> =
        (request.folders.iter().map(ModelFiles::read)).collect::<Result<_, _>>()?;
    let evaluator = request.machine.evaluator(console)?;
    for (folder, files) in request.folders.iter().zip(models) {
        console.say(format!(
            "{}: fitting its calibration on dev.",
            folder.display()
        ));
        let calibrations = guarded(evaluator.backend, || evaluator.calibrate(&files))?;
        files.with_calibrations(calibrations).write(folder)?;
    }
    Ok(())
}
