//! What can go wrong, and which failures allow a fallback.

use std::io;
use std::path::{Path, PathBuf};

/// The result of this crate's operations.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure to fetch or store something. Each message includes its cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The cache lacks the item, and downloads are switched off.
    #[error("{name} is not in the cache at {path}, and offline mode is on")]
    Offline {
        /// What was asked for.
        name: String,
        /// Where it was looked for.
        path: PathBuf,
    },
    /// The server could not be reached, refused the request or broke off.
    #[error("cannot download {url}: {cause}")]
    Download {
        /// The address that was asked for.
        url: String,
        /// What happened instead.
        cause: String,
    },
    /// The content is not the pinned content.
    #[error("{file}: bad checksum: expected SHA-256 {expected}, found {actual}")]
    Checksum {
        /// The address of a download, or the path of what is in the cache.
        file: String,
        /// The pinned or announced sum.
        expected: String,
        /// The sum of the content.
        actual: String,
    },
    /// An archive is damaged, too large, incomplete or unsafe to unpack.
    #[error("{url}: unusable archive: {cause}")]
    Archive {
        /// Where it came from.
        url: String,
        /// What is wrong with it.
        cause: String,
    },
    /// A name would lead outside the cache, or a checksum is not one.
    #[error("{value:?} is not a valid {what}")]
    Invalid {
        /// The kind of value.
        what: &'static str,
        /// The value as given.
        value: String,
    },
    /// The platform has no home folder to keep a cache in.
    #[error("cannot find a cache folder: set XDG_CACHE_HOME to an absolute path")]
    NoCacheDir,
    /// A local file could not be read or written.
    #[error("{path}: {cause}")]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// The system's error.
        cause: io::Error,
    },
}

impl Error {
    /// Whether the item cannot be had from here, as opposed to being bad or failing to be stored.
    pub fn is_unavailable(&self) -> bool {
        matches!(self, Self::Offline { .. } | Self::Download { .. })
    }

    pub(crate) fn download(url: &str, cause: impl ToString) -> Self {
        Self::Download {
            url: url.to_owned(),
            cause: cause.to_string(),
        }
    }
}

/// Adds the path that `io::Error` leaves out.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Io {
            path: path.to_owned(),
            cause,
        })
    }
}
