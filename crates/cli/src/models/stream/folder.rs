//! The files of `--out`, each written as its documents are answered, and kept only if all were.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use triad_data::InputFile;

use super::reading::name;
use crate::output::{Mirror, Output};

pub(super) struct Folder {
    mirror: Mirror,
    /// How many inputs have each name, in lower case and without its extension.
    stems: HashMap<String, usize>,
    /// The file being read, and its output once that has begun. It is `None` after a failure.
    current: Option<(InputFile, Option<Output>)>,
    written: usize,
}

impl Folder {
    pub fn new(path: &Path, files: &[InputFile]) -> Result<Self> {
        let mut stems = HashMap::new();
        (files.iter()).for_each(|file| *stems.entry(stem(file)).or_default() += 1);
        Ok(Self {
            mirror: Mirror::new(path, files)?,
            stems,
            current: None,
            written: 0,
        })
    }

    pub fn start(&mut self, file: InputFile) {
        self.current = Some((file, None));
    }

    /// Gives up the current file. Returns its name, unless it was given up before.
    pub fn abandon(&mut self) -> Option<String> {
        self.current.take().map(|(file, _)| name(&file))
    }

    /// Without an `extension`, the output has the name of its input.
    pub fn write(&mut self, bytes: &[u8], extension: Option<&str>) -> Result<()> {
        let Some((file, output)) = self.current.take() else {
            return Ok(());
        };
        let path = self.name(&file, extension);
        let output = output.map_or_else(|| self.mirror.create(&file, &path), Ok);
        let mut output = output.with_context(|| name(&file))?;
        output.write_bytes(bytes)?;
        self.current = Some((file, Some(output)));
        Ok(())
    }

    pub fn finish(&mut self) -> Result<()> {
        if let Some((_, Some(output))) = self.current.take() {
            output.finish()?;
            self.written += 1;
        }
        Ok(())
    }

    pub fn report(&self) {
        self.mirror.report(self.written);
    }

    /// Files that differ only in their extensions keep them, as in `talk.srt.jsonl`.
    fn name(&self, file: &InputFile, extension: Option<&str>) -> PathBuf {
        match extension {
            None => file.relative.clone(),
            Some(new) if self.stems[&stem(file)] > 1 => file.relative.with_added_extension(new),
            Some(new) => file.relative.with_extension(new),
        }
    }
}

fn stem(file: &InputFile) -> String {
    let stem = file.relative.with_extension("");
    stem.to_string_lossy().to_lowercase()
}
