//! Bounds on input, far above any real corpus, that keep time and memory linear in its size.

use crate::Cause;

/// The largest amount of something that a reader accepts.
#[derive(Clone, Copy)]
pub(crate) struct Limit {
    pub max: usize,
    pub unit: &'static str,
}

pub(crate) const FILE_BYTES: Limit = Limit {
    max: 1 << 30,
    unit: "bytes in a file, once unpacked",
};

/// A JSON line is a whole document, which may be a book.
pub(crate) const LINE_BYTES: Limit = Limit {
    max: 64 << 20,
    unit: "bytes in a line",
};

pub(crate) const OPEN_BRACKETS: Limit = Limit {
    max: 1_000,
    unit: "brackets open at once",
};

/// For formats without brackets. A writer repeats a word for each mention that holds it.
pub(crate) const OPEN_MENTIONS: Limit = Limit {
    max: 1_000,
    unit: "mentions that hold one word",
};

/// A sentence's speaker is copied to each of its words.
pub(crate) const NAME_BYTES: Limit = Limit {
    max: 1_000,
    unit: "bytes in a speaker or addressee",
};

pub(crate) const FOLDER_DEPTH: Limit = Limit {
    max: 32,
    unit: "levels of folders in a corpus",
};

pub(crate) const FOLDER_ENTRIES: Limit = Limit {
    max: 1_000_000,
    unit: "files and folders in a corpus",
};

pub(crate) const ZIP_MEMBERS: Limit = Limit {
    max: 10_000,
    unit: "members in a .docx file",
};

pub(crate) const XML_BYTES: Limit = Limit {
    max: 128 << 20,
    unit: "bytes in an XML part of a .docx file, once unpacked",
};

pub(crate) const XML_NODES: Limit = Limit {
    max: 4_000_000,
    unit: "nodes in an XML part of a .docx file",
};

pub(crate) const XML_DEPTH: Limit = Limit {
    max: 200,
    unit: "levels of nested elements in a .docx file",
};

impl Limit {
    pub fn check(self, count: usize) -> Result<(), Cause> {
        let Self { max: limit, unit } = self;
        if count > limit {
            return Err(Cause::OverLimit { limit, unit });
        }
        Ok(())
    }
}
