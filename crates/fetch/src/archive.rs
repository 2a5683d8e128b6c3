//! Unpacks chosen paths from a stream of GitHub's `.tar.gz`.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use crate::error::{At, Error, Result};
use crate::files::{create_parent, is_contained};

/// Bounds on what a server can make us store before the checksum exposes it.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    unpacked_bytes: u64,
    kept_bytes: u64,
    kept_files: u64,
}

pub(crate) const LIMITS: Limits = Limits {
    unpacked_bytes: 16 << 30,
    kept_bytes: 2 << 30,
    kept_files: 100_000,
};

/// Writes the files at or under `paths` into `folder`, without the archive's top folder.
pub(crate) fn unpack(
    gzip: impl Read,
    url: &str,
    paths: &[&str],
    folder: &Path,
    limits: Limits,
) -> Result<()> {
    let mut stream = MultiGzDecoder::new(gzip).take(limits.unpacked_bytes);
    let unpacked = unpack_entries(&mut stream, url, paths, folder, limits)
        // Reading to the end checks gzip's own checksum and completes the progress reports.
        .and_then(|()| {
            io::copy(&mut stream, &mut io::sink()).map_err(|error| unusable(url, error))
        });
    if stream.limit() == 0 {
        return Err(unusable(
            url,
            format!("it unpacks to more than {} bytes", limits.unpacked_bytes),
        ));
    }
    unpacked?;
    match paths.iter().find(|path| !folder.join(path).exists()) {
        Some(path) => Err(unusable(url, format!("it does not hold {path}"))),
        None => Ok(()),
    }
}

fn unpack_entries(
    tar: impl Read,
    url: &str,
    paths: &[&str],
    folder: &Path,
    limits: Limits,
) -> Result<()> {
    let (mut files, mut bytes) = (0, 0_u64);
    let mut archive = tar::Archive::new(tar);
    for entry in archive.entries().map_err(|error| unusable(url, error))? {
        let mut entry = entry.map_err(|error| unusable(url, error))?;
        let full_name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        let name = full_name.split_once('/').map_or("", |(_top, name)| name);
        let kind = entry.header().entry_type();
        let kept = !kind.is_dir() && paths.iter().any(|path| is_under(name, path));
        let escapes = full_name.starts_with('/') || full_name.split('/').any(|part| part == "..");
        if escapes || (kept && !is_contained(name)) {
            return Err(unusable(
                url,
                format!("the path {full_name:?} could lead outside its folder"),
            ));
        }
        if !kept {
            continue;
        }
        if !kind.is_file() {
            return Err(unusable(url, format!("{name} is a link or a special file")));
        }
        files += 1;
        bytes = bytes.saturating_add(entry.size());
        if files > limits.kept_files || bytes > limits.kept_bytes {
            let Limits {
                kept_files,
                kept_bytes,
                ..
            } = limits;
            return Err(unusable(
                url,
                format!("the wanted paths exceed {kept_files} files or {kept_bytes} bytes"),
            ));
        }
        store(&mut entry, url, &folder.join(name))?;
    }
    Ok(())
}

/// Copies by hand, to tell a damaged archive from a full disk.
fn store(content: &mut impl Read, url: &str, path: &Path) -> Result<()> {
    create_parent(path)?;
    let mut file = File::create(path).at(path)?;
    let mut buffer = [0; 1 << 15];
    loop {
        match content.read(&mut buffer) {
            Ok(0) => return Ok(()),
            Ok(count) => file.write_all(&buffer[..count]).at(path)?,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(unusable(url, error)),
        }
    }
}

fn is_under(name: &str, path: &str) -> bool {
    name.strip_prefix(path.trim_end_matches('/'))
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

fn unusable(url: &str, cause: impl ToString) -> Error {
    Error::Archive {
        url: url.to_owned(),
        cause: cause.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use flate2::Compression;
    use flate2::write::GzEncoder;

    use super::*;

    #[test]
    fn each_limit_stops_the_unpacking() {
        let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
        for name in ["top/data/a", "top/data/b"] {
            let mut header = tar::Header::new_gnu();
            header.set_size(100);
            archive
                .append_data(&mut header, name, &[0; 100][..])
                .unwrap();
        }
        let gzip = archive.into_inner().unwrap().finish().unwrap();
        let within = |unpacked_bytes, kept_bytes, kept_files| {
            let folder = tempfile::tempdir().unwrap();
            let limits = Limits {
                unpacked_bytes,
                kept_bytes,
                kept_files,
            };
            unpack(&gzip[..], "url", &["data"], folder.path(), limits)
                .map_err(|error| error.to_string())
        };
        assert_eq!(within(10_000, 200, 2), Ok(()));
        assert!(
            within(1_000, 200, 2)
                .unwrap_err()
                .contains("more than 1000 bytes")
        );
        assert!(within(10_000, 199, 2).unwrap_err().contains("199 bytes"));
        assert!(within(10_000, 200, 1).unwrap_err().contains("1 files"));
    }
}
