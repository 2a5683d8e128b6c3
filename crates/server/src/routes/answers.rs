//! Each route's own parameters, and what it answers.

use serde::Serialize;
use triad_data::{Format, Input, Writer};
use triad_resolver::{
    CastMember, ChunkOptions, DEFAULT_CHUNK_WORDS, DEFAULT_MIN_SCORE, Edit, Resolution,
    RewriteOptions, records,
};

use super::parameters::Parameters;
use super::reading::Given;
use crate::refusal::Refusal;

/// A record's own fields are repeated in each chunk, so a small request could ask for gigabytes.
/// The chunks may have so many bytes for each byte of the text, and a few megabytes more.
const CHUNK_BYTES_PER_BYTE: usize = 32;
const SPARE_CHUNK_BYTES: usize = 4 << 20;

/// It runs before the body is read, so that a bad parameter is refused at once.
pub(super) type Prepare = fn(&mut Parameters) -> Result<Task, Refusal>;

type Write = dyn FnOnce(&Input, Resolution) -> Result<String, Refusal> + Send;

pub(super) struct Task {
    pub given: Given,
    /// Whether a body without `from` may be any file, and not only a JSON record.
    pub guesses_format: bool,
    pub write: Box<Write>,
}

impl Task {
    fn new(given: Given, write: Box<Write>) -> Self {
        Self {
            given,
            guesses_format: false,
            write,
        }
    }
}

pub(super) fn resolve(parameters: &mut Parameters) -> Result<Task, Refusal> {
    let keeps_singletons = parameters.choice("singletons", &[("keep", true), ("drop", false)])?;
    let given = match parameters.switch("given-mentions")? {
        true => Given::Mentions,
        false => Given::Nothing,
    };
    let write = Box::new(move |input: &Input, resolution: Resolution| {
        let resolution = match keeps_singletons {
            Some(true) => resolution.with_singletons(),
            _ => resolution,
        };
        records::resolve(input, &resolution, &mut Writer::new(Format::Json))
            .map_err(Refusal::bad_input)
    });
    Ok(Task::new(given, write))
}

pub(super) fn rewrite(parameters: &mut Parameters) -> Result<Task, Refusal> {
    let (options, given) = rewriting(parameters)?;
    let write = Box::new(move |input: &Input, resolution: Resolution| {
        records::rewrite(input, &resolution, &options).map_err(Refusal::bad_input)
    });
    Ok(Task::new(given, write))
}

pub(super) fn chunk(parameters: &mut Parameters) -> Result<Task, Refusal> {
    let words = parameters.take("words")?.unwrap_or(DEFAULT_CHUNK_WORDS);
    let overlap = parameters.take("overlap")?.unwrap_or(0);
    let (rewriting, given) = rewriting(parameters)?;
    let options = ChunkOptions::new(words, overlap).map_err(Refusal::bad_input)?;
    let options = options.rewriting(rewriting);
    let write = Box::new(move |input: &Input, resolution: Resolution| {
        let limit = resolution.text().len() * CHUNK_BYTES_PER_BYTE + SPARE_CHUNK_BYTES;
        let lines = records::chunk(input, &resolution, &options).map_err(Refusal::bad_input)?;
        let mut array = String::from("[");
        for (index, line) in lines.enumerate() {
            array.extend([if index == 0 { "" } else { "," }, line.trim_end()]);
            if array.len() > limit {
                return Err(Refusal::bad_input(format!(
                    "the chunks would be over {limit} bytes: ask for more words or less overlap, \
                     or send fewer fields"
                )));
            }
        }
        Ok(array + "]\n")
    });
    Ok(Task::new(given, write))
}

fn rewriting(parameters: &mut Parameters) -> Result<(RewriteOptions, Given), Refusal> {
    let min_score = parameters.take("min-score")?.unwrap_or(DEFAULT_MIN_SCORE);
    let options = RewriteOptions::default().style(parameters.take("style")?.unwrap_or_default());
    let options = options.min_score(min_score).map_err(Refusal::bad_input)?;
    Ok(match parameters.switch("given-entities")? {
        true => (options, Given::Entities),
        false => (options, Given::Nothing),
    })
}

/// All that the page shows, from one run of the model. It is no part of the API.
#[derive(Serialize)]
struct View<'a> {
    /// What `triad resolve --to html` writes.
    report: String,
    sentences: usize,
    entities: usize,
    cast: Vec<CastMember>,
    text: &'a str,
    edits: Vec<Edit>,
}

pub(super) fn page(_: &mut Parameters) -> Result<Task, Refusal> {
    let write = Box::new(|input: &Input, resolution: Resolution| {
        let mut writer = Writer::new(Format::Html);
        let view = View {
            report: writer.annotate_with(input, &resolution.annotation()) + writer.ending(),
            sentences: resolution.document().sentences().len(),
            entities: resolution.entities().len(),
            cast: resolution.cast(),
            text: resolution.text(),
            edits: resolution.rewrite().edits,
        };
        serde_json::to_string(&view).map_err(Refusal::failure)
    });
    Ok(Task {
        guesses_format: true,
        ..Task::new(Given::Nothing, write)
    })
}
