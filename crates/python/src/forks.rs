//! Makes the worker pool safe across `fork`.
//!
//! A fork waits for the documents in progress, whose locks would stay held in the child. The wait
//! uses no lock of its own, for the same reason. The child then starts new threads.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU32, AtomicUsize};
use std::thread::sleep;
use std::time::Duration;
use std::{io, mem, process};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::ThreadPoolBuilder;
use triad_resolver::{Backend, Pool};

const POLL_INTERVAL: Duration = Duration::from_millis(1);

static WORKING: AtomicUsize = AtomicUsize::new(0);
static FORKING: AtomicUsize = AtomicUsize::new(0);
/// The process that first used another back end than `cpu`, or 0.
static DRIVER_PROCESS: AtomicU32 = AtomicU32::new(0);

/// A pool with its own rayon threads. Rayon's global ones would be dead in a forked child, and
/// could not be replaced there.
pub(crate) struct ForkSafePool {
    /// `None` only while this is dropped.
    pool: Option<Pool>,
    threads: usize,
    backend: Backend,
    process: u32,
}

impl ForkSafePool {
    /// With 0 `threads` there is one for each core.
    pub fn start(threads: usize, backend: Backend) -> PyResult<Self> {
        claim_driver(backend)?;
        let rayon = ThreadPoolBuilder::new().num_threads(threads).build();
        let rayon = rayon.map_err(io::Error::other)?;
        let threads = rayon.current_num_threads();
        let documents = match backend.is_parallel_over_documents() {
            true => threads,
            false => 1,
        };
        let pool = Pool::new(documents, move |job| {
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
            backend,
            process: process::id(),
        })
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// In a forked child, this first starts the threads anew.
    pub fn get(&mut self) -> PyResult<&Pool> {
        if self.process != process::id() {
            *self = Self::start(self.threads, self.backend)?;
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

/// A driver's threads and handles do not survive a fork, and a child that used them could hang.
fn claim_driver(backend: Backend) -> PyResult<()> {
    if backend == Backend::Cpu {
        return Ok(());
    }
    match DRIVER_PROCESS.compare_exchange(0, process::id(), SeqCst, SeqCst) {
        Err(owner) if owner != process::id() => Err(PyRuntimeError::new_err(format!(
            "the back end `{backend}` cannot run in the fork of a process that has used one: \
             start processes with the method \"spawn\""
        ))),
        _ => Ok(()),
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
