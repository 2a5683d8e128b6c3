//! `triad chunk`.

use anyhow::Result;
use clap::Args;
use triad_data::{Format, Input};
use triad_resolver::{ChunkOptions, ChunkSizeError, DEFAULT_CHUNK_WORDS, Resolution, records};

use super::rewrite::RewritingArguments;
use crate::console;
use crate::models::arguments::{InputArguments, ModelArguments, RuntimeArguments};
use crate::models::stream::{Render, Stream};

const EXAMPLES: &str = "Examples:
  triad chunk handbook.md > chunks.jsonl
  triad chunk notes/ --words 120 --overlap 30
  triad chunk tickets.csv --field body

More: docs/guide/chunking.md";

/// Cut documents into chunks for retrieval, each of which names who and what it is about
///
/// Each document is resolved whole, and cut at headings, paragraphs and sentences. A chunk is a JSON
/// line with its text, its entities, and a rewritten text in which the first reference to each
/// entity has the name that the chunk lacks.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    pub input: InputArguments,
    /// The most words in a chunk, counted between white space
    #[arg(long, value_name = "N", default_value_t = DEFAULT_CHUNK_WORDS,
          allow_negative_numbers = true)]
    words: usize,
    /// Repeat whole sentences of up to this many words from the chunk before
    #[arg(
        long,
        value_name = "N",
        default_value_t = 0,
        allow_negative_numbers = true
    )]
    overlap: usize,
    #[command(flatten)]
    rewriting: RewritingArguments,
    #[command(flatten)]
    model: ModelArguments,
    #[command(flatten)]
    pub runtime: RuntimeArguments,
}

impl Arguments {
    pub fn size(&self) -> Result<ChunkOptions, ChunkSizeError> {
        ChunkOptions::new(self.words, self.overlap)
    }
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let (given, runtime) = (arguments.rewriting.given_entities, &arguments.runtime);
    let mut lines = Lines {
        options: arguments.size()?.rewriting(arguments.rewriting.options()?),
        is_shown: arguments.input.writes_to_terminal(),
    };
    let stream = Stream::new(&arguments.input, given)?;
    let resolve = arguments.model.resolver_unless(given, runtime)?;
    stream.run(runtime.backend, resolve, &mut lines)?.finish()
}

struct Lines {
    options: ChunkOptions,
    /// Whether they go to a terminal.
    is_shown: bool,
}

impl Render for Lines {
    fn document(&mut self, input: &Input, resolution: &Resolution) -> Result<Vec<u8>> {
        let lines = String::from_iter(records::chunk(input, resolution, &self.options)?);
        Ok(match self.is_shown {
            true => console::for_stdout(&lines).into(),
            false => lines.into(),
        })
    }

    fn end(&mut self, _rest: Vec<u8>) -> Vec<u8> {
        Vec::new()
    }

    fn extension(&self) -> Option<&'static str> {
        Some(Format::Json.extension())
    }
}
