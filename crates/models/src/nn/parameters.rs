//! A network's weights and gradients as plain numbers, for comparing it with other programs.

use burn::module::{Module, ModuleVisitor, Param};
use burn::tensor::Tensor;

use crate::nn::layers::values;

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

pub(crate) fn weights(module: &impl Module) -> Vec<Parameter> {
    collect(module, Source::Weights)
}

pub(crate) fn gradients(module: &impl Module, loss: Tensor<1>) -> Vec<Parameter> {
    collect(module, Source::Gradients(loss.backward()))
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

/// Adds noise to every weight. Biases start at zero, where a misplaced one would not show.
#[cfg(test)]
pub(crate) fn perturbed<M: Module>(module: M) -> M {
    use burn::module::ModuleMapper;

    use super::rng::SeededRng;

    struct Perturb(SeededRng);
    impl ModuleMapper for Perturb {
        fn map_float<const D: usize>(&mut self, param: Param<Tensor<D>>) -> Param<Tensor<D>> {
            param.map(|old| {
                let noise = (self.0).uniform([old.shape().num_elements(), 1], 0.2, &old.device());
                noise.reshape(old.dims()) + old
            })
        }
    }
    module.map(&mut Perturb(SeededRng::new(&[2])))
}
