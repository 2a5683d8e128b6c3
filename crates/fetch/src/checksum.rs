//! SHA-256 of files and of trees of files.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::error::{At, Error, Result};
use crate::files::require_contained;

/// The SHA-256, in hex, of the names and contents of the files at or under `paths` in `root`.
///
/// It is the sum of a `sha256sum` listing in byte order, so this command, run in `root`, agrees:
///
/// ```sh
/// find PATHS -type f -print0 | LC_ALL=C sort -zu | xargs -0 sha256sum | sha256sum
/// ```
///
/// A path that does not exist is an error.
pub fn tree_checksum(root: impl AsRef<Path>, paths: &[&str]) -> Result<String> {
    let root = root.as_ref();
    let mut listing = Sha256::new();
    for name in tree_files(root, paths)? {
        listing.update(format!("{}  {name}\n", file_checksum(&root.join(&name))?));
    }
    Ok(hex(listing))
}

/// The names of the files at or under `paths` in `root`.
pub(crate) fn tree_files(root: &Path, paths: &[&str]) -> Result<BTreeSet<String>> {
    let mut names = BTreeSet::new();
    for path in paths {
        let path = path.trim_end_matches('/');
        require_contained("path in a repository", path)?;
        list_files(root, path, &mut names)?;
    }
    Ok(names)
}

fn list_files(root: &Path, name: &str, names: &mut BTreeSet<String>) -> Result<()> {
    let path = root.join(name);
    if !fs::metadata(&path).at(&path)?.is_dir() {
        names.insert(name.to_owned());
        return Ok(());
    }
    for entry in fs::read_dir(&path).at(&path)? {
        let child = entry.at(&path)?.file_name();
        list_files(root, &format!("{name}/{}", child.to_string_lossy()), names)?;
    }
    Ok(())
}

/// The SHA-256 of a file, in hex.
pub fn file_checksum(path: &Path) -> Result<String> {
    let mut file = BufReader::with_capacity(1 << 16, File::open(path).at(path)?);
    let mut hasher = Sha256::new();
    loop {
        let chunk = file.fill_buf().at(path)?;
        let length = chunk.len();
        if length == 0 {
            return Ok(hex(hasher));
        }
        hasher.update(chunk);
        file.consume(length);
    }
}

pub(crate) fn compare(file: impl ToString, expected: &str, actual: String) -> Result<()> {
    if actual.eq_ignore_ascii_case(expected) {
        return Ok(());
    }
    Err(Error::Checksum {
        file: file.to_string(),
        expected: expected.to_owned(),
        actual,
    })
}

pub(crate) fn is_hex(text: &str, digits: usize) -> bool {
    text.len() == digits && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub(crate) fn require_sha256(text: &str) -> Result<()> {
    if is_hex(text, 64) {
        return Ok(());
    }
    Err(Error::Invalid {
        what: "SHA-256 in hex",
        value: text.to_owned(),
    })
}

pub(crate) fn hex(hasher: Sha256) -> String {
    hasher
        .finalize()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
