//! A minimal HTTP server that remembers what it was asked.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::sync::{Arc, Mutex};

use triad_fetch::Fetcher;

#[derive(Debug, Clone)]
pub struct Request {
    pub method: String,
    pub path: String,
    pub range_start: Option<usize>,
}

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

    pub fn fetcher(&self, cache: &Path) -> Fetcher {
        Fetcher::new(cache)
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

fn read_request(stream: &TcpStream) -> Request {
    let lines = BufReader::new(stream).lines().map(Result::unwrap);
    let lines: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let start: Vec<&str> = lines[0].split(' ').collect();
    let range = lines
        .iter()
        .find_map(|line| line.strip_prefix("range: bytes="));
    Request {
        method: start[0].to_owned(),
        path: start[1].to_owned(),
        range_start: range.map(|range| range.trim_end_matches('-').parse().unwrap()),
    }
}
