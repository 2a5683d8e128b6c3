//! Logistic regression with a Gaussian prior.

/// The prior's precision. It counts for a few dozen examples.
const PRIOR_PRECISION: f64 = 4.0;
/// What cross-validation chooses among.
const PRECISIONS: [f64; 5] = [PRIOR_PRECISION, 16.0, 64.0, 256.0, 1024.0];
const FOLDS: usize = 5;
const MAX_SWEEPS: usize = 2000;
/// A sweep that moves no weight by more than this is the last.
const CONVERGED: f64 = 1e-5;
/// Newton's method overshoots where every prediction is near 0 or 1.
const MAX_STEP: f64 = 0.5;

type Example<const N: usize> = ([f32; N], bool);

fn sigmoid(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

fn log_odds<const N: usize>(weights: &[f32; N], features: &[f32; N]) -> f64 {
    let products = weights.iter().zip(features);
    products.map(|(&w, &x)| f64::from(w) * f64::from(x)).sum()
}

pub(super) fn predict<const N: usize>(weights: &[f32; N], features: &[f32; N]) -> f32 {
    sigmoid(log_odds(weights, features)) as f32
}

pub(super) fn fit<const N: usize>(examples: &[Example<N>], prior: &[f32; N]) -> [f32; N] {
    fit_with(PRIOR_PRECISION, examples, prior)
}

/// Fits the examples of some documents, with the prior's precision chosen by cross-validation.
///
/// A fold holds whole documents. One wrong link spoils many mentions of an entity, so a document's
/// examples say far less than their number suggests.
pub(super) fn cross_validated_fit<const N: usize>(
    documents: &[Vec<Example<N>>],
    prior: &[f32; N],
) -> [f32; N] {
    let held_out_loss = |precision: f64| {
        let fold_loss = |fold: usize| {
            let (mut train, mut held_out) = (Vec::new(), Vec::new());
            for (at, examples) in documents.iter().enumerate() {
                match at % FOLDS == fold {
                    true => held_out.extend_from_slice(examples),
                    false => train.extend_from_slice(examples),
                }
            }
            log_loss(&fit_with(precision, &train, prior), &held_out)
        };
        (0..FOLDS.min(documents.len())).map(fold_loss).sum::<f64>()
    };
    let losses = PRECISIONS.map(|precision| (held_out_loss(precision), precision));
    let best = (losses.into_iter()).min_by(|one, other| one.0.total_cmp(&other.0));
    let (_, precision) = best.expect("there are precisions");
    fit_with(precision, &documents.concat(), prior)
}

fn log_loss<const N: usize>(weights: &[f32; N], examples: &[Example<N>]) -> f64 {
    let loss = |(row, label): &Example<N>| {
        let odds = log_odds(weights, row);
        -sigmoid(if *label { odds } else { -odds }).ln()
    };
    examples.iter().map(loss).sum()
}

/// The maximum a posteriori weights, by coordinate descent with Newton steps.
fn fit_with<const N: usize>(precision: f64, examples: &[Example<N>], prior: &[f32; N]) -> [f32; N] {
    let mut weights = prior.map(f64::from);
    let mut odds = Vec::from_iter(examples.iter().map(|(row, _)| log_odds(prior, row)));
    for _ in 0..MAX_SWEEPS {
        let mut largest_step = 0.0_f64;
        for (column, weight) in weights.iter_mut().enumerate() {
            let mut gradient = precision * (*weight - f64::from(prior[column]));
            let mut curvature = precision;
            for ((row, label), &odds) in examples.iter().zip(&odds) {
                let (value, predicted) = (f64::from(row[column]), sigmoid(odds));
                gradient += (predicted - f64::from(*label)) * value;
                curvature += predicted * (1.0 - predicted) * value * value;
            }
            let step = (-gradient / curvature).clamp(-MAX_STEP, MAX_STEP);
            *weight += step;
            for ((row, _), odds) in examples.iter().zip(&mut odds) {
                *odds += step * f64::from(row[column]);
            }
            largest_step = largest_step.max(step.abs());
        }
        if largest_step < CONVERGED {
            break;
        }
    }
    weights.map(|weight| weight as f32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::SeededRng;

    #[test]
    fn recovers_the_weights_that_drew_the_labels() {
        let (truth, mut rng) = ([0.5, 2.0, -1.0], SeededRng::new(&[1]));
        let mut uniform = || rng.below(10_000) as f32 / 10_000.0;
        let example = |_| {
            let row = [1.0, 4.0 * uniform() - 2.0, 4.0 * uniform() - 2.0];
            (row, uniform() < predict(&truth, &row))
        };
        let examples = Vec::from_iter((0..20_000).map(example));
        let documents = Vec::from_iter(examples.chunks(500).map(Vec::from));
        for fitted in [
            fit(&examples, &[0.0; 3]),
            cross_validated_fit(&documents, &[0.0; 3]),
        ] {
            for (fitted, truth) in fitted.iter().zip(truth) {
                assert!((fitted - truth).abs() < 0.1, "{fitted} for {truth}");
            }
        }
    }

    #[test]
    fn few_examples_leave_the_prior_nearly_as_it_is() {
        let prior = [0.3, 1.0];
        assert_eq!(fit(&[], &prior), prior);
        let separable = [([1.0, 3.0], true), ([1.0, -3.0], false)];
        let fitted = fit(&separable, &prior);
        assert!(fitted[1] > 1.0 && fitted[1] < 1.1, "{fitted:?}");
    }

    #[test]
    fn what_holds_in_one_document_alone_hardly_moves_a_weight() {
        let even = |feature| [([feature], true), ([feature], false)].repeat(50);
        let mut documents = vec![even(1.0); FOLDS];
        documents[0] = vec![([1.0], false); 100];
        let [unchecked] = fit(&documents.concat(), &[0.0]);
        let [fitted] = cross_validated_fit(&documents, &[0.0]);
        assert!(
            unchecked < -0.35 && fitted > -0.05,
            "{unchecked} and {fitted}"
        );
    }
}
