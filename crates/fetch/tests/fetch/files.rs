use std::fs;
use std::sync::mpsc;
use std::time::{Duration, SystemTime};

use tempfile::tempdir;
use triad_fetch::{FileLock, write_atomically};

use crate::stored_files;

#[test]
fn writing_creates_folders_and_replaces_with_ordinary_permissions() {
    let root = tempdir().unwrap();
    let (path, plain) = (root.path().join("a/b/table.csv"), root.path().join("plain"));
    write_atomically(&path, b"the old content").unwrap();
    write_atomically(&path, b"new").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"new");
    assert_eq!(stored_files(root.path()), ["a/b/table.csv"]);
    fs::write(&plain, b"").unwrap();
    assert_eq!(
        fs::metadata(path).unwrap().permissions(),
        fs::metadata(plain).unwrap().permissions()
    );
}

#[test]
fn a_failed_write_names_the_path_and_leaves_nothing() {
    let root = tempdir().unwrap();
    fs::create_dir(root.path().join("taken")).unwrap();
    let error = write_atomically(root.path().join("taken"), b"content").unwrap_err();
    assert!(error.to_string().contains("taken: "), "{error}");
    assert_eq!(stored_files(root.path()), [""; 0]);
}

#[test]
fn writing_clears_the_leftovers_of_dead_writers_only() {
    let root = tempdir().unwrap();
    for (name, minutes) in [
        (".triad-dead.partial", 61),
        (".triad-live.partial", 59),
        ("notes.partial", 61),
    ] {
        let file = fs::File::create(root.path().join(name)).unwrap();
        let age = Duration::from_secs(60 * minutes);
        file.set_modified(SystemTime::now() - age).unwrap();
    }
    write_atomically(root.path().join("table.csv"), b"content").unwrap();
    assert_eq!(
        stored_files(root.path()),
        [".triad-live.partial", "notes.partial", "table.csv"]
    );
}

#[test]
pub fn concurrent_writers_never_show_a_mixture() {
    let root = tempdir().unwrap();
    let path = &root.path().join("shared");
    std::thread::scope(|scope| {
        for byte in 0..4 {
            scope.spawn(move || {
                for _ in 0..20 {
                    write_atomically(path, &[byte; 10_000]).unwrap();
                    let seen = fs::read(path).unwrap();
                    assert_eq!(seen, [seen[0]; 10_000]);
                }
            });
        }
    });
    assert_eq!(stored_files(root.path()), ["shared"]);
}

#[test]
fn a_lock_makes_others_wait_until_it_is_dropped() {
    let root = tempdir().unwrap();
    let path = &root.path().join("runs/a.lock");
    let held = FileLock::acquire(path, || panic!("nobody holds it")).unwrap();
    let (sender, events) = mpsc::channel();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let _lock = FileLock::acquire(path, || sender.send("waiting").unwrap()).unwrap();
            sender.send("acquired").unwrap();
        });
        assert_eq!(events.recv(), Ok("waiting"));
        assert!(events.try_recv().is_err());
        drop(held);
        assert_eq!(events.recv(), Ok("acquired"));
    });
}
