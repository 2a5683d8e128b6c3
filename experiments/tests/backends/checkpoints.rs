//! A run that starts on one back end and ends on another.

use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;

use triad_models::{Device, Model};
use triad_training::{CorefTask, Error, Progress, Schedule, Trainer};

use crate::fixture::{DYAD_PLUS, Fixture, Subject, cpu};

const SCHEDULE: &str = "epochs = 2\ndocuments_per_epoch = 3\ndocuments_per_step = 3
    learning_rates = [2e-3]\nmax_gradient_norm = 0.1\nweight_averaging = 0.5";

/// Trains to the end, or stops after the first epoch.
fn train(fixture: &Fixture, device: &Device, path: &Path, stops: bool) -> Result<Model, Error> {
    let model = fixture.model(DYAD_PLUS, device);
    let tables = model.tables(&fixture.documents)?;
    let encode = |document| model.encode(document, &tables).unwrap();
    let encoded = Vec::from_iter(fixture.documents.iter().map(encode));
    let task = CorefTask::new(&encoded, |_| Ok(0.0));
    let schedule: Schedule = toml::from_str(SCHEDULE).unwrap();
    let trainer = Trainer::new(&task, model.clone(), &schedule, 1, path)?;
    assert_eq!(trainer.epochs_done() > 0, path.exists());
    let report = |progress: Progress| match progress.result {
        Some(_) if stops => Break(()),
        _ => Continue(()),
    };
    Ok(trainer.train(report)?.model)
}

/// Every back end reads and writes the file that `cpu` does, and so each other's.
pub fn runs_move(subject: &Subject) {
    let (fixture, folder) = (Fixture::sample(), tempfile::tempdir().unwrap());
    let scores = |model: &Model| {
        let tables = model.tables(&fixture.documents).unwrap();
        let encoded = model.encode(&fixture.documents[0], &tables).unwrap();
        let scores = model.score(&encoded).unwrap();
        Vec::from_iter(
            scores
                .affinities()
                .unwrap()
                .pairs()
                .map(|(_, _, score)| score),
        )
    };
    let whole = train(&fixture, &cpu(), &folder.path().join("whole"), false).unwrap();
    for (name, [first, second]) in [
        ("there", [&cpu(), &subject.device]),
        ("back", [&subject.device, &cpu()]),
    ] {
        let path = folder.path().join(name);
        assert!(matches!(
            train(&fixture, first, &path, true),
            Err(Error::Stopped)
        ));
        let resumed = train(&fixture, second, &path, false).unwrap();
        subject.assert_close(name, &scores(&resumed), &scores(&whole));
        let reopened = train(&fixture, first, &path, false).unwrap();
        assert_eq!(reopened.weights(), resumed.weights());
    }
}
