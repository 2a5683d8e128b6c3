//! A folder that gets a file for each input file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use triad_data::InputFile;

use super::{Originals, Output};
use crate::console::{self, counted};

pub(crate) struct Mirror {
    folder: PathBuf,
    originals: Originals,
    /// The input of each output, by its name in lower case: the folder may not tell cases apart.
    sources: HashMap<String, PathBuf>,
}

impl Mirror {
    pub fn new(folder: &Path, files: &[InputFile]) -> Result<Self> {
        ensure!(
            folder.is_dir() || !folder.exists(),
            "{} is a file, and --out needs a folder",
            folder.display()
        );
        Ok(Self {
            folder: folder.to_owned(),
            originals: Originals::new(files.iter().map(|file| file.path.as_path())),
            sources: HashMap::new(),
        })
    }

    /// Starts the output of `file`, unless that would replace an input or another file's output.
    pub fn create(&mut self, file: &InputFile, name: &Path) -> Result<Output> {
        let path = self.folder.join(name);
        let key = path.to_string_lossy().to_lowercase();
        let source = self.sources.entry(key).or_insert_with(|| file.path.clone());
        ensure!(
            *source == file.path,
            "{} already holds {}",
            path.display(),
            source.display()
        );
        self.originals.protect(&path)?;
        Output::create(&path)
    }

    pub fn report(&self, written: usize) {
        let (files, folder) = (counted(written, "file"), self.folder.display());
        console::note(format_args!("wrote {files} in {folder}"));
    }
}

/// The files that `path` stands for, without those of an output folder that lies inside it.
pub(crate) fn list_inputs(path: &Path, out: Option<&Path>) -> Result<Vec<InputFile>> {
    let mut files = InputFile::list(path)?;
    let real = |path: &Path| path.canonicalize().ok().filter(|path| path.is_dir());
    if let Some((out, folder)) = out.and_then(real).zip(real(path))
        && !folder.starts_with(&out)
    {
        let is_output = |folder: PathBuf| folder.starts_with(&out);
        files.retain(|file| !file.path.parent().and_then(real).is_some_and(is_output));
        ensure!(
            !files.is_empty(),
            "{}: all of its files lie in the output folder",
            path.display()
        );
    }
    Ok(files)
}
