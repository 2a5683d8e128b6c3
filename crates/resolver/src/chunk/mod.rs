//! Cutting a text into chunks for retrieval, each of which says who and what it is about.
//!
//! `boundaries` ranks the places between words, `pieces` carries them over to the source, and `cut`
//! chooses among them. `rewrite` puts in the names.

mod boundaries;
mod cut;
mod options;
mod pieces;

use std::collections::HashSet;
use std::ops::Range;

use serde::Serialize;
use sha2::{Digest, Sha256};
use triad_data::{CodePoint, EntityType};

pub use self::options::{ChunkOptions, ChunkSizeError, DEFAULT_CHUNK_WORDS};
use crate::rewrite::{Editor, Reference, Words, edited};
use crate::{Edit, Resolution};

/// A part of a text, and the same part with the names that it lacks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Chunk {
    /// Where it starts in the text, in code points.
    pub start: CodePoint,
    /// The place after its last code point.
    pub end: CodePoint,
    /// What the text has there.
    pub text: String,
    /// That text, with a name at the first reference to each entity that it does not name.
    pub rewritten: String,
    /// The entities that it mentions, in the order of their first mentions in it.
    pub entities: Vec<ChunkEntity>,
    /// Its place among the text's chunks, counted from 1.
    #[serde(skip)]
    pub number: usize,
    /// What turns `text` into `rewritten`, with offsets into the whole text.
    #[serde(skip)]
    pub edits: Vec<Edit>,
    /// Where it is, for slicing the text in Rust.
    #[serde(skip)]
    pub bytes: Range<usize>,
}

/// An [`Entity`](crate::Entity) that a chunk mentions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ChunkEntity {
    /// The entity's id, which is the same in every chunk of a text.
    pub id: usize,
    /// Its name in the whole text.
    pub name: String,
    /// Its type, unless the model has no type head.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub entity_type: Option<EntityType>,
}

impl Chunk {
    /// An id such as `notes.md#3-5f1d09c2`: the document's id, the chunk's number, and a hash of its
    /// text, which tells apart documents that have the same id.
    pub fn id(&self, document: &str) -> String {
        let hash = Sha256::digest(&self.text);
        let hash = u32::from_be_bytes([hash[0], hash[1], hash[2], hash[3]]);
        format!("{document}#{}-{hash:08x}", self.number)
    }
}

impl Resolution {
    /// Cuts the text into chunks of at most [`DEFAULT_CHUNK_WORDS`] words, at headings, paragraphs
    /// and sentences. A text of white space has none.
    pub fn chunks(&self) -> Vec<Chunk> {
        self.chunks_with(&ChunkOptions::default())
    }

    /// The [`chunks`](Self::chunks) of another size, with an overlap, or rewritten otherwise.
    ///
    /// ```
    /// use triad_resolver::{ChunkOptions, Document, Resolution, Span};
    ///
    /// let document = Document::builder("mill")
    ///     .sentence(["Acme", "bought", "a", "mill"])
    ///     .sentence(["The", "company", "doubled", "its", "output"])
    ///     .entity([Span::new(0, 1), Span::new(4, 6), Span::new(7, 8)])
    ///     .build()?;
    /// let chunks = Resolution::of_annotation(document).chunks_with(&ChunkOptions::new(5, 0)?);
    /// assert_eq!(chunks[1].text, "The company doubled its output");
    /// assert_eq!(chunks[1].rewritten, "Acme doubled its output");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn chunks_with(&self, options: &ChunkOptions) -> Vec<Chunk> {
        let (text, words) = (self.text(), Words::new(&self.document, &self.layout));
        let editor = Editor::new(&words, self.entities(), &options.rewriting);
        let references = Reference::all(self.entities());
        let chunk = |(number, bytes): (usize, Range<usize>)| {
            let [first, end] = [bytes.start, bytes.end]
                .map(|byte| references.partition_point(|one| one.mention.bytes.start < byte));
            let edits = editor.first_references(&bytes, &references[first..end]);
            let entities = entities(&references[first..end]);
            let [start, end] = editor.offsets.code_points(&bytes);
            Chunk {
                start,
                end,
                text: text[bytes.clone()].to_owned(),
                rewritten: edited(text, bytes.clone(), &edits),
                entities,
                number,
                edits,
                bytes,
            }
        };
        let pieces = pieces::pieces(&self.document, &self.layout);
        (1..).zip(cut::cut(&pieces, options)).map(chunk).collect()
    }
}

fn entities(references: &[Reference]) -> Vec<ChunkEntity> {
    let mut seen = HashSet::new();
    let first = references.iter().filter(|one| seen.insert(one.entity.id));
    let entity = |Reference { entity, .. }: &Reference| ChunkEntity {
        id: entity.id,
        name: entity.name.clone(),
        entity_type: entity.entity_type,
    };
    first.map(entity).collect()
}
