//! Adam in one pass over each parameter, where Burn's makes a dozen.

use burn::optim::{AdamConfig, AdamState, AdaptiveMomentumState, Optimizer};
use burn::tensor::{Device, Tensor};

use super::{Engine, cpu};

const BETAS: [f32; 2] = [0.9, 0.999];
/// The value in Adam's paper. Burn's default is a thousand times larger.
const EPSILON: f32 = 1e-8;

/// The Adam optimiser with its paper's constants. Its steps and its state are those of Burn's.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Adam;

/// The numbers that are the same for all weights in one step.
#[derive(Clone, Copy)]
pub(super) struct Update {
    pub(super) betas: [f32; 2],
    /// Corrects both moments for having started at zero.
    pub(super) correction: f32,
    pub(super) epsilon: f32,
    pub(super) rate: f32,
}

impl Optimizer for Adam {
    type State<const D: usize> = AdamState<D>;

    fn step<const D: usize>(
        &self,
        rate: f64,
        weights: Tensor<D>,
        grad: Tensor<D>,
        state: Option<AdamState<D>>,
    ) -> (Tensor<D>, Option<AdamState<D>>) {
        let kernel = match Engine::of(&weights.device()) {
            Engine::Cpu => cpu::adam,
            #[cfg(feature = "cube")]
            Engine::Cube => super::cube::adam,
            Engine::Plain => return plain().step(rate, weights, grad, state),
        };
        let (time, first, second) = match state {
            Some(AdamState { momentum }) => {
                (momentum.time + 1, momentum.moment_1, momentum.moment_2)
            }
            None => (1, weights.zeros_like(), weights.zeros_like()),
        };
        let [first_share, second_share] = BETAS.map(|beta| 1.0 - beta.powi(time as i32));
        let update = Update {
            betas: BETAS,
            correction: second_share.sqrt() / first_share,
            epsilon: EPSILON * second_share.sqrt(),
            rate: rate as f32,
        };
        let [weights, first, second] = kernel([weights, first, second], grad, update);
        let momentum = AdaptiveMomentumState::new(time, first, second);
        (weights, Some(AdamState::new(momentum)))
    }

    fn to_device<const D: usize>(state: AdamState<D>, device: &Device) -> AdamState<D> {
        burn::optim::Adam::to_device(state, device)
    }
}

pub(super) fn plain() -> burn::optim::Adam {
    let [first, second] = BETAS;
    let config = AdamConfig::new().with_beta_1(first).with_beta_2(second);
    config.with_epsilon(EPSILON).build()
}
