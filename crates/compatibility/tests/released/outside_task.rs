//! A network of a program's own, in the released training loop.

use std::ops::ControlFlow;

use burn::module::Param;
use burn::nn::Linear;
use burn::tensor::Tensor;
use triad_models::{Backend, Noise};
use triad_training::{Curve, Error, Schedule, Task, Trainer};

/// Fits a weight to this number.
struct Fit(f32);

impl Task for Fit {
    type Model = Linear;
    type Error = Box<dyn std::error::Error>;

    fn documents(&self) -> usize {
        2
    }

    fn steps(&self, _model: &Linear, _document: usize) -> usize {
        5
    }

    fn loss(
        &self,
        model: &Linear,
        _document: usize,
        _step: usize,
        _noise: &mut Noise,
    ) -> Result<Option<Tensor<1>>, Self::Error> {
        Ok(Some((model.weight.val() - self.0).square().sum()))
    }

    fn dev_score(&self, model: &Linear) -> Result<f64, Self::Error> {
        let weight: f32 = model.weight.val().into_scalar();
        Ok(-f64::from(weight - self.0).abs())
    }
}

calls! {
    Task::batch_loss[T: Task](
        this: &T, model: &T::Model, documents: &[usize], step: usize, noise: &mut Noise
    ) -> Result<Option<Tensor<1>>, T::Error>;
    From::from[T: Task](error: Error) -> T::Error;
}

#[test]
fn a_task_from_outside_is_trained() -> Result<(), Box<dyn std::error::Error>> {
    let device = Backend::Cpu.open()?.autodiff();
    let model = Linear {
        weight: Param::from_data([[0.0]], &device),
        bias: None,
    };
    let schedule = r#"{"epochs": 8, "documents_per_epoch": 2, "learning_rates": [0.1]}"#;
    let schedule: Schedule = serde_json::from_str(schedule)?;
    let folder = tempfile::tempdir()?;
    let checkpoint = folder.path().join("checkpoint");

    let task = Fit(1.5);
    let trainer = Trainer::new(&task, model, &schedule, 1, &checkpoint)?;
    let trained = trainer.train(|_| ControlFlow::Continue(()))?;
    let curve: Curve = trained.curve;
    assert_eq!(curve.epochs.len(), 8);
    assert!(task.dev_score(&trained.model)? > -0.05, "{curve:?}");
    Ok(())
}
