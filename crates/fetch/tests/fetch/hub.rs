use std::fs;
use std::path::Path;

use tempfile::tempdir;
use triad_fetch::{Error, HubFile};

use crate::server::{Reply, Request, Server};
use crate::{race, recording, sha256, stored_files};

pub const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
pub const CONTENT: &[u8] = b"the weights of a very small model";
pub const ON_MAIN: HubFile = HubFile::new("acme/tiny", "main", "onnx/model 1.bin", None);
pub const AT_COMMIT: HubFile = HubFile::new("acme/tiny", COMMIT, "onnx/model 1.bin", None);

/// The hub's answer for a large file: a description, in a redirect to its storage.
pub fn describe(storage: &str) -> Reply {
    Reply::status(302)
        .header("Location", storage)
        .header("X-Repo-Commit", COMMIT)
        .header("X-Linked-ETag", format!("\"{}\"", sha256(CONTENT)))
        .header("X-Linked-Size", CONTENT.len())
}

pub fn storage(request: &Request) -> Reply {
    match request.range_start {
        Some(start) if start >= CONTENT.len() => Reply::status(416),
        Some(start) => Reply::content(206, &CONTENT[start..]),
        None => Reply::content(200, CONTENT),
    }
}

pub fn hub_with(storage: impl Fn(&Request) -> Reply + Send + 'static) -> Server {
    Server::start(move |request| match request.path.as_str() {
        "/storage" => storage(request),
        path if path.starts_with("/acme/tiny/resolve/")
            && path.ends_with("/onnx/model%201.bin") =>
        {
            describe("/storage")
        }
        _ => Reply::status(404),
    })
}

pub fn hub() -> Server {
    hub_with(storage)
}

fn leave_partial(cache: &Path, content: &[u8]) {
    let blobs = cache.join("hub/models--acme--tiny/blobs");
    fs::create_dir_all(&blobs).unwrap();
    fs::write(
        blobs.join(format!("{}.incomplete", sha256(CONTENT))),
        content,
    )
    .unwrap();
}

#[test]
fn stores_a_file_in_the_standard_layout() {
    let (server, cache) = (hub(), tempdir().unwrap());
    let (fetcher, reports) = recording(server.fetcher(cache.path()));
    let path = fetcher.hub_file(&ON_MAIN).unwrap();

    let model = cache.path().join("hub/models--acme--tiny");
    let (blob, snapshot) = (
        format!("blobs/{}", sha256(CONTENT)),
        format!("snapshots/{COMMIT}/onnx/model 1.bin"),
    );
    assert_eq!(path, model.join(&snapshot));
    assert_eq!(fs::read(&path).unwrap(), CONTENT);
    assert_eq!(stored_files(&model), [&blob, "refs/main", &snapshot]);
    assert_eq!(fs::read_to_string(model.join("refs/main")).unwrap(), COMMIT);
    #[cfg(unix)]
    assert_eq!(
        fs::read_link(&path).unwrap(),
        Path::new("../../..").join(blob)
    );

    let last = reports.lock().unwrap().pop().unwrap();
    assert_eq!(last.name, "acme/tiny/onnx/model 1.bin");
    assert_eq!((last.done, last.total), (33, Some(33)));
}

#[test]
fn follows_a_renamed_repository_to_a_small_file() {
    let git_id = "a".repeat(40);
    let etag = format!("W/\"{git_id}\"");
    let server = Server::start(move |request| match request.path.as_str() {
        "/new" => Reply::content(200, b"{}")
            .header("ETag", &etag)
            .header("X-Repo-Commit", COMMIT),
        _ => Reply::status(307).header("Location", "/new"),
    });
    let cache = tempdir().unwrap();
    let path = server.fetcher(cache.path()).hub_file(&ON_MAIN).unwrap();
    assert_eq!(fs::read(path).unwrap(), b"{}");
    assert!(
        cache
            .path()
            .join("hub/models--acme--tiny/blobs")
            .join(git_id)
            .is_file()
    );
}

#[test]
fn a_plain_file_server_mirrors_pinned_files_only() {
    let (server, cache) = (
        Server::start(|_| Reply::content(200, CONTENT)),
        tempdir().unwrap(),
    );
    let fetcher = server.fetcher(cache.path());
    assert!(fetcher.hub_file(&ON_MAIN).unwrap_err().is_unavailable());
    let sum = sha256(CONTENT);
    let path = fetcher.hub_file(&HubFile::new("acme/tiny", COMMIT, "a", Some(&sum)));
    assert_eq!(fs::read(path.unwrap()).unwrap(), CONTENT);
}

#[test]
fn a_cached_commit_costs_no_request_and_a_branch_no_download() {
    let (server, cache) = (hub(), tempdir().unwrap());
    let fetcher = server.fetcher(cache.path());
    let path = fetcher.hub_file(&AT_COMMIT).unwrap();
    let (requests, downloads) = (server.requests().len(), server.downloads().len());
    assert_eq!(fetcher.hub_file(&AT_COMMIT).unwrap(), path);
    assert_eq!(server.requests().len(), requests);
    assert_eq!(fetcher.hub_file(&ON_MAIN).unwrap(), path);
    assert_eq!(server.downloads().len(), downloads);
}

