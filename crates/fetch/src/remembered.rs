//! Checksums of large files, which would otherwise be most of a model's time to start.

use std::fs;
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use sha2::{Digest, Sha256};

use crate::checksum::{file_checksum, hex, is_hex};
use crate::files::write_atomically;
use crate::{Fetcher, Result};

/// A smaller file is read as fast as a note about it is written.
const SMALLEST: u64 = 8 << 20;
/// A file that changes twice within this time may keep its time of change.
const COARSEST_CLOCK: Duration = Duration::from_secs(2);

impl Fetcher {
    /// The SHA-256 of a file, in hex. A large one is read again only if its length or its time of
    /// change is new.
    pub fn checksum(&self, path: &Path) -> Result<String> {
        let Some((real, state)) = path.canonicalize().ok().zip(state(path)) else {
            return file_checksum(path);
        };
        let name = hex(Sha256::new_with_prefix(real.as_os_str().as_encoded_bytes()));
        let note = self.cache_dir().join("checksums").join(name);
        let known = fs::read_to_string(&note).unwrap_or_default();
        if let Some(checksum) = known.strip_prefix(&state).filter(|own| is_hex(own, 64)) {
            return Ok(checksum.to_owned());
        }
        let checksum = file_checksum(path)?;
        // Without the note, the file is only read again.
        let _ = write_atomically(note, (state + &checksum).as_bytes());
        Ok(checksum)
    }
}

/// What changes with the file's content, if that is worth a note.
fn state(path: &Path) -> Option<String> {
    let metadata = path.metadata().ok()?;
    let (length, changed) = (metadata.len(), metadata.modified().ok()?);
    let nanoseconds = changed.duration_since(UNIX_EPOCH).ok()?.as_nanos();
    (length >= SMALLEST && changed.elapsed().ok()? > COARSEST_CLOCK)
        .then(|| format!("{length} {nanoseconds} "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_file_is_read_again_only_once_it_has_changed() {
        let folder = tempfile::tempdir().unwrap();
        let (fetcher, path) = (Fetcher::new(folder.path()), folder.path().join("large"));
        let write = |byte: u8, second: u64| {
            fs::write(&path, vec![byte; SMALLEST as usize]).unwrap();
            let file = fs::File::options().write(true).open(&path).unwrap();
            file.set_modified(UNIX_EPOCH + Duration::from_secs(second))
                .unwrap();
            [
                fetcher.checksum(&path).unwrap(),
                file_checksum(&path).unwrap(),
            ]
        };
        let [first, real] = write(1, 1000);
        assert_eq!(first, real);
        assert_eq!(write(2, 1000)[0], first);
        let [second, real] = write(2, 2000);
        assert_eq!(second, real);
    }
}
