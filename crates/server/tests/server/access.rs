//! The `Host` header, other origins, and the token.

use triad_server::{Server, Settings};

use crate::support::{Answer, KAYAK, Served};

fn post(served: &Served, headers: &[(&str, &str)]) -> Answer {
    served.begin("POST /v1/resolve", headers, KAYAK).answer()
}

#[test]
fn on_loopback_only_a_local_host_is_answered() {
    let served = Served::new(Settings::default());
    for host in ["localhost", "LOCALHOST:9", "127.0.0.2:80", "[::1]:8000"] {
        post(&served, &[("Host", host)]).ok();
    }
    for host in [
        "example.test",
        "localhost.example.test",
        "127.0.0.1.test",
        "",
    ] {
        for line in ["POST /v1/resolve", "GET /health", "GET /", "GET /absent"] {
            let answer = served.begin(line, &[("Host", host)], "").answer();
            answer.refused(403, "Host");
        }
    }
}

#[test]
fn a_page_of_another_origin_is_refused() {
    let served = Served::new(Settings::default());
    let own = format!("http://{}", served.address);
    for headers in [
        &[("Origin", "http://example.test")][..],
        &[("Origin", "http://127.0.0.1")],
        &[("Origin", "null")],
        &[("Sec-Fetch-Site", "cross-site")],
        &[("Sec-Fetch-Site", "same-site"), ("Origin", &own)],
    ] {
        post(&served, headers).refused(403, "another origin");
        let from_page = served.begin("POST /", headers, KAYAK).answer();
        from_page.refused(403, "another origin");
    }
    assert!(served.model.started.lock().unwrap().is_empty());

    post(&served, &[("Origin", &own)]).ok();
    let behind_proxy = [
        ("Origin", "https://triad.test"),
        ("Sec-Fetch-Site", "same-origin"),
    ];
    post(&served, &behind_proxy).ok();
}

#[test]
fn no_answer_may_be_read_or_framed_by_another_origin() {
    let served = Served::new(Settings::default());
    for line in ["GET /", "GET /health", "OPTIONS /v1/resolve", "GET /absent"] {
        let origin = [("Origin", "http://example.test")];
        let headers = served.begin(line, &origin, "").answer().headers;
        assert!(!headers.contains_key("access-control-allow-origin"));
        assert_eq!(headers["cross-origin-resource-policy"], "same-origin");
        assert!(headers["content-security-policy"].contains("frame-ancestors 'none'"));
    }
}

#[test]
fn a_token_is_needed_to_resolve_and_for_nothing_else() {
    let served = Served::new(Settings::default().token("s3cret\n").unwrap());
    for path in ["/", "/v1/resolve", "/v1/rewrite", "/v1/chunk"] {
        served.post(path, KAYAK).refused(401, "needs a token");
    }
    for wrong in [
        "Bearer s3cre",
        "Bearer s3cret1",
        "Bearer S3CRET",
        "Basic s3cret",
        "Bearer",
    ] {
        post(&served, &[("Authorization", wrong)]).refused(401, "token");
    }
    for right in ["Bearer s3cret", "bearer  s3cret"] {
        post(&served, &[("Authorization", right)]).ok();
    }
    for path in ["/", "/health", "/openapi.json"] {
        assert_eq!(served.get(path).status, 200);
    }
}

#[test]
fn a_token_is_never_empty_and_never_shown() {
    for token in ["", " \n", "two words", "clé"] {
        assert!(Settings::default().token(token).is_err());
    }
    let settings = Settings::default().token("s3cret").unwrap();
    let server = Server::bind("localhost", 0, settings).unwrap();
    assert!(!format!("{server:?}").contains("s3cret"));
}
