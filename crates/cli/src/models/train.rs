//! `triad train`.

use anyhow::{Result, anyhow};
use triad_data::{Cause, Corpus, Locations};
use triad_resolver::ModelSource;
use triad_training::{Error, Recipe, Workshop};

use super::arguments::Train;
use super::{corpus_source, progress};
use crate::console::{self, counted};

pub(super) fn run(arguments: &Train) -> Result<()> {
    let machine = &arguments.machine;
    let saved = |model| ModelSource::named(model).files();
    let mut recipe = match (&arguments.config, &arguments.init) {
        (Some(file), None) => Recipe::read(file)?,
        (Some(file), Some(model)) => Recipe::read(file)?.starting_from(saved(model)?),
        (None, Some(model)) => Recipe::fine_tuning(saved(model)?),
        (None, None) => unreachable!("the parser asks for one of them"),
    };
    if let Some(epochs) = arguments.epochs {
        recipe = recipe.with_epochs(epochs);
    }
    if let Some(seed) = arguments.seed {
        recipe = recipe.with_seed(seed);
    }
    let device = machine.backend.processor(machine.device)?.device;
    let fetcher = machine.network.fetcher()?;
    let locations = Locations::from_env().with_fetcher(fetcher.clone());
    let corpus = Corpus::load_for_training(&corpus_source(&arguments.corpus), &locations).map_err(
        |error| match error {
            triad_data::Error::Content {
                cause: Cause::AmbiguousClusters,
                ..
            } => {
                anyhow!("{error}. `triad convert --clusters` makes a corpus of either")
            }
            _ => error.into(),
        },
    )?;
    corpus.notes().iter().for_each(console::note);

    let report = progress::training(recipe.epochs().get());
    let summary = Workshop::new(fetcher, device)
        .train(&recipe, &corpus, &arguments.out, report)
        .map_err(|error| match error {
            // The resolver's errors say what to do about a download.
            Error::Model(cause) => anyhow::Error::from(triad_resolver::Error::from(cause)),
            _ => error.into(),
        })?;
    let [train, dev] = summary.documents.map(|count| counted(count, "document"));
    let before = summary
        .before
        .map(|score| format!(", from {score:.2} before"));
    Ok(console::print(&format!(
        "Trained on {train}, and kept epoch {}.\nCoNLL F1 on the {dev} of dev: {:.2}{}.\n\
         Use it with `triad resolve --model {}`.\n",
        summary.curve.chosen,
        summary.dev,
        before.unwrap_or_default(),
        arguments.out.display(),
    ))?)
}
