//! From a recipe and a corpus to a model's folder.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use burn::module::Module;
use burn::tensor::Device;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use triad_data::{Corpus, Document, Locations, Split};
use triad_fetch::{Fetcher, FileLock};
use triad_models::{Model, ModelFiles, Scheme};

use crate::course::Course;
use crate::material::Material;
use crate::recipe::Start;
use crate::variation::Variation;
use crate::{Curve, Error, Progress, Recipe, Trainer};

/// Where models are trained: a device, and the caches of what they need.
#[derive(Clone, Debug)]
pub struct Workshop {
    fetcher: Fetcher,
    device: Device,
}

/// How a model came out. Scores are CoNLL F1 on dev.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// The score of the model that was written.
    pub dev: f64,
    /// The score of the model that was fine-tuned, before that.
    pub before: Option<f64>,
    /// Every epoch.
    pub curve: Curve,
    /// How many documents it was trained on, and how many chose the epoch.
    pub documents: [usize; 2],
}

impl Workshop {
    /// Trains on `device`, and downloads through `fetcher`.
    pub fn new(fetcher: Fetcher, device: Device) -> Self {
        Self { fetcher, device }
    }

    /// Trains on a corpus's train split, chooses the epoch and the decoding on its dev split, and
    /// writes the model to `folder`, which may not hold one yet.
    ///
    /// Until then the folder holds a checkpoint, from which the same call goes on if it is stopped.
    pub fn train(
        &self,
        recipe: &Recipe,
        corpus: &Corpus,
        folder: &Path,
        report: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Summary, Error> {
        require_free(folder)?;
        let (train, dev) = (
            select(recipe, corpus, Split::Train)?,
            select(recipe, corpus, Split::Dev)?,
        );
        let (fetcher, device) = (&self.fetcher, &self.device.clone().autodiff());
        let model = match &recipe.start {
            Start::Afresh(own) => Model::new(own, (corpus, &train), recipe.seed, fetcher, device)?,
            Start::From(own, files) => Model::open_as(own, files, fetcher, device)?,
        };
        let (train_tables, dev_tables) = (model.tables(&train)?, model.tables(&dev)?);
        let mut record = record(recipe, corpus);
        let (own, added) = self.gather(recipe, train, &mut record)?;
        let lessons = own.documents.iter().enumerate();
        let lessons = lessons.map(|document| own.lesson(&model, document, &train_tables));
        let exams = dev
            .iter()
            .map(|own| Ok((own, model.lesson(own, &dev_tables)?)));
        let additions =
            (added.iter().zip(recipe.data.also.values())).flat_map(|(material, own)| {
                let step = (material, own.documents_per_step.get());
                std::iter::repeat_n(step, own.steps_per_epoch.get())
            });
        let texts = (added.iter().chain([&own])).flat_map(|material| &material.documents);
        let course = Course {
            own: &own,
            train: lessons.collect::<Result<_, _>>()?,
            tables: &train_tables,
            additions: additions.collect(),
            variation: Variation::new(recipe.data.vary, texts),
            dev: exams.collect::<Result<_, Error>>()?,
            keeps_singletons: corpus.marks_singletons() || !model.finds_mentions(),
            is_parallel: self.device == Device::flex(),
        };
        let is_tuned = matches!(recipe.start, Start::From(..));
        let before = is_tuned
            .then(|| course.choose(&model.valid()))
            .transpose()?;

        let checkpoint = checkpoint(folder, &json!([&record, model.config()]));
        let lock = folder.join(".lock");
        let _held = FileLock::acquire(&lock, || {}).map_err(triad_models::Error::from)?;
        require_free(folder)?;
        let trainer = Trainer::new(
            &course,
            model.clone(),
            &recipe.schedule,
            recipe.seed,
            &checkpoint,
        );
        let trained = trainer?.train(report)?;
        let (decoding, dev_score) = course.choose(&trained.model)?;
        let documents = [own.documents.len(), dev.len()];
        record["documents"] = json!(documents);
        record["curve"] = json!(trained.curve);
        trained.model.files(decoding, record)?.write(folder)?;
        // What is left behind only takes room.
        let _ = [checkpoint, lock].map(std::fs::remove_file);
        Ok(Summary {
            dev: dev_score,
            before: before.map(|(_, score)| score),
            curve: trained.curve,
            documents,
        })
    }

    /// The corpus's own material, and that of each addition. `record` learns where they are from.
    fn gather(
        &self,
        recipe: &Recipe,
        train: Vec<Document>,
        record: &mut Value,
    ) -> Result<(Material, Vec<Material>), Error> {
        let locations = Locations::from_env().with_fetcher(self.fetcher.clone());
        let mut own = Material::new(train);
        if let Some(name) = &recipe.data.more_mentions {
            record["more_mentions_sha256"] = own.add_mentions(name, &locations)?.into();
        }
        let mut added = Vec::new();
        for (label, addition) in &recipe.data.also {
            let origin = &mut record["data"]["also"][label];
            let mut material = Material::read((&recipe.data, addition), &locations, origin)?;
            if let Some(folder) = &addition.labelled_by {
                let teacher = ModelFiles::read(folder)?;
                let lacks = |own: &Scheme| !teacher.config().schemes().contains(own);
                if let Some(scheme) = addition.scheme.filter(lacks) {
                    return Err(Error::Selection(format!(
                        "the model in `also.{label}.labelled_by` has not learned the scheme `{scheme}`"
                    )));
                }
                origin["labelled_by_sha256"] = teacher.fingerprint().into();
                material.relabel(&teacher, &self.fetcher, &self.device)?;
            }
            added.push(material);
        }
        Ok((own, added))
    }
}

fn require_free(folder: &Path) -> Result<(), Error> {
    match ModelFiles::exist_in(folder) {
        true => Err(Error::Occupied(folder.to_owned())),
        false => Ok(()),
    }
}

fn select(recipe: &Recipe, corpus: &Corpus, split: Split) -> Result<Vec<Document>, Error> {
    let documents = corpus.split(split).iter();
    let kept: Vec<_> = documents
        .filter(|own| recipe.data.admits(own))
        .cloned()
        .collect();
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

fn record(recipe: &Recipe, corpus: &Corpus) -> Value {
    let mut record = json!({
        "corpus": corpus.name(),
        "corpus_sha256": corpus.fingerprint(),
        "credit": corpus.credit(),
        "data": recipe.data,
        "schedule": recipe.schedule,
        "seed": recipe.seed,
    });
    if let Start::From(_, files) = &recipe.start {
        record["fine_tuned_from"] =
            json!({ "sha256": files.fingerprint(), "training": files.training() });
    }
    record
}

/// Named after the run, so that another run into the same folder does not resume from it.
fn checkpoint(folder: &Path, run: &Value) -> PathBuf {
    let digest = Sha256::digest(run.to_string());
    let key: String = digest[..6]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    folder.join(format!("{key}.checkpoint"))
}
