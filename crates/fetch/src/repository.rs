//! Parts of GitHub repositories at pinned commits.

use std::fs;
use std::path::{Path, PathBuf};

use crate::checksum::{compare, require_sha256, tree_checksum, tree_files};
use crate::error::{At, Error, Result};
use crate::files::{create_parent, leftovers, require_contained};
use crate::http::{Client, Failure, encode_path};
use crate::{Fetcher, archive};

/// Some files of a GitHub repository at one commit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repository<'a> {
    /// As in the repository's address: `dbamman/litbank`.
    pub owner_and_name: &'a str,
    /// The commit id.
    pub commit: &'a str,
    /// The files and folders to keep, from the repository's root, with `/` between parts.
    pub paths: &'a [&'a str],
    /// The [`tree_checksum`] of `paths`. GitHub does not promise stable bytes for an archive.
    pub checksum: &'a str,
}

impl<'a> Repository<'a> {
    /// Pins `paths` of a repository to a commit and a checksum.
    pub const fn new(
        owner_and_name: &'a str,
        commit: &'a str,
        paths: &'a [&'a str],
        checksum: &'a str,
    ) -> Self {
        Self {
            owner_and_name,
            commit,
            paths,
            checksum,
        }
    }

    fn validate(&self) -> Result<()> {
        require_contained("repository", self.owner_and_name)?;
        require_contained("commit", self.commit)?;
        for path in self.paths {
            require_contained("path in a repository", path.trim_end_matches('/'))?;
        }
        require_sha256(self.checksum)
    }

    fn check(&self, folder: &Path, origin: impl ToString) -> Result<()> {
        compare(origin, self.checksum, tree_checksum(folder, self.paths)?)
    }

    fn is_in(&self, folder: &Path) -> bool {
        folder.is_dir() && self.check(folder, folder.display()).is_ok()
    }

    /// Named by content, because two corpora may be different parts of one commit.
    fn folder_in(&self, cache: &Path) -> PathBuf {
        let name = self.owner_and_name.replace('/', "--");
        (cache.join("repositories")).join(format!("{name}-{}", &self.checksum[..16]))
    }

    /// Has `fill` write the checked files into a folder of its own, and moves that to `folder`.
    fn install(&self, folder: &Path, fill: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        let parent = create_parent(folder)?;
        let name = folder.file_name().unwrap_or_default();
        let prefix = format!("{}.partial", name.display());
        let temporary = tempfile::TempDir::with_prefix_in(&prefix, parent).at(parent)?;
        let files = temporary.path().join("files");
        let installed = fill(&files).and_then(|()| {
            // A sound folder stays, since another process may be reading it.
            if folder.exists() && !self.is_in(folder) {
                remove_folder(folder)?;
            }
            fs::rename(&files, folder).at(folder)
        });
        // Where locks do not work, another process may have finished first.
        if installed.is_err() && !self.is_in(folder) {
            return installed;
        }
        for leftover in leftovers(parent, &prefix) {
            let _ = remove_folder(&leftover);
        }
        Ok(())
    }

    fn copy(&self, from: &Path, to: &Path) -> Result<()> {
        for name in tree_files(from, self.paths)? {
            let copy = to.join(&name);
            create_parent(&copy)?;
            fs::copy(from.join(&name), &copy).at(&copy)?;
        }
        self.check(to, to.display())
    }
}

impl Fetcher {
    /// The folder in the cache that holds the repository's `paths`, downloaded first if need be.
    ///
    /// The folder is checked on every call, since cache cleaners remove single files, and is
    /// downloaded again if it has changed. An archive may unpack to 16 GiB, of which 2 GiB in
    /// 100,000 files may be kept. Links among the kept files are refused.
    ///
    /// To supply the files by hand, put them in the folder that [`Error::Offline`] names:
    /// `repositories/OWNER--NAME-SUM` in the cache, with the checksum's first 16 digits as `SUM`.
    pub fn repository(&self, repository: &Repository) -> Result<PathBuf> {
        repository.validate()?;
        let Some(export) = &self.export else {
            return self.cached_repository(repository);
        };
        let copy = repository.folder_in(export);
        if !repository.is_in(&copy) {
            let source = match self.checkout(repository) {
                Some(checkout) => checkout,
                None => self.cached_repository(repository)?,
            };
            repository.install(&copy, |files| repository.copy(&source, files))?;
        }
        Ok(copy)
    }

    /// A local checkout that has exactly the pinned files.
    fn checkout(&self, repository: &Repository) -> Option<PathBuf> {
        let name = repository.owner_and_name.rsplit('/').next()?;
        Some(self.checkouts.as_ref()?.join(name)).filter(|folder| repository.is_in(folder))
    }

    fn cached_repository(&self, repository: &Repository) -> Result<PathBuf> {
        let folder = repository.folder_in(self.cache_dir());
        let damage = match folder
            .is_dir()
            .then(|| repository.check(&folder, folder.display()))
        {
            Some(Ok(())) => return Ok(folder),
            Some(Err(error)) => Some(error),
            None => None,
        };
        match self.replace_repository(repository, &folder) {
            Ok(()) => Ok(folder),
            Err(error) if error.is_unavailable() => Err(damage.unwrap_or(error)),
            Err(error) => Err(error),
        }
    }

    fn replace_repository(&self, repository: &Repository, folder: &Path) -> Result<()> {
        let name = repository.owner_and_name;
        if self.offline {
            return Err(Error::Offline {
                name: name.to_owned(),
                path: folder.to_owned(),
            });
        }
        let _lock = self.lock(&folder.with_added_extension("lock"), name)?;
        // Whoever held the lock has probably done the work.
        if repository.is_in(folder) {
            return Ok(());
        }
        let path = encode_path(&format!("{name}/archive/{}.tar.gz", repository.commit));
        let url = format!("{}/{path}", self.github_url);
        let mut client = Client::for_github(self, name);
        repository.install(folder, |files| {
            client.retrying(|client| download(client, &url, repository, files))
        })
    }
}

/// Always starts from the first byte, since GitHub makes each archive as it sends it.
fn download(
    client: &mut Client,
    url: &str,
    repository: &Repository,
    folder: &Path,
) -> Result<(), Failure> {
    let mut download = client.get(url, 0)?;
    remove_folder(folder)?;
    fs::create_dir_all(folder).at(folder)?;
    let unpacked = archive::unpack(
        &mut download,
        url,
        repository.paths,
        folder,
        archive::LIMITS,
    );
    if let Some(failure) = download.failure {
        return Err(failure);
    }
    unpacked?;
    Ok(repository.check(folder, url)?)
}

fn remove_folder(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder).at(folder)?;
    }
    Ok(())
}
