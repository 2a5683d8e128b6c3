//! What finished runs leave behind: records and predictions, from which every report is rebuilt.

mod cache;
pub(crate) mod diagnostics;
pub(crate) mod figure_data;
mod files;
mod gap;
mod outcome;
pub(crate) mod predictions;
mod record;
mod runs;
mod shipped;
mod study;
mod trial;

pub(crate) use self::cache::RunCache;
pub(crate) use self::files::Files;
pub(crate) use self::gap::GapCounts;
pub(crate) use self::outcome::{Outcome, contrast};
pub(crate) use self::record::{Joint, JointRecord, Record, RunSpec};
pub(crate) use self::runs::Runs;
pub(crate) use self::shipped::{ShippedKey, ShippedRecord};
pub(crate) use self::study::StudyRuns;
pub(crate) use self::trial::{Fingerprints, Measures, TrialRecord};
