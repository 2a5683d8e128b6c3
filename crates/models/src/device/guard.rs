//! Burn reports a device that fails, or runs out of memory, by panicking.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, OnceLock};

use crate::{Backend, Error};

const LONGEST_CAUSE: usize = 400;

impl Backend {
    /// Runs `work`, and turns a panic on any thread into an error. It replaces the process's panic
    /// hook meanwhile, so it is for a program's `main`, and not for two threads at once.
    ///
    /// The pure-Rust back end has no such failures, so a panic there is a bug and is left to show.
    pub fn guard<T>(self, work: impl FnOnce() -> T) -> Result<T, Error> {
        if self == Self::Cpu {
            return Ok(work());
        }
        // Later panics only follow from the first.
        let first = Arc::new(OnceLock::new());
        let (recorded, usual_hook) = (first.clone(), panic::take_hook());
        panic::set_hook(Box::new(move |panic| {
            recorded.get_or_init(|| root_cause(&panic.to_string()));
        }));
        let outcome = panic::catch_unwind(AssertUnwindSafe(work));
        panic::set_hook(usual_hook);
        match (outcome, first.get()) {
            (Ok(result), None) => Ok(result),
            (_, cause) => Err(Error::Failed {
                backend: self,
                cause: cause.cloned().unwrap_or_default(),
            }),
        }
    }
}

/// Runs `work`, and gives the cause of a panic on this thread. Unlike [`Backend::guard`], it leaves
/// the panic hook alone, so a library can use it on any thread.
pub(crate) fn catch_failure<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or_else(|| payload.downcast_ref().copied());
        root_cause(message.unwrap_or_default())
    })
}

/// CubeCL lists all that a failure led to before the failure itself.
fn root_cause(message: &str) -> String {
    let root = message.rsplit("Caused by:").next().unwrap_or(message);
    let root = root.split("No backtrace").next().unwrap_or(root);
    let words = Vec::from_iter(root.split_whitespace());
    words.join(" ").chars().take(LONGEST_CAUSE).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_on_a_devices_thread_is_an_error_with_its_cause() {
        let _alone = crate::device::PANICS.lock();
        let work =
            || std::thread::spawn(|| panic!("no result\nCaused by: out of\n  memory")).join();
        let error = Backend::Wgpu.guard(work).unwrap_err().to_string();
        assert_eq!(error, "the back end `wgpu` failed: out of memory");
        assert!(Backend::Wgpu.guard(|| true).unwrap());
    }
}
