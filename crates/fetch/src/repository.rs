//! Parts of GitHub repositories at pinned commits.

use std::fs;
use std::path::{Path, PathBuf};

use crate::checksum::{compare, require_sha256, tree_checksum};
use crate::error::{At, Error, Result};
use crate::files::require_contained;
use crate::http::{Download, encode_path};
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
        // Named by content, because two corpora may be different parts of one commit.
        let name = format!(
            "{}-{}",
            repository.owner_and_name.replace('/', "--"),
            &repository.checksum[..16]
        );
        let folder = self.cache_dir().join("repositories").join(name);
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
        if folder.is_dir() && repository.check(folder, folder.display()).is_ok() {
            return Ok(());
        }
        let partial = folder.with_added_extension("partial");
        remove_folder(&partial)?;
        if let Err(error) = self.download_repository(repository, &partial) {
            let _ = remove_folder(&partial);
            return Err(error);
        }
        remove_folder(folder)?;
        fs::rename(&partial, folder).at(folder)
    }

    fn download_repository(&self, repository: &Repository, folder: &Path) -> Result<()> {
        let name = repository.owner_and_name;
        let path = encode_path(&format!("{name}/archive/{}.tar.gz", repository.commit));
        let url = format!("{}/{path}", self.github_url);
        let mut download = Download::start(self, name, &url, 0)?;
        fs::create_dir_all(folder).at(folder)?;
        let unpacked = archive::unpack(
            &mut download,
            &url,
            repository.paths,
            folder,
            archive::LIMITS,
        );
        download.failure.map_or(unpacked, Err)?;
        repository.check(folder, url)
    }
}

fn remove_folder(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder).at(folder)?;
    }
    Ok(())
}
