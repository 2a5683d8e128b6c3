//! From a training config and a corpus to a model's folder.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use burn::tensor::Device;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use triad_data::{Corpus, Document, Locations, Split};
use triad_fetch::{Fetcher, FileLock};
use triad_models::{Model, ModelFiles, Predictor, Scheme, Scores, map_documents};

use crate::data::{Dataset, Sampler};
use crate::selection::{fine_tuning_candidates, is_small, select_among};
use crate::{CorefTask, Error, LearningCurve, Progress, Trainer, TrainingConfig};

/// Trains models on one device, with one cache for what they download.
#[derive(Clone, Debug)]
pub struct TrainingPipeline {
    fetcher: Fetcher,
    device: Device,
}

/// The outcome of a run. Scores are CoNLL F1 on dev, as a [`Predictor`] gives them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// The score of the model that was written.
    pub dev: f64,
    /// For fine-tuning, the score of the model that it started from.
    pub before: Option<f64>,
    /// Every epoch.
    pub curve: LearningCurve,
    /// The number of training documents, and of dev documents.
    pub documents: [usize; 2],
    /// Whether dev has too few mentions for its scores to mean much. A fine-tuned model then keeps
    /// the threshold that it had.
    pub is_dev_small: bool,
}

impl TrainingPipeline {
    /// Trains on `device`, and downloads through `fetcher`.
    pub fn new(fetcher: Fetcher, device: Device) -> Self {
        Self { fetcher, device }
    }

