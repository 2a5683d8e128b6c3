//! A server to test, and a client that sends exactly the bytes that it is given.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio::sync::mpsc;
use triad_resolver::{Document, Error, Resolution};
use triad_server::{Event, Model, Server, Settings};

use crate::schema;

pub const THREADS: usize = 2;
pub const KAYAK: &str = r#"{"text": "Ilse sold her kayak."}"#;
/// Only a failing test waits so long.
const PATIENCE: Duration = Duration::from_secs(60);

/// It finds no entities, and a document's id tells it what else to do.
#[derive(Clone, Default)]
pub struct StandIn {
    is_released: Arc<AtomicBool>,
    pub started: Arc<Mutex<Vec<String>>>,
}

impl Model for StandIn {
    fn resolve_until(&self, document: Document, stop: &AtomicBool) -> Result<Resolution, Error> {
        self.started.lock().unwrap().push(document.id().into());
        let flags = [&*self.is_released, stop];
        let wait = || until(|| flags.iter().any(|flag| flag.load(Ordering::Relaxed)));
        match document.id() {
            "wait" => wait(),
            "wait on every thread" => drop(rayon::broadcast(|_| wait())),
            "panic" => rayon::scope(|scope| scope.spawn(|_| panic!("no such luck"))),
            "fail" => return Err(Error::NoMentionDetection),
            _ => {}
        }
        self.link_mentions(document)
    }

    fn link_mentions(&self, document: Document) -> Result<Resolution, Error> {
        Ok(Resolution::of_annotation(document))
    }
}

pub struct Served {
    pub address: SocketAddr,
    pub model: StandIn,
    pub events: Arc<Mutex<Vec<Event>>>,
    pub signals: mpsc::UnboundedSender<()>,
    pub outcome: JoinHandle<Result<(), triad_server::Error>>,
}

impl Served {
    pub fn new(settings: Settings) -> Self {
        let model = StandIn::default();
        let served = Self::with_model(settings, model.clone());
        Self { model, ..served }
    }

    pub fn with_model(settings: Settings, model: impl Model) -> Self {
        let server = Server::bind("127.0.0.1", 0, settings).unwrap();
        let (events, (signals, received)) =
            (Arc::<Mutex<Vec<_>>>::default(), mpsc::unbounded_channel());
        let (address, log) = (server.address(), events.clone());
        let outcome = thread::spawn(move || {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(THREADS).build();
            let on_event = move |event| log.lock().unwrap().push(event);
            (pool.unwrap()).install(|| server.run_until(model, on_event, received))
        });
        Self {
            address,
            model: StandIn::default(),
            events,
            signals,
            outcome,
        }
    }

    pub fn release(&self) {
        self.model.is_released.store(true, Ordering::Relaxed);
    }

    pub fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    /// `line` is a method and a path. The `headers` replace those of the same name.
    pub fn begin(&self, line: &str, headers: &[(&str, &str)], body: impl AsRef<[u8]>) -> Pending {
        let (host, length) = (self.address.to_string(), body.as_ref().len().to_string());
        let mut all = HashMap::from([("Host", &*host), ("Content-Length", &length)]);
        all.extend(headers.iter().copied());
        if all.contains_key("Transfer-Encoding") {
            all.remove("Content-Length");
        }
        let headers = String::from_iter(all.iter().map(|(name, it)| format!("{name}: {it}\r\n")));
        let mut stream = self.connect();
        let head = format!("{line} HTTP/1.1\r\n{headers}\r\n");
        let request = [head.as_bytes(), body.as_ref()].concat();
        stream.write_all(&request).unwrap();
        let line = line.into();
        Pending { line, stream }
    }

    pub fn post(&self, path: &str, body: impl AsRef<[u8]>) -> Answer {
        self.begin(&format!("POST {path}"), &[], body).answer()
    }

    pub fn get(&self, path: &str) -> Answer {
        self.begin(&format!("GET {path}"), &[], "").answer()
    }

    /// Sends a record of about so many bytes, and does not wait for its answer.
    pub fn submit(&self, id: &str, bytes: usize) -> Pending {
        self.begin("POST /v1/resolve", &[], record(id, bytes))
    }

    pub fn wait_for(&self, running: usize, waiting: usize) {
        until(|| {
            let health = self.get("/health").ok();
            health["running"] == running && health["waiting"] == waiting
        });
    }
}

pub fn record(id: &str, bytes: usize) -> String {
    json!({"id": id, "text": "Rain fell.", "note": "x".repeat(bytes)}).to_string()
}

#[track_caller]
pub fn until(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "it never happened");
        thread::sleep(Duration::from_millis(10));
    }
}

pub struct Pending {
    line: String,
    pub stream: TcpStream,
}

impl Pending {
    /// Every answer of every test is checked against the OpenAPI document.
    pub fn answer(self) -> Answer {
        let mut reader = BufReader::new(self.stream);
        let mut lines = reader.by_ref().lines().map(Result::unwrap);
        let status = lines.next().expect("an answer")[9..12].parse().unwrap();
        let header = |line: String| line.split_once(": ").map(|(a, b)| (a.into(), b.into()));
        let headers: HashMap<String, String> = lines.map_while(header).collect();
        let mut body = vec![0; headers["content-length"].parse().unwrap()];
        reader.read_exact(&mut body).unwrap();
        let answer = Answer {
            status,
            headers,
            body: String::from_utf8(body).unwrap(),
        };
        schema::check_answer(&self.line, &answer);
        answer
    }
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: HashMap<String, String>,
    pub body: String,
}

impl Answer {
    pub fn json(&self) -> Value {
        assert_eq!(self.headers["content-type"], "application/json");
        serde_json::from_str(&self.body).unwrap()
    }

    #[track_caller]
    pub fn ok(self) -> Value {
        assert_eq!(self.status, 200, "{}", self.body);
        self.json()
    }

    #[track_caller]
    pub fn refused(self, status: u16, words: &str) {
        assert_eq!(self.status, status, "{}", self.body);
        let has_words = self.json()["error"].as_str().unwrap().contains(words);
        assert!(has_words, "no `{words}` in: {}", self.body);
    }
}
