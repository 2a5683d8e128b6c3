//! The settings of a download: cache folders, endpoints and the progress callback.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::proxy::Proxies;
use crate::token::Token;
use crate::{FileLock, Progress, Result, Retry};

/// Finds files in the caches, and downloads those that are missing.
#[derive(Clone)]
pub struct Fetcher {
    cache_dir: PathBuf,
    pub(crate) hub_cache: PathBuf,
    pub(crate) hub_endpoint: String,
    pub(crate) github_url: String,
    pub(crate) offline: bool,
    /// The folder that gets a copy of every item.
    pub(crate) export: Option<PathBuf>,
    /// A folder of checkouts, from which an export may take a repository.
    pub(crate) checkouts: Option<PathBuf>,
    pub(crate) token: Option<Token>,
    pub(crate) proxies: Proxies,
    /// How often in a row a failed request is repeated.
    pub(crate) retries: u32,
    /// For the name lookup, and again for the connection with its proxy and TLS.
    pub(crate) connect_timeout: Duration,
    /// How long a connected server may stay silent.
    pub(crate) idle_timeout: Duration,
    on_progress: Arc<dyn Fn(Progress) + Send + Sync>,
}

impl Fetcher {
    /// Keeps everything, hub files too, under `cache_dir`, and sends no token. Of the
    /// environment it reads only the proxy variables.
    pub fn new(cache_dir: impl Into<PathBuf>) -> Self {
        let cache_dir = cache_dir.into();
        Self {
            hub_cache: cache_dir.join("hub"),
            cache_dir,
            hub_endpoint: "https://huggingface.co".to_owned(),
            github_url: "https://github.com".to_owned(),
            offline: false,
            export: None,
            checkouts: None,
            token: None,
            proxies: Proxies::from_variables(|name| std::env::var(name).ok()),
            retries: 5,
            // The system waits 5 seconds for each name server that is down.
            connect_timeout: Duration::from_secs(20),
            idle_timeout: Duration::from_secs(30),
            on_progress: Arc::new(|_| {}),
        }
    }

    /// Forbids all use of the network. `false` changes nothing, so it cannot undo `HF_HUB_OFFLINE`.
    #[must_use]
    pub fn offline(mut self, offline: bool) -> Self {
        self.offline |= offline;
        self
    }

    /// Calls `callback` as bytes arrive, many times a second, and before any wait. Cached items
    /// cause no call.
    #[must_use]
    pub fn on_progress(mut self, callback: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.on_progress = Arc::new(callback);
        self
    }

    /// Moves Triad's own cache. The hub's cache stays where it is.
    #[must_use]
    pub fn with_cache_dir(mut self, path: impl Into<PathBuf>) -> Self {
        self.cache_dir = path.into();
        self
    }

    /// Moves the hub's cache, as `HF_HUB_CACHE` does.
    #[must_use]
    pub fn with_hub_cache(mut self, path: impl Into<PathBuf>) -> Self {
        self.hub_cache = path.into();
        self
    }

    /// Replaces `https://huggingface.co`, as `HF_ENDPOINT` does.
    #[must_use]
    pub fn with_hub_endpoint(mut self, url: impl AsRef<str>) -> Self {
        self.hub_endpoint = url.as_ref().trim_end_matches('/').to_owned();
        self
    }

    /// Replaces `https://github.com`, as `TRIAD_GITHUB_URL` does.
    #[must_use]
    pub fn with_github_url(mut self, url: impl AsRef<str>) -> Self {
        self.github_url = url.as_ref().trim_end_matches('/').to_owned();
        self
    }

    /// Copies every item that is asked for into `folder` as real files, and gives the copy's path.
    ///
    /// On another machine, [`Fetcher::new`] or `TRIAD_CACHE` then finds the items in that folder.
    #[must_use]
    pub fn exporting_to(mut self, folder: impl Into<PathBuf>) -> Self {
        self.export = Some(folder.into());
        self
    }

    /// Triad's own cache folder, which may not exist yet.
    pub fn cache_dir(&self) -> &Path {
        &self.cache_dir
    }

    pub(crate) fn report(&self, name: &str, done: u64, total: Option<u64>) {
        (self.on_progress)(Progress {
            done,
            total,
            ..Progress::of(name)
        });
    }

    pub(crate) fn report_retry(&self, name: &str, retry: Retry) {
        (self.on_progress)(Progress {
            retry: Some(retry),
            ..Progress::of(name)
        });
    }

    /// Takes the lock on the download of `name`, and reports any wait for it.
    pub(crate) fn lock(&self, path: &Path, name: &str) -> Result<FileLock> {
        FileLock::acquire(path, || {
            (self.on_progress)(Progress {
                waiting: true,
                ..Progress::of(name)
            });
        })
    }
}

impl fmt::Debug for Fetcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fetcher")
            .field("cache_dir", &self.cache_dir)
            .field("hub_cache", &self.hub_cache)
            .field("hub_endpoint", &self.hub_endpoint)
            .field("github_url", &self.github_url)
            .field("offline", &self.offline)
            .field("export", &self.export)
            .field("retries", &self.retries)
            .finish_non_exhaustive()
    }
}
