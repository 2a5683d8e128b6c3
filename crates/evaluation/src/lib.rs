//! Scores response files against a key. This is what `triad score` and the Python package share.
//!
//! 1. [`Side::read_all`] reads the key and the responses, in any format. With
//!    [`Side::read_with_corpus`] the key is a split of a corpus.
//! 2. A [`Pairing`] matches their documents.
//! 3. [`Evaluation::new`] aligns each pair's tokens and counts every metric.
//!
//! Each stage adds its notes, warnings and errors to the [`Diagnostics`].
//!
//! ```
//! use std::path::Path;
//!
//! use triad_evaluation::{Diagnostics, Evaluation, Settings, Side};
//!
//! let file = Path::new("../data/sample/dev.conll");
//! let mut diagnostics = Diagnostics::default();
//! let (key, responses) = Side::read_all(file, &[file], &mut diagnostics)?;
//! let evaluation = Evaluation::new(&key, &responses, Settings::default(), &mut diagnostics)?;
//! assert_eq!(evaluation.total().conll(), 100.0);
//! # Ok::<(), triad_evaluation::Error>(())
//! ```

mod compat;
mod diagnostics;
mod error;
mod evaluation;
mod extents;
mod heads;
mod pairing;
mod reference;
mod side;
mod warnings;

#[allow(deprecated)]
pub use compat::Remarks;
pub use diagnostics::{Diagnostics, Level, place, shortened};
pub use error::Error;
pub use evaluation::{Evaluation, Scored, Settings, Unpaired};
pub use extents::Zeros;
pub use pairing::Pairing;
pub use reference::AsReference;
pub use side::Side;
pub use warnings::MOST_COPIES;
