//! Triad's resolver as a local HTTP service.
//!
//! ```no_run
//! use triad_server::{Server, Settings};
//!
//! let server = Server::bind("127.0.0.1", 8000, Settings::default())?;
//! server.run(triad_resolver::Resolver::new()?, |event| eprintln!("{event:?}"))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A request goes through these stages:
//!
//! 1. `connection` speaks HTTP/1.1, and drops a client that is too slow.
//! 2. `access` checks the `Host` header, the origin and the token.
//! 3. `routes` reads the query, and `body` receives the body within the limits.
//! 4. `queue` holds it with others of its size until a thread is free.
//! 5. On that thread the document is parsed and resolved, and the answer is written.
//!
//! `openapi.json` describes the routes, and `page` is what a browser gets.

mod access;
mod body;
mod connection;
mod error;
mod model;
mod queue;
mod refusal;
mod routes;
mod server;
mod settings;

pub use error::Error;
#[doc(hidden)]
pub use model::Model;
pub use server::Server;
pub use settings::{Event, Settings};
