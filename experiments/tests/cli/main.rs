//! The `experiments` binary, as its users run it.

mod ablation;
mod backends;
mod bad_input;
mod corpora;
mod interruptions;
mod real_data;
mod released_flags;
mod sandbox;
mod shipping;
mod stored;
mod study;
mod tables;
mod variants;
