//! CoNLL-U with CorefUD entities.

pub(crate) mod entity_ids;
mod mentions;
pub(crate) mod patch;
mod row;
mod sentence;
pub(crate) mod source;
mod spacing;
pub(crate) mod write;

use std::mem;

use self::mentions::{EntityFields, Mentions};
use self::row::{Id, Row};
use self::sentence::Sentence;
use super::{ParsedDocument, joined};
use crate::document::{known, layer, tag_layer};
use crate::error::ContentError;
use crate::limits::NAME_BYTES;
use crate::{Cause, Dependency, Document, EmptyNode};

/// Whether a file that starts with this line is CoNLL-U.
pub(super) fn is_opening(line: &str) -> bool {
    match comment(line) {
        Some((key, _)) => matches!(key, "newdoc" | "newdoc id" | "global.Entity" | "sent_id"),
        None => Row::new(1, line).is_ok_and(|row| row.is_typical()),
    }
}

pub(super) fn parse(text: &str) -> Result<Vec<ParsedDocument>, ContentError> {
    let mut parser = Parser::default();
    for (line, content) in lines(text) {
        let content = content.trim();
        if let Some((key, value)) = comment(content) {
            parser.comment(line, key, value)?;
        } else if !content.is_empty() {
            parser.row(Row::new(line, content)?)?;
        }
    }
    if let Some(line) = parser.next.announced_at {
        return Err(Cause::Truncated("this sentence has no words".into()).at(line));
    }
    parser.finish_document()?;
    Ok(parser.documents)
}

/// The numbered lines. A row and the next file's first comment that is joined to it are two.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    joined::lines(text, |line| {
        let misc = line.rfind('\t').unwrap_or(0);
        let marks = line[misc..].match_indices('#').map(|(at, _)| misc + at);
        let is_row = line
            .trim_start()
            .starts_with(|first: char| first.is_ascii_digit());
        (marks.take_while(|_| is_row)).find(|&at| opens_file(&line[at..]))
    })
}

/// Whether a text starts with one of the comments that a file starts with.
fn opens_file(text: &str) -> bool {
    let keys = [
        "newdoc",
        "newpar",
        "sent_id",
        "text =",
        "global.",
        "meta::",
        "generator =",
    ];
    let rest = text.strip_prefix("# ");
    text.starts_with("#newdoc")
        || rest.is_some_and(|rest| keys.iter().any(|key| rest.starts_with(key)))
}

/// The two sides of `# key = value`.
fn comment(line: &str) -> Option<(&str, &str)> {
    let comment = line.strip_prefix('#')?;
    let (key, value) = comment.split_once('=').unwrap_or((comment, ""));
    Some((key.trim(), value.trim()))
}

fn is_new_document(key: &str) -> bool {
    matches!(key, "newdoc" | "newdoc id" | "newdoc_id")
}

#[derive(Default)]
struct Parser<'a> {
    documents: Vec<ParsedDocument>,
    /// `# global.Entity` holds until the next one, across documents.
    fields: EntityFields,
    current: Option<ParsedDocument>,
    sentences: Vec<Sentence<'a>>,
    /// The sentence that the latest comments describe, before its first row.
    next: Sentence<'a>,
}

impl<'a> Parser<'a> {
    fn comment(&mut self, line: usize, key: &str, value: &'a str) -> Result<(), ContentError> {
        if matches!(key, "speaker" | "addressee") {
            NAME_BYTES
                .check(value.len())
                .map_err(|cause| cause.at(line))?;
        }
        match key {
            _ if is_new_document(key) => {
                self.finish_document()?;
                self.document(line).id = value.to_owned();
            }
            "global.Entity" => self.fields = EntityFields::new(value, line)?,
            "meta::genre" => self.document(line).genre = known(value),
            "meta::title" => self.document(line).provenance.title = known(value),
            "meta::author" => self.document(line).provenance.author = known(value),
            "meta::sourceURL" => self.document(line).provenance.url = known(value),
            "sent_id" | "text" => self.next.announced_at = Some(line),
            "newpar" | "newpar id" => self.next.starts_paragraph = true,
            "speaker" => self.next.speaker = value,
            "addressee" => self.next.addressee = value,
            _ => {}
        }
        Ok(())
    }

