use std::fs;
use std::sync::LazyLock;

use flate2::Compression;
use flate2::write::GzEncoder;
use tar::{EntryType, Header};
use tempfile::tempdir;
use triad_fetch::{Error, Repository, tree_checksum};

use crate::server::{Reply, Server};
use crate::{race, recording, sha256, stored_files};

const PATHS: &[&str] = &["coref/", "splits.md"];
pub const KEPT: [&str; 3] = ["coref/a.conll", "coref/more/b.conll", "splits.md"];
const ENTRIES: [(&str, EntryType, &str); 8] = [
    (
        "pax_global_header",
        EntryType::XGlobalHeader,
        "18 comment=abc123\n",
    ),
    ("corpus-abc123/", EntryType::Directory, ""),
    ("corpus-abc123/splits.md", EntryType::Regular, "train"),
    ("corpus-abc123/coref/", EntryType::Directory, ""),
    (
        "corpus-abc123/coref/more/b.conll",
        EntryType::Regular,
        "second",
    ),
    ("corpus-abc123/coref/a.conll", EntryType::Regular, "first"),
    (
        "corpus-abc123/coref-old/a.conll",
        EntryType::Regular,
        "unwanted",
    ),
    ("corpus-abc123/unwanted-link", EntryType::Symlink, ""),
];

/// What `sha256sum` prints for the kept files, summed again.
static CHECKSUM: LazyLock<String> = LazyLock::new(|| {
    let files = KEPT.iter().zip(["first", "second", "train"]);
    let lines = files.map(|(name, content)| format!("{}  {name}\n", sha256(content.as_bytes())));
    sha256(lines.collect::<String>().as_bytes())
});

pub fn corpus() -> Repository<'static> {
    Repository::new("acme/corpus", "abc123", PATHS, &CHECKSUM)
}

fn tar_gz(entries: &[(&str, EntryType, &str)]) -> Vec<u8> {
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for (name, kind, content) in entries {
        let mut header = Header::new_ustar();
        // Set directly, because `set_path` refuses the names that some tests need.
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.set_entry_type(*kind);
        header.set_size(content.len() as u64);
        header.set_cksum();
        archive.append(&header, content.as_bytes()).unwrap();
    }
    archive.into_inner().unwrap().finish().unwrap()
}

pub fn archive() -> Vec<u8> {
    tar_gz(&ENTRIES)
}

/// Answers as GitHub does: with a redirect, and then an archive of unannounced length.
pub fn github(archive: Vec<u8>) -> Server {
    Server::start(move |request| match request.path.as_str() {
        "/acme/corpus/archive/abc123.tar.gz" => Reply::status(302).header("Location", "/codeload"),
        "/codeload" => Reply::unmeasured(200, &archive),
        _ => Reply::status(404),
    })
}

/// The error from fetching the corpus, which must leave nothing behind.
fn failure(server: &Server) -> Error {
    let cache = tempdir().unwrap();
    let error = server
        .fetcher(cache.path())
        .repository(&corpus())
        .unwrap_err();
    assert_eq!(stored_files(cache.path()), [""; 0]);
    error
}

#[test]
fn keeps_only_the_wanted_paths() {
    let (server, cache) = (github(archive()), tempdir().unwrap());
    let (fetcher, reports) = recording(server.fetcher(cache.path()));
    let folder = fetcher.repository(&corpus()).unwrap();
    assert_eq!(stored_files(&folder), KEPT);
    assert_eq!(fs::read(folder.join("coref/a.conll")).unwrap(), b"first");

    let (last, size) = (
        reports.lock().unwrap().pop().unwrap(),
        archive().len() as u64,
    );
    assert_eq!(
        (last.name.as_str(), last.done, last.total),
        ("acme/corpus", size, Some(size))
    );
    assert_eq!(fetcher.repository(&corpus()).unwrap(), folder);
    assert_eq!(server.requests().len(), 2);
}

#[test]
fn the_checksum_ignores_how_paths_are_listed_but_not_names() {
    let (server, cache) = (github(archive()), tempdir().unwrap());
    let folder = server.fetcher(cache.path()).repository(&corpus()).unwrap();
    let overlapping = ["splits.md", "coref/more", "coref"];
    assert_eq!(tree_checksum(&folder, &overlapping).unwrap(), *CHECKSUM);
    assert!(matches!(
        tree_checksum(&folder, &["absent"]),
        Err(Error::Io { .. })
    ));
    fs::rename(folder.join("coref/a.conll"), folder.join("coref/b.conll")).unwrap();
    assert_ne!(tree_checksum(&folder, PATHS).unwrap(), *CHECKSUM);
}

