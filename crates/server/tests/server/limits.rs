//! Large bodies, large answers and slow clients.

use std::io::{Read, Write};
use std::time::Duration;

use serde_json::json;
use triad_server::Settings;

use crate::support::{KAYAK, Served, record, until};

fn impatient() -> Settings {
    Settings::default().client_timeout(Duration::from_secs(1))
}

#[test]
fn a_body_may_reach_the_limit_and_not_pass_it() {
    let served = Served::new(Settings::default().max_body(KAYAK.len()));
    let chunked = |body: &str| {
        let (start, rest) = body.split_at(5);
        let chunks = format!("5\r\n{start}\r\n{:x}\r\n{rest}\r\n0\r\n\r\n", rest.len());
        let headers = [("Transfer-Encoding", "chunked")];
        served.begin("POST /v1/resolve", &headers, chunks).answer()
    };
    let (longer, cause) = (format!("{KAYAK} "), format!("limit of {} ", KAYAK.len()));
    served.post("/v1/resolve", KAYAK).ok();
    served.post("/v1/resolve", &longer).refused(413, &cause);
    chunked(KAYAK).ok();
    chunked(&longer).refused(413, &cause);
}

#[test]
fn a_huge_body_is_refused_before_it_is_sent() {
    let served = Served::new(Settings::default());
    let headers = [
        ("Content-Length", "99999999999"),
        ("Expect", "100-continue"),
    ];
    let answer = served.begin("POST /v1/resolve", &headers, "").answer();
    answer.refused(413, "--max-body");
}

/// The body is larger than the sockets' buffers.
#[test]
fn a_client_that_sends_everything_before_it_reads_still_gets_the_refusal() {
    let (served, body) = (Served::new(Settings::default()), vec![b' '; 40 << 20]);
    served.post("/v1/resolve", &body).refused(413, "limit");
    served.post("/v1/resolve?x", &body).refused(400, "`x`");
}

#[test]
fn a_word_file_is_measured_once_unpacked() {
    let docx = include_bytes!("../inputs/rain.docx");
    let post = |limit| {
        Served::new(Settings::default().max_body(limit)).post("/v1/resolve?from=docx", docx)
    };
    assert!(post(20_000).ok()["text"].as_str().unwrap().len() > 10_000);
    post(10_000).refused(413, "once unpacked");
}

#[test]
fn chunks_that_would_dwarf_their_text_are_refused() {
    let served = Served::new(Settings::default());
    let body = json!({"text": "Rain fell. ".repeat(4000)}).to_string();
    served.post("/v1/chunk?words=1", &body).ok();
    served.post("/v1/chunk?words=2000&overlap=1998", &body).ok();
    let with_field = json!({"text": "Rain fell. ".repeat(1000), "note": "x".repeat(4000)});
    (served.post("/v1/chunk?words=1", with_field.to_string())).refused(400, "more words");
}

#[test]
fn a_client_that_stalls_is_dropped() {
    let served = Served::new(impatient());
    let in_body = served.begin("POST /v1/resolve", &[("Content-Length", "99")], KAYAK);
    let (silent, mut in_headers) = (served.connect(), served.connect());
    write!(in_headers, "POST /v1/resolve HTTP/1.1\r\nHo").unwrap();
    in_body.answer().refused(408, "within 1s");
    for mut stream in [silent, in_headers] {
        assert_eq!(stream.read_to_end(&mut Vec::new()).unwrap(), 0);
    }
}

#[test]
fn the_time_in_the_model_is_not_the_clients() {
    let served = Served::new(impatient());
    let slow = served.submit("wait", 0);
    assert_eq!(served.connect().read(&mut [0]).unwrap(), 0);
    std::thread::sleep(Duration::from_millis(200));
    served.release();
    slow.answer().ok();
}

#[test]
fn a_client_that_never_takes_its_answer_does_not_keep_the_server_from_stopping() {
    let served = Served::new(Settings::default().client_timeout(Duration::from_secs(3)));
    let body = record("a", 12 << 20);
    let mut unread = served.begin("POST /v1/resolve", &[], &body).stream;
    unread.peek(&mut [0]).unwrap();
    served.signals.send(()).unwrap();
    until(|| served.outcome.is_finished());
    let mut received = Vec::new();
    let _ = unread.read_to_end(&mut received);
    assert!(received.len() < body.len());
}
