//! Files from the Hugging Face hub.

mod blob;
mod cache;

use std::path::PathBuf;

use crate::checksum::{compare, is_hex, require_sha256};
use crate::files::require_contained;
use crate::http::encode_path;
use crate::{Error, Fetcher, Result};
use blob::Blob;
use cache::ModelCache;

/// One file of a public model repository on the hub.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct HubFile<'a> {
    repo: &'a str,
    revision: &'a str,
    file: &'a str,
    sha256: Option<&'a str>,
}

impl<'a> HubFile<'a> {
    /// Names `file` in `repo` (`owner/name`) at `revision`: a full commit id, a branch or a tag.
    ///
    /// Without `sha256`, a download is checked against the SHA-256 that the hub announces for a
    /// large file, and only by its length if the file is small.
    pub const fn new(
        repo: &'a str,
        revision: &'a str,
        file: &'a str,
        sha256: Option<&'a str>,
    ) -> Self {
        Self {
            repo,
            revision,
            file,
            sha256,
        }
    }

    fn validate(&self) -> Result<()> {
        require_contained("hub repository", self.repo)?;
        require_contained("revision", self.revision)?;
        require_contained("file name", self.file)?;
        self.sha256.map_or(Ok(()), require_sha256)
    }

    fn name(&self) -> String {
        format!("{}/{}", self.repo, self.file)
    }

    /// The revision, if it is a commit id and so can never move.
    fn commit(&self) -> Option<&'a str> {
        is_hex(self.revision, 40).then_some(self.revision)
    }

    fn url(&self, endpoint: &str, revision: &str) -> String {
        let revision = encode_path(revision).replace('/', "%2F");
        let (repo, file) = (encode_path(self.repo), encode_path(self.file));
        format!("{endpoint}/{repo}/resolve/{revision}/{file}")
    }

    /// Other programs write to this cache too, so a pin is checked on every use.
    fn checked(&self, fetcher: &Fetcher, path: PathBuf) -> Result<PathBuf> {
        if let Some(expected) = self.sha256 {
            let real = path.canonicalize().unwrap_or_else(|_| path.clone());
            compare(real.display(), expected, fetcher.checksum(&path)?)?;
        }
        Ok(path)
    }
}

impl Fetcher {
    /// The path of a hub file in the hub's standard cache, downloaded first if need be.
    ///
    /// A cached file at a commit id costs no request. For a branch or tag the hub is asked where
    /// it points now, and the cached answer serves if the hub cannot be reached. An interrupted
    /// download resumes on the next call.
    pub fn hub_file(&self, file: &HubFile) -> Result<PathBuf> {
        file.validate()?;
        let cache = ModelCache::new(&self.hub_cache, file.repo);
        let commit = file
            .commit()
            .map(str::to_owned)
            .or_else(|| cache.read_ref(file.revision));
        let path = cache.snapshot(commit.as_deref().unwrap_or(file.revision), file.file);
        let cached = path.is_file();
        if cached && (self.offline || file.commit().is_some()) {
            return file.checked(self, path);
        }
        if self.offline {
            return Err(Error::Offline {
                name: file.name(),
                path,
            });
        }
        match self.update_hub_file(file, &cache) {
            Err(error) if cached && error.is_unavailable() => file.checked(self, path),
            result => result,
        }
    }

    /// The folder of the hub's cache that holds all that was downloaded from a repository.
    pub fn hub_folder(&self, repo: &str) -> PathBuf {
        ModelCache::new(&self.hub_cache, repo).root
    }

    fn update_hub_file(&self, file: &HubFile, cache: &ModelCache) -> Result<PathBuf> {
        let blob = Blob::look_up(self, file)?;
        let snapshot = cache.snapshot(&blob.commit, file.file);
        if snapshot.is_file() {
            file.checked(self, snapshot.clone())?;
        } else {
            let _lock = self.lock(&cache.lock(&blob.etag), &file.name())?;
            let stored = cache.blob(&blob.etag);
            if stored.is_file() {
                file.checked(self, stored)?;
            } else {
                blob.download(self, &stored)?;
            }
            cache.link(&blob.etag, &blob.commit, file.file)?;
        }
        if file.commit().is_none() {
            cache.write_ref(file.revision, &blob.commit)?;
        }
        Ok(snapshot)
    }
}
