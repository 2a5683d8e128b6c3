//! `triad cast`.

mod forms;

use anyhow::Result;
use clap::Args;
use triad_data::{Format, Input};
use triad_resolver::{Cast, Resolution};

use self::forms::written;
use crate::arguments::formats;
use crate::console;
use crate::models::arguments::{InputArguments, ModelArguments, RuntimeArguments};
use crate::models::stream::{Render, Stream};

const EXAMPLES: &str = "Examples:
  triad cast novel.txt
  triad cast articles/ --to csv > cast.csv
  triad cast entities.jsonl --given-entities

More: docs/guide/cast.md";

/// List the people and organisations, with their aliases and how much they say
///
/// The most mentioned come first. Those of several documents are joined by name. With --out, each
/// file gets a cast of its own.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    pub input: InputArguments,
    /// A table for reading, CSV, or a line of JSON for each member
    #[arg(long, value_name = "FORMAT", default_value = "text",
          value_parser = formats(|format| matches!(format, Format::Text | Format::Csv | Format::Json)))]
    to: Format,
    /// Use the entities, types and quotations that the input marks, and run no model
    #[arg(long, conflicts_with_all = ["model", "scheme", "no_rules"])]
    given_entities: bool,
    #[command(flatten)]
    model: ModelArguments,
    #[command(flatten)]
    pub runtime: RuntimeArguments,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let (given, runtime) = (arguments.given_entities, &arguments.runtime);
    let stream = Stream::new(&arguments.input, given)?;
    let resolve = arguments.model.resolver_unless(given, runtime)?;
    let mut results = Results {
        arguments,
        cast: Cast::default(),
        lacks_types: false,
        unannotated: None,
    };
    let tally = stream.run(runtime.backend, resolve, &mut results)?;
    if results.cast.documents() > 0 {
        console::print(&written(&results.cast, arguments.to))?;
    }
    console::several("warning", &results.unannotated);
    if results.lacks_types {
        let source = if given { "input" } else { "model" };
        console::note(format_args!(
            "the {source} gives no entity types, so places and things that have a name are listed too"
        ));
    }
    tally.finish()
}

struct Results<'a> {
    arguments: &'a Arguments,
    /// Of all documents, or under `--out` of the current file's.
    cast: Cast,
    lacks_types: bool,
    /// The warning for the first document without given entities.
    unannotated: Option<String>,
}

impl Render for Results<'_> {
    fn document(&mut self, input: &Input, resolution: &Resolution) -> Result<Vec<u8>> {
        if self.arguments.given_entities && resolution.entities().is_empty() {
            self.unannotated.get_or_insert_with(|| {
                format!("{}: --given-entities finds no entities here", input.place())
            });
        }
        let mut members = resolution.cast();
        // Rows of different tables have the same ids.
        if matches!(input.format(), Format::Csv | Format::Tsv) {
            (members.iter_mut()).for_each(|member| member.documents = vec![input.place().into()]);
        }
        self.lacks_types |= members.iter().any(|member| member.entity_type.is_none());
        self.cast.add(members);
        Ok(Vec::new())
    }

    fn end(&mut self, _rest: Vec<u8>) -> Vec<u8> {
        match self.arguments.input.folder() {
            Some(_) => written(&std::mem::take(&mut self.cast), self.arguments.to).into(),
            None => Vec::new(),
        }
    }

    fn extension(&self) -> Option<&'static str> {
        Some(self.arguments.to.extension())
    }
}
