//! Temporary files that do not outlive an interrupted command.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use tempfile::NamedTempFile;

static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// It is removed when it is dropped, and on SIGINT or SIGTERM.
pub(crate) struct Temporary(NamedTempFile);

impl Temporary {
    pub fn new(folder: &Path) -> io::Result<Self> {
        static HANDLER: Once = Once::new();
        HANDLER.call_once(remove_on_signals);
        // Locked first, so that no signal is handled between making the file and listing it.
        let mut unfinished = unfinished();
        // Opened here because `tempfile` would make it private instead of following the umask.
        let file = (tempfile::Builder::new().prefix(".triad-"))
            .make_in(folder, |path| File::create_new(path))?;
        unfinished.retain(|path| path.exists());
        unfinished.push(file.path().to_owned());
        Ok(Self(file))
    }

    pub fn file(&mut self) -> &mut File {
        self.0.as_file_mut()
    }

    pub fn persist(self, path: &Path) -> io::Result<()> {
        self.0.as_file().sync_all()?;
        self.0.persist(path)?;
        Ok(())
    }
}

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(unix)]
fn remove_on_signals() {
    use signal_hook::consts::{SIGINT, SIGTERM};

    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) else {
        return;
    };
    std::thread::spawn(move || {
        for signal in &mut signals {
            // It stays locked until the process has ended, so that no other file is made.
            let unfinished = unfinished();
            for path in unfinished.iter() {
                let _ = std::fs::remove_file(path);
            }
            // The shell must see that the signal ended the command.
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    });
}

#[cfg(not(unix))]
fn remove_on_signals() {}
