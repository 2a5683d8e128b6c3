//! The training documents of one corpus.

use std::borrow::Cow;
use std::collections::HashMap;

use burn::tensor::Device;
use serde_json::Value;
use triad_data::{Corpus, Document, Gap, Locations, Split};
use triad_fetch::Fetcher;
use triad_models::{
    EmbeddingTables, EncodedDocument, Model, ModelFiles, Predictor, Scheme, map_documents,
};

use super::augmentation::{Augmentation, rebuild};
use crate::Error;
use crate::config::{AuxiliaryCorpus, DataConfig, GAP};

#[derive(Default)]
pub(crate) struct Dataset {
    pub(crate) documents: Vec<Document>,
    /// A second annotation of each document, for the mention loss, or none at all.
    more_mentions: Vec<Document>,
    scheme: Option<Scheme>,
    /// Whether only some mentions are annotated.
    is_partial: bool,
    lacks_singletons: bool,
}

impl Dataset {
    pub(crate) fn new(documents: Vec<Document>) -> Self {
        Self {
            documents,
            ..Self::default()
        }
    }

    /// Reads an auxiliary corpus's training split, and notes its source in `provenance`.
    pub(crate) fn read(
        auxiliary: &AuxiliaryCorpus,
        data: &DataConfig,
        locations: &Locations,
        provenance: &mut Value,
    ) -> Result<Self, Error> {
        let name = auxiliary.corpus.as_str();
        let mut documents: Vec<Document> = if name == GAP {
            provenance["credit"] = Gap::CREDIT.into();
            let gap = Gap::load(locations)?;
            let snippets = gap.split(Split::Train).iter();
            snippets.map(|snippet| snippet.document.clone()).collect()
        } else {
            let corpus = Corpus::load_without_holding_out(&name.into(), locations)?;
            provenance["credit"] = corpus.credit().into();
            provenance["corpus_sha256"] = corpus.fingerprint().into();
            corpus.split(Split::Train).to_vec()
        };
        // A misspelt id would let in the very document that was to be kept out.
        let excluded = &auxiliary.without_documents;
        let is_absent = |id: &&String| documents.iter().all(|document| document.id() != *id);
        if let Some(id) = excluded.iter().find(is_absent) {
            return Err(Error::Selection(format!(
                "`without_documents` names `{id}`, which is no training document of {name}"
            )));
        }
        documents.retain(|document| data.includes(document) && !excluded.contains(document.id()));
        let has_labels =
            |document: &Document| auxiliary.teacher.is_some() || !document.entities().is_empty();
        if !documents.iter().any(has_labels) {
            return Err(Error::Selection(format!(
                "{name} has no annotated training document left to learn from"
            )));
        }
        provenance["documents"] = documents.len().into();
        Ok(Self {
            scheme: auxiliary.scheme,
            is_partial: name == GAP,
            lacks_singletons: auxiliary.lacks_singletons,
            ..Self::new(documents)
        })
    }

    /// Finds each document in another corpus, and returns that corpus's fingerprint.
    pub(crate) fn add_mentions(
        &mut self,
        name: &str,
        locations: &Locations,
    ) -> Result<String, Error> {
        let corpus = Corpus::load_for_training(&name.into(), locations)?;
        let others = corpus.split(Split::Train).iter();
        let by_id: HashMap<&str, &Document> = others.map(|other| (other.id(), other)).collect();
        for document in &self.documents {
            let other = by_id.get(document.id()).copied();
            let other = other.filter(|other| other.words() == document.words());
            self.more_mentions.push(other.cloned().ok_or_else(|| {
                Error::Selection(format!(
                    "`more_mentions` is {name}, which has no training document `{}` with the same \
                     words: remove that setting to train on this corpus",
                    document.id()
                ))
            })?);
        }
        Ok(corpus.fingerprint())
    }

    /// Replaces all annotation with the teacher's predictions, its singletons included.
    pub(crate) fn pseudo_label(
        &mut self,
        teacher: &ModelFiles,
        fetcher: &Fetcher,
        device: &Device,
    ) -> Result<(), Error> {
        let mut teacher = Predictor::open(teacher, fetcher, device)?;
        if let Some(scheme) = self.scheme {
            teacher = teacher.with_scheme(scheme)?;
        }
        self.documents = map_documents(teacher.device(), &self.documents, |document| {
            let entities = teacher.find_clusters(document, true)?;
            let sentences = (document.sentences().iter()).map(|at| &document.words()[at.range()]);
            rebuild(document.id(), sentences, document.speakers(), entities)
        })?;
        (self.is_partial, self.lacks_singletons) = (false, false);
        Ok(())
    }

    /// Encodes the document at `index`, as `augmentation` changes it.
    pub(crate) fn encode<'a>(
        &self,
        model: &Model,
        index: usize,
        augmentation: Option<&Augmentation>,
        tables: &'a EmbeddingTables<'_>,
    ) -> Result<EncodedDocument<'a>, Error> {
        let changed = |document| match augmentation {
            Some(augmentation) => augmentation.apply(document).map(Cow::Owned),
            None => Ok(Cow::Borrowed(document)),
        };
        let document = changed(&self.documents[index])?;
        let mut encoded = model.encode_in(self.scheme, &document, tables)?;
        if let Some(other) = self.more_mentions.get(index) {
            encoded.add_mentions(changed(other)?.as_ref());
        }
        if self.is_partial {
            encoded.mark_partial();
        }
        if self.lacks_singletons {
            encoded.mark_without_singletons();
        }
        Ok(encoded)
    }
}
