//! A server's limits and token, and what it reports.

use std::fmt;
use std::time::Duration;

use triad_resolver::Backend;

use crate::Error;

/// The settings of a [`Server`](crate::Server).
#[derive(Clone, Debug)]
#[must_use]
pub struct Settings {
    pub(crate) token: Option<Token>,
    pub(crate) max_body: usize,
    pub(crate) max_queue: usize,
    pub(crate) client_timeout: Duration,
    pub(crate) backend: Backend,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            token: None,
            max_body: Self::DEFAULT_MAX_BODY,
            max_queue: Self::DEFAULT_MAX_QUEUE,
            client_timeout: Duration::from_secs(60),
            backend: Backend::default(),
        }
    }
}

impl Settings {
    /// 16 MiB, which holds the longest novels several times over.
    pub const DEFAULT_MAX_BODY: usize = 16 << 20;
    /// The default of [`max_queue`](Self::max_queue).
    pub const DEFAULT_MAX_QUEUE: usize = 256;

    /// Resolves only for requests with the header `Authorization: Bearer TOKEN`. White space around
    /// the token, such as a file's last newline, is no part of it.
    pub fn token(self, token: &str) -> Result<Self, Error> {
        let token = token.trim();
        if token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Error::InvalidToken);
        }
        let token = Some(Token(token.to_owned()));
        Ok(Self { token, ..self })
    }

    /// Answers a body of more bytes than this with 413.
    pub fn max_body(self, max_body: usize) -> Self {
        Self { max_body, ..self }
    }

    /// Answers with 503 while so many requests of the same size class are waiting for a thread.
    pub fn max_queue(self, max_queue: usize) -> Self {
        Self { max_queue, ..self }
    }

    /// Gives a client so long, in place of a minute, for each of sending its headers, sending its
    /// body and taking its answer. The time in the queue and in the model has no limit.
    pub fn client_timeout(self, client_timeout: Duration) -> Self {
        Self {
            client_timeout,
            ..self
        }
    }

    /// Says that the resolver runs on this back end, in place of the CPU.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }
}

/// It stays out of debug output.
#[derive(Clone)]
pub(crate) struct Token(pub String);

impl fmt::Debug for Token {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Token(..)")
    }
}

/// What a running server tells its operator.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// It answers requests and handles signals from now on.
    Ready,
    /// A request got a 500 for this cause.
    Failed(String),
    /// It takes no more requests, and finishes so many that are queued or running.
    Stopping(usize),
}
