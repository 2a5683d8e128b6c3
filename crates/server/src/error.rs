//! Why a server cannot start, or did not finish.

use std::io;

/// An error from running a [`Server`](crate::Server), or from its settings.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The host is unknown or is not this machine, or the port is taken.
    #[error("cannot listen on port {port} of {host}: {}", explained(cause))]
    #[non_exhaustive]
    Listen {
        /// The name or address that was asked for.
        host: String,
        /// The port that was asked for.
        port: u16,
        /// What the system said.
        cause: io::Error,
    },
    /// No client could send this token in a header.
    #[error("a token is one or more ASCII letters, digits or punctuation marks, without spaces")]
    InvalidToken,
    /// The system refused a thread or a signal handler.
    #[error("cannot start the server: {0}")]
    Start(io::Error),
    /// A second signal came while the last requests were being answered.
    #[error("stopped before every request was answered")]
    Interrupted,
}

fn explained(cause: &io::Error) -> String {
    match cause.kind() {
        io::ErrorKind::AddrInUse => {
            "another program has it. Choose another with --port, or any free one with --port 0"
                .into()
        }
        io::ErrorKind::AddrNotAvailable => "that is no address of this machine".into(),
        _ => cause.to_string(),
    }
}
