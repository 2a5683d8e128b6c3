//! Files that appear whole or not at all.

mod mirror;
mod temporary;

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub(crate) use self::mirror::{Mirror, list_inputs};
use self::temporary::Temporary;
use crate::arguments::is_standard_stream;
use crate::console;

pub(crate) enum Output {
    Standard,
    /// A device or a pipe, which cannot be replaced.
    Stream(File, PathBuf),
    Replacement(Temporary, PathBuf),
}

impl Output {
    pub fn create(path: &Path) -> Result<Self> {
        Self::open(path).with_context(|| cannot_write(path))
    }

    fn open(path: &Path) -> io::Result<Self> {
        if is_standard_stream(path) {
            return Ok(Self::Standard);
        }
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Ok(Self::Stream(File::create(path)?, path.to_owned()));
        }
        // A link is written through, and stays a link.
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = path.parent().unwrap_or(&path);
        fs::create_dir_all(folder)?;
        let mut temporary = Temporary::new(folder)?;
        if let Some(old) = old {
            temporary.file().set_permissions(old.permissions())?;
        }
        Ok(Self::Replacement(temporary, path))
    }

    pub fn write(&mut self, text: &str) -> Result<()> {
        match self {
            Self::Standard => Ok(console::print(text)?),
            _ => self.write_bytes(text.as_bytes()),
        }
    }

    pub fn write_bytes(&mut self, bytes: &[u8]) -> Result<()> {
        let (file, path) = match self {
            Self::Standard => return Ok(console::print_bytes(bytes)?),
            Self::Stream(file, path) => (file, path),
            Self::Replacement(file, path) => (file.file(), path),
        };
        file.write_all(bytes).with_context(|| cannot_write(path))
    }

    pub fn finish(self) -> Result<()> {
        let Self::Replacement(file, path) = self else {
            return Ok(());
        };
        file.persist(&path).with_context(|| cannot_write(&path))
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// The files that a command reads, and must not replace.
pub(crate) struct Originals(HashSet<PathBuf>);

impl Originals {
    pub fn new<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Self {
        let files = paths.into_iter().filter(|path| path.is_file());
        Self(files.filter_map(|path| path.canonicalize().ok()).collect())
    }

    pub fn protect(&self, output: &Path) -> Result<()> {
        ensure!(
            !output
                .canonicalize()
                .is_ok_and(|path| self.0.contains(&path)),
            "{} is one of the inputs: write somewhere else",
            output.display()
        );
        Ok(())
    }
}
