//! The layout that Python's `huggingface_hub` gives its cache.
//!
//! ```text
//! .locks/models--OWNER--NAME/ETAG.lock
//! models--OWNER--NAME/blobs/ETAG               the content
//! models--OWNER--NAME/snapshots/COMMIT/FILE    a relative link to it
//! models--OWNER--NAME/refs/BRANCH              a commit id
//! ```
//!
//! A file in `snapshots` may also be a real one, and a blob a link into the cache's own `blobs`.

use std::fs;
#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_file as symlink;
use std::path::{Path, PathBuf};

use crate::checksum::is_hex;
use crate::error::Result;
use crate::files::{copy_atomically, create_parent, write_atomically};

/// One model's part of the cache.
pub(super) struct ModelCache {
    pub(super) root: PathBuf,
    locks: PathBuf,
}

impl ModelCache {
    pub(super) fn new(hub_cache: &Path, repo: &str) -> Self {
        let folder = format!("models--{}", repo.replace('/', "--"));
        Self {
            root: hub_cache.join(&folder),
            locks: hub_cache.join(".locks").join(folder),
        }
    }

    pub(super) fn blob(&self, etag: &str) -> PathBuf {
        self.root.join("blobs").join(etag)
    }

    pub(super) fn lock(&self, etag: &str) -> PathBuf {
        self.locks.join(format!("{etag}.lock"))
    }

    pub(super) fn snapshot(&self, commit: &str, file: &str) -> PathBuf {
        self.root.join("snapshots").join(commit).join(file)
    }

    pub(super) fn read_ref(&self, revision: &str) -> Option<String> {
        let text = fs::read_to_string(self.root.join("refs").join(revision)).ok()?;
        is_hex(text.trim(), 40).then(|| text.trim().to_owned())
    }

    pub(super) fn write_ref(&self, revision: &str, commit: &str) -> Result<()> {
        // A cache that is up to date may well be read-only.
        if self.read_ref(revision).as_deref() == Some(commit) {
            return Ok(());
        }
        write_atomically(self.root.join("refs").join(revision), commit.as_bytes())
    }

    /// Makes a blob appear in a snapshot. The caller holds the blob's lock.
    pub(super) fn link(&self, etag: &str, commit: &str, file: &str) -> Result<()> {
        let snapshot = self.snapshot(commit, file);
        if snapshot.is_file() {
            return Ok(());
        }
        create_parent(&snapshot)?;
        let up: PathBuf = file.split('/').map(|_| "..").chain([".."]).collect();
        let linked = symlink(up.join("blobs").join(etag), &snapshot);
        // Windows without developer mode, and some network drives, have no links. The copy also
        // replaces a broken link.
        linked.or_else(|_| copy_atomically(&self.blob(etag), &snapshot))
    }
}
