//! Work on another thread, which Python waits for without the GIL and can interrupt.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

/// How long Ctrl-C may go unnoticed.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);
const NOT_POISONED: &str = "nothing panics while it holds the lock";

/// Dropping it tells the work to stop.
pub(crate) struct Job<T> {
    shared: Arc<Shared<T>>,
    process: u32,
}

struct Shared<T> {
    outcome: Mutex<Option<PyResult<T>>>,
    finished: Condvar,
    stop: AtomicBool,
}

impl<T: Send + 'static> Job<T> {
    /// The job, and what some thread must call to do it.
    pub fn new(
        work: impl FnOnce(&AtomicBool) -> PyResult<T> + Send + 'static,
    ) -> (Self, impl FnOnce() + Send + 'static) {
        let shared = Arc::new(Shared {
            outcome: Mutex::new(None),
            finished: Condvar::new(),
            stop: AtomicBool::new(false),
        });
        let worker = shared.clone();
        let run = move || {
            if !worker.stop.load(Ordering::Relaxed) {
                let outcome = catch_unwind(AssertUnwindSafe(|| work(&worker.stop)))
                    .unwrap_or_else(|cause| Err(of_panic(&*cause)));
                *worker.outcome.lock().expect(NOT_POISONED) = Some(outcome);
                worker.finished.notify_all();
            }
        };
        let process = process::id();
        (Self { shared, process }, run)
    }

    /// Does some work on a thread of its own.
    pub fn run(py: Python<'_>, work: impl FnOnce() -> PyResult<T> + Send + 'static) -> PyResult<T> {
        let (job, run) = Self::new(|_| work());
        std::thread::Builder::new().spawn(run)?;
        job.wait(py)
    }

    pub fn is_done(&self) -> bool {
        self.shared.outcome.lock().expect(NOT_POISONED).is_some()
    }

    pub fn wait(self, py: Python<'_>) -> PyResult<T> {
        if self.process != process::id() {
            return Err(PyRuntimeError::new_err(
                "this iterator was started in another process",
            ));
        }
        let Shared {
            outcome, finished, ..
        } = &*self.shared;
        let look = || {
            let outcome = outcome.lock().expect(NOT_POISONED);
            let waited =
                finished.wait_timeout_while(outcome, SIGNAL_INTERVAL, |outcome| outcome.is_none());
            waited.expect(NOT_POISONED).0.take()
        };
        loop {
            match py.detach(look) {
                Some(outcome) => return outcome,
                None => py.check_signals()?,
            }
        }
    }
}

/// Burn reports a device that fails, or runs out of memory, by panicking.
fn of_panic(cause: &(dyn Any + Send)) -> PyErr {
    let formatted = cause.downcast_ref::<String>().map(String::as_str);
    let cause = formatted.or_else(|| cause.downcast_ref::<&str>().copied());
    let cause = cause.unwrap_or("no cause was given");
    PyRuntimeError::new_err(format!("Triad or its back end has failed: {cause}"))
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.shared.stop.store(true, Ordering::Relaxed);
    }
}
