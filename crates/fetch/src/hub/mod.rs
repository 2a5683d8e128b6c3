//! Files from the Hugging Face hub.

mod blob;
mod cache;

use std::path::{Path, PathBuf};

use crate::checksum::{compare, is_hex, require_sha256};
use crate::files::{copy_atomically, require_contained};
use crate::http::{Client, encode_path};
use crate::{Error, Fetcher, Result};
use blob::Blob;
use cache::ModelCache;

/// One file of a model repository on the hub.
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
    fn check(&self, fetcher: &Fetcher, path: &Path) -> Result<()> {
        let Some(expected) = self.sha256 else {
            return Ok(());
        };
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        compare(real.display(), expected, fetcher.checksum(path)?)
    }
}

impl Fetcher {
    /// The path of a hub file in the hub's standard cache, downloaded first if need be.
    ///
    /// A cached file at a commit id costs no request. For a branch or tag the hub is asked where
    /// it points now, and the cached answer serves at once if that fails. Without a cached answer,
    /// a failed request is retried. An interrupted download resumes, also in a later call.
    pub fn hub_file(&self, file: &HubFile) -> Result<PathBuf> {
        file.validate()?;
        let cache = ModelCache::new(&self.hub_cache, file.repo);
        let commit = self.cache_hub_file(file, &cache)?;
        let path = cache.snapshot(&commit, file.file);
        file.check(self, &path)?;
        match &self.export {
            Some(folder) => self.export_hub_file(file, &commit, &path, folder),
            None => Ok(path),
        }
    }

    /// The folder of the hub's cache that holds all that was downloaded from a repository.
    pub fn hub_folder(&self, repo: &str) -> PathBuf {
        ModelCache::new(&self.hub_cache, repo).root
    }

    /// Makes sure that the cache has the file, and gives the commit whose snapshot it is in.
    fn cache_hub_file(&self, file: &HubFile, cache: &ModelCache) -> Result<String> {
        let known = file
            .commit()
            .is_none()
            .then(|| cache.read_ref(file.revision));
        let commit = known.flatten().unwrap_or_else(|| file.revision.to_owned());
        let path = cache.snapshot(&commit, file.file);
        let cached = path.is_file();
        if cached && (self.offline || file.commit().is_some()) {
            return Ok(commit);
        }
        let updated = if self.offline {
            let (name, path) = (file.name(), path.clone());
            Err(Error::Offline { name, path })
        } else {
            self.update_hub_file(file, cache, if cached { 0 } else { self.retries })
        };
        match updated {
            Err(error) if cached && error.is_not_served() => Ok(commit),
            Err(error) if error.is_unavailable() && path.is_symlink() => {
                let cause = Box::new(error);
                Err(Error::BrokenLink { path, cause })
            }
            updated => updated,
        }
    }

    fn update_hub_file(&self, file: &HubFile, cache: &ModelCache, retries: u32) -> Result<String> {
        let name = file.name();
        let mut client = Client::for_hub(self, &name, retries);
        let blob = Blob::look_up(&mut client, &self.hub_endpoint, file)?;
        if !cache.snapshot(&blob.commit, file.file).is_file() {
            let _lock = self.lock(&cache.lock(&blob.etag), &name)?;
            let stored = cache.blob(&blob.etag);
            if !stored.is_file() {
                blob.download(&mut client, &stored)?;
            }
            cache.link(&blob.etag, &blob.commit, file.file)?;
        }
        if file.commit().is_none() {
            cache.write_ref(file.revision, &blob.commit)?;
        }
        Ok(blob.commit)
    }

    /// An export has snapshots of real files and no blobs, as Python's cache does without links.
    fn export_hub_file(
        &self,
        file: &HubFile,
        commit: &str,
        source: &Path,
        folder: &Path,
    ) -> Result<PathBuf> {
        let export = ModelCache::new(&Self::new(folder).hub_cache, file.repo);
        let copy = export.snapshot(commit, file.file);
        let expected = self.checksum(source)?;
        if copy.is_symlink() || !self.checksum(&copy).is_ok_and(|sum| sum == expected) {
            copy_atomically(source, &copy)?;
            compare(copy.display(), &expected, self.checksum(&copy)?)?;
        }
        if commit != file.revision {
            export.write_ref(file.revision, commit)?;
        }
        Ok(copy)
    }
}
