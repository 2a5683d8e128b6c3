//! One training loop for every model.
//!
//! A [`TrainingPipeline`] goes from a [`TrainingConfig`] and a corpus to a model's folder:
//!
//! 1. **Data.** It reads the corpus and any auxiliary ones, which a teacher model may pseudo-label,
//!    and augments each document as it is read.
//! 2. **Training.** A [`Trainer`] runs a [`CorefTask`] on a [`Schedule`], and writes a checkpoint
//!    after each epoch.
//! 3. **Model selection.** It keeps the epoch that is best on dev, and [`select_decoding`] chooses
//!    the threshold there.
//! 4. **Calibration.** A span ranker's scores are fitted to how often they are right on dev.
//!
//! ```no_run
//! use std::ops::ControlFlow;
//!
//! use triad_data::{Corpus, Locations};
//! use triad_fetch::Fetcher;
//! use triad_models::Backend;
//! use triad_training::{TrainingConfig, TrainingPipeline};
//!
//! let config = TrainingConfig::read("configs/roberta.toml")?;
//! let corpus = Corpus::load(&"sample".into(), &Locations::default())?;
//! let pipeline = TrainingPipeline::new(Fetcher::from_env()?, Backend::Cpu.open()?);
//! let summary = pipeline.train(&config, &corpus, "my-model".as_ref(), |_| ControlFlow::Continue(()))?;
//! println!("{:.2} CoNLL F1 on dev", summary.dev);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! One seed gives one result. Every random choice is drawn from an RNG seeded by the run's seed,
//! the epoch and the step, so a run that is killed and resumed ends with the same weights, bit for
//! bit, as one that was not.

mod compat;
mod config;
mod data;
mod error;
mod pipeline;
mod selection;
mod trainer;
mod type_head;

pub use compat::*;
pub use config::{Schedule, TrainingConfig};
pub use error::Error;
pub use pipeline::{Summary, TrainingPipeline};
pub use selection::{DecodingChoice, select_decoding};
pub use trainer::{CorefTask, Epoch, LearningCurve, Progress, Task, Trained, Trainer};
#[doc(hidden)]
pub use type_head::{TypedEntity, train_type_head};
