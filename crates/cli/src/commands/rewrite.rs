//! `triad rewrite`.

use std::io::{self, IsTerminal};

use anyhow::{Context, Result};
use clap::Args;
use serde::Serialize;
use triad_data::{Format, Input};
use triad_resolver::{DEFAULT_MIN_SCORE, Edit, Resolution, Resolver, RewriteOptions, Style};

use crate::arguments::{formats, one_of};
use crate::console;
use crate::models::arguments::{InputArguments, ModelArguments, RuntimeArguments};
use crate::models::stream::Stream;

/// Replace third-person pronouns with the names of their entities
#[derive(Args)]
#[command(after_help = "More: docs/guide/rewriting.md")]
pub(crate) struct Arguments {
    #[command(flatten)]
    pub input: InputArguments,
    /// The output format. With json, each document's line has its text, the rewritten text and the
    /// edits
    #[arg(long, value_name = "FORMAT", default_value = "text",
          value_parser = formats(|format| matches!(format, Format::Text | Format::Json)))]
    to: Format,
    /// Leave a pronoun alone unless its name is right with at least this probability, from 0 to 1.
    /// With 0, every pronoun that can be replaced is
    #[arg(long, value_name = "P", default_value_t = DEFAULT_MIN_SCORE, value_parser = probability,
          allow_negative_numbers = true)]
    min_score: f64,
    /// Whether a name replaces its pronoun, or follows it in brackets: "she [Ilse]"
    #[arg(long, default_value = Style::default().name(),
          value_parser = one_of(Style::ALL.iter().map(|&style| (style.name(), style))))]
    style: Style,
    /// Use the gold entities that the input marks, and run no model
    #[arg(long, conflicts_with_all = ["model", "scheme", "no_rules"])]
    given_entities: bool,
    #[command(flatten)]
    model: ModelArguments,
    #[command(flatten)]
    pub runtime: RuntimeArguments,
}

fn probability(given: &str) -> Result<f64> {
    let number = given.parse::<f64>().context("give a number from 0 to 1")?;
    let _ = RewriteOptions::default().min_score(number)?;
    Ok(number)
}

#[derive(Serialize)]
struct Line<'a> {
    text: &'a str,
    rewritten: &'a str,
    edits: &'a [Edit],
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let (given, runtime) = (arguments.given_entities, &arguments.runtime);
    let options = RewriteOptions::default().style(arguments.style);
    let options = options.min_score(arguments.min_score)?;
    let stream = Stream::new(&arguments.input, given)?;
    let open = || -> Result<Resolver> {
        let resolver = arguments.model.options(runtime)?.open()?;
        resolver.require_mention_detection()?;
        Ok(resolver)
    };
    let resolver = (!given).then(open).transpose()?;

    // One text in a pipe keeps every byte, and so may end without a newline.
    let ends_lines = stream.has_several_files() || io::stdout().is_terminal();
    let resolve = move |input: &Input| match &resolver {
        Some(resolver) => resolver.resolve_document(input.document().clone()),
        None => Ok(Resolution::of_annotation(input.document().clone())),
    };
    let tally = stream.run(runtime.backend, resolve, |input, resolution| {
        let new = resolution.rewrite_with(&options);
        let line = Line {
            text: resolution.text(),
            rewritten: &new.text,
            edits: &new.edits,
        };
        let mut out = match arguments.to {
            Format::Json => input.json_line(&line),
            _ => new.text,
        };
        if !out.ends_with('\n') && (ends_lines || input.format() != Format::Text) {
            out.push('\n');
        }
        console::for_stdout(&out)
    })?;
    tally.finish()
}
