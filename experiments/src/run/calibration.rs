//! Fitting a model's calibration on dev, and measuring it on test.

use std::path::Path;

use anyhow::{Result, ensure};
use triad_data::{Corpus, Document, Locations, Split};
use triad_models::{Calibration, GoldEntities, ModelFiles, Predictor, Scheme, map_documents};

use super::Evaluator;

/// The project's own e-mails, tickets, contracts and the like, which no public corpus has.
pub(super) fn everyday() -> Result<Corpus> {
    let folder = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/everyday"));
    Ok(Corpus::load(&folder.into(), &Locations::default())?)
}

/// The score of each mention other than a name, and whether it corefers with its entity's name.
pub(crate) type Judged = Vec<(f32, bool)>;

impl Evaluator {
    /// A calibration for each of the model's schemes.
    pub(crate) fn calibrate(&self, files: &ModelFiles) -> Result<Vec<Calibration>> {
        let (benchmarks, everyday) = (&self.benchmarks, everyday()?);
        let fit = |scheme: Option<Scheme>, prior: &Calibration| {
            let corpora = match scheme {
                Some(Scheme::LitBank) => vec![&benchmarks.litbank],
                _ => vec![&benchmarks.ontogum, &everyday],
            };
            let splits = corpora.iter().map(|corpus| corpus.split(Split::Dev));
            let (dev, model) = (
                Vec::from_iter(splits).concat(),
                self.predictor(files, scheme)?,
            );
            ensure!(
                model.finds_mentions(),
                "only a model that finds mentions can be calibrated"
            );
            let scores = map_documents(&self.device, &dev, |document| model.score(document))?;
            Ok(match scheme {
                // LitBank's dev split has only ten books, too few to fit every weight afresh.
                Some(Scheme::LitBank) => prior.adapted(&dev, &scores, files.decoding())?,
                _ => prior.fitted(&dev, &scores, files.decoding())?,
            })
        };
        let (schemes, default) = (files.config().schemes(), Calibration::default());
        if schemes.is_empty() {
            return Ok(vec![fit(None, &default)?]);
        }
        let ontonotes = match schemes.contains(&Scheme::OntoNotes) {
            true => fit(Some(Scheme::OntoNotes), &default)?,
            false => default,
        };
        let of_scheme = |&scheme: &Scheme| match scheme {
            Scheme::OntoNotes => Ok(ontonotes.clone()),
            _ => fit(Some(scheme), &ontonotes),
        };
        schemes.iter().map(of_scheme).collect()
    }

    /// The judged scores on the test split of each corpus, by its name.
    pub(crate) fn reliability(&self, files: &ModelFiles) -> Result<Vec<(&'static str, Judged)>> {
        let own_scheme = files.config().schemes().contains(&Scheme::LitBank);
        let judge = |corpus: &Corpus, scheme| {
            let model = self.predictor(files, scheme)?;
            let judge = |document: &Document| {
                let (gold, entities) = (GoldEntities::new(document), model.find(document)?);
                anyhow::Ok(Vec::from_iter(
                    entities.iter().flat_map(|entity| gold.judge(entity)),
                ))
            };
            anyhow::Ok(map_documents(&self.device, corpus.split(Split::Test), judge)?.concat())
        };
        Ok(vec![
            ("OntoGUM", judge(&self.benchmarks.ontogum, None)?),
            (
                "LitBank",
                judge(
                    &self.benchmarks.litbank,
                    own_scheme.then_some(Scheme::LitBank),
                )?,
            ),
            ("Everyday texts", judge(&everyday()?, None)?),
        ])
    }

    pub(super) fn predictor(
        &self,
        files: &ModelFiles,
        scheme: Option<Scheme>,
    ) -> Result<Predictor> {
        let model = Predictor::open(files, &self.fetcher, &self.device)?;
        Ok(match scheme {
            Some(scheme) => model.with_scheme(scheme)?,
            None => model,
        })
    }
}