    /// Sentences are told apart by their numbering, so a stray or missing blank line is harmless.
    fn row(&mut self, row: Row<'a>) -> Result<(), ContentError> {
        self.document(row.line);
        match self.sentences.last_mut() {
            Some(sentence) if self.next.announced_at.is_none() && sentence.continues_with(&row) => {
                sentence.push(row)
            }
            _ => {
                let mut sentence = mem::take(&mut self.next);
                sentence.entity_fields = self.fields;
                sentence.push(row)?;
                self.sentences.push(sentence);
                Ok(())
            }
        }
    }

    fn document(&mut self, line: usize) -> &mut Document {
        let document = || ParsedDocument::new(line, Document::empty(String::new()));
        &mut self.current.get_or_insert_with(document).document
    }

    fn finish_document(&mut self) -> Result<(), ContentError> {
        if let Some(mut parsed) = self.current.take() {
            let sentences = mem::take(&mut self.sentences);
            fill(&mut parsed.document, &sentences)?;
            let words = sentences.iter().flat_map(Sentence::words);
            parsed.word_lines = words.map(|row| row.line).collect();
            // Comments before the first `# newdoc` make no document.
            if !(parsed.document.id.is_empty() && parsed.document.words.is_empty()) {
                self.documents.push(parsed);
            }
        }
        Ok(())
    }
}

fn fill(document: &mut Document, sentences: &[Sentence]) -> Result<(), ContentError> {
    let mut dependencies = Vec::new();
    for (index, sentence) in sentences.iter().enumerate() {
        sentence.check_complete()?;
        dependencies.extend(sentence.dependencies(document.words.len())?);
        document.push_sentence(sentence.words().map(|row| row.form.to_owned()));
        let empty_nodes = sentence.nodes().filter_map(|row| match row.id {
            Id::Empty(id) => Some(EmptyNode {
                sentence: index,
                id: id.to_owned(),
                dependencies: row.enhanced_dependencies(),
            }),
            _ => None,
        });
        document.empty_nodes.extend(empty_nodes);
    }
    fill_word_layers(document, sentences);
    if let Some(layout) = spacing::layout(sentences) {
        document.set_layout(layout);
    }
    let dependencies: Option<Vec<_>> = dependencies.into_iter().collect();
    // Text that was never parsed has every word on the root, without a relation.
    let is_parsed = |arc: &Dependency| arc.governor.is_some() || arc.relation != "_";
    document.dependencies = dependencies.filter(|tree| tree.iter().any(is_parsed));
    let mut mentions = Mentions::new(document.dependencies());
    for sentence in sentences {
        for row in sentence.nodes() {
            mentions.read(row, sentence.entity_fields)?;
        }
    }
    document.entities = mentions.finish()?;
    Ok(())
}

fn fill_word_layers(document: &mut Document, sentences: &[Sentence]) {
    let column = |get: for<'a> fn(&Sentence<'a>, &Row<'a>) -> &'a str| -> Vec<_> {
        let values = sentences
            .iter()
            .flat_map(|sentence| sentence.words().map(move |row| get(sentence, row)));
        values.map(known).collect()
    };
    let filled = |tags: &[Option<String>]| tags.iter().flatten().count();
    let (xpos, upos) = (column(|_, row| row.xpos), column(|_, row| row.upos));
    document.tags = tag_layer(if filled(&xpos) >= filled(&upos) {
        xpos
    } else {
        upos
    });
    document.speakers = layer(column(|sentence, _| sentence.speaker));
    document.addressees = layer(column(|sentence, _| sentence.addressee));
}
