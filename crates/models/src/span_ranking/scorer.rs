//! The paper's `w · FFNN(·)`, and the embedded features that go into one.

use burn::module::{Module, Param};
use burn::nn::Linear;
use burn::tensor::Tensor;

use crate::kernels::{Activation, Term, sum_of};
use crate::nn::layers::{Init, apply, project};
use crate::nn::rng::Mode;

/// The initial range of an embedding, near that of normalised word vectors.
pub(super) const EMBEDDING_BOUND: f32 = 0.5;

/// An FFNN after its first layer's products. That layer is over a concatenation, so its owner keeps
/// a matrix for each part, and computes a word's or a span's term in it only once.
#[derive(Module, Debug)]
pub(super) struct Scorer {
    /// The last gives the score.
    pub(super) layers: Vec<Linear>,
    #[module(skip)]
    dropout: f32,
}

impl Scorer {
    pub(super) fn new(hidden: &[usize], dropout: f32, init: &mut Init<'_>) -> Self {
        let outputs = hidden[1..].iter().chain([&1]);
        let layers = hidden.iter().zip(outputs);
        Self {
            layers: layers.map(|(&from, &to)| init.linear(from, to)).collect(),
            dropout,
        }
    }

    /// For scores that only a softmax reads, to which a last bias would mean nothing.
    pub(super) fn unbiased(mut self) -> Self {
        (self.layers.last_mut()).map(|last| last.bias.take());
        self
    }

    /// A column of `rows` scores, from the terms that add up to the first layer.
    pub(super) fn forward(&self, terms: Vec<Term>, rows: usize, mode: &mut Mode<'_>) -> Tensor<2> {
        self.output(self.hidden(terms, rows, mode))
    }

    /// The last hidden layer.
    pub(super) fn hidden(&self, terms: Vec<Term>, rows: usize, mode: &mut Mode<'_>) -> Tensor<2> {
        let mut activate = |terms, next: &Linear| {
            let mask = mode.mask(rows * next.weight.dims()[0], self.dropout);
            sum_of(terms, Activation::Relu, mask)
        };
        let first = activate(terms, &self.layers[0]);
        self.layers.windows(2).fold(first, |hidden, layers| {
            let product = apply(&layers[0], hidden, Activation::Identity);
            activate(vec![(product, None)], &layers[1])
        })
    }

    pub(super) fn output(&self, hidden: Tensor<2>) -> Tensor<2> {
        let last = &self.layers[self.layers.len() - 1];
        apply(last, hidden, Activation::Identity)
    }
}

/// An embedding for each value of a feature, and a first layer's rows for it.
#[derive(Module, Debug)]
pub(super) struct Feature {
    pub(super) embeddings: Param<Tensor<2>>,
    pub(super) weight: Param<Tensor<2>>,
}

impl Feature {
    /// Each value's term in the first layer.
    pub(super) fn projected(&self) -> Tensor<2> {
        project(self.embeddings.val(), &self.weight)
    }
}
