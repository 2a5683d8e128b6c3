//! File systems whose `flock` refuses every lock, or grants every one.

use std::fs;
use std::process::Command;
use std::sync::{Barrier, Once};

use tempfile::tempdir;
use triad_fetch::Fetcher;

use crate::hub::{CONTENT, ON_MAIN, hub};
use crate::repository::{KEPT, archive, corpus, github};
use crate::stored_files;

const IS_BROKEN: &str = "TRIAD_TEST_BROKEN_LOCKS";

/// Runs this test again with a `flock` of our own preloaded. The C compiler is the linker's.
#[test]
fn overlapping_writers_do_not_spoil_each_other() {
    if std::env::var_os(IS_BROKEN).is_some() {
        crate::files::concurrent_writers_never_show_a_mixture();
        return overlapping_downloads_both_succeed();
    }
    let folder = tempdir().unwrap();
    let [source, library] = ["flock.c", "flock.so"].map(|name| folder.path().join(name));
    for result in ["0", "(errno = ENOSYS, -1)", "(errno = ENOLCK, -1)"] {
        let code = format!("#include <errno.h>\nint flock(int f, int o) {{ return {result}; }}");
        fs::write(&source, code).unwrap();
        let mut compiler = Command::new("cc");
        (compiler.args(["-shared", "-fPIC", "-o"])).args([&library, &source]);
        assert!(compiler.status().unwrap().success());
        let output = Command::new(std::env::current_exe().unwrap())
            .arg("broken_locks::")
            .env(IS_BROKEN, "1")
            .env("LD_PRELOAD", &library)
            .output()
            .unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        assert!(report.contains("ok. 1 passed"), "{result}: {report}");
    }
}

fn overlapping_downloads_both_succeed() {
    let cache = tempdir().unwrap();
    let files = overtake(hub().fetcher(cache.path()), |fetcher| {
        fs::read(fetcher.hub_file(&ON_MAIN).unwrap()).unwrap()
    });
    assert_eq!(files, [CONTENT; 2]);
    assert_eq!(stored_files(cache.path()).len(), 3);

    let cache = tempdir().unwrap();
    let folders = overtake(github(archive()).fetcher(cache.path()), |fetcher| {
        stored_files(&fetcher.repository(&corpus()).unwrap())
    });
    assert_eq!(folders, [KEPT; 2]);
    assert_eq!(stored_files(cache.path()).len(), KEPT.len());
}

/// Runs `fetch` twice. The first stands still at its first bytes until the second has finished.
fn overtake<T: Send>(fetcher: Fetcher, fetch: impl Fn(&Fetcher) -> T + Sync) -> [T; 2] {
    static MEETING: Barrier = Barrier::new(2);
    let once = Once::new();
    let slow = fetcher.clone().on_progress(move |progress| {
        if progress.done > 0 {
            once.call_once(|| {
                MEETING.wait();
                MEETING.wait();
            });
        }
    });
    let fast = fetcher.on_progress(|progress| assert!(!progress.waiting, "the locks work"));
    std::thread::scope(|scope| {
        let first = scope.spawn(|| fetch(&slow));
        MEETING.wait();
        let second = scope.spawn(|| fetch(&fast)).join();
        MEETING.wait();
        [first.join().unwrap(), second.unwrap()]
    })
}
