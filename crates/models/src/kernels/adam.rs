//! Adam in one pass over each parameter, where Burn's makes a dozen.

use burn::optim::{
    AdamConfig, AdamState, AdaptiveMomentumState, Optimizer, RecordState, StateSink, StateSource,
};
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
    type State<const D: usize> = Moments<D>;

    fn step<const D: usize>(
        &self,
        rate: f64,
        weights: Tensor<D>,
        grad: Tensor<D>,
        state: Option<Moments<D>>,
    ) -> (Tensor<D>, Option<Moments<D>>) {
        let state = state.map(|moments| moments.0);
        let kernel = match Engine::of(&weights.device()) {
            Engine::Cpu => cpu::adam,
            #[cfg(feature = "cube")]
            Engine::Cube => super::cube::adam,
            Engine::Plain => {
                let (weights, state) = plain().step(rate, weights, grad, state);
                return (weights, state.map(Moments));
            }
        };
        let (time, first, second) = match state {
            Some(AdamState { momentum }) => {
                (momentum.time + 1, momentum.moment_1, momentum.moment_2)
            }
            None => (1, weights.zeros_like(), weights.zeros_like()),
        };
        let [first_bias, second_bias] = BETAS.map(|beta| 1.0 - beta.powi(time as i32));
        let update = Update {
            betas: BETAS,
            correction: second_bias.sqrt() / first_bias,
            epsilon: EPSILON * second_bias.sqrt(),
            rate: rate as f32,
        };
        let [weights, first, second] = kernel([weights, first, second], grad, update);
        let momentum = AdaptiveMomentumState::new(time, first, second);
        (weights, Some(Moments(AdamState::new(momentum))))
    }

    fn to_device<const D: usize>(state: Moments<D>, device: &Device) -> Moments<D> {
        Moments(burn::optim::Adam::to_device(state.0, device))
    }
}

/// Burn's state for Adam, stored as Burn stores it.
#[derive(Clone)]
pub struct Moments<const D: usize>(AdamState<D>);

impl<const D: usize> RecordState for Moments<D> {
    fn state_flatten(&self, prefix: &str, sink: &mut StateSink) {
        self.0.state_flatten(prefix, sink);
    }

    /// Burn offers its default device, which is a GPU that the run may not use, or that is not
    /// there. The first step moves the state to its weights.
    fn state_unflatten(prefix: &str, source: &mut StateSource, _: &Device) -> Option<Self> {
        AdamState::state_unflatten(prefix, source, &Device::flex()).map(Self)
    }
}

pub(super) fn plain() -> burn::optim::Adam {
    let [first, second] = BETAS;
    let config = AdamConfig::new().with_beta_1(first).with_beta_2(second);
    config.with_epsilon(EPSILON).build()
}
