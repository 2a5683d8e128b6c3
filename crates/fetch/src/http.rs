//! The only module that touches the network.

use std::io::{self, Read};
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use ureq::http::{Response, StatusCode, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body, BodyReader};

use crate::{Error, Fetcher, Result};

/// For the name lookup and again for the connection, so that a dead network fails in seconds.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const MAX_REDIRECTS: u32 = 10;

/// Asks for the headers of `url`, following redirects except the one to the hub's storage.
///
/// The hub describes a large file in that redirect itself, and the storage does not.
pub(crate) fn head(fetcher: &Fetcher, url: &str) -> Result<Response<Body>> {
    let agent = agent(fetcher, url, 0);
    let mut location = url.to_owned();
    for _ in 0..=MAX_REDIRECTS {
        let response = agent
            .head(&location)
            .call()
            .map_err(|error| failure(url, error))?;
        let moved =
            response.status().is_redirection() && header(&response, "x-linked-etag").is_none();
        match header(&response, "location").filter(|_| moved) {
            Some(next) => location = resolve(&location, next),
            None => return Ok(response),
        }
    }
    Err(failure(url, ureq::Error::TooManyRedirects))
}

pub(crate) fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

/// A response's body, which reports progress as it is read.
pub(crate) struct Download<'a> {
    fetcher: &'a Fetcher,
    name: &'a str,
    url: &'a str,
    body: BodyReader<'static>,
    /// The position in the whole file.
    pub(crate) done: u64,
    total: Option<u64>,
    /// Kept here because decoders above this reader would pass it off as damaged data.
    pub(crate) failure: Option<Error>,
}

impl<'a> Download<'a> {
    /// Asks for the bytes from `offset` on. A server may start from 0 instead: see `done`.
    pub(crate) fn start(
        fetcher: &'a Fetcher,
        name: &'a str,
        url: &'a str,
        offset: u64,
    ) -> Result<Self> {
        let mut request = agent(fetcher, url, MAX_REDIRECTS).get(url);
        if offset > 0 {
            request = request.header("range", format!("bytes={offset}-"));
        }
        let response = match request.call() {
            Err(ureq::Error::StatusCode(416)) if offset > 0 => {
                return Self::start(fetcher, name, url, 0);
            }
            response => response.map_err(|error| failure(url, error))?,
        };
        let done = match response.status() {
            StatusCode::OK => 0,
            StatusCode::PARTIAL_CONTENT => offset,
            other => return Err(failure(url, ureq::Error::StatusCode(other.as_u16()))),
        };
        let total = response
            .body()
            .content_length()
            .map(|rest| done.saturating_add(rest));
        fetcher.report(name, done, total);
        let body = response.into_body().into_reader();
        Ok(Self {
            fetcher,
            name,
            url,
            body,
            done,
            total,
            failure: None,
        })
    }
}

impl Read for Download<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = match self.body.read(buffer) {
            Err(error) if error.kind() != io::ErrorKind::Interrupted => {
                let cause = format!("{} after {} bytes", describe(error.into()), self.done);
                self.failure = Some(Error::download(self.url, &cause));
                return Err(io::Error::other(cause));
            }
            result => result?,
        };
        self.done += count as u64;
        let has_learned_total = count == 0 && !buffer.is_empty() && self.total.is_none();
        if has_learned_total {
            self.total = Some(self.done);
        }
        if count > 0 || has_learned_total {
            self.fetcher.report(self.name, self.done, self.total);
        }
        Ok(count)
    }
}

/// Percent-encodes a path, keeping its slashes.
pub(crate) fn encode_path(path: &str) -> String {
    path.bytes()
        .map(|byte| match byte {
            b'/' | b'-' | b'.' | b'_' | b'~' => char::from(byte).to_string(),
            _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
            _ => format!("%{byte:02X}"),
        })
        .collect()
}

