//! `triad serve`.

use anyhow::{Context, Result};
use clap::Args;
use clap::builder::RangedU64ValueParser;
use triad_server::{Event, Server, Settings};

use crate::console::{self, counted};
use crate::models::arguments::{ModelArguments, RuntimeArguments};

/// Every user of a machine can read a command line, so the token is no flag.
const TOKEN_VARIABLE: &str = "TRIAD_TOKEN";

const EXAMPLES: &str = r#"Examples:
  triad serve
  curl localhost:8000/v1/rewrite -d '{"text": "Ilse sold her kayak."}'
  TRIAD_TOKEN=$(cat token.txt) triad serve --host 0.0.0.0 --model accurate

More: docs/guide/serving.md"#;

/// Serve resolve, rewrite and chunk over HTTP, with a page to try them in
///
/// It prints its address once it is ready. If TRIAD_TOKEN is set, a request needs that bearer token.
/// SIGTERM or Ctrl-C stops it once the requests under way are answered.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// The name or address to listen on. With 0.0.0.0, other machines can connect
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// The port to listen on, or 0 for any free one
    #[arg(long, value_name = "N", default_value_t = 8000)]
    port: u16,
    /// Answer a larger body with 413
    #[arg(long, value_name = "BYTES", default_value_t = Settings::DEFAULT_MAX_BODY,
          value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    max_body: usize,
    /// Answer with 503 while so many texts of one size class are waiting
    #[arg(long, value_name = "N", default_value_t = Settings::DEFAULT_MAX_QUEUE)]
    max_queue: usize,
    #[command(flatten)]
    model: ModelArguments,
    #[command(flatten)]
    pub runtime: RuntimeArguments,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let mut settings = Settings::default()
        .max_body(arguments.max_body)
        .max_queue(arguments.max_queue)
        .backend(arguments.runtime.backend);
    if let Some(token) = std::env::var_os(TOKEN_VARIABLE) {
        settings = (settings.token(&token.to_string_lossy())).context(TOKEN_VARIABLE)?;
    }
    // Before the model, whose first download is a long time to wait for an error.
    let server = Server::bind(&arguments.host, arguments.port, settings)?;
    let address = server.address();
    if server.is_unprotected() {
        let warning = format!(
            "anyone who can reach {address} can use this server: set {TOKEN_VARIABLE} to require a token"
        );
        console::several("warning", [warning]);
    }
    let resolver = arguments.model.options(&arguments.runtime)?.open()?;
    resolver.require_mention_detection()?;

    Ok(server.run(resolver, move |event| match event {
        // A closed standard output is no reason not to serve.
        Event::Ready => drop(console::print(&format!("Serving on http://{address}\n"))),
        Event::Failed(cause) => console::error(format_args!("a request failed: {cause}")),
        Event::Stopping(requests @ 1..) => console::note(format_args!(
            "finishing {}. Another Ctrl-C or SIGTERM stops at once",
            counted(requests, "request")
        )),
        _ => {}
    })?)
}
