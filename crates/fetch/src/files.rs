//! Atomic writes and file locks, which stay correct if a process is killed or runs concurrently.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::error::{At, Error, Result};

const TEMPORARY_PREFIX: &str = ".triad-";
const TEMPORARY_SUFFIX: &str = ".partial";

/// An exclusive lock among processes and threads, released on drop or when the process dies.
#[derive(Debug)]
#[must_use = "the lock is released when this is dropped"]
pub struct FileLock(File);

impl FileLock {
    /// Locks `path`, creating it and its folders. If it is taken, calls `on_wait` and blocks.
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
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                on_wait();
                file.lock().at(path)?;
            }
            Err(TryLockError::Error(cause)) => return Err(cause).at(path),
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
/// Creates missing folders, and clears away what killed writers left in the same folder.
pub fn write_atomically(path: impl AsRef<Path>, contents: &[u8]) -> Result<()> {
    replace_with(path.as_ref(), |file| file.write_all(contents))
}

pub(crate) fn copy_atomically(from: &Path, to: &Path) -> Result<()> {
    let mut content = File::open(from).at(from)?;
    replace_with(to, |copy| io::copy(&mut content, copy).map(drop))
}

fn replace_with(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> Result<()> {
    let folder = create_parent(path)?;
    remove_abandoned(folder);
    let mut temporary = locked_temporary(folder).at(path)?;
    fill(temporary.as_file_mut()).at(path)?;
    temporary.as_file().sync_all().at(path)?;
    temporary.persist(path).map_err(io::Error::from).at(path)?;
    // Makes the new name outlast a power cut, on the platforms that can sync a folder.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// A temporary file whose lock shows that its writer is alive.
fn locked_temporary(folder: &Path) -> io::Result<NamedTempFile> {
    loop {
        // Opened here because `tempfile` would make it private instead of following the umask.
        let temporary = tempfile::Builder::new()
            .prefix(TEMPORARY_PREFIX)
            .suffix(TEMPORARY_SUFFIX)
            .make_in(folder, |path| File::create_new(path))?;
        // Another writer may have cleared it away before it was locked. Where locks do not work,
        // nobody clears anything.
        if temporary.as_file().lock().is_err() || temporary.path().exists() {
            return Ok(temporary);
        }
    }
}

/// Failures are ignored: a leftover is never read, so it only wastes space.
fn remove_abandoned(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        if name.starts_with(TEMPORARY_PREFIX)
            && name.ends_with(TEMPORARY_SUFFIX)
            && let Ok(file) = File::options().write(true).open(entry.path())
            && file.try_lock().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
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
