//! `triad resolve`.

mod view;

use anyhow::Result;
use clap::{ArgAction, Args};
use triad_data::{Annotation, Format, Input, Writer};
use triad_resolver::{Resolution, records};

use self::view::View;
use crate::arguments::{formats, one_of};
use crate::console;
use crate::models::arguments::{InputArguments, ModelArguments, RuntimeArguments};
use crate::models::stream::{Render, Stream};

const EXAMPLES: &str = r#"Examples:
  echo "Ilse sold her kayak." | triad resolve
  triad resolve notes/ > entities.jsonl
  triad resolve tickets.csv --field body
  triad resolve story.txt --model accurate --to html > story.html

More: docs/guide/resolving.md"#;

/// Find the mentions in a text, and cluster them into entities
///
/// A terminal shows the text with its entities marked, and a pipe or file gets JSON lines. The first
/// use of a model downloads its encoder.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    pub input: InputArguments,
    /// The output format [default: text on a terminal, otherwise json]
    #[arg(long, value_name = "FORMAT", value_parser = formats(Format::is_written))]
    to: Option<Format>,
    /// Whether to output singletons (entities of one mention). One that says a quotation is always
    /// kept, except in conll, conllu and e2e
    #[arg(long = "singletons", value_name = "SINGLETONS", default_value = "drop",
          action = ArgAction::Set, value_parser = one_of([("keep", true), ("drop", false)]))]
    keeps_singletons: bool,
    /// Skip mention detection, and link the gold mentions that the input marks. A dyad or triad
    /// model needs this
    #[arg(long)]
    given_mentions: bool,
    #[command(flatten)]
    model: ModelArguments,
    #[command(flatten)]
    pub runtime: RuntimeArguments,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let (given, runtime) = (arguments.given_mentions, &arguments.runtime);
    let stream = Stream::new(&arguments.input, given)?;
    let options = arguments.model.options(runtime)?;
    let resolver = options.keep_singletons(arguments.keeps_singletons).open()?;
    if !given {
        resolver.require_mention_detection()?;
    }

    let mut results = Results::new(arguments, stream.joins_files());
    let resolve = move |input: &Input| match given {
        true => resolver.link_mentions(input.document().clone()),
        false => resolver.resolve_document(input.document().clone()),
    };
    let tally = stream.run(runtime.backend, resolve, &mut results)?;
    let Results { format, writer, .. } = &results;
    console::print(writer.ending())?;
    console::several("warning", &results.unannotated);
    if !writer.losses().is_empty() {
        let (format, losses) = (format.name(), writer.losses());
        console::note(format_args!("the {format} output cannot hold: {losses}"));
    }
    tally.finish()
}

struct Results<'a> {
    arguments: &'a Arguments,
    format: Format,
    writer: Writer,
    view: View,
    /// The warning for the first document without mentions to link.
    unannotated: Option<String>,
}

impl<'a> Results<'a> {
    fn new(arguments: &'a Arguments, joins_files: bool) -> Self {
        let format = arguments
            .to
            .unwrap_or(match arguments.input.writes_to_terminal() {
                true => Format::Text,
                false => Format::Json,
            });
        Self {
            arguments,
            format,
            writer: match joins_files {
                true => Writer::new(format).joining(),
                false => Writer::new(format),
            },
            view: View::new(&arguments.input, joins_files),
            unannotated: None,
        }
    }

    /// A speaker of one mention is kept only for its quotations, which a scorer's formats lack.
    fn annotation(&self, resolution: &Resolution) -> Annotation {
        let mut annotation = resolution.annotation();
        if !self.arguments.keeps_singletons && self.format != Format::Html {
            annotation.quotations = None;
            annotation.remove_singletons();
        }
        annotation
    }
}

impl Render for Results<'_> {
    fn document(&mut self, input: &Input, resolution: &Resolution) -> Result<Vec<u8>> {
        if self.arguments.given_mentions && input.document().entities().is_empty() {
            self.unannotated.get_or_insert_with(|| {
                let place = input.place();
                format!("{place}: --given-mentions finds no mentions here to link")
            });
        }
        let text = match self.format {
            Format::Text => self.view.document(input, resolution),
            Format::Json => {
                (self.view).shown(&records::resolve(input, resolution, &mut self.writer)?)
            }
            _ => {
                let annotation = self.annotation(resolution);
                (self.view).shown(&self.writer.annotate_with(input, &annotation))
            }
        };
        Ok(text.into())
    }

    fn end(&mut self, _rest: Vec<u8>) -> Vec<u8> {
        if self.arguments.input.folder().is_none() {
            return Vec::new();
        }
        let ending = self.writer.ending();
        self.writer.restart();
        self.view.restart();
        ending.into()
    }

    fn extension(&self) -> Option<&'static str> {
        Some(self.format.extension())
    }
}
