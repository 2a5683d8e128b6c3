//! What has been answered and what has failed, with a spinner on a terminal.

use std::io::{self, IsTerminal};
use std::time::Duration;

use anyhow::{Result, bail};
use indicatif::ProgressBar;

use crate::console::{self, counted};
use crate::models::progress;

#[derive(Default)]
pub(crate) struct Tally {
    pub(super) answered: usize,
    pub(super) words: usize,
    failed: usize,
    /// Clears its line when it is dropped.
    pub(super) spinner: Option<ProgressBar>,
}

impl Tally {
    pub(super) fn fail(&mut self, error: impl std::fmt::Display) {
        self.aside(|| console::error(error));
        self.failed += 1;
    }

    /// Prints without the spinner in the way.
    pub(super) fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.spinner {
            Some(spinner) => spinner.suspend(print),
            None => print(),
        }
    }

    pub(super) fn show(&mut self, more_words: usize) {
        if !io::stderr().is_terminal() {
            return;
        }
        let spinner = self.spinner.get_or_insert_with(|| {
            let spinner = progress::bar(0, "{spinner} {wide_msg}");
            spinner.enable_steady_tick(Duration::from_millis(200));
            spinner
        });
        spinner.set_message(format!(
            "{} done ({}), reading {} more",
            counted(self.answered, "document"),
            counted(self.words, "word"),
            counted(more_words, "word"),
        ));
    }

    pub fn finish(self) -> Result<()> {
        match (self.answered, self.failed) {
            (_, 0) => Ok(()),
            (0, 1) => bail!("nothing was resolved"),
            (answered, failed) => bail!(
                "{failed} of {} could not be resolved",
                counted(answered + failed, "input")
            ),
        }
    }
}
