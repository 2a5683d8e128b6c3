//! A model's first use, against a hub of the test's own on loopback.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use serde_json::json;

use super::{STORY, tiny_encoder};
use crate::support::{Outcome, Sandbox, TRIAD};

const COMMIT: &str = "0123456789012345678901234567890123456789";
const HEALTHY: u8 = 0;
const BREAKS_OFF: u8 = 1;
const CORRUPTS: u8 = 2;
const DOWN: u8 = 3;
/// Answers one request with 503, and is then healthy.
const HICCUPS: u8 = 4;
const PRIVATE: u8 = 5;
/// Has no `model.safetensors`.
const UNCONVERTED: u8 = 6;
/// Has a model of another family, without `model.safetensors`.
const OTHER_FAMILY: u8 = 7;
const GATED: u8 = 8;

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
                let behaviour = shared.load(Ordering::SeqCst);
                if behaviour == HICCUPS {
                    shared.store(HEALTHY, Ordering::SeqCst);
                }
                let _ = answer(stream, behaviour);
            }
        });
        Self {
            sandbox,
            address,
            behaviour,
        }
    }

    /// Only a hiccup is retried, so that no test waits.
    fn run(&self, behaviour: u8, arguments: &str) -> Outcome {
        self.behaviour.store(behaviour, Ordering::SeqCst);
        let mut command = command(arguments);
        command
            .env("HF_ENDPOINT", &self.address)
            .env("TRIAD_GITHUB_URL", &self.address)
            .env("TRIAD_CACHE", self.sandbox.path("cache"));
        if behaviour != HICCUPS {
            command.env("TRIAD_RETRIES", "0");
        }
        self.sandbox.execute(&mut command)
    }
}

/// The command, without the settings or the token of whoever runs the tests.
fn command(arguments: &str) -> Command {
    let mut command = Command::new(TRIAD);
    for name in [
        "HF_HUB_OFFLINE",
        "TRANSFORMERS_OFFLINE",
        "TRIAD_DATA",
        "TRIAD_RETRIES",
    ] {
        command.env_remove(name);
    }
    (command.args(arguments.split(' '))).env("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1");
    command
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
    let refusal = match behaviour {
        HICCUPS => Some("503 Busy\r\nRetry-After: 0"),
        PRIVATE => Some("401 Unauthorized"),
        GATED => Some("403 Forbidden"),
        UNCONVERTED | OTHER_FAMILY if name.ends_with("safetensors") => Some("404 Not Found"),
        _ => None,
    };
    if let Some(refusal) = refusal {
        return write!(stream, "HTTP/1.1 {refusal}\r\nContent-Length: 0\r\n\r\n");
    }
    let mut body = fs::read(tiny_encoder().join(name))?;
    if behaviour == OTHER_FAMILY && name == "config.json" {
        body = br#"{"model_type": "t5"}"#.into();
    }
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
        (UNCONVERTED, "no such repository, revision or file"),
    ] {
        let hub = Hub::new();
        hub.run(behaviour, "resolve --model m story.txt")
            .saying("local/tiny")
            .refused(advice);
        hub.run(HEALTHY, "resolve --model m story.txt").ok();
    }
}

#[test]
fn a_hiccup_is_noted_and_does_not_fail_the_first_run() {
    let outcome = Hub::new().run(HICCUPS, "resolve --model m story.txt");
    let note = "local/tiny/config.json: the server answered 503 Service Unavailable; trying again";
    outcome.saying(note).ok();
}

#[test]
fn a_refusal_is_not_blamed_on_the_network() {
    for behaviour in [PRIVATE, GATED] {
        let outcome = Hub::new().run(behaviour, "resolve --model m story.txt");
        assert!(!outcome.err.contains("network"), "{}", outcome.err);
        outcome.refused("set HF_TOKEN");
    }
}

#[test]
fn an_encoder_that_cannot_be_used_is_refused_with_advice() {
    let hub = Hub::new();
    let use_encoder = |encoder| {
        hub.sandbox
            .edit_model(|model| model["config"]["encoder"] = encoder)
    };
    use_encoder(json!({"hub": "local/other"}));
    hub.run(OTHER_FAMILY, "fetch m")
        .refused("`model_type` is \"t5\"");
    use_encoder(json!({"hub": "local/tiny"}));
    hub.run(UNCONVERTED, "fetch m")
        .saying("`local/tiny` has no model.safetensors")
        .saying("AutoModel.from_pretrained")
        .refused("refs/pr/N");
    let config = fs::read(tiny_encoder().join("config.json")).unwrap();
    hub.sandbox.write("m/old/config.json", config);
    use_encoder(json!({"folder": "old"}));
    hub.run(DOWN, "fetch m")
        .saying("has no tokenizer.json")
        .refused("AutoTokenizer.from_pretrained");
}

#[test]
fn an_exported_model_runs_elsewhere_with_its_encoder_from_the_hub_or_a_folder() {
    let expected = Sandbox::with_model()
        .run("resolve --model m story.txt")
        .ok();
    for is_from_hub in [true, false] {
        let (hub, elsewhere) = (Hub::new(), Sandbox::new());
        if !is_from_hub {
            for name in ["config.json", "tokenizer.json", "model.safetensors"] {
                let content = fs::read(tiny_encoder().join(name)).unwrap();
                hub.sandbox.write(&format!("own/{name}"), content);
            }
            let encoder = json!({"folder": hub.sandbox.path("own")});
            (hub.sandbox).edit_model(|model| model["config"]["encoder"] = encoder);
        }
        let report = hub.run(HEALTHY, "fetch m sample --export out").ok();
        assert!(report.contains("set TRIAD_CACHE"), "{report}");
        fs::rename(hub.sandbox.path("out"), elsewhere.path("copy")).unwrap();
        drop(hub);

        elsewhere.write("story.txt", STORY);
        let mut resolve = command("resolve --model copy/models/m story.txt --offline");
        let outcome = elsewhere.execute(resolve.env("TRIAD_CACHE", "copy"));
        assert_eq!(outcome.ok(), expected);
    }
}

#[test]
fn an_export_refuses_two_models_of_one_name() {
    let hub = Hub::new();
    for name in ["model.json", "weights.safetensors"] {
        let content = fs::read(hub.sandbox.path("m").join(name)).unwrap();
        hub.sandbox.write(&format!("other/m/{name}"), content);
    }
    hub.run(HEALTHY, "fetch m other/m --export out")
        .refused("would both be exported as");
}

#[test]
#[ignore = "needs the real corpora in TRIAD_DATA, and downloads from the hub"]
fn exported_corpora_vectors_and_shipped_models_are_all_there_offline() {
    let (sandbox, names) = (Sandbox::new(), "fast minilm ontogum litbank gap");
    sandbox.run(&format!("fetch {names} --export out")).ok();
    let mut check = command(&format!("fetch {names} --offline"));
    let report = sandbox.execute(check.env("TRIAD_CACHE", "out")).ok();
    assert_eq!(report.matches(" offline").count(), 5, "{report}");
}

#[test]
fn the_shipped_model_is_the_default_and_pins_its_encoder() {
    let outcome = Hub::new().run(CORRUPTS, "resolve story.txt");
    outcome.saying("all-MiniLM-L12-v2").refused("checksum");
}
