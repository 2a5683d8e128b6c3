//! Training an entity type head on a finished model's cached states.

use std::ops::ControlFlow;
use std::path::Path;

use burn::tensor::{Device, Tensor};
use serde_json::json;
use triad_data::EntityType;
use triad_data::labels::Typed;
use triad_models::{Predictor, SeededRng, TypeHead, map_documents};

use crate::{Error, Schedule, Task, Trainer};

/// Without a limit, the pronouns of main characters would be most of the examples.
const MAX_MENTIONS: usize = 6;
const SEED: u64 = 1;

/// An annotated entity, as a type head sees it.
#[derive(Clone, Debug)]
pub struct TypedEntity {
    /// A row for each mention.
    states: Vec<Vec<f32>>,
    allowed: Vec<EntityType>,
}

impl TypedEntity {
    /// Encodes some documents once, for all epochs.
    pub fn all(
        model: &Predictor,
        documents: &[Typed],
        device: &Device,
    ) -> Result<Vec<Self>, Error> {
        let entities = |(document, types): &Typed| {
            let mut states = model.mention_states(document)?;
            let mut entities = Vec::new();
            for (entity, allowed) in document.entities().iter().zip(types.clone()) {
                let spans = entity
                    .mentions()
                    .iter()
                    .filter_map(|mention| mention.span());
                let states = Vec::from_iter(spans.filter_map(|span| states.remove(&span)));
                entities.extend((!states.is_empty()).then_some(Self { states, allowed }));
            }
            Ok::<_, Error>(entities)
        };
        Ok(map_documents(device, documents, entities)?
            .into_iter()
            .flatten()
            .collect())
    }

    /// The percentage of the entities to which a head gives an allowed type.
    pub fn accuracy(entities: &[Self], head: &TypeHead) -> f64 {
        let types = head.types_of(&Vec::from_iter(entities.iter().map(|one| &one.states[..])));
        let right = entities
            .iter()
            .zip(types)
            .filter(|(one, found)| one.allowed.contains(found));
        100.0 * right.count() as f64 / entities.len().max(1) as f64
    }
}

/// Each mention counts as a document of one step.
struct TypeTask<'a> {
    examples: Vec<(&'a [f32], &'a [EntityType])>,
    dev: &'a [Vec<TypedEntity>],
}

impl Task for TypeTask<'_> {
    type Model = TypeHead;
    type Error = Error;

    fn documents(&self) -> usize {
        self.examples.len()
    }

    fn steps(&self, _: &TypeHead, _: usize) -> usize {
        1
    }

    fn loss(
        &self,
        head: &TypeHead,
        example: usize,
        step: usize,
        rng: &mut SeededRng,
    ) -> Result<Option<Tensor<1>>, Error> {
        self.batch_loss(head, &[example], step, rng)
    }

    fn batch_loss(
        &self,
        head: &TypeHead,
        examples: &[usize],
        _: usize,
        rng: &mut SeededRng,
    ) -> Result<Option<Tensor<1>>, Error> {
        let batch = Vec::from_iter(examples.iter().map(|&at| self.examples[at]));
        Ok(Some(head.loss(&batch, rng)))
    }

    fn dev_score(&self, head: &TypeHead) -> Result<f64, Error> {
        let accuracies = self
            .dev
            .iter()
            .map(|corpus| TypedEntity::accuracy(corpus, head));
        Ok(accuracies.sum::<f64>() / self.dev.len() as f64)
    }
}

/// The head of the epoch with the best mean accuracy on the `dev` corpora. The file `checkpoint` is
/// removed at the end.
pub fn train_type_head(
    train: &[TypedEntity],
    dev: &[Vec<TypedEntity>],
    device: &Device,
    checkpoint: &Path,
) -> Result<TypeHead, Error> {
    let mut examples = Vec::new();
    for TypedEntity { states, allowed } in train {
        let sample = states.iter().step_by(states.len().div_ceil(MAX_MENTIONS));
        examples.extend(sample.map(|row| (&row[..], &allowed[..])));
    }
    let width = examples.first().ok_or(Error::NothingToLearn)?.0.len();
    let schedule = json!({
        "epochs": 12,
        "documents_per_epoch": examples.len(),
        "documents_per_step": 128,
        "learning_rates": [1e-3, 1e-3, 3e-4],
        "weight_averaging": 0.995,
    });
    let schedule: Schedule = serde_json::from_value(schedule).expect("there is an example");
    let head = TypeHead::new(width, SEED, &device.clone().autodiff());
    let task = TypeTask { examples, dev };
    let trained = Trainer::new(&task, head, &schedule, SEED, checkpoint)?
        .train(|_| ControlFlow::Continue(()))?;
    // A file that cannot be removed only takes room.
    let _ = std::fs::remove_file(checkpoint);
    Ok(trained.model)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_partial_label_and_an_exact_one_together_teach_the_exact_type() {
        use EntityType::*;
        let entity = |at: usize, allowed: &[EntityType]| TypedEntity {
            states: vec![(0..24).map(|cell| f32::from(cell / 8 == at)).collect()],
            allowed: allowed.into(),
        };
        let exact = vec![
            entity(0, &[Person]),
            entity(1, &[Facility]),
            entity(2, &[Other]),
        ];
        let all = exact
            .iter()
            .cloned()
            .chain([entity(1, &[Location, Facility])]);
        let train = Vec::from_iter(all.cycle().take(12_000));
        let (device, folder) = (Device::flex(), tempfile::tempdir().unwrap());
        assert!(TypedEntity::accuracy(&exact, &TypeHead::new(24, SEED, &device)) < 100.0);
        let (dev, checkpoint) = ([exact], folder.path().join("head"));
        let head = train_type_head(&train, &dev, &device, &checkpoint).unwrap();
        assert_eq!(TypedEntity::accuracy(&dev[0], &head), 100.0);
    }
}
