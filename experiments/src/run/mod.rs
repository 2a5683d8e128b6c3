//! Loads the inputs, trains and scores the models, and returns their records.

mod benchmarks;
mod calibration;
mod corpora;
mod diagnostics;
mod entity_ratio;
mod evaluation;
mod figure_data;
mod guard;
mod inputs;
mod jobs;
mod models;
mod rewriting;
mod runner;
mod scheduler;
mod search;
pub(crate) mod shipped;
pub(crate) mod speakers;
mod storage;
mod study;
mod training;
mod training_data;
mod types;

pub(crate) use self::benchmarks::{Benchmarks, Evaluator};
pub(crate) use self::calibration::Judged;
pub(crate) use self::guard::guarded;
pub(crate) use self::inputs::{DEFAULT_CORPUS, Inputs};
pub(crate) use self::models::encode;
pub(crate) use self::rewriting::OperatingPoint;
pub(crate) use self::runner::run_all;
pub(crate) use self::search::SearchRunner;
pub(crate) use self::storage::Storage;
pub(crate) use self::study::run_study;
pub(crate) use self::types::TYPED_CORPORA;
