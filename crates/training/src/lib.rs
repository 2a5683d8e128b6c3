//! One training loop for every network: a [`Trainer`] runs a [`Task`] on a [`Schedule`], keeps the
//! epoch that is best on dev, and writes a checkpoint after each.
//! A [`Workshop`] does all of that for a [`Recipe`] and a corpus, and writes a model's folder.
//!
//! One seed gives one result. Every random choice is drawn from a stream named by the seed, the
//! epoch and the step, so a run that is killed and resumed ends with the same weights, bit for
//! bit, as one that was not.

mod checkpoint;
mod course;
mod error;
mod given_mentions;
mod material;
mod own_mentions;
mod progress;
mod recipe;
mod schedule;
mod selection;
mod task;
mod trainer;
mod variation;
mod weights;
mod workshop;

pub use error::Error;
pub use given_mentions::GivenMentions;
pub use own_mentions::OwnMentions;
pub use progress::{Curve, Epoch, Progress};
pub use recipe::Recipe;
pub use schedule::Schedule;
pub use task::Task;
pub use trainer::{Trained, Trainer};
pub use workshop::{Summary, Workshop};
