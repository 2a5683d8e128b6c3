//! The one corpus loader.

mod credit;
mod fingerprint;
mod folder;
mod gap;
mod gum;
pub mod labels;
mod left_out;
mod litbank;
mod locations;
mod one_split;
mod source;
mod split_files;

pub use gap::{Gap, Snippet};
pub use locations::Locations;
pub use one_split::CorpusSplit;
pub use source::CorpusSource;

use self::credit::Origin;
use self::split_files::Purpose;
use crate::formats::annotated::DocumentParser;
use crate::io::text;
use crate::split::{BySplit, Split};
use crate::{Document, Error};

/// The built-in corpus, in the order of [`Split::ALL`].
const SAMPLE: [&str; 3] = [
    include_str!("../../sample/train.conll"),
    include_str!("../../sample/dev.conll"),
    include_str!("../../sample/test.conll"),
];

fn sample_name(split: Split) -> String {
    format!("sample/{split}.conll")
}

/// Documents in three splits, no two of which share an id.
#[derive(Clone, Debug)]
pub struct Corpus {
    name: String,
    documents: BySplit<Vec<Document>>,
    notes: Vec<String>,
    origin: Origin,
}

impl Corpus {
    /// Finds and reads a corpus, downloading it if need be and if `locations` allows. No split is
    /// empty.
    pub fn load(source: &CorpusSource, locations: &Locations) -> Result<Self, Error> {
        source.load(locations, Purpose::Evaluation)
    }

    /// As [`load`](Self::load), but a path may also be one file, or a folder without splits. The
    /// test split may be empty, and without a dev split every tenth document is held out as one.
    pub fn load_for_training(source: &CorpusSource, locations: &Locations) -> Result<Self, Error> {
        source.load(locations, Purpose::Training)
    }

    /// As [`load_for_training`](Self::load_for_training), but nothing is held out, so the dev split
    /// may be empty too.
    pub fn load_without_holding_out(
        source: &CorpusSource,
        locations: &Locations,
    ) -> Result<Self, Error> {
        source.load(locations, Purpose::TrainingWithoutDev)
    }

    fn sample() -> Result<Self, Error> {
        let mut documents = BySplit::<Vec<Document>>::default();
        let mut parser = DocumentParser::default();
        for (split, content) in Split::ALL.into_iter().zip(SAMPLE) {
            let name = sample_name(split);
            documents[split] = parser.parse(&text::read(content.as_bytes(), &name)?, &name)?;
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

    /// Whether it marks mentions that corefer with nothing, beyond a few strays.
    pub fn marks_singletons(&self) -> bool {
        let train = self.split(Split::Train);
        let sizes = Vec::from_iter(
            train
                .iter()
                .flat_map(Document::clusters)
                .map(|cluster| cluster.len()),
        );
        sizes.iter().filter(|&&size| size == 1).count() * 100 > sizes.len()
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
