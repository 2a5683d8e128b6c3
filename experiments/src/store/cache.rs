//! The run cache: where `--keep` looks for a record that can stand in for a run.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::console::Console;

pub(crate) struct RunCache<'a> {
    pub(crate) folders: &'a [PathBuf],
    pub(crate) console: &'a Console,
}

impl RunCache<'_> {
    /// The first record at this `path` in a folder that `read` accepts. It says why it passes over
    /// any other.
    pub(crate) fn find<R>(
        &self,
        name: &str,
        path: &Path,
        read: impl Fn(&Path) -> Result<R>,
    ) -> Option<R> {
        self.folders.iter().find_map(|folder| {
            let path = Some(folder.join(path)).filter(|path| path.exists())?;
            let (record, path) = (read(folder), path.display());
            match &record {
                Ok(_) => self.console.say(format!("{name}: kept from {path}.")),
                Err(why) => self.console.note(format!("{path} is not kept: {why:#}")),
            }
            record.ok()
        })
    }
}
