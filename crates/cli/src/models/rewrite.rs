//! `triad rewrite`.

use std::io::{self, IsTerminal};

use anyhow::Result;
use serde::Serialize;
use triad_data::{Format, Input};
use triad_resolver::{Edit, Resolution};

use super::arguments::Rewrite;
use super::resolve::require_mentions;
use super::stream::Stream;
use crate::console;

#[derive(Serialize)]
struct Line<'a> {
    text: &'a str,
    rewritten: &'a str,
    edits: &'a [Edit],
}

pub(super) fn run(arguments: &Rewrite) -> Result<()> {
    let (given, machine) = (arguments.given_entities, &arguments.machine);
    let stream = Stream::new(&arguments.sources, given)?;
    let open = || anyhow::Ok(machine.options(&arguments.sources)?.open()?);
    let resolver = (!given).then(open).transpose()?;
    resolver
        .iter()
        .try_for_each(|own| require_mentions(own, false))?;

    // One text in a pipe keeps every byte, and so may end without a newline.
    let ends_lines = stream.has_several_files() || io::stdout().is_terminal();
    let resolve = move |input: &Input| match &resolver {
        Some(resolver) => resolver.resolve_document(input.document().clone()),
        None => Ok(Resolution::of_annotation(input.document().clone())),
    };
    let tally = stream.run(machine.backend, resolve, |input, resolution| {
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
