//! Every back end that is compiled in, against `cpu`. `TRIAD_TEST_DEVICE` picks the device.
//!
//! Paths are relative to the package's folder, so that the compiled tests also run on another
//! machine.
#![cfg(any(feature = "cuda", feature = "torch", feature = "wgpu"))]

mod checkpoints;
mod encoders;
mod fixture;
mod parity;

macro_rules! tests {
    ($feature:literal, $module:ident, $backend:ident, $tolerance:expr) => {
        #[cfg(feature = $feature)]
        mod $module {
            use crate::fixture::{Subject, DYAD, DYAD_PLUS, TETRAD, TRIAD, TRIAD_PLUS};
            use crate::{checkpoints, encoders, parity};

            fn subject() -> Subject {
                Subject::new(triad_models::Backend::$backend, $tolerance)
            }

            tests! {
                the_dyad_agrees: parity::networks_agree(&subject(), DYAD),
                the_triad_agrees: parity::networks_agree(&subject(), TRIAD),
                dyad_plus_agrees: parity::networks_agree(&subject(), DYAD_PLUS),
                triad_plus_agrees: parity::networks_agree(&subject(), TRIAD_PLUS),
                tetrads_agree: parity::networks_agree(&subject(), TETRAD),
                span_rankers_agree: parity::span_rankers_agree(&subject()),
                transformers_agree: parity::transformers_agree(&subject()),
                predictors_agree: parity::predictors_agree(&subject()),
                wide_and_odd_heads_agree: encoders::wide_and_odd_heads_agree(&subject()),
                batched_documents_agree: encoders::batched_documents_agree(&subject(), true),
                half_precision_is_close: encoders::batched_documents_agree(&subject(), false),
                schemes_agree: parity::schemes_agree(&subject()),
                span_triads_agree: parity::span_triads_agree(&subject()),
                few_mentions_agree: parity::few_mentions_agree(&subject()),
                large_batches_agree: parity::large_batches_agree(&subject()),
                wide_lstms_agree: parity::wide_lstms_agree(&subject()),
                runs_move_between_back_ends: checkpoints::runs_move(&subject()),
            }
        }
    };
    ($($name:ident: $body:expr,)*) => {$(
        #[test]
        #[ignore = "needs a device of this back end"]
        fn $name() {
            $body;
        }
    )*};
}

tests!("wgpu", wgpu, Wgpu, 1e-3);
tests!("torch", torch, Torch, 1e-3);
tests!("torch", torch_cuda, TorchCuda, 1e-3);
// Its products may round to TF32, which has ten bits.
tests!("cuda", cuda, Cuda, 1e-2);
