//! `triad resolve`.

use std::io::{self, IsTerminal};

use anyhow::{Result, ensure};
use triad_data::{Format, Input, Writer};
use triad_resolver::{Resolution, Resolver};

use super::arguments::Resolve;
use super::stream::Stream;
use super::view::View;
use crate::console;

pub(super) fn run(arguments: &Resolve) -> Result<()> {
    let (given, machine) = (arguments.given_mentions, &arguments.machine);
    let stream = Stream::new(&arguments.sources, given)?;
    let options = machine.options(&arguments.sources)?;
    let resolver = options.keep_singletons(arguments.keeps_singletons).open()?;
    require_mentions(&resolver, given)?;

    let default = if io::stdout().is_terminal() {
        Format::Text
    } else {
        Format::Json
    };
    let format = arguments.to.unwrap_or(default);
    let mut writer = match stream.has_several_files() {
        true => Writer::new(format).joining(),
        false => Writer::new(format),
    };
    let (mut view, mut unannotated) = (View::new(stream.has_several_files()), Vec::new());
    let resolve = move |input: &Input| match given {
        true => resolver.link_mentions(input.document().clone()),
        false => resolver.resolve_document(input.document().clone()),
    };
    let tally = stream.run(machine.backend, resolve, |input, resolution| {
        if given && input.document().entities().is_empty() && unannotated.is_empty() {
            unannotated.push(format!(
                "{}: --given-mentions finds no mentions here to link",
                input.place()
            ));
        }
        match format {
            Format::Text => view.document(input, resolution),
            _ => console::for_stdout(&writer.annotate(input, &scored_spans(resolution))),
        }
    })?;
    console::print(writer.ending())?;
    console::several("warning", unannotated);
    if !writer.losses().is_empty() {
        let (format, losses) = (format.name(), writer.losses());
        console::note(format_args!("the {format} output cannot hold: {losses}"));
    }
    tally.finish()
}

pub(super) fn require_mentions(resolver: &Resolver, are_given: bool) -> Result<()> {
    ensure!(
        are_given || resolver.finds_mentions(),
        "this model finds no mentions, and only links those that the input marks: \
         use `triad resolve --given-mentions`"
    );
    Ok(())
}

fn scored_spans(resolution: &Resolution) -> Vec<Vec<(triad_data::Span, f32)>> {
    let entities = resolution.entities().iter();
    (entities.map(|entity| {
        entity
            .mentions
            .iter()
            .map(|own| (own.words, own.score))
            .collect()
    }))
    .collect()
}
