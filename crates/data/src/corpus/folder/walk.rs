//! Listing the files under a folder, through symbolic links.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use super::candidate::{Candidate, split_of_folders};
use crate::error::Fault;
use crate::limits::{FOLDER_DEPTH, FOLDER_ENTRIES};
use crate::{Error, Split};

/// The files that may hold documents, in the order of their paths. Hidden ones are ignored.
pub(super) fn candidates(root: &Path) -> Result<Vec<Candidate>, Error> {
    let mut walk = Walk::default();
    walk.visit(root, &[])?;
    Ok(walk.found)
}

#[derive(Default)]
struct Walk {
    found: Vec<Candidate>,
    /// The names, in lower case, of the folders that lead here from the root.
    folders: Vec<String>,
    /// Links may lead to one folder in many ways. Only a different split makes that matter.
    visited: HashSet<(PathBuf, Option<Split>)>,
    entries: usize,
}

impl Walk {
    /// `trail` has the real paths of the folders that lead here.
    fn visit(&mut self, folder: &Path, trail: &[&Path]) -> Result<(), Error> {
        let resolved = folder
            .canonicalize()
            .map_err(|cause| Error::io(folder, cause))?;
        let leads_back = trail.iter().any(|earlier| earlier.starts_with(&resolved));
        if leads_back
            || !self
                .visited
                .insert((resolved.clone(), split_of_folders(&self.folders)))
        {
            return Ok(());
        }
        let paths = sorted_entries(folder).map_err(|cause| Error::io(folder, cause))?;
        self.entries += paths.len();
        (FOLDER_DEPTH
            .check(self.folders.len())
            .and(FOLDER_ENTRIES.check(self.entries)))
        .map_err(|cause| Fault::from(cause).in_file(folder.display()))?;
        for path in paths {
            let name = path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .to_lowercase();
            if name.starts_with('.') {
                continue;
            } else if path.is_dir() {
                self.folders.push(name);
                self.visit(&path, &[trail, &[&resolved]].concat())?;
                self.folders.pop();
            } else if path.is_file() || !path.exists() {
                // A broken link is kept, so that reading it reports the missing documents.
                self.found.extend(Candidate::new(path, &self.folders));
            }
        }
        Ok(())
    }
}

fn sorted_entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = folder.read_dir()?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}
