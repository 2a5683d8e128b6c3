//! `triad train`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::{ArgGroup, Args, ValueHint};
use triad_data::{Cause, Corpus, Locations};
use triad_resolver::ModelSource;
use triad_training::{Error, Summary, TrainingConfig, TrainingPipeline};

use crate::console::{self, counted};
use crate::models::arguments::{RuntimeArguments, corpus_source};
use crate::models::progress;

const EXAMPLES: &str = "Examples:
  triad train --corpus annotated.jsonl --init fast --out tuned
  triad train --corpus ontogum --config model.toml --out trained

More: docs/guide/fine-tuning.md, docs/guide/distillation.md, docs/reference/training-config.md";

/// Train a model from a config, or fine-tune one on your own corpus
///
/// An interrupted run resumes from its last finished epoch when the same command is given again.
#[derive(Args)]
#[command(group = ArgGroup::new("start").required(true).multiple(true), after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// ontogum, gum, litbank, sample, or a folder or file of annotated documents, such as the output
    /// of `triad resolve`. Without a dev split, every tenth document is held out
    #[arg(long, value_name = "NAME|PATH")]
    corpus: PathBuf,
    /// The folder to write the model to
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out: PathBuf,
    /// The training config, in TOML. Without --init, a new model is trained
    #[arg(long, value_name = "FILE", group = "start")]
    config: Option<PathBuf>,
    /// Start from this model's weights: `fast`, `accurate`, `large`, or a model's folder
    #[arg(long, value_name = "MODEL", group = "start")]
    init: Option<PathBuf>,
    /// The number of epochs [default: the config's, or 8 with --init]
    #[arg(long, value_name = "N")]
    epochs: Option<NonZeroUsize>,
    /// The random seed for initialisation, shuffling, dropout and augmentation [default: the
    /// config's, or 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    pub runtime: RuntimeArguments,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let runtime = &arguments.runtime;
    let saved = |model| ModelSource::named(model).files();
    let mut config = match (&arguments.config, &arguments.init) {
        (Some(file), None) => TrainingConfig::read(file)?,
        (Some(file), Some(model)) => TrainingConfig::read(file)?.starting_from(saved(model)?),
        (None, Some(model)) => TrainingConfig::fine_tuning(saved(model)?),
        (None, None) => unreachable!("the parser asks for one of them"),
    };
    if let Some(epochs) = arguments.epochs {
        config = config.with_epochs(epochs);
    }
    if let Some(seed) = arguments.seed {
        config = config.with_seed(seed);
    }
    let device = runtime.backend.device(runtime.device)?.device;
    let fetcher = runtime.downloads.fetcher()?;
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

    let report = progress::training(config.epochs().get());
    let summary = TrainingPipeline::new(fetcher, device)
        .train(&config, &corpus, &arguments.out, report)
        .map_err(|error| match error {
            // The resolver's errors say what to do about a download.
            Error::Model(cause) => anyhow::Error::from(triad_resolver::Error::from(cause)),
            _ => error.into(),
        })?;
    console::several("warning", warning(&summary));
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

fn warning(summary: &Summary) -> Option<&'static str> {
    if summary.is_dev_small && summary.before.is_some() {
        Some(
            "the dev split is too small to tell whether training helped, or to choose a threshold \
             by, so the model keeps its threshold",
        )
    } else if summary.is_dev_small {
        Some(
            "the dev split is too small to choose a threshold by, or to tell whether training helped",
        )
    } else if summary.before.is_some_and(|before| summary.dev < before) {
        Some("the model that training started from is better on dev")
    } else {
        None
    }
}
