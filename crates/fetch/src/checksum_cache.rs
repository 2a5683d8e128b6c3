//! A cache of large files' checksums, since hashing would dominate a model's start-up time.

use std::fs;
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use sha2::{Digest, Sha256};

use crate::checksum::{file_checksum, hex, is_hex};
use crate::files::write_atomically;
use crate::{Fetcher, Result};

/// A smaller file is hashed as fast as a cache entry is written.
const MIN_CACHED_BYTES: u64 = 8 << 20;
/// A file that changes twice within this time may keep its modification time.
const MTIME_RESOLUTION: Duration = Duration::from_secs(2);

impl Fetcher {
    /// The SHA-256 of a file, in hex. A large one is read again only if its length or its
    /// modification time has changed.
    pub fn checksum(&self, path: &Path) -> Result<String> {
        let Some((real, state)) = path.canonicalize().ok().zip(state(path)) else {
            return file_checksum(path);
        };
        let name = hex(Sha256::new_with_prefix(real.as_os_str().as_encoded_bytes()));
        let entry = self.cache_dir().join("checksums").join(name);
        let known = fs::read_to_string(&entry).unwrap_or_default();
        if let Some(checksum) = known
            .strip_prefix(&state)
            .filter(|digits| is_hex(digits, 64))
        {
            return Ok(checksum.to_owned());
        }
        let checksum = file_checksum(path)?;
        // Without the entry, the file is only read again.
        let _ = write_atomically(entry, (state + &checksum).as_bytes());
        Ok(checksum)
    }
}

/// The file's length and modification time, if its checksum is worth caching.
fn state(path: &Path) -> Option<String> {
    let metadata = path.metadata().ok()?;
    let (length, changed) = (metadata.len(), metadata.modified().ok()?);
    let nanoseconds = changed.duration_since(UNIX_EPOCH).ok()?.as_nanos();
    (length >= MIN_CACHED_BYTES && changed.elapsed().ok()? > MTIME_RESOLUTION)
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
            fs::write(&path, vec![byte; MIN_CACHED_BYTES as usize]).unwrap();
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
