//! The settings of a download: cache folders, endpoints and the progress callback.

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::{Error, FileLock, Result};

/// How far a download has come.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The repository or file.
    pub name: String,
    /// Bytes so far.
    pub done: u64,
    /// Bytes in all, if known. It equals `done` in the last report of a complete download.
    pub total: Option<u64>,
    /// Another process is downloading the same thing, and this one is waiting for it.
    pub waiting: bool,
}

/// Finds files in the caches, and downloads those that are missing.
#[derive(Clone)]
pub struct Fetcher {
    cache_dir: PathBuf,
    pub(crate) hub_cache: PathBuf,
    pub(crate) hub_endpoint: String,
    pub(crate) github_url: String,
    pub(crate) offline: bool,
    /// How long a connected server may stay silent.
    pub(crate) idle_timeout: Duration,
    on_progress: Arc<dyn Fn(Progress) + Send + Sync>,
}

impl Fetcher {
    /// Keeps everything, hub files too, under `cache_dir`, whatever the environment says.
    pub fn new(cache_dir: impl Into<PathBuf>) -> Self {
        let cache_dir = cache_dir.into();
        Self {
            hub_cache: cache_dir.join("hub"),
            cache_dir,
            hub_endpoint: "https://huggingface.co".to_owned(),
            github_url: "https://github.com".to_owned(),
            offline: false,
            idle_timeout: Duration::from_secs(30),
            on_progress: Arc::new(|_| {}),
        }
    }

    /// Uses the platform's cache folder and the hub's standard cache.
    ///
    /// Reads `XDG_CACHE_HOME`, `HF_HOME`, `HF_HUB_CACHE`, `HF_ENDPOINT`, `HF_HUB_OFFLINE` and
    /// `TRIAD_GITHUB_URL`. An empty variable counts as unset. Nothing is created yet.
    pub fn from_env() -> Result<Self> {
        Self::from_variables(|name| std::env::var_os(name))
    }

    fn from_variables(lookup: impl Fn(&str) -> Option<OsString>) -> Result<Self> {
        let variable = |name| lookup(name).filter(|value| !value.is_empty());
        let text = |name| variable(name).map(|value| value.to_string_lossy().trim().to_owned());
        let path = |name| variable(name).map(|value| expand_home(value.into()));

        let xdg = path("XDG_CACHE_HOME").filter(|path| path.is_absolute());
        let caches = xdg
            .clone()
            .or_else(dirs::cache_dir)
            .ok_or(Error::NoCacheDir)?;
        // The hub's own client uses `~/.cache` on every platform.
        let hub_cache = path("HF_HUB_CACHE")
            .or_else(|| path("HUGGINGFACE_HUB_CACHE"))
            .or_else(|| Some(path("HF_HOME")?.join("hub")))
            .or_else(|| Some(xdg?.join("huggingface/hub")))
            .or_else(|| Some(dirs::home_dir()?.join(".cache/huggingface/hub")))
            .ok_or(Error::NoCacheDir)?;

        let mut fetcher = Self::new(caches.join("triad"))
            .with_hub_cache(hub_cache)
            .offline(text("HF_HUB_OFFLINE").is_some_and(|value| is_true(&value)));
        if let Some(url) = text("HF_ENDPOINT") {
            fetcher = fetcher.with_hub_endpoint(url);
        }
        if let Some(url) = text("TRIAD_GITHUB_URL") {
            fetcher = fetcher.with_github_url(url);
        }
        Ok(fetcher)
    }

    /// Forbids all use of the network. `false` changes nothing, so it cannot undo `HF_HUB_OFFLINE`.
    #[must_use]
    pub fn offline(mut self, offline: bool) -> Self {
        self.offline |= offline;
        self
    }

    /// Calls `callback` as bytes arrive, many times a second. Cached items cause no call.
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

    /// Triad's own cache folder, which may not exist yet.
    pub fn cache_dir(&self) -> &Path {
        &self.cache_dir
    }

    pub(crate) fn report(&self, name: &str, done: u64, total: Option<u64>) {
        (self.on_progress)(Progress {
            name: name.to_owned(),
            done,
            total,
            waiting: false,
        });
    }

    /// Takes the lock on the download of `name`, and reports any wait for it.
    pub(crate) fn lock(&self, path: &Path, name: &str) -> Result<FileLock> {
        FileLock::acquire(path, || {
            (self.on_progress)(Progress {
                name: name.to_owned(),
                done: 0,
                total: None,
                waiting: true,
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
            .finish_non_exhaustive()
    }
}

/// The spellings that the hub's own client accepts.
fn is_true(value: &str) -> bool {
    ["1", "on", "yes", "true"]
        .iter()
        .any(|word| value.eq_ignore_ascii_case(word))
}

/// The hub's own client expands `~`, and the two must agree on where the cache is.
fn expand_home(path: PathBuf) -> PathBuf {
    match (path.strip_prefix("~"), dirs::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with(variables: &[(&str, &str)]) -> Fetcher {
        let lookup = |name: &str| variables.iter().find(|(key, _)| *key == name);
        Fetcher::from_variables(|name| lookup(name).map(|(_, value)| value.into())).unwrap()
    }

    #[test]
    #[cfg(unix)]
    fn cache_variables_rank_as_in_the_hubs_own_client() {
        let variables = [
            ("XDG_CACHE_HOME", "/x"),
            ("HF_HOME", "/h"),
            ("HF_HUB_CACHE", "/c"),
        ];
        assert_eq!(with(&variables).cache_dir(), Path::new("/x/triad"));
        assert_eq!(with(&variables).hub_cache, Path::new("/c"));
        assert_eq!(with(&variables[..2]).hub_cache, Path::new("/h/hub"));
        assert_eq!(
            with(&variables[..1]).hub_cache,
            Path::new("/x/huggingface/hub")
        );

        let home = dirs::home_dir().unwrap();
        assert_eq!(with(&[("HF_HOME", "~/h")]).hub_cache, home.join("h/hub"));
        let unusable = with(&[("HF_HOME", ""), ("XDG_CACHE_HOME", "relative")]);
        assert_eq!(unusable.hub_cache, home.join(".cache/huggingface/hub"));
    }

    #[test]
    fn the_offline_variable_cannot_be_undone() {
        for (value, offline) in [
            ("1", true),
            ("True", true),
            ("ON", true),
            ("0", false),
            ("", false),
        ] {
            assert_eq!(
                with(&[("HF_HUB_OFFLINE", value)]).offline(false).offline,
                offline
            );
        }
    }

    #[test]
    fn mirrors_may_end_in_a_slash() {
        let fetcher = with(&[
            ("HF_ENDPOINT", "https://hub.example/"),
            ("TRIAD_GITHUB_URL", "https://git.example/mirror/"),
        ]);
        assert_eq!(fetcher.hub_endpoint, "https://hub.example");
        assert_eq!(fetcher.github_url, "https://git.example/mirror");
    }
}
