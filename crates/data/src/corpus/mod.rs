//! The one corpus loader.

mod credit;
mod fingerprint;
mod folder;
mod gum;
mod litbank;
mod locations;
mod plan;
mod source;
mod split;

pub use locations::Locations;
pub use source::CorpusSource;
pub use split::Split;

use self::credit::Origin;
use self::split::BySplit;
use crate::formats::DocumentIds;
use crate::{Document, Error, text};

/// Documents in three splits. No split is empty, and no two documents share an id.
#[derive(Clone, Debug)]
pub struct Corpus {
    name: String,
    documents: BySplit<Vec<Document>>,
    notes: Vec<String>,
    origin: Origin,
}

impl Corpus {
    /// Finds and reads a corpus, downloading it if need be and if `locations` allows.
    pub fn load(source: &CorpusSource, locations: &Locations) -> Result<Self, Error> {
        source.load(locations)
    }

    fn sample() -> Result<Self, Error> {
        let mut documents = BySplit::<Vec<Document>>::default();
        let mut ids = DocumentIds::default();
        for (split, content) in [
            (Split::Train, include_str!("../../sample/train.conll")),
            (Split::Dev, include_str!("../../sample/dev.conll")),
            (Split::Test, include_str!("../../sample/test.conll")),
        ] {
            let name = format!("sample/{split}.conll");
            documents[split] = ids.parse(&text::read(content.as_bytes(), &name)?, &name)?;
        }
        Ok(Self {
            name: "sample".into(),
            documents,
            notes: Vec::new(),
            origin: Origin::Sample,
        })
    }

    /// Its name, or the last component of its path.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The documents of a split, in an order that does not depend on the file system.
    pub fn split(&self, split: Split) -> &[Document] {
        &self.documents[split]
    }

    /// What the user should be told about how it was read, such as what was left out.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// One line on who made it and its licence, if the corpus is a known one.
    pub fn credit(&self) -> Option<&str> {
        self.origin.credit()
    }

    /// A credit line for one of its documents, if that text is known to be CC BY, in the public
    /// domain or this project's own, and so may be shown in a figure.
    pub fn quotable(&self, document: &Document) -> Option<String> {
        let is_ours = Split::ALL
            .iter()
            .any(|&split| self.split(split).contains(document));
        self.origin.quotation(document).filter(|_| is_ours)
    }

    /// The SHA-256, in hex, of its splits and of every layer of their documents.
    ///
    /// It does not depend on the corpus's path, or on its files' encodings and line endings.
    pub fn fingerprint(&self) -> String {
        fingerprint::of(self)
    }
}
