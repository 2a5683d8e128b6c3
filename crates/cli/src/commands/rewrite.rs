//! `triad rewrite`.

use std::io::{self, IsTerminal};

use anyhow::Result;
use clap::Args;
use serde::Serialize;
use triad_data::{Format, Input};
use triad_resolver::{Edit, Resolution, Resolver};

use crate::arguments::formats;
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
    /// Use the gold entities that the input marks, and run no model
    #[arg(long, conflicts_with_all = ["model", "scheme", "no_rules"])]
    given_entities: bool,
    #[command(flatten)]
    model: ModelArguments,
    #[command(flatten)]
    pub runtime: RuntimeArguments,
}

#[derive(Serialize)]
struct Line<'a> {
    text: &'a str,
    rewritten: &'a str,
    edits: &'a [Edit],
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let (given, runtime) = (arguments.given_entities, &arguments.runtime);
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
        let new = resolution.rewrite();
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
