//! Coreference metrics and their confidence intervals.
//!
//! [`score`] compares the entities of a response with those of a key, for one document, and returns
//! [`Counts`]. Counts add up over a corpus and then give each [`Metric`]:
//!
//! | Metric | Source |
//! |---|---|
//! | MUC | Vilain et al. (1995) |
//! | B³ | Bagga and Baldwin (1998) |
//! | CEAF-m, CEAF-e | Luo (2005) |
//! | BLANC | Luo et al. (2014), which extends it to predicted mentions |
//! | LEA | Moosavi and Strube (2016) |
//!
//! The counts equal those of the CoNLL reference scorer, and for LEA those of CoVal. [`Scorer`]
//! adds partial and head matching and the CorefUD scorer's rules, and lists the mistakes.
//! [`Bootstrap`] says how far the difference between two systems can be trusted.
//!
//! # Example
//!
//! A mention is anything that can be compared and hashed: a span, or here a letter.
//!
//! ```
//! use triad_scoring::{Counts, Metric, score};
//!
//! let key = [vec!['a', 'b', 'c'], vec!['d', 'e', 'f', 'g']];
//! let response = [vec!['a', 'b'], vec!['c', 'd'], vec!['f', 'g', 'h', 'i']];
//! let document = score(&key, &response);
//!
//! // The key needs five links, and the response has two of them: a-b and f-g.
//! assert_eq!(document.muc.recall.numerator, 2.0);
//! assert_eq!(document.muc.recall.denominator, 5.0);
//! assert_eq!(document.score(Metric::Muc).recall, 40.0);
//! assert_eq!(format!("{:.2}", document.conll()), "45.82");
//!
//! // A corpus is scored by adding counts, not by averaging scores.
//! let corpus: Counts = [document, score(&key, &key)].into_iter().sum();
//! assert_eq!(corpus.score(Metric::Muc).recall, 70.0);
//! ```

mod assignment;
mod blanc;
mod bootstrap;
mod ceaf;
mod comparison;
mod conll;
mod corefud;
mod counts;
mod extent;
mod matching;
mod metrics;
mod mistakes;
mod numbered;
mod scorer;
mod tally;
mod zeros;

pub use bootstrap::{Bootstrap, BootstrapError, Difference};
pub use conll::score;
pub use counts::{Counts, Metric};
pub use extent::Extent;
pub use matching::Matching;
pub use mistakes::{Mistake, MistakeKind};
pub use numbered::Place;
pub use scorer::{Matched, Rules, Scorer, Singletons};
pub use tally::{Ratio, Score, Tally};
