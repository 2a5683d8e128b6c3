//! Catches a device's failure.

use anyhow::Result;
use triad_models::Backend;

/// Turns a device's failure into an error that says what to try.
pub(crate) fn guarded<T>(backend: Backend, work: impl FnOnce() -> Result<T>) -> Result<T> {
    backend.guard(work).map_err(|failure| {
        anyhow::anyhow!(
            "{failure}. If that means too little memory, try a smaller --batch, or \
             RAYON_NUM_THREADS=1 for one run at a time"
        )
    })?
}
