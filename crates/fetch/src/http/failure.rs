//! What a failed request means: its message, and whether to try again.

use std::io::{self, ErrorKind};

use ureq::http::Response;
use ureq::{Proxy, Timeout};

use super::retry::{Kind, MAX_WAIT, requested_wait};
use crate::Error;
use crate::token::Token;

#[derive(Debug)]
pub(crate) struct Failure {
    pub(super) error: Error,
    pub(super) kind: Kind,
}

/// The part that the hub's token played in a request.
#[derive(Clone, Copy)]
pub(super) enum Login<'a> {
    /// The request was not for the hub.
    NotNeeded,
    NoToken,
    Accepted(&'a Token),
    Rejected(&'a Token),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let kind = Kind::Permanent;
        Self { error, kind }
    }
}

impl Failure {
    fn new(kind: Kind, url: &str, cause: String) -> Self {
        let error = Error::download(url, cause);
        Self { error, kind }
    }

    pub(super) fn bad_address(url: &str) -> Self {
        Self::from(Error::Invalid {
            what: "http:// or https:// address",
            value: url.to_owned(),
        })
    }

    /// No answer came.
    pub(super) fn of_request(url: &str, error: ureq::Error, proxy: Option<&Proxy>) -> Self {
        use ureq::Error::{BadUri, ConnectProxyFailed, ConnectionFailed, HostNotFound, Http, Io};
        let kind = match &error {
            BadUri(_) | Http(_) => return Self::bad_address(url),
            ureq::Error::Timeout(Timeout::Resolve | Timeout::Connect) => Kind::Unreachable,
            ureq::Error::Timeout(_) => Kind::Transient,
            HostNotFound | ConnectionFailed | ConnectProxyFailed(_) => Kind::Unreachable,
            Io(error) => match error.kind() {
                ErrorKind::UnexpectedEof
                | ErrorKind::ConnectionReset
                | ErrorKind::ConnectionAborted
                | ErrorKind::BrokenPipe => Kind::Transient,
                // A certificate that is not trusted.
                ErrorKind::InvalidData => Kind::Permanent,
                // A failed name lookup has no kind of its own.
                _ => Kind::Unreachable,
            },
            _ => Kind::Permanent,
        };
        let route =
            proxy.map(|proxy| format!(", through the proxy {}:{}", proxy.host(), proxy.port()));
        Self::new(kind, url, describe(error) + &route.unwrap_or_default())
    }

    /// The body broke off after `done` bytes.
    pub(crate) fn of_body(url: &str, error: io::Error, done: u64) -> Self {
        let cause = format!("{} after {done} bytes", describe(error.into()));
        Self::new(Kind::Transient, url, cause)
    }

    /// The same failure, from an attempt whose bytes the next one can build on.
    pub(crate) fn after_progress(self) -> Self {
        let kind = Kind::Resumable;
        Self { kind, ..self }
    }

    /// The answer was not the file.
    pub(super) fn of_status<B>(url: &str, response: &Response<B>, login: Login) -> Self {
        let status = response.status().as_u16();
        let reason = response.status().canonical_reason().unwrap_or_default();
        let mut cause = format!("the server answered {status} {reason}")
            .trim_end()
            .to_owned();
        if let Some(advice) = advice(status, login) {
            let (url, cause) = (url.to_owned(), format!("{cause}. {advice}"));
            return Error::Refused { url, status, cause }.into();
        }
        let kind = match (status, requested_wait(response)) {
            (408 | 429 | 500 | 502..=504, None) => Kind::Transient,
            (408 | 429 | 500 | 502..=504, Some(wait)) => {
                if wait > MAX_WAIT {
                    cause += &format!(", and asks for a wait of {} s", wait.as_secs());
                }
                Kind::Wait(wait)
            }
            _ => Kind::Permanent,
        };
        Self::new(kind, url, cause)
    }
}

/// What to do about a refusal.
fn advice(status: u16, login: Login) -> Option<String> {
    const BLOCKED: &str = "a proxy or firewall may be blocking this address";
    Some(match (status, login) {
        (401, Login::NotNeeded) => {
            "The archive is public, yet a login is asked for: check TRIAD_GITHUB_URL \
             and any proxy"
                .into()
        }
        (401, Login::NoToken) => {
            "The repository does not exist, or is private or gated. Check its name, or set \
             HF_TOKEN to a token that may read it"
                .into()
        }
        (401, Login::Rejected(token)) => format!(
            "The {token} was not accepted. Check that it is valid, and that the repository \
             exists and lets this token read it"
        ),
        (401, Login::Accepted(token)) => format!(
            "That answer came after a redirect to another server, which does not get the {token}. \
             If the mirror has moved, set HF_ENDPOINT to its new address"
        ),
        (403, Login::NotNeeded) => format!("The archive is public, so {BLOCKED}"),
        (403, Login::NoToken) => format!(
            "If the repository is gated, ask for access on its page and set HF_TOKEN. Otherwise \
             {BLOCKED}"
        ),
        (403, Login::Accepted(token) | Login::Rejected(token)) => format!(
            "If the repository is gated, ask for access on its page, and let the {token} read \
             gated repositories. Otherwise {BLOCKED}"
        ),
        (404, Login::NotNeeded) => {
            "It has no such archive: if TRIAD_GITHUB_URL names a mirror, check that".into()
        }
        (404, _) => {
            "It has no such repository, revision or file: check their names, and HF_ENDPOINT if \
             that is set"
                .into()
        }
        _ => return None,
    })
}

fn describe(error: ureq::Error) -> String {
    match error {
        ureq::Error::Timeout(Timeout::Resolve) => "the name lookup timed out".to_owned(),
        ureq::Error::Timeout(Timeout::Connect) => "the connection timed out".to_owned(),
        ureq::Error::Timeout(_) => "the server fell silent".to_owned(),
        ureq::Error::Io(error) if error.kind() == ErrorKind::UnexpectedEof => {
            "the connection closed".to_owned()
        }
        ureq::Error::Io(error) => error.to_string(),
        other => other.to_string(),
    }
}
