//! Burn reports a device that fails, or runs out of memory, by panicking.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail};
use triad_models::Backend;

const LONGEST_CAUSE: usize = 400;

/// Runs `work`, and turns a panic on any thread into an error. Not for two threads at once.
///
/// The pure-Rust back end has no such failures, so a panic there is a bug and is left to show.
pub(crate) fn guarded<T>(backend: Backend, work: impl FnOnce() -> Result<T>) -> Result<T> {
    if backend == Backend::Cpu {
        return work();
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
        (Ok(result), None) => result,
        (_, cause) => bail!(
            "the back end `{backend}` failed: {}. If that means too little memory, try a smaller \
             --batch, or RAYON_NUM_THREADS=1 for one run at a time",
            cause.map_or("", String::as_str)
        ),
    }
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
        let work = || {
            Ok(
                std::thread::spawn(|| panic!("no result\nCaused by: out of\n  memory"))
                    .join()
                    .is_ok(),
            )
        };
        let error = guarded(Backend::Wgpu, work).unwrap_err().to_string();
        assert!(
            error.contains("`wgpu`") && error.contains("failed: out of memory."),
            "{error}"
        );
        assert!(guarded(Backend::Wgpu, || Ok(true)).unwrap());
    }
}
