//! Atomic writes and file locks, which stay correct if a process is killed or runs concurrently.
//!
//! Some cluster file systems refuse every lock, and others grant every one. So a lock only saves
//! double work: each writer has a temporary file of its own, and renames it into place.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::NamedTempFile;

use crate::error::{At, Error, Result};

const TEMPORARY_PREFIX: &str = ".triad-";
const TEMPORARY_SUFFIX: &str = ".partial";
/// A temporary file that has not changed for this long has lost its writer.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

/// An exclusive lock among processes and threads, released on drop or when the process dies.
#[derive(Debug)]
#[must_use = "the lock is released when this is dropped"]
pub struct FileLock(File);

impl FileLock {
    /// Locks `path`, creating it and its folders. If it is taken, calls `on_wait` and blocks.
    ///
    /// On a file system without locks it succeeds at once, and excludes nobody.
    ///
    /// The empty file stays behind: removing it would let two processes lock two different files.
    pub fn acquire(path: impl AsRef<Path>, on_wait: impl FnOnce()) -> Result<Self> {
        let path = path.as_ref();
        create_parent(path)?;
        let file = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)
            .at(path)?;
        // File systems have many error codes for "no locks here": ENOSYS, ENOLCK, ENOTSUP and more.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            on_wait();
            file.lock().at(path)?;
        }
        Ok(Self(file))
    }
}

impl Drop for FileLock {
    fn drop(&mut self) {
        // Closing is not enough while a child that is being spawned shares the descriptor.
        let _ = self.0.unlock();
    }
}

/// Writes a file so that readers see the old content or the new, never a part of either.
///
/// Creates missing folders, and clears away what killed writers left in the same folder over an
/// hour ago.
pub fn write_atomically(path: impl AsRef<Path>, contents: &[u8]) -> Result<()> {
    replace_with(path.as_ref(), |file| file.write_all(contents))
}

pub(crate) fn copy_atomically(from: &Path, to: &Path) -> Result<()> {
    let mut content = File::open(from).at(from)?;
    replace_with(to, |copy| io::copy(&mut content, copy).map(drop))
}

fn replace_with(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
    let folder = create_parent(path)?;
    leftovers(folder, TEMPORARY_PREFIX)
        .filter(|leftover| leftover.to_string_lossy().ends_with(TEMPORARY_SUFFIX))
        .for_each(|leftover| remove_if_abandoned(&leftover));
    let mut temporary = temporary_file(folder, TEMPORARY_PREFIX).at(path)?;
    fill(temporary.as_file_mut()).at(path)?;
    temporary.as_file().sync_all().at(path)?;
    temporary.persist(path).map_err(io::Error::from).at(path)?;
    // Makes the new name outlast a power cut, on the platforms that can sync a folder.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// A new file in `folder` that no other writer has.
pub(crate) fn temporary_file(folder: &Path, prefix: &str) -> io::Result<NamedTempFile> {
    // Opened here because `tempfile` would make it private instead of following the umask.
    tempfile::Builder::new()
        .prefix(prefix)
        .suffix(TEMPORARY_SUFFIX)
        .make_in(folder, |path| File::create_new(path))
}

/// What other writers, dead or alive, have in `folder` under names that start with `prefix`.
pub(crate) fn leftovers(folder: &Path, prefix: &str) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter(move |entry| entry.file_name().to_string_lossy().starts_with(prefix))
        .map(|entry| entry.path())
}

/// Failures are ignored: a leftover only wastes space.
pub(crate) fn remove_if_abandoned(path: &Path) {
    let changed = path.metadata().and_then(|metadata| metadata.modified());
    if changed.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > ABANDONED_AFTER)) {
        let _ = fs::remove_file(path);
    }
}

/// Creates the folder that holds `path`, and returns it.
pub(crate) fn create_parent(path: &Path) -> Result<&Path> {
    let folder = path.parent().filter(|parent| *parent != Path::new(""));
    let folder = folder.unwrap_or(Path::new("."));
    fs::create_dir_all(folder).at(folder)?;
    Ok(folder)
}

/// Whether `name`, with `/` between its parts, stays inside any folder on any platform.
pub(crate) fn is_contained(name: &str) -> bool {
    name.split('/').all(|part| !matches!(part, "" | "." | ".."))
        && !name.contains(|c: char| c == '\\' || c == ':' || c.is_control())
}

pub(crate) fn require_contained(what: &'static str, name: &str) -> Result<()> {
    if is_contained(name) {
        return Ok(());
    }
    Err(Error::Invalid {
        what,
        value: name.to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_stands_in_for_a_link() {
        let root = tempfile::tempdir().unwrap();
        let (blob, snapshot) = (root.path().join("blob"), root.path().join("snapshots/file"));
        fs::write(&blob, "content").unwrap();
        copy_atomically(&blob, &snapshot).unwrap();
        assert_eq!(fs::read_to_string(snapshot).unwrap(), "content");
    }
}
