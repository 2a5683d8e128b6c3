//! A run that starts on one back end and ends on another.

use std::ops::ControlFlow::{Break, Continue};
use std::path::Path;

use triad_models::{Device, Network};
use triad_training::{Error, GivenMentions, Progress, Schedule, Trainer};

use crate::fixture::{DYAD_PLUS, Fixture, Subject, cpu, scores};

const SCHEDULE: &str = "epochs = 2\ndocuments_per_epoch = 3\ndocuments_per_step = 3
    learning_rates = [2e-3]\nmax_gradient_norm = 0.1\nweight_averaging = 0.5";

/// Trains to the end, or stops after the first epoch.
fn train(fixture: &Fixture, device: &Device, path: &Path, stops: bool) -> Result<Network, Error> {
    let (examples, schedule) = (fixture.examples(), toml::from_str::<Schedule>(SCHEDULE));
    let (task, schedule) = (
        GivenMentions::new(&examples, |_| Ok(0.0)),
        schedule.unwrap(),
    );
    let trainer = Trainer::new(
        &task,
        fixture.network(DYAD_PLUS, device),
        &schedule,
        1,
        path,
    )?;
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
    let example = &fixture.examples()[0];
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
        subject.assert_close(name, &scores(&resumed, example), &scores(&whole, example));
        let reopened = train(&fixture, first, &path, false).unwrap();
        assert_eq!(reopened.weights(), resumed.weights());
    }
}
