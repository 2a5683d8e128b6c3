//! Runs jobs side by side, each on its share of the cores.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use rayon::{ThreadPool, ThreadPoolBuilder};
use triad_fetch::FileLock;

use crate::console::Console;

pub(super) struct Scheduler<'a> {
    pub(super) at_once: usize,
    threads_per_job: usize,
    console: &'a Console,
}

impl<'a> Scheduler<'a> {
    pub(super) fn new(at_once: usize, console: &'a Console) -> Self {
        let at_once = at_once.max(1);
        Self {
            at_once,
            threads_per_job: (rayon::current_num_threads() / at_once).max(1),
            console,
        }
    }

    /// One job's share of the cores.
    pub(super) fn thread_pool(&self) -> Result<ThreadPool> {
        Ok(ThreadPoolBuilder::new()
            .num_threads(self.threads_per_job)
            .build()?)
    }

    /// Starts the jobs in order, and returns their results in that order, or the first error. An
    /// error does not stop the other jobs. A panic, which is how a device fails, starts no more.
    pub(super) fn run<J: Sync, T: Send>(
        &self,
        jobs: &[J],
        work: impl Fn(&J) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let next = AtomicUsize::new(0);
        let run_next = |pool: &ThreadPool| {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let job = jobs.get(index)?;
            let result = catch_unwind(AssertUnwindSafe(|| pool.install(|| work(job))));
            let result = result.unwrap_or_else(|panic| {
                next.store(jobs.len(), Ordering::Relaxed);
                resume_unwind(panic)
            });
            if let (Err(error), 2..) = (&result, jobs.len()) {
                (self.console).note(format!("a run failed, and any others go on: {error:#}"));
            }
            Some((index, result))
        };
        let pools = (0..self.at_once).map(|_| self.thread_pool());
        let pools = pools.collect::<Result<Vec<_>>>()?;
        // Plain threads, because a rayon worker that waits on another pool takes up a second job.
        let mut results: Vec<_> = std::thread::scope(|scope| {
            let spawn =
                |pool| scope.spawn(move || Vec::from_iter(std::iter::from_fn(|| run_next(pool))));
            let workers: Vec<_> = pools.iter().map(spawn).collect();
            let finished = workers.into_iter().map(|worker| worker.join());
            finished
                .flat_map(|results| results.unwrap_or_else(|panic| resume_unwind(panic)))
                .collect()
        });
        results.sort_by_key(|&(index, _)| index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

/// Keeps any other job or process from training the run that is cached at `path`.
pub(super) fn lock_run(name: &str, path: &Path, console: &Console) -> Result<FileLock> {
    let on_wait = || console.say(format!("{name}: waiting for another process to train it."));
    Ok(FileLock::acquire(path.with_extension("lock"), on_wait)?)
}

#[cfg(test)]
mod tests {
    use std::sync::{Barrier, Mutex};

    use anyhow::ensure;

    use super::*;

    #[test]
    fn jobs_run_side_by_side_and_their_results_keep_their_order() {
        let (console, both_started) = (Console::new(), Barrier::new(2));
        let results = Scheduler::new(2, &console).run(&[1, 2, 3, 4], |&job| {
            if job <= 2 {
                both_started.wait();
            }
            Ok(job * 10)
        });
        assert_eq!(results.unwrap(), [10, 20, 30, 40]);
    }

    #[test]
    fn the_jobs_after_a_failed_one_still_run_and_the_first_error_is_returned() {
        let (console, started) = (Console::new(), Mutex::new(Vec::new()));
        let results = Scheduler::new(1, &console).run(&[1, 2, 3, 4, 5], |&job| {
            started.lock().unwrap().push(job);
            ensure!(job % 2 == 1, "job {job}");
            Ok(())
        });
        assert_eq!(results.unwrap_err().to_string(), "job 2");
        assert_eq!(*started.lock().unwrap(), [1, 2, 3, 4, 5]);
    }
}
