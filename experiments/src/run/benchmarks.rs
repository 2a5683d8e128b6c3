//! A model's scores on three benchmarks, run as its users run it.

use anyhow::Result;
use triad_data::{Corpus, Document, Gap, Locations, Snippet, Span, Split};
use triad_fetch::Fetcher;
use triad_models::{Backend, Device, ModelFiles, Predictor, Scheme, map_documents};
use triad_scoring::{Counts, score};

use crate::config::trials::{GAP, TRAINING_CORPUS};
use crate::store::{GapCounts, Measures};

pub(crate) struct Benchmarks {
    pub(crate) ontogum: Corpus,
    pub(crate) litbank: Corpus,
    pub(crate) gap: Gap,
}

/// The benchmarks, and what is needed to run a model on them.
pub(crate) struct Evaluator {
    pub(crate) benchmarks: Benchmarks,
    pub(crate) fetcher: Fetcher,
    pub(crate) backend: Backend,
    pub(crate) device: Device,
    /// Its number among the back end's devices.
    pub(crate) device_index: usize,
}

impl Benchmarks {
    pub(super) const NAMES: [&str; 3] = [TRAINING_CORPUS, "litbank", GAP];

    pub(crate) fn load(locations: &Locations) -> Result<Self> {
        let [ontogum, litbank, _] = Self::NAMES;
        Ok(Self {
            ontogum: Corpus::load(&ontogum.into(), locations)?,
            litbank: Corpus::load(&litbank.into(), locations)?,
            gap: Gap::load(locations)?,
        })
    }
}

impl Evaluator {
    pub(crate) fn measure(&self, files: &ModelFiles, split: Split) -> Result<Measures> {
        let Benchmarks {
            ontogum,
            litbank,
            gap,
        } = &self.benchmarks;
        let device = &self.device;
        let mut model = Predictor::open(files, &self.fetcher, device)?;
        let tokenised = map_documents(device, ontogum.split(split), |document| {
            let counts = score(&document.clusters(), &linked(&model, document)?);
            anyhow::Ok((document.id().to_owned(), counts))
        })?;
        let raw = map_documents(device, ontogum.split(split), |document| {
            score_raw(&model, document)
        })?;
        let answer = |snippet: &Snippet| {
            anyhow::Ok(GapCounts::of(snippet, &linked(&model, &snippet.document)?))
        };
        let gap = map_documents(device, gap.split(split), answer)?;
        if files.config().schemes().contains(&Scheme::LitBank) {
            model = model.with_scheme(Scheme::LitBank)?;
        }
        let litbank = map_documents(device, litbank.split(split), |document| {
            anyhow::Ok(score(&document.clusters(), &found(&model, document)?))
        })?;
        Ok(Measures {
            ontogum: tokenised.into_iter().collect(),
            raw: raw.into_iter().sum(),
            litbank: litbank.into_iter().sum(),
            gap: gap.into_iter().sum(),
        })
    }
}

fn found(model: &Predictor, document: &Document) -> Result<Vec<Vec<Span>>> {
    let entities = model.find(document)?.into_iter();
    Ok((entities.map(|entity| entity.iter().map(|mention| mention.span).collect())).collect())
}

fn linked(model: &Predictor, document: &Document) -> Result<Vec<Vec<Span>>> {
    let mut entities = found(model, document)?;
    entities.retain(|entity| entity.len() > 1);
    Ok(entities)
}

/// Mentions are compared by their bytes, since the two sides divide the words differently.
fn score_raw(model: &Predictor, key: &Document) -> Result<Counts> {
    let raw = Document::from_text(key.id(), key.layout().text().replace('\n', " "));
    let bytes = |document: &Document, entities: Vec<Vec<Span>>| {
        let layout = document.layout();
        let ends =
            |entity: &Vec<Span>| Vec::from_iter(entity.iter().map(|&span| layout.bytes(span)));
        Vec::from_iter(entities.iter().map(ends))
    };
    Ok(score(
        &bytes(key, key.clusters()),
        &bytes(&raw, linked(model, &raw)?),
    ))
}
