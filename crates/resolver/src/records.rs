//! The JSON lines of `resolve`, `rewrite` and `chunk`, which the command and the server both write.
//!
//! This module is public only so that Triad's other crates can use it. Each function refuses a
//! record that would lose a field of its own.

use serde::Serialize;
use serde::de::IgnoredAny;
use serde_json::{Deserializer, json};
use triad_data::{Error, Input, Writer};

use crate::{Chunk, ChunkOptions, Edit, Resolution, RewriteOptions};

/// A record's field of more bytes is not repeated in each of its chunks.
const MAX_REPEATED_BYTES: usize = 4096;
/// Those of a chunk's line, after its `id`.
const CHUNK_FIELDS: [&str; 6] = ["document", "start", "end", "text", "rewritten", "entities"];

/// The line of `triad resolve`. The `writer` is one of JSON, and counts what the line cannot hold.
pub fn resolve(
    input: &Input,
    resolution: &Resolution,
    writer: &mut Writer,
) -> Result<String, Error> {
    input.check_fields(&["text", "entities"])?;
    Ok(writer.annotate_with(input, &resolution.annotation()))
}

/// The line of `triad rewrite --to json`.
pub fn rewrite(
    input: &Input,
    resolution: &Resolution,
    options: &RewriteOptions,
) -> Result<String, Error> {
    #[derive(Serialize)]
    struct Line<'a> {
        text: &'a str,
        rewritten: &'a str,
        edits: &'a [Edit],
    }

    input.check_fields(&["text", "rewritten", "edits"])?;
    let new = resolution.rewrite_with(options);
    Ok(input.json_line(&Line {
        text: resolution.text(),
        rewritten: &new.text,
        edits: &new.edits,
    }))
}

/// The lines of `triad chunk`. Each ends with the record's other fields, which a search may filter by.
pub fn chunk(
    input: &Input,
    resolution: &Resolution,
    options: &ChunkOptions,
) -> Result<impl Iterator<Item = String> + use<>, Error> {
    let (record, id) = (
        input.json_line(&json!({})),
        input.document().id().to_owned(),
    );
    let (mut document, mut repeated) = (String::new(), String::new());
    for (name, value) in fields(&record) {
        let is_text = matches!(&*name, "utterances" | "messages") && value.starts_with('[')
            || serde_json::from_str::<String>(value).is_ok_and(|text| text == resolution.text());
        match name.as_str() {
            "id" => document = value.to_owned(),
            _ if is_text => {}
            "quotations" if input.document().quotations().is_some() => {}
            name if CHUNK_FIELDS.contains(&name) => input.check_fields(&[name])?,
            _ if value.len() > MAX_REPEATED_BYTES => {}
            name => repeated += &format!(",{}:{value}", json!(name)),
        }
    }
    let line = move |chunk: Chunk| {
        let own = serde_json::to_string(&chunk).expect("a chunk has only strings and numbers");
        let (id, own) = (json!(chunk.id(&id)), &own[1..own.len() - 1]);
        format!("{{\"id\":{id},\"document\":{document},{own}{repeated}}}\n")
    };
    Ok(resolution.chunks_with(options).into_iter().map(line))
}

/// The names and values in a line of [`Input::json_line`]. A value stays as it was written, since
/// parsing would round a long number.
fn fields(line: &str) -> impl Iterator<Item = (String, &str)> {
    let mut rest = line;
    std::iter::from_fn(move || {
        // A brace or a comma comes before the name, and a colon after it.
        let mut names = Deserializer::from_str(rest.get(1..)?).into_iter::<String>();
        let name = names.next()?.ok()?;
        rest = rest.get(names.byte_offset() + 2..)?;
        let mut values = Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        values.next()?.ok()?;
        let value;
        (value, rest) = rest.split_at(values.byte_offset());
        Some((name, value))
    })
}
