//! A model's first use, against a hub of the test's own on loopback.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use serde_json::json;

use super::tiny_encoder;
use crate::support::{Outcome, Sandbox, TRIAD};

const COMMIT: &str = "0123456789012345678901234567890123456789";
const HEALTHY: u8 = 0;
const BREAKS_OFF: u8 = 1;
const CORRUPTS: u8 = 2;
const DOWN: u8 = 3;

struct Hub {
    sandbox: Sandbox,
    address: String,
    behaviour: Arc<AtomicU8>,
}

impl Hub {
    /// The sandbox's model takes its encoder from this hub.
    fn new() -> Self {
        let (sandbox, listener) = (
            Sandbox::with_model(),
            TcpListener::bind("127.0.0.1:0").unwrap(),
        );
        sandbox.edit_model(|model| {
            let encoder = &mut model["config"]["encoder"];
            *encoder =
                json!({"hub": "local/tiny", "revision": COMMIT, "sha256": encoder["sha256"]});
        });
        let (address, behaviour) = (
            format!("http://{}", listener.local_addr().unwrap()),
            Arc::new(AtomicU8::new(HEALTHY)),
        );
        let shared = behaviour.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let _ = answer(stream, shared.load(Ordering::SeqCst));
            }
        });
        Self {
            sandbox,
            address,
            behaviour,
        }
    }

    fn run(&self, behaviour: u8, arguments: &str) -> Outcome {
        self.behaviour.store(behaviour, Ordering::SeqCst);
        let mut command = Command::new(TRIAD);
        command
            .args(arguments.split(' '))
            .env("HF_ENDPOINT", &self.address);
        command
            .env("HF_HUB_CACHE", self.sandbox.path("hub"))
            .env_remove("HF_HUB_OFFLINE");
        self.sandbox.execute(command.env("NO_PROXY", "127.0.0.1"))
    }
}

fn answer(mut stream: TcpStream, behaviour: u8) -> std::io::Result<()> {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
    let request = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
    let name = request
        .first()
        .and_then(|line| line.split(' ').nth(1)?.rsplit('/').next());
    let Some(name) = name.filter(|_| behaviour != DOWN) else {
        return Ok(());
    };
    let mut body = fs::read(tiny_encoder().join(name))?;
    let (length, etag) = (body.len(), format!("{:040x}", body.len()));
    match behaviour {
        BREAKS_OFF if name.ends_with("safetensors") => body.truncate(length / 2),
        CORRUPTS => body[0] ^= 1,
        _ => {}
    }
    write!(
        stream,
        "HTTP/1.1 200 OK\r\nContent-Length: {length}\r\nETag: \"{etag}\"\r\nX-Repo-Commit: {COMMIT}\r\n\
         Connection: close\r\n\r\n"
    )?;
    stream.write_all(if request[0].starts_with("GET") {
        &body
    } else {
        &[]
    })
}

#[test]
fn after_a_fetch_a_model_needs_no_network() {
    let hub = Hub::new();
    let offline = hub.run(HEALTHY, "resolve --model m story.txt --offline");
    offline
        .saying("offline mode is on")
        .refused("run `triad fetch`");
    assert!(
        hub.run(HEALTHY, "fetch m")
            .ok()
            .contains("models--local--tiny")
    );
    let expected = Sandbox::with_model()
        .run("resolve --model m story.txt")
        .ok();
    assert_eq!(hub.run(DOWN, "resolve --model m story.txt").ok(), expected);
    assert!(
        hub.run(DOWN, "fetch sample")
            .ok()
            .contains("ready to use offline")
    );
    hub.run(DOWN, "fetch slow")
        .refused("no model or corpus `slow`");
}

#[test]
fn a_download_that_fails_says_what_to_do_and_the_next_try_works() {
    for (behaviour, advice) in [
        (DOWN, "Try again with a network"),
        (BREAKS_OFF, "goes on where it stopped"),
        (CORRUPTS, "Then try again"),
    ] {
        let hub = Hub::new();
        hub.run(behaviour, "resolve --model m story.txt")
            .saying("local/tiny")
            .refused(advice);
        hub.run(HEALTHY, "resolve --model m story.txt").ok();
    }
}

#[test]
fn the_shipped_model_is_the_default_and_pins_its_encoder() {
    let outcome = Hub::new().run(CORRUPTS, "resolve story.txt");
    outcome.saying("all-MiniLM-L12-v2").refused("checksum");
}
