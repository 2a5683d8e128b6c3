//! The worker pool that feeds a stream of documents to rayon, for the command and for Python.
//!
//! A rayon thread that waits for a part of its document steals any other job, and finishes that
//! first. So documents queue outside rayon and are admitted one for each thread, and a long one
//! only once all earlier ones are done.

use std::sync::mpsc;
use std::{io, thread};

/// A document is long if it has more words than this for each thread, and so keeps them all busy.
const LONG_WORDS_PER_THREAD: usize = 2048;
/// Reading this many documents ahead for each thread evens out their lengths.
const READ_AHEAD_PER_THREAD: usize = 8;

type Job = Box<dyn FnOnce() + Send>;

/// A queue of jobs, one for each document, which start in order. Jobs that are queued when it is
/// dropped still run.
#[derive(Debug)]
pub struct Pool {
    queue: mpsc::Sender<(usize, Job)>,
    threads: usize,
}

impl Pool {
    /// `spawn` hands a job to a rayon pool of so many `threads`, as `rayon::spawn_fifo` does. It
    /// is called outside that pool, so it may block.
    pub fn new(threads: usize, spawn: impl Fn(Job) + Send + 'static) -> io::Result<Self> {
        let (queue, jobs) = mpsc::channel();
        thread::Builder::new().spawn(move || dispatch(jobs, threads, spawn))?;
        Ok(Self { queue, threads })
    }

    /// Queues the job for a document of about so many `words`, and returns at once.
    pub fn submit(&self, words: usize, job: impl FnOnce() + Send + 'static) {
        (self.queue.send((words, Box::new(job)))).expect("the dispatcher outlives its queue");
    }

    /// How many documents to submit beyond the one whose answer is awaited.
    pub fn read_ahead(&self) -> usize {
        READ_AHEAD_PER_THREAD * self.threads
    }
}

fn dispatch(jobs: mpsc::Receiver<(usize, Job)>, threads: usize, spawn: impl Fn(Job)) {
    let (on_finish, finished) = mpsc::channel();
    let mut running = 0;
    for (words, job) in jobs {
        let is_long = words > LONG_WORDS_PER_THREAD * threads;
        let limit = if is_long { 1 } else { threads };
        while running >= limit && finished.recv().is_ok() {
            running -= 1;
        }
        running += 1;
        let on_finish = on_finish.clone();
        spawn(Box::new(move || {
            job();
            let _ = on_finish.send(());
        }));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::RecvTimeoutError;
    use std::time::Duration;

    use super::*;

    const SHORT: usize = 1;
    const LONG: usize = usize::MAX;

    /// Submits documents of these lengths to a pool of two threads. The test runs the jobs that
    /// are admitted, and so decides when each one finishes.
    fn admissions(lengths: &[usize]) -> mpsc::Receiver<Job> {
        let (admit, admitted) = mpsc::channel();
        let pool = Pool::new(2, move |job| admit.send(job).unwrap()).unwrap();
        lengths.iter().for_each(|&words| pool.submit(words, || {}));
        admitted
    }

    #[track_caller]
    fn assert_next_is_held_back(admitted: &mpsc::Receiver<Job>) {
        let next = admitted.recv_timeout(Duration::from_millis(50));
        assert_eq!(next.err(), Some(RecvTimeoutError::Timeout));
    }

    #[test]
    fn one_document_runs_for_each_thread() {
        let admitted = admissions(&[SHORT; 3]);
        let [_first, second] = [(); 2].map(|()| admitted.recv().unwrap());
        assert_next_is_held_back(&admitted);
        second();
        assert_eq!(admitted.iter().count(), 1);
    }

    #[test]
    fn a_long_document_waits_for_all_earlier_ones_and_a_short_one_may_join_it() {
        let admitted = admissions(&[SHORT, SHORT, LONG, SHORT]);
        let [first, second] = [(); 2].map(|()| admitted.recv().unwrap());
        first();
        assert_next_is_held_back(&admitted);
        second();
        assert_eq!(admitted.iter().count(), 2);
    }
}
