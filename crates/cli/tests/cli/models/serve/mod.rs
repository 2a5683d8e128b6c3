//! `triad serve` as a process. The tests of `triad-server` cover its limits and its queues.

mod page;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use super::{STORY, json_lines};
use crate::support::{Outcome, Sandbox, TRIAD};

struct Server {
    process: Child,
    url: String,
}

impl Server {
    fn start(sandbox: &Sandbox, flags: &str, token: Option<&str>) -> Self {
        let mut process = serve(flags, token)
            .current_dir(sandbox.path(""))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let line = BufReader::new(process.stdout.take().unwrap())
            .lines()
            .next();
        let url = line.unwrap().unwrap().replace("Serving on ", "");
        let url = url.replace("0.0.0.0", "127.0.0.1");
        Self { process, url }
    }

    fn post(&self, path: &str, headers: &[(&str, &str)], body: &[u8]) -> (u16, String) {
        let config = ureq::Agent::config_builder().proxy(None);
        let agent = ureq::Agent::from(config.http_status_as_error(false).build());
        let mut request = agent.post(format!("{}/v1/{path}", self.url));
        for &(name, value) in headers {
            request = request.header(name, value);
        }
        let mut response = request.send(body).unwrap();
        let text = response.body_mut().read_to_string().unwrap();
        (response.status().as_u16(), text)
    }

