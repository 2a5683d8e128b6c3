//! What to run: the options, the models and systems of `runs.toml`, the user's variants, the
//! study, and the trials of the model search.

mod catalogue;
mod digest;
mod merge;
mod model;
mod needs;
mod options;
mod runs_file;
pub(crate) mod study;
mod system;
pub(crate) mod trials;
mod variant;
mod variant_file;

pub(crate) use self::catalogue::Catalogue;
pub(crate) use self::digest::digest;
pub(crate) use self::model::{RunConfig, TrainingData};
pub(crate) use self::needs::Needs;
pub(crate) use self::options::{Profile, Setup, Target};
pub(crate) use self::system::{Mentions, STRING_MATCH, System};
