//! Reading a key and its responses, and finding each document's counterpart.

use std::collections::HashMap;
use std::path::Path;
use std::thread;

use anyhow::{Result, ensure};
use triad_data::{ClusterField, Format, Reader, SourceDocument};

use crate::{console, input};

/// The documents of a key or a response.
pub(crate) struct Side {
    pub name: String,
    pub documents: Vec<SourceDocument>,
    pub is_conllu: bool,
    /// The files of its folder that hold no documents.
    skipped: Vec<String>,
    doubts: Vec<String>,
    faults: Vec<String>,
}

/// Reads the key and each response, side by side. Any broken file means no score.
pub(crate) fn read(key: &Path, responses: &[&Path]) -> Result<(Side, Vec<Side>)> {
    let (key, responses) = thread::scope(|scope| {
        let start = |&path| scope.spawn(move || Side::read(path, ClusterField::Predicted));
        let readers: Vec<_> = responses.iter().map(start).collect();
        let key = Side::read(key, ClusterField::Gold);
        let results = readers
            .into_iter()
            .map(|reader| reader.join().expect("readers do not panic"));
        (key, results.collect::<Result<Vec<_>>>())
    });
    let (key, responses) = (key?, responses?);
    let sides = || std::iter::once(&key).chain(&responses);
    console::several("note", sides().flat_map(|side| &side.skipped));
    console::several("warning", sides().flat_map(|side| &side.doubts));
    console::several("error", sides().flat_map(|side| &side.faults));
    ensure!(
        sides().all(|side| side.faults.is_empty()),
        "nothing was scored"
    );
    for side in sides() {
        ensure!(
            !side.documents.is_empty(),
            "{}: the folder holds no documents",
            side.name
        );
    }
    Ok((key, responses))
}

impl Side {
    fn read(path: &Path, field: ClusterField) -> Result<Self> {
        let mut side = Self {
            name: path.display().to_string(),
            documents: Vec::new(),
            is_conllu: true,
            skipped: Vec::new(),
            doubts: Vec::new(),
            faults: Vec::new(),
        };
        let (mut has_preferred, mut lacking) = (false, Vec::new());
        for file in input::files(path)? {
            match file.read(Reader::default().preferring(field)) {
                Ok(Some(source)) => {
                    side.is_conllu &= source.format() == Format::Conllu;
                    side.doubts.extend(source.doubts());
                    match source.cluster_field() {
                        Some(read) if read != field => lacking.push(place(&source.documents()[0])),
                        read => has_preferred |= read.is_some(),
                    }
                    side.documents.extend(source.into_documents());
                }
                Ok(None) => side.skipped.push(file.skipped()),
                Err(error) => side.faults.push(error.to_string()),
            }
        }
        // A file without its prediction would be scored by its echo of the key.
        let lacks = |place| {
            format!(
                "{place}: there is no `{}`, though other files have it",
                field.name()
            )
        };
        side.faults
            .extend(lacking.iter().filter(|_| has_preferred).map(lacks));
        let mut firsts = HashMap::new();
        for source in &side.documents {
            let id = source.document().id();
            side.faults.extend(firsts.insert(id, source).map(|first| {
                format!(
                    "{}: duplicate document id `{id}`, first used at {}",
                    place(source),
                    place(first)
                )
            }));
        }
        Ok(side)
    }
}

/// The file and line at which a document starts.
pub(crate) fn place(source: &SourceDocument) -> String {
    format!("{}:{}", source.file(), source.line())
}

/// A response's documents, in the order of the key's.
pub(crate) struct Pairing<'a> {
    pub partners: Vec<Option<&'a SourceDocument>>,
    pub only_in_key: Vec<&'a SourceDocument>,
    pub only_in_response: Vec<&'a SourceDocument>,
}

impl<'a> Pairing<'a> {
    /// Pairs by id, then an id with its own part 0. If that pairs nothing and one side's documents
    /// have no names, pairs by order.
    pub fn new(key: &'a Side, response: &'a Side) -> Self {
        let id = |source: &'a SourceDocument| source.document().id();
        let mut free: HashMap<&str, _> = response.documents.iter().map(|at| (id(at), at)).collect();
        let mut partners: Vec<_> = key.documents.iter().map(|at| free.remove(id(at))).collect();
        for (source, partner) in key.documents.iter().zip(&mut partners) {
            *partner = partner
                .or_else(|| free.remove(format!("{}_0", id(source)).as_str()))
                .or_else(|| free.remove(id(source).strip_suffix("_0")?));
        }
        let is_unnamed = |side: &Side| !side.documents.iter().any(SourceDocument::is_named);
        let lengths = [key.documents.len(), response.documents.len()];
        if lengths == [free.len(); 2] && (is_unnamed(key) || is_unnamed(response)) {
            partners = response.documents.iter().map(Some).collect();
            free.clear();
        }
        let alone = key
            .documents
            .iter()
            .zip(&partners)
            .filter(|(_, at)| at.is_none());
        Self {
            only_in_key: alone.map(|(source, _)| source).collect(),
            only_in_response: response
                .documents
                .iter()
                .filter(|at| free.contains_key(id(at)))
                .collect(),
            partners,
        }
    }

    pub fn is_complete(&self) -> bool {
        self.only_in_key.is_empty() && self.only_in_response.is_empty()
    }

    /// Names each document that has no counterpart.
    pub fn report(&self, level: &str, key: &Side, response: &Side) {
        let lacks = |documents: &[&SourceDocument], role: &str, side: &Side| {
            let message = |source: &&SourceDocument| {
                let (place, id) = (place(source), source.document().id());
                format!(
                    "{place}: the document `{id}` is missing from the {role}, {}",
                    side.name
                )
            };
            console::several(level, documents.iter().map(message));
        };
        lacks(&self.only_in_key, "response", response);
        lacks(&self.only_in_response, "key", key);
    }
}
