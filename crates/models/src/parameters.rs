//! A network's weights and gradients as plain numbers, for comparing it with other programs.

use burn::module::{Module, ModuleVisitor, Param};
use burn::tensor::Tensor;

use crate::layers::values;
use crate::{Model, Network, SpanRanker};

/// One of a network's tensors, or its gradient, copied to the host.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parameter {
    /// Its path in the network, such as `members.0.pairs.second.weight`.
    pub name: String,
    /// A layer's weight is its inputs by its outputs.
    pub shape: Vec<usize>,
    /// Row by row.
    pub values: Vec<f32>,
}

impl Network {
    /// Every weight.
    pub fn weights(&self) -> Vec<Parameter> {
        weights(self)
    }

    /// The gradient of a [`loss`](Self::loss), for the weights that it depends on.
    pub fn gradients(&self, loss: Tensor<1>) -> Vec<Parameter> {
        gradients(self, loss)
    }
}

impl SpanRanker {
    /// Every weight.
    pub fn weights(&self) -> Vec<Parameter> {
        weights(self)
    }

    /// The gradient of a [`batch_loss`](Self::batch_loss), for the weights that it depends on.
    pub fn gradients(&self, loss: Tensor<1>) -> Vec<Parameter> {
        gradients(self, loss)
    }
}

pub(crate) fn weights(module: &impl Module) -> Vec<Parameter> {
    collect(module, Source::Weights)
}

pub(crate) fn gradients(module: &impl Module, loss: Tensor<1>) -> Vec<Parameter> {
    collect(module, Source::Gradients(loss.backward()))
}

impl Model {
    /// The gradient of a [`batch_loss`](Self::batch_loss), for the weights that it depends on.
    pub fn gradients(&self, loss: Tensor<1>) -> Vec<Parameter> {
        gradients(self, loss)
    }
}

fn collect(module: &impl Module, source: Source) -> Vec<Parameter> {
    let (path, found) = (Vec::new(), Vec::new());
    let mut collector = Collector {
        source,
        path,
        found,
    };
    module.visit(&mut collector);
    collector.found
}

enum Source {
    Weights,
    Gradients(burn::tensor::Gradients),
}

struct Collector {
    source: Source,
    path: Vec<String>,
    found: Vec<Parameter>,
}

impl ModuleVisitor for Collector {
    fn enter_module(&mut self, name: &str, _: &str) {
        self.path.push(name.to_owned());
    }

    fn exit_module(&mut self, _: &str, _: &str) {
        self.path.pop();
    }

    fn visit_float<const D: usize>(&mut self, param: &Param<Tensor<D>>) {
        let tensor = match &self.source {
            Source::Weights => Some(param.val()),
            Source::Gradients(gradients) => param.grad(gradients),
        };
        self.found.extend(tensor.map(|tensor| Parameter {
            name: self.path.join("."),
            shape: tensor.dims().into(),
            values: values(tensor),
        }));
    }
}
