//! Word files: the body, its text boxes, and the footnotes and endnotes.

mod body;
mod package;

use std::collections::HashSet;

use self::body::TextElement;
use self::package::{Package, Part};
use super::prose::Prose;
use super::{Edit, edited};
use crate::Document;
use crate::document::escape_html;
use crate::error::ContentError;

/// A Word file, and where its prose lies in it.
#[derive(Debug)]
pub(crate) struct Docx {
    bytes: Vec<u8>,
    parts: Vec<(Part, Vec<TextElement>)>,
    document: Document,
}

impl Docx {
    /// Reads a `.docx`. A `.doc`, an encrypted file or another kind of archive is refused by name.
    pub fn read(bytes: Vec<u8>) -> Result<Self, ContentError> {
        let mut package = Package::open(&bytes)?;
        let main = package.main_part()?;
        let heading_styles = match package.related(&main.name, "styles")? {
            Some(styles) => body::heading_styles(styles.parse()?.root_element()),
            None => HashSet::new(),
        };
        let footnotes = package.related(&main.name, "footnotes")?;
        let endnotes = package.related(&main.name, "endnotes")?;
        let (mut prose, mut parts) = (Prose::default(), Vec::<(Part, _)>::new());
        for part in [Some(main), footnotes, endnotes].into_iter().flatten() {
            if parts.iter().all(|(read, _)| read.index != part.index) {
                let elements =
                    body::read(part.parse()?.root_element(), &heading_styles, &mut prose)?;
                parts.push((part, elements));
            }
        }
        let document = prose.into_document(String::new(), None);
        Ok(Self {
            bytes,
            parts,
            document,
        })
    }

    /// Its document, whose text is the prose, with an empty line between paragraphs.
    pub fn document(&self, id: String) -> Document {
        Document {
            id,
            ..self.document.clone()
        }
    }

    /// The file with the edits of its document. New words take the formatting of the first
    /// character that they replace.
    pub fn write(&self, edits: &[Edit]) -> Result<Vec<u8>, ContentError> {
        let layout = self.document.layout();
        let mut changed = Vec::new();
        for (Part { index, xml, .. }, elements) in &self.parts {
            let edit = |element: &TextElement| element.edit(xml, layout.text(), edits);
            let mut xml_edits = Vec::from_iter(elements.iter().filter_map(edit));
            xml_edits.sort_by_key(|(bytes, _)| bytes.start);
            if !xml_edits.is_empty() {
                changed.push((*index, edited(xml, 0..xml.len(), &xml_edits)));
            }
        }
        match changed.is_empty() {
            true => Ok(self.bytes.clone()),
            false => Ok(Package::open(&self.bytes)?.replacing(&changed)?),
        }
    }
}

impl TextElement {
    /// The edit of the XML that makes those of the prose, if any of them touches this element.
    fn edit(&self, xml: &str, prose: &str, edits: &[Edit]) -> Option<Edit> {
        let edits = &edits[edits.partition_point(|(old, _)| old.end <= self.prose.start)..];
        let edits = &edits[..edits.partition_point(|(old, _)| old.start < self.prose.end)];
        if edits.is_empty() {
            return None;
        }
        let text = edited(prose, self.prose.clone(), edits);
        let tag = &xml[self.element.start..self.content.start];
        // Without this, Word drops the spaces at the ends.
        let tag = match text.trim() != text && !tag.contains("xml:space") {
            true => format!("{} xml:space=\"preserve\">", tag.trim_end_matches('>')),
            false => tag.to_owned(),
        };
        let content = escape_html(&text).replace('\r', "&#13;");
        Some((self.element.start..self.content.end, tag + &content))
    }
}
