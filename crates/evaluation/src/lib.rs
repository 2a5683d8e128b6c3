//! Scores files against a key: reads both in any format, pairs their documents, and lines up their
//! words. This is what `triad score` and the Python package share.
//!
//! ```no_run
//! use triad_evaluation::{Evaluation, Remarks, Settings, Side};
//!
//! let mut remarks = Remarks::default();
//! let (key, responses) = Side::read_all("key.conll".as_ref(), &["out.jsonl".as_ref()], &mut remarks)?;
//! let evaluation = Evaluation::new(&key, &responses, Settings::default(), &mut remarks)?;
//! println!("{:.2}", evaluation.total().conll());
//! # Ok::<(), triad_evaluation::Error>(())
//! ```

mod error;
mod evaluation;
mod extents;
mod pairing;
mod reference;
mod remarks;
mod side;
mod warnings;

pub use error::Error;
pub use evaluation::{Evaluation, Scored, Settings, Unpaired};
pub use pairing::Pairing;
pub use reference::AsReference;
pub use remarks::{Level, Remarks, place, shortened};
pub use side::Side;
pub use warnings::MOST_COPIES;
