//! A model's own threads. Rayon's global pool would be dead in a forked child, and could not be
//! replaced there.

use std::sync::{Arc, Mutex, mpsc};
use std::{io, mem, process, thread};

use rayon::ThreadPoolBuilder;

use crate::forks::Busy;

type Work = Box<dyn FnOnce() + Send>;

/// Its threads end once it is dropped and their work is done.
pub(crate) struct Workers {
    queue: Option<mpsc::Sender<Work>>,
    threads: usize,
    process: u32,
}

impl Workers {
    /// With 0 `threads` there is one for each core.
    pub fn start(threads: usize) -> io::Result<Self> {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = Arc::new(pool.map_err(io::Error::other)?);
        let (queue, waiting) = mpsc::channel::<Work>();
        let (waiting, threads) = (Arc::new(Mutex::new(waiting)), pool.current_num_threads());
        // A thread of the pool that waits for a part of its document takes up any other job. So
        // documents queue outside it, and are let in one for each thread.
        for _ in 0..threads {
            let (pool, waiting) = (pool.clone(), waiting.clone());
            let next = move || waiting.lock().ok()?.recv().ok();
            thread::Builder::new().spawn(move || {
                while let Some(work) = next() {
                    let _busy = Busy::begin();
                    pool.install(work);
                }
            })?;
        }
        Ok(Self {
            queue: Some(queue),
            threads,
            process: process::id(),
        })
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// In a forked child, this first starts the threads anew.
    pub fn submit(&mut self, work: impl FnOnce() + Send + 'static) -> io::Result<()> {
        if self.process != process::id() {
            *self = Self::start(self.threads)?;
        }
        let sent = (self.queue.as_ref()).and_then(|queue| queue.send(Box::new(work)).ok());
        sent.ok_or_else(|| io::Error::other("the model's threads have ended"))
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        // Closing the parent's queue would take a lock that one of its threads may have held.
        if self.process != process::id() {
            mem::forget(self.queue.take());
        }
    }
}