#[test]
fn two_parts_of_one_commit_do_not_displace_each_other() {
    let (server, cache) = (github(archive()), tempdir().unwrap());
    let fetcher = server.fetcher(cache.path());
    let whole = fetcher.repository(&corpus()).unwrap();
    let sum = tree_checksum(&whole, &["splits.md"]).unwrap();
    let part = fetcher.repository(&Repository::new(
        "acme/corpus",
        "abc123",
        &["splits.md"],
        &sum,
    ));
    assert_eq!(stored_files(&part.unwrap()), ["splits.md"]);
    assert_eq!(stored_files(&whole), KEPT);
}

#[test]
fn offline_uses_the_cache_and_makes_no_request() {
    let (server, cache) = (github(archive()), tempdir().unwrap());
    let offline = server.fetcher(cache.path()).offline(true);
    assert!(offline.repository(&corpus()).unwrap_err().is_unavailable());
    let folder = github(archive())
        .fetcher(cache.path())
        .repository(&corpus())
        .unwrap();
    assert_eq!(offline.repository(&corpus()).unwrap(), folder);
    assert!(server.requests().is_empty());
}

#[test]
fn a_bad_checksum_is_named() {
    let mut entries = ENTRIES;
    entries[2].2 = "test";
    let error = failure(&github(tar_gz(&entries)));
    let message = format!(
        "abc123.tar.gz: bad checksum: expected SHA-256 {}, found ",
        *CHECKSUM
    );
    assert!(error.to_string().contains(&message), "{error}");
    assert!(!error.is_unavailable());
}

#[test]
fn a_missing_or_cut_archive_is_unavailable() {
    assert!(failure(&Server::start(|_| Reply::status(404))).is_unavailable());
    let error = failure(&Server::start(|_| {
        Reply::content(200, &archive()).cut_after(200)
    }));
    assert!(error.is_unavailable());
    assert!(
        error
            .to_string()
            .ends_with("the connection closed after 200 bytes"),
        "{error}"
    );
}

#[test]
fn unusable_archives_are_refused() {
    let with = |name, kind| tar_gz(&[&ENTRIES[..], &[(name, kind, "")]].concat());
    for (archive, cause) in [
        (
            with("corpus-abc123/coref/../../outside", EntryType::Regular),
            "could lead outside",
        ),
        (
            with("corpus-abc123/coref/..\\outside", EntryType::Regular),
            "could lead outside",
        ),
        (
            with("/coref/absolute", EntryType::Regular),
            "could lead outside",
        ),
        (
            with("corpus-abc123/coref/link", EntryType::Symlink),
            "coref/link is a link",
        ),
        (
            with("corpus-abc123/coref/link", EntryType::Link),
            "coref/link is a link",
        ),
        (tar_gz(&ENTRIES[..3]), "does not hold coref/"),
        (b"<html>Please sign in</html>".to_vec(), "gzip"),
    ] {
        let error = failure(&github(archive));
        assert!(matches!(error, Error::Archive { .. }), "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_folder_that_lost_a_file_is_refused_offline_and_replaced_online() {
    let (server, cache) = (github(archive()), tempdir().unwrap());
    let fetcher = server.fetcher(cache.path());
    let folder = fetcher.repository(&corpus()).unwrap();
    fs::remove_file(folder.join("coref/a.conll")).unwrap();
    let offline = fetcher.clone().offline(true).repository(&corpus());
    assert!(matches!(offline, Err(Error::Checksum { .. })));
    assert_eq!(stored_files(&fetcher.repository(&corpus()).unwrap()), KEPT);
}

#[test]
fn the_leftover_of_a_killed_download_is_cleared() {
    let (server, cache) = (github(archive()), tempdir().unwrap());
    let fetcher = server.fetcher(cache.path());
    let folder = fetcher.repository(&corpus()).unwrap();
    fs::write(folder.join("coref/stray"), "half").unwrap();
    fs::rename(&folder, folder.with_added_extension("partial")).unwrap();
    assert_eq!(stored_files(&fetcher.repository(&corpus()).unwrap()), KEPT);
    assert_eq!(stored_files(cache.path()).len(), KEPT.len());
}

#[test]
fn two_at_once_download_once() {
    let (server, cache) = (github(archive()), tempdir().unwrap());
    let folders = race(server.fetcher(cache.path()), |fetcher| {
        fetcher.repository(&corpus()).unwrap()
    });
    assert_eq!(folders.0, folders.1);
    assert_eq!(stored_files(&folders.0), KEPT);
    assert_eq!(server.requests().len(), 2);
}
