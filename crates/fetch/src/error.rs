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
    /// The server could not be reached, failed or broke off, in every attempt.
    #[error("cannot download {url}: {cause}")]
    Download {
        /// The address that was asked for.
        url: String,
        /// What happened instead.
        cause: String,
    },
    /// The server answered 401, 403 or 404, which trying again does not change.
    #[error("cannot download {url}: {cause}")]
    #[non_exhaustive]
    Refused {
        /// The address that was asked for.
        url: String,
        /// The HTTP status.
        status: u16,
        /// The answer, and what to do about it.
        cause: String,
    },
    /// The cache has a link without its target, and the file cannot be downloaded.
    #[error(
        "{cause}. {path} is a link whose target is missing: copy a cache with `cp -RL`, which \
         follows links"
    )]
    #[non_exhaustive]
    BrokenLink {
        /// The link.
        path: PathBuf,
        /// Why the file cannot be downloaded.
        cause: Box<Error>,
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
    ///
    /// A 403 or 404 counts, since firewalls and mirrors answer so. A 401 does not: the user has a
    /// name or a token to correct, which a fallback would hide.
    pub fn is_unavailable(&self) -> bool {
        match self {
            Self::Offline { .. } | Self::Download { .. } | Self::BrokenLink { .. } => true,
            Self::Refused { status, .. } => *status != 401,
            _ => false,
        }
    }

    /// Whether the server gave no file, for whatever reason.
    pub(crate) fn is_not_served(&self) -> bool {
        self.is_unavailable() || matches!(self, Self::Refused { .. })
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
