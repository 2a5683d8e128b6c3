//! How far a model's scores can be trusted: the part of its card on calibration and rewriting.

use anyhow::Result;
use triad_resolver::DEFAULT_MIN_SCORE;

use super::page::{Align, Grid};
use super::plot::{Image, Line, LinePanel, lines};
use crate::run::{Judged, OperatingPoint};

/// The rows of the table of precision against coverage, besides the default.
const MIN_SCORES: [f64; 5] = [0.0, 0.5, 0.7, 0.9, 0.95];
/// Of equal width, as is usual for the expected calibration error.
const BINS: usize = 10;
/// A bin with fewer mentions says too little to be drawn.
const MIN_DRAWN: usize = 20;

#[derive(Clone, Copy, Default)]
struct Bin {
    mentions: usize,
    sum_of_scores: f64,
    right: f64,
}

fn bins(judged: &Judged) -> [Bin; BINS] {
    let mut bins = [Bin::default(); BINS];
    for &(score, is_right) in judged {
        let bin = &mut bins[((score * BINS as f32) as usize).min(BINS - 1)];
        bin.mentions += 1;
        bin.sum_of_scores += f64::from(score);
        bin.right += f64::from(is_right);
    }
    bins
}

fn expected_calibration_error(judged: &Judged) -> f64 {
    let gaps = bins(judged).map(|bin| (bin.sum_of_scores - bin.right).abs());
    gaps.iter().sum::<f64>() / judged.len().max(1) as f64
}

pub(crate) fn min_scores() -> Vec<f64> {
    let mut all = [&MIN_SCORES[..], &[DEFAULT_MIN_SCORE]].concat();
    all.sort_by(f64::total_cmp);
    all.dedup();
    all
}

pub(crate) fn tables(corpora: &[(&str, Judged)], rewriting: &[OperatingPoint]) -> String {
    let error = |(name, judged): &(&str, Judged)| {
        let error = expected_calibration_error(judged);
        vec![
            format!("{name}, test"),
            judged.len().to_string(),
            format!("{error:.3}"),
        ]
    };
    let calibration = Grid {
        columns: vec![
            ("Calibration", Align::Left),
            ("Mentions", Align::Right),
            ("Expected calibration error", Align::Right),
        ],
        rows: corpora.iter().map(error).collect(),
    };
    let row = |point: &OperatingPoint| {
        let mark = if point.min_score == DEFAULT_MIN_SCORE {
            ", the default"
        } else {
            ""
        };
        vec![
            format!("{}{mark}", point.min_score),
            format!("{:.1}%", point.precision),
            format!("{:.1}%", point.coverage),
        ]
    };
    let rewriting = Grid {
        columns: vec![
            (
                "Rewriting everyday texts, at a minimum score of",
                Align::Left,
            ),
            ("Precision", Align::Right),
            ("Coverage", Align::Right),
        ],
        rows: rewriting.iter().map(row).collect(),
    };
    [calibration, rewriting]
        .map(|grid| grid.markdown())
        .join("\n")
}

pub(crate) fn diagram(model: &str, corpora: &[(&str, Judged)]) -> Result<Image> {
    let line = |(name, judged): &(&str, Judged)| {
        let drawn = bins(judged)
            .into_iter()
            .filter(|bin| bin.mentions >= MIN_DRAWN);
        let means = |bin: Bin| {
            let count = bin.mentions as f64;
            (bin.sum_of_scores / count, bin.right / count)
        };
        Line {
            name: (*name).into(),
            points: drawn.map(means).collect(),
        }
    };
    let perfect = Line {
        name: "Perfect calibration".into(),
        points: vec![(0.0, 0.0), (1.0, 1.0)],
    };
    let panel = LinePanel {
        heading: String::new(),
        x: "Mean score",
        y: "Share that is right",
        lines: corpora.iter().map(line).chain([perfect]).collect(),
        mark: None,
    };
    let caption = format!(
        "The test splits' linked mentions, in {BINS} bins by score. A mention is right if it \
         corefers with its entity's name. Bins of fewer than {MIN_DRAWN} mentions are not drawn. \
         The everyday texts are model-written and model-labelled."
    );
    lines(
        &format!("Reliability of the scores of {model}"),
        &caption,
        &[panel],
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_error_weighs_each_bins_gap_by_its_mentions() {
        // Three at 0.75 of which one is right, and one at 1 that is right.
        let judged = vec![(0.75, true), (0.75, false), (0.75, false), (1.0, true)];
        let expected = 0.75 * (0.75 - 1.0 / 3.0);
        assert!((expected_calibration_error(&judged) - expected).abs() < 1e-9);
        assert_eq!(
            expected_calibration_error(&vec![(0.5, true), (0.5, false)]),
            0.0
        );
    }
}
