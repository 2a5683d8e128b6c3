//! Listing the files under a folder, through symbolic links.

use std::collections::HashSet;
use std::hash::Hash;
use std::io;
use std::path::{Path, PathBuf};

use crate::Error;
use crate::error::ContentError;
use crate::limits::{FOLDER_DEPTH, FOLDER_ENTRIES};

/// The files under a folder, at any depth, in the order of their paths.
///
/// Hidden ones are ignored. Symbolic links are followed, and each folder is listed once.
pub fn list_files(folder: impl AsRef<Path>) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    walk(folder.as_ref(), |_| (), &mut |path, _| files.push(path))?;
    Ok(files)
}

/// Calls `found` with each file and the names of the folders that lead to it. A folder that links
/// lead to in many ways is listed once for each `role` that those names give it.
pub(crate) fn walk<R: Eq + Hash>(
    root: &Path,
    role: fn(&[String]) -> R,
    found: &mut Found,
) -> Result<(), Error> {
    let mut walk = Walk {
        found,
        role,
        folders: Vec::new(),
        visited: HashSet::new(),
        entries: 0,
    };
    walk.visit(root, &[])
}

type Found<'a> = dyn FnMut(PathBuf, &[String]) + 'a;

struct Walk<'a, 'f, R> {
    found: &'a mut Found<'f>,
    role: fn(&[String]) -> R,
    /// The names, in lower case, of the folders that lead here from the root.
    folders: Vec<String>,
    visited: HashSet<(PathBuf, R)>,
    entries: usize,
}

impl<R: Eq + Hash> Walk<'_, '_, R> {
    /// `ancestors` has the real paths of the folders that lead here.
    fn visit(&mut self, folder: &Path, ancestors: &[&Path]) -> Result<(), Error> {
        let resolved = folder
            .canonicalize()
            .map_err(|cause| Error::io(folder, cause))?;
        let is_cycle = ancestors
            .iter()
            .any(|earlier| earlier.starts_with(&resolved));
        if is_cycle
            || !self
                .visited
                .insert((resolved.clone(), (self.role)(&self.folders)))
        {
            return Ok(());
        }
        let paths = sorted_entries(folder).map_err(|cause| Error::io(folder, cause))?;
        self.entries += paths.len();
        (FOLDER_DEPTH
            .check(self.folders.len())
            .and(FOLDER_ENTRIES.check(self.entries)))
        .map_err(|cause| ContentError::from(cause).in_file(folder.display()))?;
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
                self.visit(&path, &[ancestors, &[&resolved]].concat())?;
                self.folders.pop();
            } else if path.is_file() || !path.exists() {
                // A broken link is kept, so that reading it reports the missing documents.
                (self.found)(path, &self.folders);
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
