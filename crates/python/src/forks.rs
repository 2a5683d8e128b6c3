//! Makes the worker pool safe across `fork`.
//!
//! A fork waits for the documents in progress, whose locks would stay held in the child. The wait
//! uses no lock of its own, for the same reason. The child then starts new threads.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::thread::sleep;
use std::time::Duration;
use std::{io, mem, process};

use pyo3::prelude::*;
use rayon::ThreadPoolBuilder;
use triad_resolver::Pool;

const POLL_INTERVAL: Duration = Duration::from_millis(1);

static WORKING: AtomicUsize = AtomicUsize::new(0);
static FORKING: AtomicUsize = AtomicUsize::new(0);

/// A pool with its own rayon threads. Rayon's global ones would be dead in a forked child, and
/// could not be replaced there.
pub(crate) struct ForkSafePool {
    /// `None` only while this is dropped.
    pool: Option<Pool>,
    threads: usize,
    process: u32,
}

impl ForkSafePool {
    /// With 0 `threads` there is one for each core.
    pub fn start(threads: usize) -> io::Result<Self> {
        let rayon = ThreadPoolBuilder::new().num_threads(threads).build();
        let rayon = rayon.map_err(io::Error::other)?;
        let threads = rayon.current_num_threads();
        let pool = Pool::new(threads, move |job| {
            // Not within rayon: a thread that waited there could hold up a document that the fork
            // is waiting for.
            let busy = Busy::begin();
            rayon.spawn_fifo(move || {
                job();
                drop(busy);
            });
        })?;
        Ok(Self {
            pool: Some(pool),
            threads,
            process: process::id(),
        })
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// In a forked child, this first starts the threads anew.
    pub fn get(&mut self) -> io::Result<&Pool> {
        if self.process != process::id() {
            *self = Self::start(self.threads)?;
        }
        Ok(self.pool.as_ref().expect("only dropping takes the pool"))
    }
}

impl Drop for ForkSafePool {
    fn drop(&mut self) {
        // Closing the parent's queue would take a lock that one of its threads may have held.
        if self.process != process::id() {
            mem::forget(self.pool.take());
        }
    }
}

/// While one exists, a fork waits.
struct Busy(());

impl Busy {
    fn begin() -> Self {
        loop {
            WORKING.fetch_add(1, SeqCst);
            let busy = Self(());
            if FORKING.load(SeqCst) == 0 {
                return busy;
            }
            drop(busy);
            sleep(POLL_INTERVAL);
        }
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        WORKING.fetch_sub(1, SeqCst);
    }
}

#[pyfunction]
pub(crate) fn before_fork(py: Python<'_>) {
    FORKING.fetch_add(1, SeqCst);
    while WORKING.load(SeqCst) > 0 {
        py.detach(|| sleep(POLL_INTERVAL));
    }
}

#[pyfunction]
pub(crate) fn after_fork_in_parent() {
    FORKING.fetch_sub(1, SeqCst);
}

#[pyfunction]
pub(crate) fn after_fork_in_child() {
    WORKING.store(0, SeqCst);
    FORKING.store(0, SeqCst);
}
