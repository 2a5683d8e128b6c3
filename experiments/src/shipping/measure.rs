//! A model's scores on three benchmarks, run as its users run it.

use std::collections::BTreeMap;

use anyhow::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use triad_data::{Corpus, Document, Gap, Locations, Snippet, Span, Split};
use triad_fetch::Fetcher;
use triad_models::{Backend, Device, ModelFiles, Predictor, Scheme};
use triad_scoring::{Counts, score};

use super::gap::GapCounts;

pub(super) struct Benchmarks {
    pub(super) ontogum: Corpus,
    pub(super) litbank: Corpus,
    pub(super) gap: Gap,
}

pub(super) struct Meter {
    pub(super) benchmarks: Benchmarks,
    pub(super) fetcher: Fetcher,
    pub(super) backend: Backend,
    pub(super) device: Device,
}

/// On one split of each.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Measures {
    /// By document id.
    pub(super) ontogum: BTreeMap<String, Counts>,
    /// The same documents as running text, without sentences or speakers.
    pub(super) raw: Counts,
    /// With singletons, and in LitBank's scheme if the model has learned it.
    pub(super) litbank: Counts,
    pub(super) gap: GapCounts,
}

impl Benchmarks {
    pub(super) fn load(locations: &Locations) -> Result<Self> {
        Ok(Self {
            ontogum: Corpus::load(&"ontogum".into(), locations)?,
            litbank: Corpus::load(&"litbank".into(), locations)?,
            gap: Gap::load(locations)?,
        })
    }
}

impl Meter {
    pub(super) fn measure(&self, files: &ModelFiles, split: Split) -> Result<Measures> {
        let Benchmarks {
            ontogum,
            litbank,
            gap,
        } = &self.benchmarks;
        let mut model = Predictor::open(files, &self.fetcher, &self.device)?;
        let tokenised = self.each(ontogum.split(split), |own| {
            let counts = score(&own.clusters(), &linked(&model, own)?);
            Ok((own.id().to_owned(), counts))
        })?;
        let raw = self.each(ontogum.split(split), |own| score_raw(&model, own))?;
        let answer = |own: &Snippet| Ok(GapCounts::of(own, &linked(&model, &own.document)?));
        let gap = self.each(gap.split(split), answer)?;
        if files.config().schemes().contains(&Scheme::LitBank) {
            model = model.with_scheme(Scheme::LitBank)?;
        }
        let litbank = self.each(litbank.split(split), |own| {
            Ok(score(&own.clusters(), &found(&model, own)?))
        })?;
        Ok(Measures {
            ontogum: tokenised.into_iter().collect(),
            raw: raw.into_iter().sum(),
            litbank: litbank.into_iter().sum(),
            gap: gap.into_iter().sum(),
        })
    }

    fn each<T: Sync, U: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> Result<U> + Sync + Send,
    ) -> Result<Vec<U>> {
        match self.backend {
            Backend::Cpu => items.par_iter().map(work).collect(),
            _ => items.iter().map(work).collect(),
        }
    }
}

fn found(model: &Predictor, document: &Document) -> Result<Vec<Vec<Span>>> {
    let entities = model.find(document)?.into_iter();
    Ok((entities.map(|own| own.iter().map(|mention| mention.span).collect())).collect())
}

fn linked(model: &Predictor, document: &Document) -> Result<Vec<Vec<Span>>> {
    let mut entities = found(model, document)?;
    entities.retain(|own| own.len() > 1);
    Ok(entities)
}

/// Mentions are compared by their bytes, since the two sides divide the words differently.
fn score_raw(model: &Predictor, key: &Document) -> Result<Counts> {
    let raw = Document::from_text(key.id(), key.layout().text().replace('\n', " "));
    let bytes = |document: &Document, entities: Vec<Vec<Span>>| {
        let layout = document.layout();
        let ends = |own: &Vec<Span>| Vec::from_iter(own.iter().map(|&span| layout.bytes(span)));
        Vec::from_iter(entities.iter().map(ends))
    };
    Ok(score(
        &bytes(key, key.clusters()),
        &bytes(&raw, linked(model, &raw)?),
    ))
}
