//! Starting documents on the thread pool without holding up the earlier ones.
//!
//! A worker that waits for a part of its own document takes any other job, and finishes that first.
//! So no document is left waiting in the pool, and a long one starts only once the pool is empty.

use std::sync::{Arc, Condvar, Mutex, mpsc};

/// So many words for each thread keep them all busy by themselves.
const LONG: usize = 2048;

#[derive(Default)]
pub(super) struct Pool {
    running: Arc<(Mutex<usize>, Condvar)>,
}

impl Pool {
    /// Starts `work` on so many `words` once it is their turn, and returns what waits for it.
    pub fn start<T: Send + 'static, Work: FnOnce() -> T + Send + 'static>(
        &self,
        words: usize,
        work: Work,
    ) -> impl FnOnce() -> T + use<T, Work> {
        let threads = rayon::current_num_threads();
        let room = if words > LONG * threads { 1 } else { threads };
        let (count, changed) = &*self.running;
        let turn = changed.wait_while(count.lock().expect(SOUND), |count| *count >= room);
        *turn.expect(SOUND) += 1;

        let (running, (sender, receiver)) = (self.running.clone(), mpsc::sync_channel(1));
        rayon::spawn_fifo(move || {
            drop(sender.send(work()));
            *running.0.lock().expect(SOUND) -= 1;
            running.1.notify_one();
        });
        move || receiver.recv().expect(SOUND)
    }
}

const SOUND: &str = "a panic in the pool ends the process";

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_long_document_waits_for_the_earlier_ones() {
        static IS_DONE: AtomicBool = AtomicBool::new(false);
        let pool = Pool::default();
        let _short = pool.start(1, || {
            std::thread::sleep(Duration::from_millis(50));
            IS_DONE.store(true, Ordering::SeqCst);
        });
        assert!(pool.start(usize::MAX, || IS_DONE.load(Ordering::SeqCst))());
    }
}
