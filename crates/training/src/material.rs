//! Training documents of one kind, and how they become lessons.

use std::collections::HashMap;

use burn::tensor::Device;
use rayon::prelude::*;
use serde_json::Value;
use triad_data::{Corpus, Document, Gap, Locations, Split};
use triad_fetch::Fetcher;
use triad_models::{Lesson, Model, ModelFiles, Predictor, Scheme, Tables};

use crate::Error;
use crate::selection::{Addition, GAP, Selection};
use crate::variation::rebuild;

#[derive(Default)]
pub(crate) struct Material {
    pub(crate) documents: Vec<Document>,
    /// Another annotation of each, or none at all.
    twins: Vec<Document>,
    scheme: Option<Scheme>,
    /// Whether only some mentions are annotated.
    is_partial: bool,
}

impl Material {
    pub(crate) fn new(documents: Vec<Document>) -> Self {
        Self {
            documents,
            ..Self::default()
        }
    }

    /// An addition's training split. What a model's record should say of it joins `origin`.
    pub(crate) fn read(
        (data, addition): (&Selection, &Addition),
        locations: &Locations,
        origin: &mut Value,
    ) -> Result<Self, Error> {
        let name = addition.corpus.as_str();
        let mut documents: Vec<Document> = if name == GAP {
            origin["credit"] = Gap::CREDIT.into();
            let gap = Gap::load(locations)?;
            (gap.split(Split::Train)
                .iter()
                .map(|own| own.document.clone()))
            .collect()
        } else {
            let corpus = Corpus::load_without_holding_out(&name.into(), locations)?;
            origin["credit"] = corpus.credit().into();
            origin["corpus_sha256"] = corpus.fingerprint().into();
            corpus.split(Split::Train).to_vec()
        };
        // A misspelt id would let in the very document that was to be kept out.
        let is_absent = |id: &&String| documents.iter().all(|own| own.id() != *id);
        if let Some(id) = addition.without_documents.iter().find(is_absent) {
            return Err(Error::Selection(format!(
                "`without_documents` names `{id}`, which is no training document of {name}"
            )));
        }
        documents.retain(|own| data.admits(own) && !addition.without_documents.contains(own.id()));
        let teaches = |own: &Document| addition.labelled_by.is_some() || !own.entities().is_empty();
        if !documents.iter().any(teaches) {
            return Err(Error::Selection(format!(
                "{name} has no annotated training document left to learn from"
            )));
        }
        origin["documents"] = documents.len().into();
        Ok(Self {
            scheme: addition.scheme,
            is_partial: name == GAP,
            ..Self::new(documents)
        })
    }

    /// Finds each document's twin in another corpus, and returns that one's fingerprint.
    pub(crate) fn add_mentions(&mut self, name: &str, places: &Locations) -> Result<String, Error> {
        let other = Corpus::load_for_training(&name.into(), places)?;
        let documents = other.split(Split::Train).iter();
        let by_id: HashMap<&str, &Document> = documents.map(|own| (own.id(), own)).collect();
        for document in &self.documents {
            let twin = (by_id.get(document.id())).filter(|twin| twin.words() == document.words());
            self.twins.push(twin.copied().cloned().ok_or_else(|| {
                Error::Selection(format!(
                    "`more_mentions` is {name}, which has no training document `{}` with the same \
                     words: remove that setting to train on this corpus",
                    document.id()
                ))
            })?);
        }
        Ok(other.fingerprint())
    }

    /// Replaces all annotation with what a model finds, its singletons included.
    pub(crate) fn relabel(
        &mut self,
        teacher: &ModelFiles,
        fetcher: &Fetcher,
        device: &Device,
    ) -> Result<(), Error> {
        let mut teacher = Predictor::open(teacher, fetcher, device)?;
        if let Some(scheme) = self.scheme {
            teacher = teacher.with_scheme(scheme)?;
        }
        let relabel = |document: &Document| {
            let entities = teacher.find(document)?.into_iter();
            let spans = entities.map(|own| own.iter().map(|mention| mention.span).collect());
            rebuild(document, document.words(), document.speakers(), spans)
        };
        self.documents = match *device == Device::flex() {
            true => (self.documents.par_iter().map(relabel)).collect::<Result<_, _>>()?,
            false => (self.documents.iter().map(relabel)).collect::<Result<_, _>>()?,
        };
        self.is_partial = false;
        Ok(())
    }

    /// `document` is the one at that place, or a variation of it.
    pub(crate) fn lesson<'a>(
        &self,
        model: &Model,
        (at, document): (usize, &Document),
        tables: &'a Tables<'_>,
    ) -> Result<Lesson<'a>, Error> {
        let mut lesson = model.lesson_in(self.scheme, document, tables)?;
        if let Some(twin) = self.twins.get(at) {
            lesson.add_mentions(twin);
        }
        if self.is_partial {
            lesson.mark_partial();
        }
        Ok(lesson)
    }
}
