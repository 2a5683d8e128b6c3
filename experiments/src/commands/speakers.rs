//! `speakers`: fits the ranker of quotations' speakers on LitBank, stores it, and scores it.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use triad_data::Split;
use triad_models::ModelFiles;

use super::machine::Machine;
use crate::console::Console;
use crate::run::guarded;
use crate::run::speakers::{Book, Tally, cross_validate, fit};

#[derive(Debug, Args)]
pub(crate) struct Speakers {
    /// The folder of the model whose entities the ranker learns from and is scored on
    #[arg(value_name = "DIR", default_value = "crates/model-fast/model")]
    folder: PathBuf,

    /// Where to write the weights. The next build gives them to every model
    #[arg(long, value_name = "FILE")]
    #[arg(default_value = "crates/models/src/decoding/attribution/weights.json")]
    out: PathBuf,

    /// Score the test split too
    #[arg(long)]
    test: bool,

    #[command(flatten)]
    machine: Machine,
}

pub(crate) fn speakers(request: &Speakers, console: &Console) -> Result<()> {
    let files = ModelFiles::read(&request.folder)?;
    let locations = request.machine.locations(console)?;
    let evaluator = request.machine.evaluator(console)?;
    let read = |split| {
        console.say(format!("Resolving LitBank's {split} split."));
        guarded(evaluator.backend, || {
            evaluator.books(&files, &locations, split)
        })
    };
    let (train, dev) = (read(Split::Train)?, read(Split::Dev)?);
    let ranker = fit(&train);
    fs_err::write(&request.out, ranker.to_json())?;
    let both = Vec::<&Book>::from_iter(train.iter().chain(&dev));
    let mut rows = vec![
        ("Train and dev, cross-validated", cross_validate(&both)?),
        ("Dev", Tally::of(&ranker, &dev)?),
    ];
    if request.test {
        rows.push(("Test", Tally::of(&ranker, &read(Split::Test)?)?));
    }
    Ok(console.print(&table(&rows))?)
}

fn table(rows: &[(&str, Tally)]) -> String {
    let mut table = String::from(
        "| Books | Quotations | Gold: B³ F1 | Gold: right | Text: found | Text: right | Text: right name |\n\
         |---|--:|--:|--:|--:|--:|--:|\n",
    );
    for (name, tally) in rows {
        let counts = [
            tally.right_among_gold,
            tally.found,
            tally.right,
            tally.rightly_named,
        ];
        let share =
            |count: usize| format!("{:.1}%", 100.0 * count as f64 / tally.quotations as f64);
        let (quotations, b_cubed) = (tally.quotations, tally.b_cubed());
        let shares = counts.map(share).join(" | ");
        table += &format!("| {name} | {quotations} | {b_cubed:.1} | {shares} |\n");
    }
    table
}
