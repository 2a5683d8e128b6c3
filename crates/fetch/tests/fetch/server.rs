//! A minimal HTTP server that remembers what it was asked.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::sync::{Arc, Mutex};

use triad_fetch::Fetcher;

use crate::fetcher_with;

#[derive(Debug, Clone)]
pub struct Request {
    pub method: String,
    pub path: String,
    pub range_start: Option<usize>,
    pub authorization: Option<String>,
}

#[derive(Clone)]
pub struct Reply {
    head: String,
    body: Vec<u8>,
}

impl Reply {
    pub fn status(status: u16) -> Self {
        Self::unmeasured(status, b"").header("Content-Length", 0)
    }

    pub fn content(status: u16, body: &[u8]) -> Self {
        Self::unmeasured(status, body).header("Content-Length", body.len())
    }

    /// A body that ends when the connection does.
    pub fn unmeasured(status: u16, body: &[u8]) -> Self {
        Self {
            head: format!("HTTP/1.1 {status} Status\r\nConnection: close\r\n"),
            body: body.to_vec(),
        }
    }

    pub fn header(mut self, name: &str, value: impl std::fmt::Display) -> Self {
        self.head += &format!("{name}: {value}\r\n");
        self
    }

    pub fn cut_after(mut self, bytes: usize) -> Self {
        self.body.truncate(bytes);
        self
    }
}

pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    pub fn start(answer: impl Fn(&Request) -> Reply + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&requests);
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let request = read_request(&stream);
                log.lock().unwrap().push(request.clone());
                let reply = answer(&request);
                let body: &[u8] = if request.method == "HEAD" {
                    b""
                } else {
                    &reply.body
                };
                // A client that has seen enough may hang up.
                let _ = stream.write_all(&[reply.head.as_bytes(), b"\r\n", body].concat());
            }
        });
        Self { url, requests }
    }

    /// It makes no retries.
    pub fn fetcher(&self, cache: &Path) -> Fetcher {
        self.fetcher_with(cache, &[("TRIAD_RETRIES", "0")])
    }

    pub fn fetcher_with(&self, cache: &Path, variables: &[(&str, &str)]) -> Fetcher {
        fetcher_with(cache, variables)
            .with_hub_endpoint(&self.url)
            .with_github_url(&self.url)
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    pub fn downloads(&self) -> Vec<Request> {
        self.requests()
            .into_iter()
            .filter(|request| request.method == "GET")
            .collect()
    }
}

/// Gives the `first` replies, one to a request, and `then` answers all later ones.
pub fn in_turn(first: Vec<Reply>, then: impl Fn(&Request) -> Reply) -> impl Fn(&Request) -> Reply {
    let first = Mutex::new(first.into_iter());
    move |request| (first.lock().unwrap().next()).unwrap_or_else(|| then(request))
}

pub fn read_request(stream: &TcpStream) -> Request {
    let lines = BufReader::new(stream).lines().map(Result::unwrap);
    let lines: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let start: Vec<&str> = lines[0].split(' ').collect();
    let after = |prefix| lines.iter().find_map(|line| line.strip_prefix(prefix));
    let range = after("range: bytes=");
    Request {
        method: start[0].to_owned(),
        path: start[1].to_owned(),
        range_start: range.map(|range| range.trim_end_matches('-').parse().unwrap()),
        authorization: after("authorization: ").map(str::to_owned),
    }
}
