use std::fs;

use tempfile::tempdir;
use triad_fetch::Error;

use crate::hub::{CONTENT, ON_MAIN, describe, hub, storage};
use crate::repository::{archive, corpus};
use crate::server::{Reply, Server};

const SECRET: &str = "hf_secret";
const BEARER: &str = "Bearer hf_secret";
const WITH_TOKEN: &[(&str, &str)] = &[("HF_TOKEN", SECRET)];

fn authorizations(server: &Server) -> Vec<Option<String>> {
    let requests = server.requests().into_iter();
    requests.map(|request| request.authorization).collect()
}

/// The hub redirects within itself before it redirects to its storage.
#[test]
fn the_token_opens_a_private_repository_and_never_leaves_the_hub() {
    let elsewhere = Server::start(storage);
    let location = elsewhere.url.clone();
    let server = Server::start(move |request| match request.path.as_str() {
        _ if request.authorization.as_deref() != Some(BEARER) => Reply::status(401),
        "/renamed" => describe(&location),
        _ => Reply::status(307).header("Location", "/renamed"),
    });
    let cache = tempdir().unwrap();
    let fetcher = server.fetcher_with(cache.path(), WITH_TOKEN);
    let path = fetcher.hub_file(&ON_MAIN).unwrap();
    assert_eq!(fs::read(path).unwrap(), CONTENT);
    assert_eq!(authorizations(&elsewhere), [None]);
}

#[test]
fn github_never_gets_the_token() {
    let server = Server::start(|_| Reply::content(200, &archive()));
    let cache = tempdir().unwrap();
    let fetcher = server.fetcher_with(cache.path(), WITH_TOKEN);
    fetcher.repository(&corpus()).unwrap();
    assert_eq!(authorizations(&server), [None]);
}

#[test]
fn the_token_is_found_where_the_hubs_own_client_finds_it() {
    let home = tempdir().unwrap();
    let other = home.path().join("other");
    fs::write(home.path().join("token"), "from_home\n").unwrap();
    fs::write(&other, "\u{feff}from_path \r\n").unwrap();
    let variables = [
        ("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1"),
        ("HF_TOKEN", " from_variable\n"),
        ("HUGGING_FACE_HUB_TOKEN", "from_old_variable"),
        ("HF_TOKEN_PATH", other.to_str().unwrap()),
        ("HF_HOME", home.path().to_str().unwrap()),
    ];
    let sent = |first: usize| {
        let (server, cache) = (hub(), tempdir().unwrap());
        let fetcher = server.fetcher_with(cache.path(), &variables[first..]);
        fetcher.hub_file(&ON_MAIN).unwrap();
        authorizations(&server).remove(0).unwrap_or_default()
    };
    assert_eq!(
        [0, 1, 2, 3, 4, 5].map(sent),
        [
            "",
            "Bearer from_variable",
            "Bearer from_old_variable",
            "Bearer from_path",
            "Bearer from_home",
            "",
        ]
    );
}

#[test]
fn an_expired_or_garbled_token_does_not_block_a_public_file() {
    let server = Server::start(|request| match request.path.as_str() {
        _ if request.authorization.is_some() => Reply::status(401),
        "/storage" => storage(request),
        _ => describe("/storage"),
    });
    for token in [SECRET, "two\nlines", "“quoted”"] {
        let cache = tempdir().unwrap();
        let fetcher = server.fetcher_with(cache.path(), &[("HF_TOKEN", token)]);
        let path = fetcher.hub_file(&ON_MAIN).unwrap();
        assert_eq!(fs::read(path).unwrap(), CONTENT);
    }
}

#[test]
fn each_refusal_has_its_own_advice_and_none_shows_the_token() {
    for (status, variables, advice) in [
        (401, &[][..], "does not exist, or is private or gated"),
        (401, WITH_TOKEN, "The token in HF_TOKEN was not accepted"),
        (403, &[], "ask for access on its page and set HF_TOKEN"),
        (403, WITH_TOKEN, "let the token in HF_TOKEN read gated"),
        (404, WITH_TOKEN, "no such repository, revision or file"),
    ] {
        let server = Server::start(move |_| Reply::status(status));
        let cache = tempdir().unwrap();
        let fetcher = server.fetcher_with(cache.path(), variables);
        let error = fetcher.hub_file(&ON_MAIN).unwrap_err();
        assert!(matches!(error, Error::Refused { status: found, .. } if found == status));
        assert_eq!(error.is_unavailable(), status != 401);
        assert!(error.to_string().contains(advice), "{error}");
        assert!(!format!("{error} {error:?} {fetcher:?}").contains(SECRET));

        let error = fetcher.repository(&corpus()).unwrap_err();
        assert_eq!(error.is_unavailable(), status != 401);
        assert!(error.to_string().contains("archive is public") == (status != 404));
    }
}

#[test]
fn a_private_mirror_that_has_moved_must_be_named_anew() {
    let new = Server::start(|_| Reply::status(401));
    let old = Server::start(move |_| Reply::status(307).header("Location", &new.url));
    let cache = tempdir().unwrap();
    let fetcher = old.fetcher_with(cache.path(), WITH_TOKEN);
    let error = fetcher.hub_file(&ON_MAIN).unwrap_err();
    assert!(error.to_string().contains("its new address"), "{error}");
}
