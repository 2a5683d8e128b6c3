//! What the user sees: results on standard output, and notes and progress on standard error.

use std::collections::HashMap;
use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

const BAR_LENGTH: u64 = 1000;

/// Bars are drawn on a terminal only. A log gets a line for each epoch.
#[derive(Clone)]
pub(crate) struct Console(MultiProgress);

impl Console {
    pub(crate) fn new() -> Self {
        Self(MultiProgress::new())
    }

    /// A reader that has left is no error.
    pub(crate) fn print(&self, results: &str) -> io::Result<()> {
        match io::stdout().write_all(results.as_bytes()) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            written => written,
        }
    }

    pub(crate) fn say(&self, message: impl Display) {
        // A closed standard error is no reason to lose a run.
        let _ = self.0.suspend(|| writeln!(io::stderr(), "{message}"));
    }

    pub(crate) fn note(&self, message: impl Display) {
        self.say(format!("note: {message}"));
    }

    pub(crate) fn error(&self, error: &anyhow::Error) {
        let mut message = String::from("error");
        for cause in error.chain().map(ToString::to_string) {
            // Many errors already quote their cause.
            if !message.contains(&cause) {
                message = format!("{message}: {cause}");
            }
        }
        self.say(message);
    }

    pub(crate) fn downloads(&self) -> impl Fn(triad_fetch::Progress) + Send + Sync + 'static {
        let console = self.clone();
        let bars: Mutex<HashMap<String, ProgressBar>> = Mutex::default();
        move |progress| {
            let name = progress.name;
            if progress.waiting {
                return console.say(format!("Waiting for another process to download {name}."));
            }
            if let Some(retry) = progress.retry {
                return console.say(format!("{name}: {retry}."));
            }
            let mut bars = bars.lock().unwrap_or_else(PoisonError::into_inner);
            let bar = bars.entry(name).or_insert_with_key(|name| {
                console.say(format!("Downloading {name}."));
                console.bar("{bar:30} {bytes} ({bytes_per_sec})")
            });
            bar.set_length(progress.total.unwrap_or(u64::MAX));
            bar.set_position(progress.done);
            if progress.total == Some(progress.done) {
                bar.finish_and_clear();
            }
        }
    }

    pub(crate) fn training(
        &self,
        name: &str,
        epochs: usize,
    ) -> impl FnMut(triad_training::Progress) -> ControlFlow<()> {
        let bar = self.bar("{bar:30} {msg}");
        move |progress| {
            let place = format!("{name}: epoch {}/{epochs}", progress.epoch);
            let left = roughly(progress.remaining);
            bar.set_position((progress.done * BAR_LENGTH as f64) as u64);
            bar.set_message(format!("{place}, {left} left"));
            if let Some(result) = progress.result {
                let (loss, dev) = (result.loss, result.dev);
                self.say(format!(
                    "{place}, loss {loss:.4}, dev {dev:.2}, {left} left"
                ));
            }
            ControlFlow::Continue(())
        }
    }

    fn bar(&self, template: &str) -> ProgressBar {
        let style = ProgressStyle::with_template(template).expect("the templates are fixed");
        self.0.add(ProgressBar::new(BAR_LENGTH).with_style(style))
    }
}

pub(crate) fn roughly(duration: Duration) -> String {
    match duration.as_secs_f64() {
        seconds @ ..90.0 => format!("{seconds:.0} s"),
        seconds @ ..5400.0 => format!("{:.0} min", seconds / 60.0),
        seconds => format!("{:.1} h", seconds / 3600.0),
    }
}
