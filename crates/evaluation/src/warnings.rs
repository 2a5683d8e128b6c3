//! What is odd about input that can still be scored.

use std::collections::HashMap;

use triad_data::{Aligned, Entity, Mention, SourceDocument};

use crate::heads::Headless;
use crate::{Diagnostics, Error, Level, shortened};

/// How often one side may have one mention. A span in many entities costs their number squared.
pub const MOST_COPIES: usize = 100;

/// Gathered by kind, so that many of one kind do not hide another.
#[derive(Default)]
pub(crate) struct Warnings {
    words: Vec<String>,
    repeats: Vec<String>,
    heads: Option<String>,
    errors: Vec<String>,
}

impl Warnings {
    /// The two documents over the same words, or `None` for an error that [`Self::report`] names.
    pub fn align<'a>(
        &mut self,
        key: &'a SourceDocument,
        response: &'a SourceDocument,
    ) -> Option<Aligned<'a>> {
        let mut align = || -> Result<Aligned<'a>, String> {
            let aligned = key.align(response).map_err(|error| error.to_string())?;
            self.words
                .extend(aligned.disagreement.as_ref().map(ToString::to_string));
            self.note_repeats(key, key.document().entities())?;
            let has_words = !response.document().words().is_empty();
            let entities = if has_words {
                response.document().entities()
            } else {
                &aligned.response
            };
            self.note_repeats(response, entities)?;
            Ok(aligned)
        };
        align().map_err(|error| self.errors.push(error)).ok()
    }

    /// One warning is enough, since a file that lacks one head usually lacks them all.
    pub fn note_headless(&mut self, mention: &Headless) {
        self.heads.get_or_insert_with(|| mention.warning());
    }

    pub fn report(self, diagnostics: &mut Diagnostics) -> Result<(), Error> {
        if !self.errors.is_empty() {
            diagnostics.add(Level::Error, self.errors);
            return Err(Error::Faults);
        }
        diagnostics.add(Level::Warning, self.words);
        diagnostics.add(Level::Warning, self.repeats);
        diagnostics.add(Level::Warning, self.heads);
        Ok(())
    }

    fn note_repeats(&mut self, source: &SourceDocument, entities: &[Entity]) -> Result<(), String> {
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
                    let mention = describe(source, mention);
                    return Err(format!(
                        "{mention} is over the limit of {MOST_COPIES} copies"
                    ));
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
