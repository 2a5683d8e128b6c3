//! The disk cache of quantised layers. They can be rebuilt, so a failure here only costs time.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use memmap2::Mmap;

/// Changes whenever the same weights would give other bytes.
const VERSION: u32 = 2;
/// Every fine-tuned model has a file, so only those that were last used are kept.
const FILES_KEPT: usize = 8;
/// Smaller layers are quantised as fast as they are read.
const SMALLEST_FILE: usize = 1 << 20;
const EXTENSION: &str = "layers";
/// A file ends with the CRC-32 of all before it.
pub(super) const CHECKSUM_BYTES: usize = 4;

/// Where one model's layers are kept.
pub(crate) struct CacheEntry(PathBuf);

impl CacheEntry {
    /// The `key` must change with anything that the layers depend on.
    pub(crate) fn new(cache: &Path, key: &str) -> Self {
        Self(
            cache
                .join("prepared")
                .join(format!("{key}-{VERSION}.{EXTENSION}")),
        )
    }

    /// `None` if the file is missing or damaged.
    #[expect(unsafe_code, reason = "a file could change under its map")]
    pub(super) fn map(&self, length: usize) -> Option<Mmap> {
        let file = File::open(&self.0).ok()?;
        // SAFETY: these files are only ever replaced or removed whole, which leaves a map as it is.
        let bytes = unsafe { Mmap::map(&file) }
            .ok()
            .filter(|bytes| bytes.len() == length)?;
        let _ = file.set_modified(SystemTime::now());
        let (content, stored) = bytes.split_last_chunk()?;
        (checksum(content) == *stored).then_some(bytes)
    }

    /// Fills in the checksum, and writes the file if it can.
    pub(super) fn store(&self, bytes: &mut [u8]) {
        if let Some((content, last)) = bytes.split_last_chunk_mut() {
            *last = checksum(content);
        }
        if bytes.len() >= SMALLEST_FILE && triad_fetch::write_atomically(&self.0, bytes).is_ok() {
            self.0.parent().into_iter().for_each(remove_oldest);
        }
    }
}

fn checksum(bytes: &[u8]) -> [u8; CHECKSUM_BYTES] {
    crc32fast::hash(bytes).to_ne_bytes()
}

fn remove_oldest(folder: &Path) {
    let paths = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let mut files: Vec<_> = paths
        .filter(|path| {
            path.extension()
                .is_some_and(|extension| extension == EXTENSION)
        })
        .filter_map(|path| Some((path.metadata().ok()?.modified().ok()?, path)))
        .collect();
    files.sort();
    for (_, path) in files.iter().rev().skip(FILES_KEPT) {
        let _ = fs::remove_file(path);
    }
}