    /// Waits for its end.
    fn outcome(&mut self) -> Outcome {
        let err = std::io::read_to_string(self.process.stderr.take().unwrap()).unwrap();
        let (code, out) = (self.process.wait().unwrap().code(), String::new());
        Outcome { code, out, err }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn serve(flags: &str, token: Option<&str>) -> Command {
    let mut command = Command::new(TRIAD);
    (command.arg("serve").args(flags.split(' '))).env_remove("TRIAD_TOKEN");
    command.envs(token.map(|token| ("TRIAD_TOKEN", token)));
    command
}

fn story() -> Vec<u8> {
    json!({ "text": STORY }).to_string().into()
}

#[test]
fn each_answer_is_what_the_command_writes() {
    let sandbox = Sandbox::with_inputs().and_model();
    let record = json!({"id": 7, "text": STORY, "tags": [1.50]});
    sandbox.write("record", record.to_string());
    sandbox.write("ticket", json!({ "body": STORY }).to_string());
    sandbox.write("resolved", sandbox.run("resolve --model m record").ok());
    let server = Server::start(&sandbox, "--port 0 --model m", None);
    for (file, command, flags) in [
        ("record", "resolve", ""),
        ("record", "resolve", "singletons=keep"),
        ("resolved", "resolve", "given-mentions"),
        ("turns-messages.jsonl", "resolve", ""),
        ("own-sentences.jsonl", "resolve", ""),
        ("letter.docx", "resolve", "from=docx"),
        ("record", "rewrite", ""),
        ("record", "rewrite", "min-score=0&style=annotate"),
        ("resolved", "rewrite", "given-entities"),
        ("emphasis.md", "rewrite", "from=markdown&min-score=0"),
        ("record", "chunk", ""),
        ("ticket", "chunk", "field=body"),
        ("record", "chunk", "words=6&overlap=2&min-score=0"),
    ] {
        let mut run = Command::new("sh");
        run.args(["-c", "\"$0\" \"$@\" < $FILE", TRIAD, command]);
        run.args(flags.split_terminator('&').map(|flag| format!("--{flag}")));
        run.args((flags != "given-entities").then_some("--model=m"));
        run.args((command == "rewrite").then_some("--to=json"));
        let lines = sandbox.execute(run.env("FILE", file)).ok();
        let expected = match command {
            "chunk" => format!("[{}]\n", Vec::from_iter(lines.lines()).join(",")),
            _ => lines,
        };
        let body = std::fs::read(sandbox.path(file)).unwrap();
        let answer = server.post(&format!("{command}?{flags}"), &[], &body);
        assert_eq!(answer, (200, expected), "{file} {command} {flags}");
    }
}

#[test]
fn clients_at_once_each_get_their_own_answer() {
    let sandbox = Sandbox::with_model();
    let record = |id: usize| json!({"id": id, "text": STORY.repeat(id % 4 + 1)}).to_string();
    sandbox.write("all", Vec::from_iter((0..64).map(record)).join("\n"));
    let expected = json_lines(&sandbox.run("resolve --model m all").ok());
    let server = &Server::start(&sandbox, "--port 0 --model m --threads 3", None);
    let answers = std::thread::scope(|scope| {
        let client = |id| scope.spawn(move || server.post("resolve", &[], record(id).as_bytes()));
        let clients = Vec::from_iter((0..64).map(client)).into_iter();
        let answers = clients.map(|client| serde_json::from_str(&client.join().unwrap().1));
        answers.collect::<Result<Vec<Value>, _>>().unwrap()
    });
    assert_eq!(answers, expected);
}

#[cfg(unix)]
#[test]
fn a_signal_lets_a_request_that_has_begun_finish() {
    let sandbox = Sandbox::with_model();
    for signal in ["TERM", "INT"] {
        let mut server = Server::start(&sandbox, "--port 0 --model m", None);
        let connect = || TcpStream::connect(server.url.trim_start_matches("http://"));
        let (mut client, length) = (connect().unwrap(), story().len());
        let head = format!(
            "POST /v1/resolve HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\n\
             Content-Length: {length}\r\n\r\n"
        );
        client.write_all(head.as_bytes()).unwrap();
        (client.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()])).unwrap();

        let kill = format!("kill -{signal} {}", server.process.id());
        sandbox.execute(Command::new("sh").args(["-c", &kill])).ok();
        while connect().is_ok() {
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        client.write_all(&story()).unwrap();
        let answer = std::io::read_to_string(client).unwrap();
        assert!(answer.starts_with("HTTP/1.1 200") && answer.contains(STORY));
        server.outcome().ok();
    }
}

#[test]
fn beyond_loopback_any_host_is_answered_and_a_missing_token_is_warned_of() {
    let sandbox = Sandbox::with_model();
    for (host, token, status, warns) in [
        ("127.0.0.1", None, 403, false),
        ("0.0.0.0", None, 200, true),
        ("0.0.0.0", Some("s3cret"), 200, false),
        ("0.0.0.0", Some("another"), 401, false),
    ] {
        let flags = format!("--port 0 --model m --host {host}");
        let mut server = Server::start(&sandbox, &flags, token);
        let headers = [("Host", "triad.test"), ("Authorization", "Bearer s3cret")];
        assert_eq!(server.post("resolve", &headers, &story()).0, status);
        server.process.kill().unwrap();
        assert_eq!(server.outcome().err.contains("set TRIAD_TOKEN"), warns);
    }
}

#[test]
fn the_limit_on_a_body_is_a_flag() {
    let sandbox = Sandbox::with_model();
    let server = Server::start(
        &sandbox,
        "--port 0 --model m --max-body 20 --max-queue 0",
        None,
    );
    assert_eq!(server.post("resolve", &[], br#"{"text": "Ilse"}"#).0, 200);
    assert_eq!(server.post("resolve", &[], &story()).0, 413);
}

#[test]
fn what_keeps_it_from_starting_is_named() {
    let (sandbox, taken) = (Sandbox::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let port = taken.local_addr().unwrap().port();
    let start = |flags: &str, token| sandbox.execute(&mut serve(flags, token));
    start(&format!("--port {port} --model absent"), None)
        .refused(&format!("port {port} of 127.0.0.1: another program has it"));
    start("--port 0 --model absent", None).refused("there is no model `absent`");
    start("--port 0 --model absent", Some("")).refused("TRIAD_TOKEN: a token is");
}
