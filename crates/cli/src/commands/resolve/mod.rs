//! `triad resolve`.

mod view;

use std::io::{self, IsTerminal};

use anyhow::Result;
use clap::{ArgAction, Args};
use triad_data::{Format, Input, Span, Writer};
use triad_resolver::{Entity, Resolution};

use self::view::View;
use crate::arguments::{formats, one_of};
use crate::console;
use crate::models::arguments::{InputArguments, ModelArguments, RuntimeArguments};
use crate::models::stream::Stream;

const EXAMPLES: &str = r#"Examples:
  echo "Ilse sold her kayak." | triad resolve
  triad resolve notes/ > entities.jsonl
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
    /// Whether to output singletons (entities of one mention)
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
    let tally = stream.run(runtime.backend, resolve, |input, resolution| {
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

fn scored_spans(resolution: &Resolution) -> Vec<Vec<(Span, f32)>> {
    let spans = |entity: &Entity| {
        let mentions = entity.mentions.iter();
        (mentions.map(|mention| (mention.words, mention.score))).collect()
    };
    resolution.entities().iter().map(spans).collect()
}
