//! `cards`: a model's scores on every benchmark and by genre, and how well it is calibrated.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use triad_fetch::write_atomically;
use triad_resolver::ModelSource;

use super::machine::Machine;
use crate::console::Console;
use crate::report::cards::{check_tables, replace_tables, tables};
use crate::report::reliability;
use crate::run::guarded;

#[derive(Debug, Args)]
pub(crate) struct Cards {
    /// fast, accurate, large, or a folder that `triad train` wrote. In a checkout, a shipped model's
    /// tables also replace those in its card
    #[arg(value_name = "MODEL", default_values = ["fast", "accurate"])]
    models: Vec<PathBuf>,

    /// Write nothing, and fail if a shipped model's scores are not those in its card
    #[arg(long)]
    check: bool,

    #[command(flatten)]
    machine: Machine,
}

pub(crate) fn cards(request: &Cards, console: &Console) -> Result<()> {
    let sources = Vec::from_iter(request.models.iter().map(ModelSource::named));
    let has_folder = (sources.iter()).any(|source| matches!(source, ModelSource::Folder(_)));
    ensure!(
        !(request.check && has_folder),
        "--check needs a shipped model, since a folder has no card"
    );
    let files: Vec<_> = (sources.iter().map(ModelSource::files)).collect::<Result<_, _>>()?;
    let evaluator = request.machine.evaluator(console)?;
    for ((name, source), files) in request.models.iter().zip(sources).zip(files) {
        let name = name.display();
        console.say(format!(
            "{name}: scoring it on OntoGUM, LitBank, GAP and the everyday texts."
        ));
        let is_shipped = !matches!(source, ModelSource::Folder(_));
        let (tables, judged) = guarded(evaluator.backend, || {
            let scores = tables(&files, &evaluator, &request.machine.locations(console)?)?;
            let judged = evaluator.reliability(&files)?;
            let rewriting = evaluator.rewriting(source, &reliability::min_scores())?;
            Ok((
                scores + "\n" + &reliability::tables(&judged, &rewriting),
                judged,
            ))
        })?;
        console.print(&format!("# {name}\n\n{tables}\n"))?;
        let card = PathBuf::from(format!("crates/model-{name}/README.md"));
        if request.check {
            check_tables(&card, &tables)?;
        } else if is_shipped && card.exists() {
            let diagram = reliability::diagram(&name.to_string(), &judged)?;
            write_atomically(card.with_file_name("reliability.png"), &diagram.png)?;
            replace_tables(&card, &tables)?;
            console.say(format!(
                "Wrote {}, and its reliability diagram.",
                card.display()
            ));
        }
    }
    Ok(())
}
