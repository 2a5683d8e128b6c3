//! Scores, losses and gradients from the same weights.

use triad_data::{Document, Span};
use triad_models::{Example, Noise};

use crate::fixture::{DYAD, DYAD_PLUS, Fixture, Subject, TRIAD, TRIAD_PLUS, cpu, scores};

pub fn networks_agree(subject: &Subject, parts: &[&str]) {
    assert_agree(subject, &Fixture::sample(), parts, 1);
}

/// Thousands of mentions, in passes that have context, and an LSTM wider than a warp.
pub fn large_batches_agree(subject: &Subject) {
    let mut fixture = Fixture::long();
    fixture.word_lstm = 72;
    assert_agree(subject, &fixture, TRIAD_PLUS, 28);
}

/// Wider than the GPU's kernel takes.
pub fn wide_lstms_agree(subject: &Subject) {
    let mut fixture = Fixture::sample();
    fixture.word_lstm = 260;
    assert_agree(subject, &fixture, DYAD, 1);
}

pub fn few_mentions_agree(subject: &Subject) {
    for count in [2, 3] {
        let words = Document::builder("d").sentence(["she", "her", "herself"]);
        let document = words.entity((0..count).map(|at| Span::new(at, at + 1)));
        let fixture = Fixture::new(vec![document.build().unwrap()]);
        for parts in [DYAD, TRIAD, DYAD_PLUS, TRIAD_PLUS] {
            assert_agree(subject, &fixture, parts, 1);
        }
    }
}

/// The loss is that of the last step, with dropout, on so many copies of every document at once.
fn assert_agree(subject: &Subject, fixture: &Fixture, parts: &[&str], copies: usize) {
    let examples = fixture.examples();
    let batch: Vec<&Example<'_>> = (0..copies).flat_map(|_| &examples).collect();
    let [found, expected] = [&subject.device, &cpu()].map(|device| {
        let network = fixture.network(parts, device);
        let loss = network.batch_loss(&batch, network.steps(batch[0]) - 1, &mut Noise::new(&[1]));
        let loss = loss.unwrap().unwrap();
        let mut results = vec![
            ("scores".to_owned(), scores(&network, batch[0])),
            ("loss".to_owned(), vec![loss.clone().into_scalar()]),
        ];
        let gradients = network.gradients(loss).into_iter();
        results.extend(gradients.map(|tensor| (tensor.name, tensor.values)));
        results
    });
    assert!(expected.len() > 10 && !expected[0].1.is_empty());
    assert_eq!(found.len(), expected.len());
    for ((name, found), (expected_name, expected)) in found.iter().zip(&expected) {
        assert_eq!(name, expected_name);
        subject.assert_close(name, found, expected);
    }
}
