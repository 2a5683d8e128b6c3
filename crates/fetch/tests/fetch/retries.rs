//! Servers that fail for a while. Most ask for no wait, so that the tests hardly sleep.

use std::fs;
use std::net::{TcpListener, TcpStream};
use std::time::{Duration, Instant};

use tempfile::tempdir;
use triad_fetch::HubFile;

use crate::hub::{AT_COMMIT, COMMIT, CONTENT, ON_MAIN, describe, hub, hub_with, storage};
use crate::repository::{KEPT, archive, corpus};
use crate::server::{Reply, Server, in_turn};
use crate::{fetcher_with, recording, retries, stored_files};

fn busy(status: u16) -> Reply {
    Reply::status(status).header("Retry-After", 0)
}

#[test]
fn a_passing_failure_is_reported_and_retried_at_the_hub_and_at_its_storage() {
    for status in [408, 429, 500, 502, 503, 504] {
        let storage = Server::start(in_turn(vec![busy(status); 5], storage));
        let described = move |_: &_| describe(&storage.url);
        let server = Server::start(in_turn(vec![busy(status); 5], described));
        let cache = tempdir().unwrap();
        let (fetcher, reports) = recording(server.fetcher_with(cache.path(), &[]));
        let path = fetcher.hub_file(&ON_MAIN).unwrap();
        assert_eq!(fs::read(path).unwrap(), CONTENT);
        let notes = retries(&reports);
        assert_eq!(notes.len(), 10);
        assert!(notes[9].starts_with(&format!("the server answered {status} ")));
    }
}

#[test]
fn only_five_retries_are_made_and_none_where_they_cannot_help() {
    let tomorrow = Reply::status(429).header("Retry-After", 86_400);
    for (reply, requests, message) in [
        (busy(503), 6, "answered 503 Service Unavailable"),
        (busy(400), 1, "answered 400 Bad Request"),
        (busy(404), 1, "no such repository, revision or file"),
        (tomorrow, 1, "asks for a wait of 86400 s"),
    ] {
        let (server, cache) = (Server::start(move |_| reply.clone()), tempdir().unwrap());
        let fetcher = server.fetcher_with(cache.path(), &[]);
        let error = fetcher.hub_file(&ON_MAIN).unwrap_err();
        assert!(error.is_unavailable());
        assert!(error.to_string().contains(message), "{error}");
        assert_eq!(server.requests().len(), requests);
    }
}

#[test]
fn a_rate_limit_is_waited_out() {
    let limited = Reply::status(429).header("RateLimit", "\"resolvers\";r=0;t=1");
    let (server, cache) = (
        hub_with(in_turn(vec![limited], storage)),
        tempdir().unwrap(),
    );
    let (fetcher, reports) = recording(server.fetcher_with(cache.path(), &[]));
    let start = Instant::now();
    fetcher.hub_file(&ON_MAIN).unwrap();
    assert!(start.elapsed() >= Duration::from_secs(2));
    assert_eq!(
        retries(&reports),
        ["the server answered 429 Too Many Requests; trying again in 2 s"]
    );
}

#[test]
fn a_cached_copy_answers_without_a_retry() {
    let (server, cache) = (Server::start(|_| busy(503)), tempdir().unwrap());
    let path = hub().fetcher(cache.path()).hub_file(&ON_MAIN).unwrap();
    let fetcher = server.fetcher_with(cache.path(), &[]);
    assert_eq!(fetcher.hub_file(&ON_MAIN).unwrap(), path);
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn a_body_that_keeps_breaking_off_resumes_at_once_as_long_as_it_advances() {
    for reply in [Reply::content, Reply::unmeasured] {
        let server = hub_with(move |request| match request.range_start {
            Some(start) => reply(206, &CONTENT[start..]).cut_after(4),
            None => reply(200, CONTENT).cut_after(4),
        });
        let cache = tempdir().unwrap();
        let (fetcher, reports) = recording(server.fetcher_with(cache.path(), &[]));
        let path = fetcher.hub_file(&AT_COMMIT).unwrap();
        assert_eq!(fs::read(path).unwrap(), CONTENT);
        let note = |part| {
            format!(
                "the connection closed after {} bytes; trying again",
                4 * part
            )
        };
        assert_eq!(retries(&reports), Vec::from_iter((1..=8).map(note)));
        assert_eq!(stored_files(cache.path()).len(), 2);
    }
}

#[test]
fn a_body_that_always_breaks_off_at_one_place_is_given_up() {
    let server = hub_with(|_| Reply::content(200, CONTENT).cut_after(4));
    let cache = tempdir().unwrap();
    let fetcher = server.fetcher_with(cache.path(), &[("TRIAD_RETRIES", "1")]);
    let (fetcher, reports) = recording(fetcher);
    assert!(fetcher.hub_file(&AT_COMMIT).unwrap_err().is_unavailable());
    assert_eq!(retries(&reports).len(), 2);
}

#[test]
fn a_file_without_a_checksum_starts_again() {
    let small = |reply: Reply| reply.header("ETag", "a".repeat(40));
    let whole = small(Reply::content(200, CONTENT));
    let first = vec![whole.clone(), whole.clone().cut_after(4)];
    let server = Server::start(in_turn(first, move |_| whole.clone()));
    let cache = tempdir().unwrap();
    let file = HubFile::new("acme/tiny", COMMIT, "config.json", None);
    let path = server.fetcher_with(cache.path(), &[]).hub_file(&file);
    assert_eq!(fs::read(path.unwrap()).unwrap(), CONTENT);
    let starts = server.downloads().into_iter().map(|get| get.range_start);
    assert_eq!(Vec::from_iter(starts), [None, None]);
}

#[test]
fn an_archive_starts_again() {
    let cut = Reply::content(200, &archive()).cut_after(200);
    let whole = |_: &_| Reply::content(200, &archive());
    let server = Server::start(in_turn(vec![cut, busy(502)], whole));
    let cache = tempdir().unwrap();
    let folder = server.fetcher_with(cache.path(), &[]).repository(&corpus());
    assert_eq!(stored_files(&folder.unwrap()), KEPT);
    assert_eq!(stored_files(cache.path()).len(), KEPT.len());
    assert_eq!(server.requests().len(), 3);
}

#[test]
fn a_server_that_was_never_reached_gets_one_retry() {
    // The near end of a connection is a port of our own on which nothing listens.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let holder = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let url = format!("http://{}", holder.local_addr().unwrap());
    let cache = tempdir().unwrap();
    let (fetcher, reports) = recording(fetcher_with(cache.path(), &[("HF_ENDPOINT", &url)]));
    assert!(fetcher.hub_file(&ON_MAIN).unwrap_err().is_unavailable());
    assert_eq!(retries(&reports).len(), 1);
}
