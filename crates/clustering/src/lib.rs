//! Pair scores in, groups of mentions out.
//!
//! This is section 4 of Meng and Rumshisky, *Triad-based Neural Network for Coreference Resolution*
//! (COLING 2018). A [`Pool`] turns the scores that a pair receives in its triads into one affinity,
//! a [`Dendrogram`] clusters the [`Affinities`], and a cut gives the entities. [`best_antecedents`]
//! and [`likeliest_entities`] decode by ranking instead, and a [`Decoder`] does whichever a
//! [`Decoding`] names.
//!
//! Mentions are the indices `0..n` in text order. Every function that returns groups returns each
//! index exactly once, with each group sorted and the groups ordered by their first member.
//!
//! Only mentions within a window of each other are scored, and nothing here stores the other
//! pairs: memory grows with `n × window`, so a whole book can be clustered at once.
//!
//! # Example
//!
//! ```
//! use triad_clustering::{Dendrogram, Linkage, Pool, Pooling};
//!
//! // "Ilse(0) sold her(1) kayak(2). She(3) misses it(4)."
//! let mut pool = Pool::new(5, 2, Pooling::Mean);
//! pool.add(0, 1, 1.0)?;
//! pool.add(0, 1, 0.6)?; // the same pair in another triad
//! pool.add(1, 3, 0.7)?;
//! pool.add(2, 4, 0.9)?;
//! pool.add(3, 4, 0.2)?;
//! let affinities = pool.finish();
//! assert_eq!(affinities.get(0, 1), Some(0.8));
//!
//! // "Ilse" and "She" are out of each other's window, but "her" bridges them.
//! let single = Dendrogram::new(&affinities, Linkage::Single)?;
//! assert_eq!(single.cut(1.7), [vec![0, 1, 3], vec![2, 4]]);
//!
//! // Average linkage also counts that unscored pair, at the maximum distance.
//! let average = Dendrogram::new(&affinities, Linkage::Average)?;
//! assert_eq!(average.cut(1.7), [vec![0, 1], vec![2, 4], vec![3]]);
//! # Ok::<(), triad_clustering::Error>(())
//! ```

mod affinities;
mod antecedents;
mod band;
mod chain;
mod components;
mod decoding;
mod dendrogram;
mod entities;
mod error;
mod linkage;
mod pool;

pub use affinities::Affinities;
pub use antecedents::best_antecedents;
pub use components::components;
pub use decoding::{Decoder, Decoding, PAPER_CUT, Scale, Search};
pub use dendrogram::{Dendrogram, Merge};
pub use entities::likeliest_entities;
pub use error::Error;
pub use linkage::{Linkage, MAX_DISTANCE};
pub use pool::{Pool, Pooling};
