//! `triad rewrite`.

mod results;

use anyhow::{Context, Result};
use clap::Args;
use triad_data::Format;
use triad_resolver::{DEFAULT_MIN_SCORE, RewriteOptions, Style};

use self::results::Results;
use crate::arguments::{formats, one_of};
use crate::models::arguments::{InputArguments, ModelArguments, RuntimeArguments};
use crate::models::stream::Stream;

/// Replace third-person pronouns with the names of their entities
#[derive(Args)]
#[command(after_help = "More: docs/guide/rewriting.md")]
pub(crate) struct Arguments {
    #[command(flatten)]
    pub input: InputArguments,
    /// With text, a document comes back in its own format. With json, each document's line has its
    /// text, the rewritten text and the edits
    #[arg(long, value_name = "FORMAT", default_value = "text",
          value_parser = formats(|format| matches!(format, Format::Text | Format::Json)))]
    to: Format,
    #[command(flatten)]
    rewriting: RewritingArguments,
    #[command(flatten)]
    model: ModelArguments,
    #[command(flatten)]
    pub runtime: RuntimeArguments,
}

/// What `triad chunk` takes too.
#[derive(Args)]
pub(super) struct RewritingArguments {
    /// Leave a mention alone unless its name is right with at least this probability, from 0 to 1.
    /// With 0, every one that can take a name does
    #[arg(long, value_name = "P", default_value_t = DEFAULT_MIN_SCORE, value_parser = probability,
          allow_negative_numbers = true)]
    min_score: f64,
    /// Whether a name replaces its mention, or follows it in square brackets
    #[arg(long, default_value = Style::default().name(),
          value_parser = one_of(Style::ALL.iter().map(|&style| (style.name(), style))))]
    style: Style,
    /// Use the gold entities that the input marks, and run no model
    #[arg(long, conflicts_with_all = ["model", "scheme", "no_rules"])]
    pub given_entities: bool,
}

impl RewritingArguments {
    pub fn options(&self) -> Result<RewriteOptions> {
        let options = RewriteOptions::default().style(self.style);
        Ok(options.min_score(self.min_score)?)
    }
}

fn probability(given: &str) -> Result<f64> {
    let number = given.parse::<f64>().context("give a number from 0 to 1")?;
    let _ = RewriteOptions::default().min_score(number)?;
    Ok(number)
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let (given, runtime) = (arguments.rewriting.given_entities, &arguments.runtime);
    let options = arguments.rewriting.options()?;
    let mut stream = Stream::new(&arguments.input, given)?;
    let resolve = arguments.model.resolver_unless(given, runtime)?;

    let mut results = Results::new(arguments, options, stream.joins_files());
    stream.refuse(results.refusal());
    stream.run(runtime.backend, resolve, &mut results)?.finish()
}