#[test]
fn offline_uses_the_cache_and_makes_no_request() {
    let (server, cache) = (hub(), tempdir().unwrap());
    let offline = server.fetcher(cache.path()).offline(true).offline(false);
    let error = offline.hub_file(&ON_MAIN).unwrap_err();
    assert!(matches!(error, Error::Offline { .. }) && error.is_unavailable());
    assert!(server.requests().is_empty());

    let path = hub().fetcher(cache.path()).hub_file(&ON_MAIN).unwrap();
    assert_eq!(offline.hub_file(&ON_MAIN).unwrap(), path);
    assert!(server.requests().is_empty());
}

#[test]
fn a_refusal_is_an_error_unless_the_file_is_cached() {
    for status in [401, 403, 404, 503] {
        let (server, cache) = (
            Server::start(move |_| Reply::status(status)),
            tempdir().unwrap(),
        );
        let error = server.fetcher(cache.path()).hub_file(&ON_MAIN).unwrap_err();
        assert_eq!(error.is_unavailable(), status != 401);
        assert!(
            error.to_string().contains(&format!("answered {status}")),
            "{error}"
        );

        let path = hub().fetcher(cache.path()).hub_file(&ON_MAIN).unwrap();
        assert_eq!(
            server.fetcher(cache.path()).hub_file(&ON_MAIN).unwrap(),
            path
        );
    }
}

#[test]
fn a_bad_checksum_is_named_and_leaves_nothing() {
    let pin = sha256(b"another model");
    let pinned = HubFile::new("acme/tiny", COMMIT, "onnx/model 1.bin", Some(&pin));
    let altered = CONTENT.to_ascii_uppercase();
    for (file, served, expected) in [
        (pinned, CONTENT.to_vec(), pin.clone()),
        (ON_MAIN, altered, sha256(CONTENT)),
    ] {
        let actual = sha256(&served);
        let (server, cache) = (
            hub_with(move |_| Reply::content(200, &served)),
            tempdir().unwrap(),
        );
        let error = server.fetcher(cache.path()).hub_file(&file).unwrap_err();
        let message =
            format!("model%201.bin: bad checksum: expected SHA-256 {expected}, found {actual}");
        assert!(error.to_string().ends_with(&message), "{error}");
        assert!(!error.is_unavailable());
        assert_eq!(stored_files(cache.path()), [""; 0]);
    }
}

#[test]
fn a_damaged_file_in_the_cache_fails_its_pin_until_it_is_deleted() {
    let (server, cache, sum) = (hub(), tempdir().unwrap(), sha256(CONTENT));
    let fetcher = server.fetcher(cache.path());
    let pinned = HubFile::new("acme/tiny", COMMIT, "onnx/model 1.bin", Some(&sum));
    fs::write(fetcher.hub_file(&pinned).unwrap(), b"damaged").unwrap();
    let Err(Error::Checksum { file, .. }) = fetcher.hub_file(&pinned) else {
        panic!("the damage went unnoticed");
    };
    fs::remove_file(file).unwrap();
    assert_eq!(
        fs::read(fetcher.hub_file(&pinned).unwrap()).unwrap(),
        CONTENT
    );
}

#[test]
fn a_cut_download_is_not_trusted_and_resumes() {
    for reply in [Reply::content, Reply::unmeasured] {
        let (cutting, cache) = (
            hub_with(move |_| reply(200, CONTENT).cut_after(10)),
            tempdir().unwrap(),
        );
        let fetcher = cutting.fetcher(cache.path());
        assert!(fetcher.hub_file(&AT_COMMIT).unwrap_err().is_unavailable());
        assert!(fetcher.offline(true).hub_file(&AT_COMMIT).is_err());

        let server = hub();
        let path = server.fetcher(cache.path()).hub_file(&AT_COMMIT).unwrap();
        assert_eq!(fs::read(path).unwrap(), CONTENT);
        assert!(
            server
                .downloads()
                .iter()
                .all(|request| request.range_start == Some(10))
        );
    }
}

#[test]
fn any_leftover_of_a_killed_download_ends_in_the_right_file() {
    let without_ranges = hub_with(|_| Reply::content(200, CONTENT));
    for server in [hub(), without_ranges] {
        for leftover in [b"", &CONTENT[..5], CONTENT, b"junk", &[0; 33], &[0; 100]] {
            let cache = tempdir().unwrap();
            leave_partial(cache.path(), leftover);
            let path = server.fetcher(cache.path()).hub_file(&AT_COMMIT).unwrap();
            assert_eq!(fs::read(path).unwrap(), CONTENT);
            assert_eq!(stored_files(cache.path()).len(), 2);
        }
    }
}

#[test]
fn two_at_once_download_once() {
    let (server, cache) = (hub(), tempdir().unwrap());
    let paths = race(server.fetcher(cache.path()), |fetcher| {
        fetcher.hub_file(&ON_MAIN).unwrap()
    });
    assert_eq!(paths.0, paths.1);
    assert_eq!(fs::read(paths.0).unwrap(), CONTENT);
    assert_eq!(
        server
            .downloads()
            .iter()
            .filter(|request| request.path == "/storage")
            .count(),
        1
    );
}

#[test]
fn names_cannot_leave_the_cache() {
    let (server, cache) = (hub(), tempdir().unwrap());
    for file in [
        HubFile::new("acme/tiny", "main", "../model.bin", None),
        HubFile::new("acme/tiny", "../main", "model.bin", None),
        HubFile::new("acme/tiny", "main", "model.bin", Some("../sum")),
    ] {
        let error = server.fetcher(cache.path()).hub_file(&file).unwrap_err();
        assert!(matches!(error, Error::Invalid { .. }), "{error}");
    }
    assert!(server.requests().is_empty());
}
