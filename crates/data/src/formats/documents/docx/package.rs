//! The zip archive of a Word file, and the XML parts in it.

use std::fmt::Display;
use std::io::{Cursor, Read, Write};

use roxmltree::ParsingOptions;
use zip::result::ZipResult;
use zip::{ZipArchive, ZipWriter};

use crate::Cause;
use crate::error::excerpt;
use crate::limits::{XML_BYTES, XML_NODES, ZIP_MEMBERS};

/// What starts the container of Office 97, which also holds any encrypted Office file.
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";

/// A member that tells another kind of zip archive, and what to say of it.
const OTHER_KINDS: [(&str, &str); 5] = [
    ("xl/workbook.xml", "an Excel workbook: save it as CSV"),
    (
        "ppt/presentation.xml",
        "a PowerPoint presentation: export its text",
    ),
    (
        "META-INF/container.xml",
        "an EPUB book: unzip it, and read its HTML",
    ),
    (
        "content.xml",
        "an OpenDocument file: save it as .docx or CSV",
    ),
    (
        "Index/Document.iwa",
        "an iWork file: export it as .docx or CSV",
    ),
];

pub(super) struct Package<'a>(ZipArchive<Cursor<&'a [u8]>>);

/// An XML member of the archive.
#[derive(Debug)]
pub(super) struct Part {
    /// Its place among the members.
    pub index: usize,
    pub name: String,
    pub xml: String,
}

fn damaged(problem: impl Display) -> Cause {
    Cause::Malformed(format!("the .docx file is damaged: {problem}"))
}

fn refusal(kind: &str) -> Cause {
    Cause::Malformed(format!("this is {kind}"))
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Cause> {
        if bytes.starts_with(COMPOUND_FILE) {
            let name = Vec::from_iter("EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes));
            return Err(refusal(
                match bytes.windows(name.len()).any(|at| at == name) {
                    true => "an encrypted Office file: save it without a password",
                    false => "a legacy Office file, such as a .doc: save it as .docx",
                },
            ));
        }
        if !bytes.starts_with(b"PK") {
            return Err(refusal("not a .docx file, which is a zip archive"));
        }
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        ZIP_MEMBERS.check(archive.len())?;
        let mut kinds = OTHER_KINDS.iter();
        match kinds.find(|(member, _)| archive.index_for_name(member).is_some()) {
            Some((_, kind)) => Err(refusal(kind)),
            None => Ok(Self(archive)),
        }
    }

    /// The part with the document's body.
    pub fn main_part(&mut self) -> Result<Part, Cause> {
        let part = match self.related("", "officeDocument")? {
            None => self.part("word/document.xml")?,
            found => found,
        };
        part.ok_or_else(|| refusal("a zip archive with no Word document in it: unzip it first"))
    }

    /// The part of some kind that the part `from` refers to. Only members of the archive are read.
    pub fn related(&mut self, from: &str, kind: &str) -> Result<Option<Part>, Cause> {
        let (folder, file) = from.split_at(from.rfind('/').map_or(0, |slash| slash + 1));
        let Some(relationships) = self.part(&format!("{folder}_rels/{file}.rels"))? else {
            return Ok(None);
        };
        let tree = relationships.parse()?;
        let target = tree.descendants().find_map(|node| {
            let (_, found) = node.attribute("Type")?.rsplit_once('/')?;
            node.attribute("Target").filter(|_| found == kind)
        });
        let name = target.map(|target| match target.strip_prefix('/') {
            Some(absolute) => absolute.to_owned(),
            None => format!("{folder}{}", target.trim_start_matches("./")),
        });
        name.map_or(Ok(None), |name| self.part(&name))
    }

    fn part(&mut self, name: &str) -> Result<Option<Part>, Cause> {
        let Some(index) = self.0.index_for_name(name) else {
            return Ok(None);
        };
        if self.0.by_index_raw(index).map_err(damaged)?.encrypted() {
            return Err(refusal(
                "an encrypted zip archive: save it without a password",
            ));
        }
        let member = self.0.by_index(index).map_err(damaged)?;
        XML_BYTES.check(usize::try_from(member.size()).unwrap_or(usize::MAX))?;
        let (name, mut xml) = (name.to_owned(), String::new());
        // The size that an archive states may be false.
        (member
            .take(XML_BYTES.max as u64 + 1)
            .read_to_string(&mut xml))
        .map_err(|error| damaged(format!("{}: {error}", excerpt(&name))))?;
        XML_BYTES.check(xml.len())?;
        Ok(Some(Part { index, name, xml }))
    }

    /// The archive with new content for the members at some places. The rest are copied as packed.
    pub fn replacing(mut self, parts: &[(usize, String)]) -> Result<Vec<u8>, Cause> {
        let mut copy = || -> ZipResult<Vec<u8>> {
            let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
            writer.set_raw_comment(self.0.comment().into())?;
            for index in 0..self.0.len() {
                let member = self.0.by_index_raw(index)?;
                match parts.iter().find(|(replaced, _)| *replaced == index) {
                    Some((_, xml)) => {
                        writer.start_file(member.name()?, member.options())?;
                        writer.write_all(xml.as_bytes())?;
                    }
                    None => writer.raw_copy_file(member)?,
                }
            }
            Ok(writer.finish()?.into_inner())
        };
        copy().map_err(damaged)
    }
}

impl Part {
    /// A DTD is refused, so no entity can expand or reach outside the file.
    pub fn parse(&self) -> Result<roxmltree::Document<'_>, Cause> {
        let options = ParsingOptions {
            allow_dtd: false,
            nodes_limit: XML_NODES.max as u32,
            ..ParsingOptions::default()
        };
        let name = excerpt(&self.name);
        roxmltree::Document::parse_with_options(&self.xml, options).map_err(|error| match error {
            roxmltree::Error::NodesLimitReached => Cause::OverLimit {
                limit: XML_NODES.max,
                unit: XML_NODES.unit,
            },
            roxmltree::Error::DtdDetected => {
                Cause::Malformed(format!("{name} has a DTD, which a .docx file may not have"))
            }
            _ => damaged(format!("{name}: {error}")),
        })
    }
}
