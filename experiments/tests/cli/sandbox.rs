//! A working folder with caches of its own, no corpora, no GPU and no network.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;
use triad_data::{Corpus, Document, Locations, Span, Split};
use triad_scoring::{Counts, score};

pub const QUICK: &str = "--corpus sample --vectors learned --profile smoke";

pub struct Sandbox(TempDir);

/// The cells of a CSV row, by column.
pub type Row = HashMap<String, String>;

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_experiments"));
        command
            .args(arguments.split_whitespace())
            .current_dir(self.0.path())
            .env_remove("TRIAD_DATA")
            .env_remove("TRIAD_CACHE")
            .env("XDG_CACHE_HOME", self.path("cache"))
            .env("HF_HUB_CACHE", self.path("hub"))
            .env("HF_HUB_OFFLINE", "1")
            .env("CUDA_VISIBLE_DEVICES", "")
            .env("VK_DRIVER_FILES", self.path("none.json"))
            .env("__EGL_VENDOR_LIBRARY_FILENAMES", self.path("none.json"));
        command
    }

    /// Runs to success, and gives standard error.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        ends_with(0, &mut self.command(arguments))
    }

    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    pub fn rows(&self, relative: &str) -> Vec<Row> {
        let mut reader = csv::Reader::from_path(self.path(relative)).unwrap();
        reader.deserialize().map(Result::unwrap).collect()
    }

    /// A system's entities for each document of the sample corpus.
    pub fn predictions(&self, system: &str, split: Split) -> Vec<Vec<Vec<Span>>> {
        let lines = self.read(&format!("out/sample/predictions/{split}/{system}.jsonl"));
        assert_eq!(lines.lines().count(), sample(split).len());
        let entities = |(document, line): (Document, &str)| {
            let mut line: serde_json::Value = line.parse().unwrap();
            assert_eq!(line["doc_key"], document.id());
            let clusters: Vec<Vec<[usize; 2]>> =
                serde_json::from_value(line["predicted_clusters"].take()).unwrap();
            let spans = |entity: Vec<[usize; 2]>| {
                entity.iter().map(|&[a, b]| Span::inclusive(a, b)).collect()
            };
            clusters.into_iter().map(spans).collect()
        };
        sample(split)
            .into_iter()
            .zip(lines.lines())
            .map(entities)
            .collect()
    }

    pub fn rescore(&self, system: &str, split: Split) -> Counts {
        let pairs = sample(split)
            .into_iter()
            .zip(self.predictions(system, split));
        pairs
            .map(|(document, entities)| score(&document.clusters(), &entities))
            .sum()
    }

    /// Every file under a folder, by its path from there.
    pub fn tree(&self, relative: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let root = self.path(relative);
        let (mut files, mut folders) = (BTreeMap::new(), vec![root.clone()]);
        while let Some(folder) = folders.pop() {
            for path in fs::read_dir(folder)
                .unwrap()
                .map(|entry| entry.unwrap().path())
            {
                if path.is_dir() {
                    folders.push(path);
                } else {
                    let name = path.strip_prefix(&root).unwrap().to_owned();
                    files.insert(name, fs::read(path).unwrap());
                }
            }
        }
        files
    }

    /// Writes the sample corpus as OntoNotes is laid out.
    pub fn write_ontonotes(&self, name: &str) {
        for (split, folder) in [("train", "train"), ("dev", "development"), ("test", "test")] {
            let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates/data/sample");
            let content = fs::read(sample.join(format!("{split}.conll"))).unwrap();
            self.write(&ontonotes_file(name, folder), content);
        }
    }
}

fn sample(split: Split) -> Vec<Document> {
    let corpus = Corpus::load(&"sample".into(), &Locations::default());
    corpus.unwrap().split(split).to_vec()
}

pub fn ontonotes_file(name: &str, split: &str) -> String {
    format!("{name}/v4/data/{split}/data/english/annotations/nw/00/{split}.v4_gold_conll")
}

/// Checks the exit code, and gives standard error.
#[track_caller]
pub fn ends_with(code: i32, command: &mut Command) -> String {
    let Output { status, stderr, .. } = command.output().unwrap();
    let stderr = String::from_utf8(stderr).unwrap();
    assert_eq!(status.code(), Some(code), "{stderr}");
    stderr
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

#[track_caller]
pub fn assert_same_files(one: &BTreeMap<PathBuf, Vec<u8>>, other: &BTreeMap<PathBuf, Vec<u8>>) {
    assert_eq!(Vec::from_iter(one.keys()), Vec::from_iter(other.keys()));
    for (name, content) in one {
        assert!(*content == other[name], "{} differs", name.display());
    }
}

#[track_caller]
pub fn number(rows: &[Row], system: &str, column: &str) -> f64 {
    cell(rows, system, column).parse().unwrap()
}

#[track_caller]
pub fn cell<'a>(rows: &'a [Row], system: &str, column: &str) -> &'a str {
    &rows.iter().find(|row| row["system"] == system).unwrap()[column]
}
