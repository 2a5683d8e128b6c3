//! Keeps `fork` from copying a model in the middle of a document, whose locks would stay held in the
//! child. This has no lock of its own, for the same reason.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::thread::sleep;
use std::time::Duration;

use pyo3::prelude::*;

const NAP: Duration = Duration::from_millis(1);

static WORKING: AtomicUsize = AtomicUsize::new(0);
static FORKING: AtomicUsize = AtomicUsize::new(0);

/// While one exists, a fork waits.
pub(crate) struct Busy(());

impl Busy {
    pub fn begin() -> Self {
        loop {
            WORKING.fetch_add(1, SeqCst);
            let busy = Self(());
            if FORKING.load(SeqCst) == 0 {
                return busy;
            }
            drop(busy);
            sleep(NAP);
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
        py.detach(|| sleep(NAP));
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
