//! What is odd about input that can still be scored.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};
use triad_data::{Aligned, Entity, Mention, SourceDocument};

use crate::console;

/// A span in many entities costs their number squared.
const MOST_COPIES: usize = 100;

/// Gathered by kind, so that many of one kind do not hide another.
#[derive(Default)]
pub(crate) struct Warnings {
    words: Vec<String>,
    repeats: Vec<String>,
    faults: Vec<String>,
}

impl Warnings {
    /// The two documents over the same words, or `None` for a fault that [`Self::report`] names.
    pub fn align<'a>(
        &mut self,
        key: &'a SourceDocument,
        response: &'a SourceDocument,
    ) -> Option<Aligned<'a>> {
        let mut align = || -> Result<Aligned<'a>> {
            let aligned = key.align(response)?;
            self.words
                .extend(aligned.disagreement.as_ref().map(ToString::to_string));
            self.note_repeats(key, key.document().entities())?;
            let has_words = !response.document().words().is_empty();
            let own = if has_words {
                response.document().entities()
            } else {
                &aligned.response
            };
            self.note_repeats(response, own)?;
            Ok(aligned)
        };
        align()
            .map_err(|error| self.faults.push(error.to_string()))
            .ok()
    }

    pub fn report(self) -> Result<()> {
        console::several("error", &self.faults);
        ensure!(self.faults.is_empty(), "nothing was scored");
        console::several("warning", self.words);
        console::several("warning", self.repeats);
        Ok(())
    }

    fn note_repeats(&mut self, source: &SourceDocument, entities: &[Entity]) -> Result<()> {
        let mut copies = HashMap::new();
        for mention in entities.iter().flat_map(Entity::mentions) {
            let nodes = Vec::from_iter(mention.empty_nodes());
            let count = copies.entry((mention.parts(), nodes)).or_insert(0);
            *count += 1;
            match *count {
                2 => self.repeats.push(format!(
                    "{} is written more than once",
                    describe(source, mention)
                )),
                count if count > MOST_COPIES => {
                    bail!(
                        "{} is over the limit of {MOST_COPIES} copies",
                        describe(source, mention)
                    )
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn describe(source: &SourceDocument, mention: &Mention) -> String {
    let (file, document) = (source.file(), source.document());
    let line = mention
        .span()
        .map_or(source.line(), |span| source.line_of(span.start()));
    let what = match mention.span() {
        None => "a mention without words".into(),
        Some(span) if document.words().is_empty() => {
            format!("the mention [{}, {}]", span.start(), span.last())
        }
        Some(_) => format!("the mention `{}`", shortened(&document.quote(mention))),
    };
    format!("{file}:{line}: {what}")
}

/// Keeps both ends, since they are what tells two mentions apart.
pub(crate) fn shortened(text: &str) -> String {
    let ends = (
        text.char_indices().nth(20),
        text.char_indices().nth_back(19),
    );
    match ends {
        (Some((head, _)), Some((tail, _))) if head < tail => {
            format!("{}…{}", &text[..head], &text[tail..])
        }
        _ => text.to_owned(),
    }
}
