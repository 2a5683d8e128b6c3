//! Operations on all of a model's parameters at once.

use std::collections::VecDeque;

use burn::module::{Module, ModuleMapper, ModuleVisitor, Param};
use burn::optim::GradientsParams;
use burn::tensor::Tensor;

/// Clips the global gradient norm to `limit`. Burn clips each tensor by itself, which changes the
/// gradient's direction.
pub(crate) fn clip<M: Module>(model: &M, grads: &mut GradientsParams, limit: f32) {
    struct Squares<'a>(&'a GradientsParams, Vec<Tensor<1>>);
    impl ModuleVisitor for Squares<'_> {
        fn visit_float<const D: usize>(&mut self, param: &Param<Tensor<D>>) {
            let grad = self.0.get::<D>(param.id);
            // One sum over a large table is split among threads, and so depends on their number.
            self.1
                .extend(grad.map(|grad| grad.square().sum_dim(D - 1).sum()));
        }
    }
    struct Scale<'a>(&'a mut GradientsParams, Tensor<1>);
    impl ModuleVisitor for Scale<'_> {
        fn visit_float<const D: usize>(&mut self, param: &Param<Tensor<D>>) {
            if let Some(grad) = self.0.remove::<D>(param.id) {
                self.0.register(param.id, grad * self.1.clone().unsqueeze());
            }
        }
    }
    let mut squares = Squares(grads, Vec::new());
    model.visit(&mut squares);
    let norm = Tensor::cat(squares.1, 0).sum().sqrt();
    model.visit(&mut Scale(grads, norm.clamp_min(limit).recip() * limit));
}

/// One step of the exponential moving average of `model`'s weights.
pub(crate) fn update_average<M: Module>(average: M, model: &M, decay: f32) -> M {
    struct Collect(VecDeque<Tensor<1>>);
    impl ModuleVisitor for Collect {
        fn visit_float<const D: usize>(&mut self, param: &Param<Tensor<D>>) {
            self.0.push_back(param.val().reshape([-1]));
        }
    }
    struct Blend(VecDeque<Tensor<1>>, f32);
    impl ModuleMapper for Blend {
        fn map_float<const D: usize>(&mut self, param: Param<Tensor<D>>) -> Param<Tensor<D>> {
            let latest = self.0.pop_front().expect("both models have one structure");
            param.map(|old| latest.reshape(old.dims()) * (1.0 - self.1) + old * self.1)
        }
    }
    let mut latest = Collect(VecDeque::new());
    model.valid().visit(&mut latest);
    average.map(&mut Blend(latest.0, decay))
}

#[cfg(test)]
mod tests {
    use burn::nn::Linear;
    use burn::tensor::Device;

    use super::*;

    fn layer(weight: f32, bias: f32) -> Linear {
        let device = Device::flex();
        Linear {
            weight: Param::from_data([[weight]], &device),
            bias: Some(Param::from_data([bias], &device)),
        }
    }

    #[test]
    fn clipping_keeps_the_direction_and_leaves_a_short_gradient_alone() {
        let (model, device) = (layer(0.0, 0.0), Device::flex());
        let (weight, bias) = (model.weight.id, model.bias.as_ref().unwrap().id);
        for (limit, expected) in [(2.5, [1.5, 2.0]), (8.0, [3.0, 4.0])] {
            let mut grads = GradientsParams::new();
            grads.register(weight, Tensor::<2>::from_data([[3.0]], &device));
            grads.register(bias, Tensor::<1>::from_data([4.0], &device));
            clip(&model, &mut grads, limit);
            let clipped: [f32; 2] = [
                grads.get::<2>(weight).unwrap().into_scalar(),
                grads.get::<1>(bias).unwrap().into_scalar(),
            ];
            assert_eq!(clipped, expected);
        }
    }

    #[test]
    fn averaging_moves_every_parameter() {
        let blended = update_average(layer(0.0, 8.0), &layer(4.0, 0.0), 0.75);
        assert_eq!(blended.weight.val().into_scalar::<f32>(), 1.0);
        assert_eq!(blended.bias.unwrap().val().into_scalar::<f32>(), 6.0);
    }
}
