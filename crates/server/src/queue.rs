//! The queues of requests, and the threads that work on them.
//!
//! A rayon thread that waits for a part of its document steals any other job of its pool, and
//! finishes that first. In one pool a sentence could therefore wait for a whole book, however the
//! two were admitted. So each size class has a pool of its own, and the system shares the cores
//! between them. Requests wait outside the pools, where one whose client has left is just dropped.

use std::any::Any;
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::sync::{Semaphore, oneshot};

use crate::Settings;
use crate::refusal::Refusal;

/// About one window of the model.
pub(crate) const SHORT_BYTES: usize = 16 << 10;
/// A longer text has enough windows to keep every thread busy.
const MEDIUM_BYTES: usize = 256 << 10;

pub(crate) struct Queues([Queue; 3]);

struct Queue {
    name: &'static str,
    pool: ThreadPool,
    max_running: usize,
    /// A permit for each request that may run. They are given in the order of arrival.
    turns: Arc<Semaphore>,
    max_waiting: usize,
    /// A permit for each request that may wait.
    places: Semaphore,
}

impl Queues {
    pub fn new(settings: &Settings) -> io::Result<Self> {
        let threads = match settings.backend.is_parallel_over_documents() {
            true => rayon::current_num_threads(),
            false => 1,
        };
        let max_waiting = settings.max_queue.min(Semaphore::MAX_PERMITS);
        let queue = |name, max_running| -> io::Result<Queue> {
            let pool = (ThreadPoolBuilder::new().num_threads(threads))
                .thread_name(move |index| format!("{name}-{index}"));
            Ok(Queue {
                name,
                pool: pool.build().map_err(io::Error::other)?,
                max_running,
                turns: Arc::new(Semaphore::new(max_running)),
                max_waiting,
                places: Semaphore::new(max_waiting),
            })
        };
        Ok(Self([
            queue("short", threads)?,
            queue("medium", threads)?,
            queue("long", 1)?,
        ]))
    }

    /// Runs the `work` on a text of so many `bytes` in its turn. If the future is dropped, work
    /// that is waiting never starts, and work that is running sees its flag set.
    pub async fn run<T: Send + 'static>(
        &self,
        bytes: usize,
        work: impl FnOnce(&AtomicBool) -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        let queue = &self.0[usize::from(bytes > SHORT_BYTES) + usize::from(bytes > MEDIUM_BYTES)];
        let turn = match queue.turns.clone().try_acquire_owned() {
            Ok(turn) => turn,
            Err(_) => {
                let full = |_| Refusal::busy(format!("its queue of {} texts is full", queue.name));
                let _place = queue.places.try_acquire().map_err(full)?;
                (queue.turns.clone().acquire_owned().await).map_err(Refusal::failure)?
            }
        };
        let (stop, (sender, outcome)) = (StopOnDrop::default(), oneshot::channel());
        let flag = stop.0.clone();
        queue.pool.spawn_fifo(move || {
            let outcome = panic::catch_unwind(AssertUnwindSafe(|| work(&flag)));
            drop(turn);
            let _ = sender.send(outcome.unwrap_or_else(|panic| Err(panicked(&*panic))));
        });
        outcome.await.map_err(Refusal::failure)?
    }

    pub fn running(&self) -> usize {
        let running = |queue: &Queue| queue.max_running - queue.turns.available_permits();
        self.0.iter().map(running).sum()
    }

    pub fn waiting(&self) -> usize {
        let waiting = |queue: &Queue| queue.max_waiting - queue.places.available_permits();
        self.0.iter().map(waiting).sum()
    }

    /// Waits for the work that was told to stop, which may still be using a GPU.
    pub async fn idle(&self) {
        for queue in &self.0 {
            let _ = queue.turns.acquire_many(queue.max_running as u32).await;
        }
    }
}

#[derive(Default)]
struct StopOnDrop(Arc<AtomicBool>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

fn panicked(panic: &(dyn Any + Send)) -> Refusal {
    let message = panic.downcast_ref::<String>().map(String::as_str);
    let message = message.or(panic.downcast_ref::<&str>().copied());
    Refusal::failure(format!("internal error: {}", message.unwrap_or("a panic")))
}