    /// Trains on a corpus's train split, chooses the epoch and the decoding and fits the
    /// calibration on its dev split, and writes the model to `folder`, which may not hold one yet.
    ///
    /// Until then the folder holds a checkpoint, from which the same call resumes if it is stopped.
    pub fn train(
        &self,
        config: &TrainingConfig,
        corpus: &Corpus,
        folder: &Path,
        report: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Summary, Error> {
        require_free(folder)?;
        let train = documents(config, corpus, Split::Train)?;
        let dev = documents(config, corpus, Split::Dev)?;
        let model = self.initial_model(config, corpus, &train)?;
        let tables = model.tables(&train)?;
        let mut record = record(config, corpus);
        let (main, auxiliary) = self.datasets(config, train, &mut record)?;

        let keep_singletons = corpus.marks_singletons() || !model.finds_mentions();
        let search = model.config().search();
        let candidates = match &config.init {
            Some(files) => fine_tuning_candidates(files.decoding(), search, &dev),
            None => search.candidates(),
        };
        let select =
            |scores: &[Scores]| select_among(candidates.clone(), &dev, scores, keep_singletons);
        let evaluate = |model: &Model| select(&self.score(model, &dev)?);
        let encode = |index| main.encode(&model, index, None, &tables);
        let encoded = (0..main.documents.len()).map(encode);
        let encoded = encoded.collect::<Result<Vec<_>, _>>()?;
        let task = CorefTask::new(&encoded, |model| Ok(evaluate(model)?.score))
            .with_sampler(Sampler::new(&config.data, &main, &auxiliary, &tables));
        let before = config.init.as_ref().map(|_| evaluate(&model)).transpose()?;

        let checkpoint = checkpoint_path(folder, &json!([&record, model.config()]));
        let lock = folder.join(".lock");
        let _held = FileLock::acquire(&lock, || {}).map_err(triad_models::Error::from)?;
        require_free(folder)?;
        let (schedule, seed) = (&config.schedule, config.seed);
        let trainer = Trainer::new(&task, model.clone(), schedule, seed, &checkpoint)?;
        let trained = trainer.train(report)?;

        let scores = self.score(&trained.model, &dev)?;
        let choice = select(&scores)?;
        let documents = [main.documents.len(), dev.len()];
        record["documents"] = json!(documents);
        record["curve"] = json!(trained.curve);
        let mut files = trained.model.files(choice.decoding, record)?;
        if model.finds_mentions() {
            files = calibrated(files, config.init.as_ref(), &dev, &scores)?;
        }
        if let Some(initial) = &config.init
            && let Some(head) = initial.type_head(&self.device)?
        {
            files = files.with_type_head(&head)?;
        }
        files.write(folder)?;
        // A file that cannot be removed only takes room.
        let _ = [checkpoint, lock].map(std::fs::remove_file);
        Ok(Summary {
            dev: choice.score,
            before: before.map(|choice| choice.score),
            curve: trained.curve,
            documents,
            is_dev_small: is_small(&dev),
        })
    }

    fn initial_model(
        &self,
        config: &TrainingConfig,
        corpus: &Corpus,
        train: &[Document],
    ) -> Result<Model, triad_models::Error> {
        let (fetcher, device) = (&self.fetcher, &self.device.clone().autodiff());
        match &config.init {
            Some(files) => Model::open_as(&config.model, files, fetcher, device),
            None => Model::new(&config.model, (corpus, train), config.seed, fetcher, device),
        }
    }

    /// Scores a model on dev as its users would run it: saved in half precision, quantised to int8,
    /// in windows and with the English rules.
    fn score(&self, model: &Model, dev: &[Document]) -> Result<Vec<Scores>, triad_models::Error> {
        let predictor = Predictor::from_model(model, &self.fetcher, &self.device)?;
        map_documents(predictor.device(), dev, |document| {
            predictor.score(document)
        })
    }

    /// The main dataset and the auxiliary ones. Their provenance is added to `record`.
    fn datasets(
        &self,
        config: &TrainingConfig,
        train: Vec<Document>,
        record: &mut Value,
    ) -> Result<(Dataset, Vec<Dataset>), Error> {
        let locations = Locations::from_env().with_fetcher(self.fetcher.clone());
        let mut main = Dataset::new(train);
        if let Some(name) = &config.data.more_mentions {
            record["more_mentions_sha256"] = main.add_mentions(name, &locations)?.into();
        }
        let mut datasets = Vec::new();
        for (label, auxiliary) in &config.data.auxiliary {
            let provenance = &mut record["data"]["also"][label];
            let mut dataset = Dataset::read(auxiliary, &config.data, &locations, provenance)?;
            if let Some(folder) = &auxiliary.teacher {
                let teacher = ModelFiles::read(folder)?;
                let is_unlearned = |scheme: &Scheme| !teacher.config().schemes().contains(scheme);
                if let Some(scheme) = auxiliary.scheme.filter(is_unlearned) {
                    return Err(Error::Selection(format!(
                        "the model in `auxiliary.{label}.teacher` has not learned the scheme `{scheme}`"
                    )));
                }
                provenance["labelled_by_sha256"] = teacher.fingerprint().into();
                dataset.pseudo_label(&teacher, &self.fetcher, &self.device)?;
            }
            datasets.push(dataset);
        }
        Ok((main, datasets))
    }
}

/// Fits the calibration of the first scheme, which dev follows, from that of the `initial` model.
fn calibrated(
    files: ModelFiles,
    initial: Option<&ModelFiles>,
    dev: &[Document],
    scores: &[Scores],
) -> Result<ModelFiles, triad_models::Error> {
    let mut calibrations = initial.map_or(Vec::new(), |model| model.calibrations().to_vec());
    calibrations.resize_with(calibrations.len().max(1), Default::default);
    calibrations[0] = calibrations[0].fitted(dev, scores, files.decoding())?;
    Ok(files.with_calibrations(calibrations))
}

fn require_free(folder: &Path) -> Result<(), Error> {
    match ModelFiles::exist_in(folder) {
        true => Err(Error::Occupied(folder.to_owned())),
        false => Ok(()),
    }
}

/// The documents of a split that the config includes.
fn documents(
    config: &TrainingConfig,
    corpus: &Corpus,
    split: Split,
) -> Result<Vec<Document>, Error> {
    let mut kept = corpus.split(split).to_vec();
    kept.retain(|document| config.data.includes(document));
    let cause = if kept.is_empty() {
        format!("`without_genres` leaves no {split} document")
    } else if kept.iter().all(|document| document.entities().is_empty()) {
        format!(
            "no {split} document of {} has an annotated mention",
            corpus.name()
        )
    } else {
        return Ok(kept);
    };
    Err(Error::Selection(cause))
}

/// What the model's folder will say of how it was trained.
fn record(config: &TrainingConfig, corpus: &Corpus) -> Value {
    let mut record = json!({
        "corpus": corpus.name(),
        "corpus_sha256": corpus.fingerprint(),
        "credit": corpus.credit(),
        "data": config.data,
        "schedule": config.schedule,
        "seed": config.seed,
    });
    if let Some(files) = &config.init {
        record["fine_tuned_from"] =
            json!({ "sha256": files.fingerprint(), "training": files.training() });
    }
    record
}

/// Named after the run, so that another run into the same folder does not resume from it.
fn checkpoint_path(folder: &Path, run: &Value) -> PathBuf {
    let digest = Sha256::digest(run.to_string());
    let key = String::from_iter(digest[..6].iter().map(|byte| format!("{byte:02x}")));
    folder.join(format!("{key}.checkpoint"))
}
