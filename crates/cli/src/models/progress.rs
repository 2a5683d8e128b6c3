//! Progress on standard error: bars on a terminal, and no control codes anywhere else.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use crate::console::{self, printable};

const STEPS: u64 = 1000;
/// A smaller download is over before a note about it could be read.
const NOTABLE_BYTES: u64 = 5_000_000;

pub(super) fn bar(length: u64, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the templates are fixed");
    ProgressBar::new(length).with_style(style)
}

/// A log gets one line for a large download and one for each retry, since the wait would
/// otherwise look like a hang.
pub(super) fn downloads() -> impl Fn(triad_fetch::Progress) + Send + Sync + 'static {
    let bars: Mutex<HashMap<String, ProgressBar>> = Mutex::default();
    move |progress| {
        let (name, total) = (progress.name, progress.total);
        if progress.waiting {
            return console::note(format_args!(
                "waiting for another process to download {name}"
            ));
        }
        let mut bars = bars.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(retry) = progress.retry {
            let note = || console::note(format_args!("{name}: {retry}"));
            return bars.get(&name).map_or_else(note, |bar| bar.suspend(note));
        }
        let bar = bars.entry(name).or_insert_with_key(|name| {
            if total.is_none_or(|bytes| bytes > NOTABLE_BYTES) {
                let size = total.map(|bytes| format!(" ({} MB)", bytes / 1_000_000));
                console::note(format_args!(
                    "downloading {name}{}, once",
                    size.unwrap_or_default()
                ));
            }
            bar(u64::MAX, "{bar:30} {bytes}, {bytes_per_sec} {wide_msg}")
                .with_message(printable(name))
        });
        bar.set_length(total.unwrap_or(u64::MAX));
        bar.set_position(progress.done);
        if total == Some(progress.done) {
            bar.finish_and_clear();
        }
    }
}

/// A log gets a line for each epoch.
pub(crate) fn training(epochs: usize) -> impl FnMut(triad_training::Progress) -> ControlFlow<()> {
    let bar = bar(STEPS, "{bar:30} {msg}");
    move |progress| {
        let place = format!("epoch {}/{epochs}", progress.epoch);
        let left = HumanDuration(progress.remaining);
        bar.set_position((progress.done * STEPS as f64) as u64);
        bar.set_message(format!("{place}, {left} left"));
        if let Some(result) = progress.result {
            let (loss, dev) = (result.loss, result.dev);
            bar.suspend(|| {
                console::note(format_args!(
                    "{place}: loss {loss:.4}, dev {dev:.2}, {left} left"
                ));
            });
        }
        ControlFlow::Continue(())
    }
}
