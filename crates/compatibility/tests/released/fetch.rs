use std::fmt::Debug;
use std::path::{Path, PathBuf};

use triad_fetch::*;

calls! {
    Error::is_unavailable(this: &Error) -> bool;
    Fetcher::new(cache_dir: impl Into<PathBuf>) -> Fetcher;
    Fetcher::from_env() -> Result<Fetcher>;
    Fetcher::offline(this: Fetcher, offline: bool) -> Fetcher;
    Fetcher::on_progress(
        this: Fetcher, callback: impl Fn(Progress) + Send + Sync + 'static
    ) -> Fetcher;
    Fetcher::with_cache_dir(this: Fetcher, path: impl Into<PathBuf>) -> Fetcher;
    Fetcher::with_hub_cache(this: Fetcher, path: impl Into<PathBuf>) -> Fetcher;
    Fetcher::with_hub_endpoint(this: Fetcher, url: impl AsRef<str>) -> Fetcher;
    Fetcher::with_github_url(this: Fetcher, url: impl AsRef<str>) -> Fetcher;
    Fetcher::cache_dir(this: &Fetcher) -> &Path;
    Fetcher::hub_file(this: &Fetcher, file: &HubFile<'_>) -> Result<PathBuf>;
    Fetcher::hub_folder(this: &Fetcher, repo: &str) -> PathBuf;
    Fetcher::checksum(this: &Fetcher, path: &Path) -> Result<String>;
    Fetcher::repository(this: &Fetcher, repository: &Repository<'_>) -> Result<PathBuf>;
    FileLock::acquire(path: impl AsRef<Path>, on_wait: impl FnOnce()) -> Result<FileLock>;
    file_checksum(path: &Path) -> Result<String>;
    tree_checksum(root: impl AsRef<Path>, paths: &[&str]) -> Result<String>;
    write_atomically(path: impl AsRef<Path>, contents: &[u8]) -> Result<()>;
}

const_calls! {
    HubFile::new['a](
        repo: &'a str, revision: &'a str, file: &'a str, sha256: Option<&'a str>
    ) -> HubFile<'a>;
    Repository::new['a](
        owner_and_name: &'a str, commit: &'a str, paths: &'a [&'a str], checksum: &'a str
    ) -> Repository<'a>;
}

fields! {
    Progress { name: String, done: u64, total: Option<u64>, waiting: bool }
    Repository<'static> {
        owner_and_name: &'static str, commit: &'static str, paths: &'static [&'static str],
        checksum: &'static str
    }
}

variants! {
    Error {
        Offline { name: String, path: PathBuf }, Download { url: String, cause: String },
        Checksum { file: String, expected: String, actual: String },
        Archive { url: String, cause: String }, Invalid { what: &'static str, value: String },
        NoCacheDir, Io { path: PathBuf, cause: std::io::Error }
    }
}

const _: fn(Result<u8, String>) -> std::result::Result<u8, String> = std::convert::identity;

traits! {
    Error { Send + Sync + std::error::Error }
    Fetcher { Clone + Debug + Send + Sync }
    FileLock { Debug + Send + Sync }
    HubFile<'static> { Copy + Debug + Eq + Send + Sync }
    Progress { Clone + Debug + Eq + Send + Sync }
    Repository<'static> { Copy + Debug + Eq + Send + Sync }
}
