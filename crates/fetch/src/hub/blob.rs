//! The content of a hub file: what the hub says of it, and its resumable download.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Seek, SeekFrom, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::HubFile;
use crate::checksum::{compare, file_checksum, is_hex};
use crate::error::{At, Error, Result};
use crate::files::{create_parent, leftovers, remove_if_abandoned, temporary_file};
use crate::http::{self, Client, Failure};

pub(super) struct Blob {
    pub(super) commit: String,
    /// The blob's name in the cache: a SHA-256 for a large file, a git object id for a small one.
    pub(super) etag: String,
    url: String,
    size: Option<u64>,
    sha256: Option<String>,
}

impl Blob {
    pub(super) fn look_up(client: &mut Client, endpoint: &str, file: &HubFile) -> Result<Self> {
        let url = file.url(endpoint, file.revision);
        let response = client.retrying(|client| client.head(&url))?;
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
            // By commit, in case the branch moves between the two requests.
            url: file.url(endpoint, commit),
            size: header("x-linked-size")
                .or(length)
                .and_then(|size| size.parse().ok()),
            sha256: file
                .sha256
                .or(is_hex(etag, 64).then_some(etag))
                .map(str::to_owned),
        })
    }

    /// Stores the checked content at `target`, going on from the longest earlier attempt.
    pub(super) fn download(&self, client: &mut Client, target: &Path) -> Result<()> {
        let folder = create_parent(target)?;
        let prefix = format!("{}.incomplete", self.etag);
        let mut earlier = Vec::from_iter(leftovers(folder, &prefix));
        earlier.sort_by_cached_key(|path| path.metadata().map_or(0, |metadata| metadata.len()));
        let longest = earlier.pop().filter(|_| self.is_resumable());
        earlier.iter().for_each(|path| remove_if_abandoned(path));

        let mut store = |start: Option<&Path>| {
            let partial = temporary_file(folder, &prefix).at(folder)?;
            self.store(client, start, partial, target)
        };
        let stored = match (store(longest.as_deref()), longest) {
            // The reused bytes may be the bad ones.
            (Err(Error::Checksum { .. }), Some(reused)) => {
                let _ = fs::remove_file(reused);
                store(None)
            }
            (stored, _) => stored,
        };
        // Where locks do not work, another process may have finished first.
        if !target.is_file() {
            return stored;
        }
        for leftover in leftovers(folder, &prefix) {
            let _ = fs::remove_file(leftover);
        }
        Ok(())
    }

    /// An earlier attempt's bytes are reused only if a checksum will verify them.
    fn is_resumable(&self) -> bool {
        self.sha256.is_some()
    }

    /// `start` is copied and not taken over, since no lock can prove that its writer is dead.
    fn store(
        &self,
        client: &mut Client,
        start: Option<&Path>,
        mut partial: NamedTempFile,
        target: &Path,
    ) -> Result<()> {
        let kept = match start.map(File::open) {
            Some(Ok(mut start)) => io::copy(&mut start, partial.as_file_mut()).at(target)?,
            _ => 0,
        };
        let mut furthest = kept;
        if (self.size != Some(kept) || kept == 0)
            && let Err(error) =
                client.retrying(|client| self.receive(client, &partial, &mut furthest))
        {
            if furthest > kept {
                let _ = partial.keep();
            }
            return Err(error);
        }
        if let Some(expected) = &self.sha256 {
            compare(&self.url, expected, file_checksum(partial.path())?)?;
        }
        partial.as_file().sync_all().at(target)?;
        partial
            .persist(target)
            .map_err(io::Error::from)
            .at(target)?;
        Ok(())
    }

    /// One attempt at the rest of the file. `furthest` is the most bytes that were worth keeping.
    fn receive(
        &self,
        client: &mut Client,
        partial: &NamedTempFile,
        furthest: &mut u64,
    ) -> Result<(), Failure> {
        let (mut file, path) = (partial.as_file(), partial.path());
        let length = file.metadata().at(path)?.len();
        let mut download = client.get(&self.url, if self.is_resumable() { length } else { 0 })?;
        file.set_len(download.done).at(path)?;
        file.seek(SeekFrom::End(0)).at(path)?;

        let mut file = BufWriter::with_capacity(1 << 18, file);
        let copied = io::copy(&mut download, &mut file);
        file.flush().at(path)?;
        let failure = match download.failure {
            Some(failure) => failure,
            None => {
                copied.at(path)?;
                if self.size.is_none_or(|size| download.done >= size) {
                    return Ok(());
                }
                // A body that ends by closing the connection shows no other sign of being cut.
                Failure::of_body(&self.url, ErrorKind::UnexpectedEof.into(), download.done)
            }
        };
        if self.is_resumable() && download.done > *furthest {
            *furthest = download.done;
            return Err(failure.after_progress());
        }
        Err(failure)
    }
}
