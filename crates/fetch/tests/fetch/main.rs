//! Downloads, all from a server that each test starts on loopback.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod broken_locks;
mod export;
mod files;
mod hub;
mod proxy;
mod repository;
mod retries;
mod server;
mod token;

use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex};

use sha2::{Digest, Sha256};
use triad_fetch::{Fetcher, Progress};

fn sha256(content: &[u8]) -> String {
    Sha256::digest(content)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

/// The sorted names of all files under `root`, except the empty ones that serve as locks.
fn stored_files(root: &Path) -> Vec<String> {
    let mut names = Vec::new();
    for entry in fs::read_dir(root).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            names.extend(
                stored_files(&entry.path())
                    .iter()
                    .map(|child| format!("{name}/{child}")),
            );
        } else if !name.ends_with(".lock") {
            names.push(name);
        }
    }
    names.sort();
    names
}

/// A fetcher whose environment has these variables alone. Its caches and any token are in `cache`.
fn fetcher_with(cache: &Path, variables: &[(&str, &str)]) -> Fetcher {
    let lookup = |name: &str| match variables.iter().find(|(key, _)| *key == name) {
        Some((_, value)) => Some(value.into()),
        None => matches!(name, "TRIAD_CACHE" | "HF_HOME").then(|| cache.into()),
    };
    Fetcher::from_variables(lookup).unwrap()
}

/// The note for each retry that was reported.
fn retries(reports: &Mutex<Vec<Progress>>) -> Vec<String> {
    let reports = reports.lock().unwrap();
    let retries = reports.iter().filter_map(|report| report.retry.as_ref());
    retries.map(ToString::to_string).collect()
}

fn recording(fetcher: Fetcher) -> (Fetcher, Arc<Mutex<Vec<Progress>>>) {
    let reports = Arc::new(Mutex::new(Vec::new()));
    let sink = Arc::clone(&reports);
    (
        fetcher.on_progress(move |progress| sink.lock().unwrap().push(progress)),
        reports,
    )
}

/// Runs `fetch` twice at once. The first to download stands still until the other waits for it.
fn race<T: Send>(fetcher: Fetcher, fetch: impl Fn(&Fetcher) -> T + Sync) -> (T, T) {
    let (meeting, started) = (std::sync::Barrier::new(2), std::sync::Once::new());
    let fetcher = fetcher.on_progress(move |progress| {
        if progress.waiting {
            meeting.wait();
        } else {
            started.call_once(|| {
                meeting.wait();
            });
        }
    });
    std::thread::scope(|scope| {
        let other = scope.spawn(|| fetch(&fetcher));
        (fetch(&fetcher), other.join().unwrap())
    })
}
