//! The losses that more than one network has.

use burn::tensor::Tensor;
use burn::tensor::activation::log_sigmoid;

use crate::kernels::{EXCLUDED, Rows, gather, padded};
use crate::nn::layers::{log_sum_exp, matrix, mean};

/// The mean binary cross-entropy of `logits`, whose labels are given row by row.
pub(crate) fn binary_loss(logits: Tensor<2>, labels: impl Iterator<Item = bool>) -> Tensor<1> {
    let signs: Vec<f32> = labels
        .map(|is_positive| if is_positive { 1.0 } else { -1.0 })
        .collect();
    let [_, width] = logits.dims();
    let rows = signs.len() / width;
    let signs = matrix(signs, width, &logits.device());
    -mean(log_sigmoid(logits * signs), rows)
}

/// The mean negative marginal log-likelihood of each target's correct antecedents.
///
/// A target has at most `max_links` links, each a row of `margins` and whether it is correct. It
/// may also choose the dummy antecedent, at a margin of 0, which is correct where no link is.
pub(crate) fn marginal_loss(
    margins: Tensor<2>,
    targets: impl Iterator<Item = impl Iterator<Item = (usize, bool)> + Clone>,
    max_links: usize,
) -> Tensor<1> {
    let device = margins.device();
    let choices = padded(1 + max_links, &device);
    let (mut cells, mut absent, mut wrong) = (Vec::new(), Vec::new(), Vec::new());
    let penalty = |is_right: bool| if is_right { 0.0 } else { EXCLUDED };
    for links in targets {
        let end = cells.len() + choices;
        cells.push(Rows::ZEROS);
        wrong.push(penalty(!links.clone().any(|(_, is_right)| is_right)));
        for (row, is_right) in links {
            cells.push(row);
            wrong.push(penalty(is_right));
        }
        absent.resize(cells.len(), 0.0);
        absent.resize(end, EXCLUDED);
        cells.resize(end, Rows::ZEROS);
        wrong.resize(end, EXCLUDED);
    }
    let targets = cells.len() / choices;
    cells.resize(padded(targets, &device) * choices, Rows::ZEROS);
    let scores = gather(margins, &Rows::exact(cells)).reshape([-1, choices as i32]);
    let scores = scores + matrix(absent, choices, &device);
    let right = scores.clone() + matrix(wrong, choices, &device);
    mean(log_sum_exp(scores) - log_sum_exp(right), targets)
}
