//! What a download tells its caller while it runs.

use std::fmt;
use std::time::Duration;

/// How far a download has come.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The repository or file.
    pub name: String,
    /// Bytes so far.
    pub done: u64,
    /// Bytes in all, if known. It equals `done` in the last report of a complete download.
    pub total: Option<u64>,
    /// Another process is downloading the same thing, and this one is waiting for it.
    pub waiting: bool,
    /// A request has failed and will be repeated. Such a report counts no bytes.
    pub retry: Option<Retry>,
}

/// A failed request that will be repeated. It displays as a note for the user.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Retry {
    /// What went wrong.
    pub cause: String,
    /// The time until the next attempt.
    pub wait: Duration,
}

impl Progress {
    pub(crate) fn of(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            done: 0,
            total: None,
            waiting: false,
            retry: None,
        }
    }
}

impl fmt::Display for Retry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.wait.as_secs() {
            0 => write!(f, "{}; trying again", self.cause),
            seconds => write!(f, "{}; trying again in {seconds} s", self.cause),
        }
    }
}
