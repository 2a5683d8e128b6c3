//! What the path of a file says about it.

use std::path::{Path, PathBuf};

use crate::io::folders;
use crate::{Error, Split};

/// The files under a folder whose names in lower case are `wanted`, in the order of their paths.
pub(super) fn candidates(root: &Path, wanted: fn(&str) -> bool) -> Result<Vec<Candidate>, Error> {
    let mut found = Vec::new();
    let mut add = |path, folders: &[String]| {
        found.extend(Candidate::new(path, folders).filter(|file| wanted(&file.name)));
    };
    folders::walk(root, split_of_folders, &mut add)?;
    Ok(found)
}

/// A file whose name suggests that it holds documents.
pub(super) struct Candidate {
    pub path: PathBuf,
    pub split: Option<Split>,
    /// The folders between the corpus's root and the file, in lower case.
    folders: Vec<String>,
    /// The file's name in lower case, without `.gz`.
    name: String,
}

impl Candidate {
    pub fn new(path: PathBuf, folders: &[String]) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        let name = name.strip_suffix(".gz").unwrap_or(&name).to_owned();
        Some(Self {
            path,
            split: split_of(folders, &name),
            folders: folders.to_vec(),
            name,
        })
    }

    /// Whether `mark` is the name of one of its folders, or stands between dots in its own.
    pub fn is_marked(&self, mark: &str) -> bool {
        self.folders.iter().any(|folder| folder == mark)
            || self.name.split('.').any(|part| part == mark)
    }

    /// Its split, unless that is told only by a word among others, as in `night-train.jsonl`.
    pub fn certain_split(&self) -> Option<Split> {
        split_of_folders(&self.folders).or_else(|| self.name.split('.').find_map(Split::named))
    }

    /// `gold` in `wsj_0001.v4_gold_conll`.
    pub fn annotation(&self) -> Option<&str> {
        self.extension().rsplit('_').nth(1)
    }

    /// 4 in `wsj_0001.v4_gold_conll`.
    pub fn release(&self) -> Option<u32> {
        self.extension()
            .strip_prefix('v')?
            .split('_')
            .next()?
            .parse()
            .ok()
    }

    /// Its path, whatever the case of its name and whether or not it is gzipped.
    pub fn plain_path(&self) -> PathBuf {
        self.path.with_file_name(&self.name)
    }

    /// If this is a skeleton, the plain path of the file that is made from it.
    pub fn converted_path(&self) -> Option<PathBuf> {
        let stem = self.name.strip_suffix("skel")?;
        Some(self.path.with_file_name(format!("{stem}conll")))
    }

    fn extension(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }
}

pub(super) fn holds_documents(name: &str) -> bool {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    match extension.rsplit('_').next().unwrap_or_default() {
        _ if name.starts_with("readme") => false,
        "conll" | "conllu" | "conll2012" | "skel" | "jsonl" | "jsonlines" => true,
        // These could be anything, unless they are called after a split.
        "" | "json" | "tsv" | "txt" => name.split('.').next().and_then(Split::named).is_some(),
        _ => false,
    }
}

/// The outermost folder that is called after a split.
fn split_of_folders(folders: &[String]) -> Option<Split> {
    folders.iter().find_map(|folder| Split::named(folder))
}

/// A folder called `train` decides. Otherwise such words inside names do, if they agree.
fn split_of(folders: &[String], name: &str) -> Option<Split> {
    let names = || std::iter::once(name).chain(folders.iter().map(String::as_str));
    // GUM's out-of-domain set is held out from everything.
    if names().flat_map(words).any(|word| word == "test2") {
        return None;
    }
    split_of_folders(folders).or_else(|| {
        let mut splits = names().flat_map(words).filter_map(Split::named);
        splits
            .next()
            .filter(|&first| splits.all(|split| split == first))
    })
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|character: char| !character.is_alphanumeric())
}
