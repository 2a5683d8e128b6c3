//! The only module that touches the network.

mod download;
mod failure;
mod retry;
mod url;

use std::sync::Arc;

use ureq::http::{Method, Request, Response, StatusCode, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body, Proxy};

use crate::token::Token;
use crate::{Error, Fetcher, Result, Retry};
pub(crate) use failure::Failure;
use failure::Login;
use retry::Backoff;
pub(crate) use url::encode_path;

const MAX_REDIRECTS: u32 = 10;

/// Makes the requests for one item, and repeats those that may succeed later.
pub(crate) struct Client<'a> {
    fetcher: &'a Fetcher,
    /// The item, for progress reports.
    name: &'a str,
    is_for_hub: bool,
    /// Dropped once the hub has rejected it.
    token: Option<&'a Token>,
    backoff: Backoff,
}

impl<'a> Client<'a> {
    pub(crate) fn for_github(fetcher: &'a Fetcher, name: &'a str) -> Self {
        Self {
            fetcher,
            name,
            is_for_hub: false,
            token: None,
            backoff: Backoff::new(fetcher.retries),
        }
    }

    /// Every address that it is given must be on the hub, since it sends the token there.
    pub(crate) fn for_hub(fetcher: &'a Fetcher, name: &'a str, retries: u32) -> Self {
        Self {
            fetcher,
            name,
            is_for_hub: true,
            token: fetcher.token.as_ref(),
            backoff: Backoff::new(retries),
        }
    }

    /// Runs `attempt` until it succeeds, fails for good, or has used up the retries.
    pub(crate) fn retrying<T>(
        &mut self,
        mut attempt: impl FnMut(&mut Self) -> Result<T, Failure>,
    ) -> Result<T> {
        self.backoff.reset();
        loop {
            let Failure { error, kind } = match attempt(self) {
                Ok(value) => return Ok(value),
                Err(failure) => failure,
            };
            let (Error::Download { cause, .. }, Some(wait)) = (&error, self.backoff.next(kind))
            else {
                return Err(error);
            };
            let cause = cause.clone();
            self.fetcher.report_retry(self.name, Retry { cause, wait });
            std::thread::sleep(wait);
        }
    }

    /// Asks for the headers of `url`, following redirects except the one to the hub's storage.
    ///
    /// The hub describes a large file in that redirect itself, and the storage does not.
    pub(crate) fn head(&mut self, url: &str) -> Result<Response<Body>, Failure> {
        self.request(&Method::HEAD, url, 0)
    }

    /// Follows redirects itself, since the token and the proxy depend on each address.
    fn request(
        &mut self,
        method: &Method,
        url: &str,
        offset: u64,
    ) -> Result<Response<Body>, Failure> {
        let (mut location, mut token) = (url.to_owned(), self.token);
        for _ in 0..=MAX_REDIRECTS {
            // The hub redirects within itself for a small file, and for a renamed repository.
            token = token.filter(|_| url::is_same_origin(url, &location));
            let response = self.send(method, url, &location, offset, token)?;
            self.backoff.has_reached_server = true;
            let status = response.status();
            if status == StatusCode::UNAUTHORIZED && token.is_some() {
                // An expired token must not block a public file.
                self.token = None;
                return self.request(method, url, offset);
            }
            if status == StatusCode::RANGE_NOT_SATISFIABLE && offset > 0 {
                return self.request(method, url, 0);
            }
            if status.is_client_error() || status.is_server_error() {
                return Err(Failure::of_status(url, &response, self.login()));
            }
            let is_described =
                method == Method::HEAD && header(&response, "x-linked-etag").is_some();
            match header(&response, "location") {
                Some(next) if status.is_redirection() && !is_described => {
                    location = url::resolve(&location, next);
                }
                _ => return Ok(response),
            }
        }
        Err(Error::download(url, "too many redirects").into())
    }

    /// One request to `location`, which is where `url` has led.
    fn send(
        &self,
        method: &Method,
        url: &str,
        location: &str,
        offset: u64,
        token: Option<&Token>,
    ) -> Result<Response<Body>, Failure> {
        let uri: Uri = location.parse().map_err(|_| Failure::bad_address(url))?;
        let proxy = (self.fetcher.proxies.choose(&uri)).map_err(|why| Error::download(url, why))?;
        let mut request = Request::builder().method(method).uri(uri);
        if offset > 0 {
            request = request.header("range", format!("bytes={offset}-"));
        }
        if let Some(value) = token.and_then(Token::authorization) {
            request = request.header("authorization", value);
        }
        let request = request.body(()).map_err(|_| Failure::bad_address(url))?;
        (self.agent(proxy.clone()).run(request))
            .map_err(|error| Failure::of_request(url, error, proxy.as_ref()))
    }

    /// What became of the token, for a request that was refused.
    fn login(&self) -> Login<'a> {
        match (&self.fetcher.token, self.token) {
            _ if !self.is_for_hub => Login::NotNeeded,
            (None, _) => Login::NoToken,
            (Some(token), Some(_)) => Login::Accepted(token),
            (Some(token), None) => Login::Rejected(token),
        }
    }

    fn agent(&self, proxy: Option<Proxy>) -> Agent {
        // ring lacks post-quantum key exchange, and is far quicker to build than the alternative.
        #[allow(deprecated)]
        let provider = rustls::crypto::ring::default_provider();
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(provider))
            .build();
        // No limit on the whole body: a large file on a slow line may take hours.
        Agent::config_builder()
            .tls_config(tls)
            .proxy(proxy)
            .user_agent(concat!("triad/", env!("CARGO_PKG_VERSION")))
            .accept_encoding("identity")
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_resolve(Some(self.fetcher.connect_timeout))
            .timeout_connect(Some(self.fetcher.connect_timeout))
            .timeout_per_read(Some(self.fetcher.idle_timeout))
            .timeout_per_write(Some(self.fetcher.idle_timeout))
            .build()
            .new_agent()
    }
}

pub(crate) fn header<'a, B>(response: &'a Response<B>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

#[cfg(test)]
mod tests {
    use std::io::{self, BufRead, BufReader, Write};
    use std::net::TcpListener;
    use std::time::Duration;

    use super::*;

    const SHORT: Duration = Duration::from_millis(200);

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
            fetcher.idle_timeout = SHORT;
            let failure = match Client::for_github(&fetcher, "file").get(&url, 0) {
                Ok(mut download) => {
                    io::copy(&mut download, &mut io::sink()).unwrap_err();
                    download.failure.unwrap()
                }
                Err(failure) => failure,
            };
            assert_eq!(failure.kind, retry::Kind::Transient);
            assert!(failure.error.is_unavailable());
            let message = failure.error.to_string();
            assert!(message.contains("the server fell silent"), "{message}");
            server.join().unwrap();
        }
    }

    /// The TLS handshake counts as connecting, and nobody answers it.
    #[test]
    fn a_first_connection_that_times_out_is_tried_once_more() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("https://{}/file", listener.local_addr().unwrap());
        let (sender, reports) = std::sync::mpsc::channel();
        let record = move |report| sender.send(report).unwrap();
        let mut fetcher = Fetcher::new("unused").on_progress(record);
        fetcher.connect_timeout = SHORT;
        let outcome = Client::for_github(&fetcher, "file").retrying(|client| client.head(&url));
        let message = outcome.unwrap_err().to_string();
        assert!(message.ends_with("the connection timed out"), "{message}");
        assert_eq!(reports.try_iter().count(), 1);
    }
}