fn agent(fetcher: &Fetcher, url: &str, max_redirects: u32) -> Agent {
    // ring lacks post-quantum key exchange, which public downloads can do without, and is far
    // quicker to build than the alternative.
    #[allow(deprecated)]
    let provider = rustls::crypto::ring::default_provider();
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(provider))
        .build();
    // No limit on the whole body: a large file on a slow line may take hours.
    let mut config = Agent::config_builder()
        .tls_config(tls)
        .user_agent(concat!("triad/", env!("CARGO_PKG_VERSION")))
        .accept_encoding("identity")
        .max_redirects(max_redirects)
        .timeout_resolve(Some(CONNECT_TIMEOUT))
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_per_read(Some(fetcher.idle_timeout))
        .timeout_per_write(Some(fetcher.idle_timeout));
    if is_loopback(url) {
        config = config.proxy(None);
    }
    config.build().new_agent()
}

/// A proxy's loopback is not ours.
fn is_loopback(url: &str) -> bool {
    let uri = url.parse::<Uri>().unwrap_or_default();
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback())
}

/// The address that a `Location` header in the answer from `base` points to.
fn resolve(base: &str, location: &str) -> String {
    let (scheme, rest) = base.split_once("://").unwrap_or(("https", base));
    if location.starts_with("http://") || location.starts_with("https://") {
        location.to_owned()
    } else if location.starts_with("//") {
        format!("{scheme}:{location}")
    } else if location.starts_with('/') {
        let server = rest.split_once('/').map_or(rest, |(server, _)| server);
        format!("{scheme}://{server}{location}")
    } else {
        let folder = rest.rsplit_once('/').map_or(rest, |(folder, _)| folder);
        format!("{scheme}://{folder}/{location}")
    }
}

fn failure(url: &str, error: ureq::Error) -> Error {
    match error {
        ureq::Error::BadUri(_) | ureq::Error::Http(_) => Error::Invalid {
            what: "http:// or https:// address",
            value: url.to_owned(),
        },
        other => Error::download(url, describe(other)),
    }
}

fn describe(error: ureq::Error) -> String {
    match error {
        ureq::Error::StatusCode(code) => match StatusCode::from_u16(code) {
            Ok(status) => format!("the server answered {status}"),
            Err(_) => format!("the server answered {code}"),
        },
        ureq::Error::Timeout(ureq::Timeout::Resolve) => "the name lookup timed out".to_owned(),
        ureq::Error::Timeout(ureq::Timeout::Connect) => "the connection timed out".to_owned(),
        ureq::Error::Timeout(_) => "the server fell silent".to_owned(),
        ureq::Error::Io(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
            "the connection closed".to_owned()
        }
        ureq::Error::Io(error) => error.to_string(),
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;

    use super::*;

    #[test]
    fn a_server_that_falls_silent_is_unavailable() {
        for answer in [
            "",
            "HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\nthe start",
        ] {
            let listener = TcpListener::bind("127.0.0.1:0").unwrap();
            let url = format!("http://{}/file", listener.local_addr().unwrap());
            // The connection stays open in the thread's result.
            let server = std::thread::spawn(move || {
                let (mut stream, _) = listener.accept().unwrap();
                BufReader::new(&stream)
                    .read_line(&mut String::new())
                    .unwrap();
                stream.write_all(answer.as_bytes()).unwrap();
                stream
            });
            let mut fetcher = Fetcher::new("unused");
            fetcher.idle_timeout = Duration::from_millis(100);
            let error = match Download::start(&fetcher, "file", &url, 0) {
                Ok(mut download) => {
                    io::copy(&mut download, &mut io::sink()).unwrap_err();
                    download.failure.unwrap()
                }
                Err(error) => error,
            };
            assert!(error.is_unavailable());
            assert!(
                error.to_string().contains("the server fell silent"),
                "{error}"
            );
            server.join().unwrap();
        }
    }

    #[test]
    fn locations_are_resolved_against_the_request() {
        for (location, expected) in [
            ("https://b.example/x", "https://b.example/x"),
            ("//b.example/x", "http://b.example/x"),
            ("/x?y=1", "http://a.example:81/x?y=1"),
            ("x", "http://a.example:81/folder/x"),
        ] {
            assert_eq!(
                resolve("http://a.example:81/folder/file", location),
                expected
            );
        }
    }
}
