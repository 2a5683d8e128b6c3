//! The cache and every download.
//!
//! A [`Fetcher`] turns a pinned [`Repository`] on GitHub or a [`HubFile`] on the Hugging Face hub
//! into a local path, and downloads only what its caches lack. A download takes its final name
//! once it is complete and checked, so a process may be killed at any moment, and several may
//! share a cache. A request that fails for a passing reason is repeated.
//!
//! ```no_run
//! use triad_fetch::{Fetcher, HubFile};
//!
//! let fetcher = Fetcher::from_env()?.on_progress(|p| eprintln!("{}: {} bytes", p.name, p.done));
//! let config = HubFile::new("sentence-transformers/all-MiniLM-L6-v2", "main", "config.json", None);
//! match fetcher.hub_file(&config) {
//!     Ok(path) => println!("{}", path.display()),
//!     Err(error) if error.is_unavailable() => eprintln!("going on without it: {error}"),
//!     Err(error) => return Err(error),
//! }
//! # Ok::<(), triad_fetch::Error>(())
//! ```

mod archive;
mod checksum;
mod checksum_cache;
mod environment;
mod error;
mod fetcher;
mod files;
mod http;
mod hub;
mod progress;
mod proxy;
mod repository;
mod token;

pub use checksum::{file_checksum, tree_checksum};
pub use error::{Error, Result};
pub use fetcher::Fetcher;
pub use files::{FileLock, write_atomically};
pub use hub::HubFile;
pub use progress::{Progress, Retry};
pub use repository::Repository;
