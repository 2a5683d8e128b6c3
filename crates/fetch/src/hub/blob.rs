//! The content of a hub file: what the hub says of it, and its resumable download.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::Path;

use super::HubFile;
use crate::Fetcher;
use crate::checksum::{compare, file_checksum, is_hex};
use crate::error::{At, Error, Result};
use crate::files::create_parent;
use crate::http::{self, Download};

pub(super) struct Blob {
    pub(super) commit: String,
    /// The blob's name in the cache: a SHA-256 for a large file, a git object id for a small one.
    pub(super) etag: String,
    name: String,
    url: String,
    size: Option<u64>,
    sha256: Option<String>,
}

impl Blob {
    pub(super) fn look_up(fetcher: &Fetcher, file: &HubFile) -> Result<Self> {
        let url = file.url(&fetcher.hub_endpoint, file.revision);
        let response = http::head(fetcher, &url)?;
        let header = |name| http::header(&response, name);
        let missing =
            |name| Error::download(&url, format!("not a hub: it sent no valid {name} header"));

        // With both pins, a plain file server can be a mirror.
        let announced_commit = header("x-repo-commit").filter(|commit| is_hex(commit, 40));
        let commit = file
            .commit()
            .or(announced_commit)
            .ok_or_else(|| missing("X-Repo-Commit"))?;
        let etag = header("x-linked-etag")
            .or(header("etag"))
            .map(|etag| etag.trim_start_matches("W/").trim_matches('"'))
            .filter(|etag| is_hex(etag, 40) || is_hex(etag, 64))
            .or(file.sha256)
            .ok_or_else(|| missing("ETag"))?;
        let length = header("content-length").filter(|_| response.status().is_success());
        Ok(Self {
            commit: commit.to_owned(),
            etag: etag.to_owned(),
            name: file.name(),
            // By commit, in case the branch moves between the two requests.
            url: file.url(&fetcher.hub_endpoint, commit),
            size: header("x-linked-size")
                .or(length)
                .and_then(|size| size.parse().ok()),
            sha256: file
                .sha256
                .or(is_hex(etag, 64).then_some(etag))
                .map(str::to_owned),
        })
    }

    /// Stores the checked content at `target`. The caller holds the blob's lock.
    pub(super) fn download(&self, fetcher: &Fetcher, target: &Path) -> Result<()> {
        create_parent(target)?;
        let partial = target.with_extension("incomplete");
        // An earlier attempt's bytes are reused only if a checksum will verify them.
        let kept = match (&self.sha256, fs::metadata(&partial)) {
            (Some(_), Ok(metadata)) => metadata.len(),
            _ => 0,
        };
        if self.size != Some(kept) || kept == 0 {
            self.receive(fetcher, &partial, kept)?;
        }
        if let Some(expected) = &self.sha256
            && let Err(error) = compare(&self.url, expected, file_checksum(&partial)?)
        {
            fs::remove_file(&partial).at(&partial)?;
            // The reused bytes may be the bad ones.
            return if kept > 0 {
                self.download(fetcher, target)
            } else {
                Err(error)
            };
        }
        let complete = File::options().write(true).open(&partial);
        complete.and_then(|file| file.sync_all()).at(&partial)?;
        fs::rename(&partial, target).at(target)
    }

    fn receive(&self, fetcher: &Fetcher, partial: &Path, offset: u64) -> Result<()> {
        let mut download = Download::start(fetcher, &self.name, &self.url, offset)?;
        let mut file = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(partial)
            .at(partial)?;
        file.set_len(download.done).at(partial)?;
        file.seek(SeekFrom::End(0)).at(partial)?;

        let mut file = BufWriter::with_capacity(1 << 18, file);
        let copied = io::copy(&mut download, &mut file).and_then(|_| file.flush());
        if let Some(failure) = download.failure {
            return Err(failure);
        }
        copied.at(partial)?;
        match self.size {
            // A body that ends by closing the connection shows no other sign of being cut short.
            Some(size) if download.done < size => {
                let cause = format!(
                    "the connection closed after {} of {size} bytes",
                    download.done
                );
                Err(Error::download(&self.url, cause))
            }
            _ => Ok(()),
        }
    }
}
