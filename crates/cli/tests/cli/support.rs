//! A folder to run the command in, and short ways to write its input.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::Value;
use tempfile::TempDir;

pub const TRIAD: &str = env!("CARGO_BIN_EXE_triad");

/// One document of CoNLL-2012. A word is followed by `/` and its brackets, if it has any.
pub fn conll(name: &str, words: &str) -> String {
    let row = |(number, word): (usize, &str)| {
        let (word, brackets) = word.split_once('/').unwrap_or((word, "-"));
        format!("{name}\t0\t{number}\t{word}\t{brackets}\n")
    };
    let rows: String = words.split(' ').enumerate().map(row).collect();
    format!("#begin document ({name}); part 000\n{rows}\n#end document\n")
}

pub const KEY: &str = "Zoë/(1) sold her/(2|(1) kayak/2) and she/(1) missed it/(2)";
/// It has the wrong ends for the kayak, and leaves "she" alone.
pub const RESPONSE: &str = "Zoë/(1) sold her/(1) kayak/(2) and she/(3) missed it/(2)";

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With the files `key` and `response`.
    pub fn with_pair() -> Self {
        let sandbox = Self::new();
        sandbox.write("key", conll("d", KEY));
        sandbox.write("response", conll("d", RESPONSE));
        sandbox
    }

    /// With a copy of each file in `tests/inputs`.
    pub fn with_inputs() -> Self {
        Self::with_files_of("inputs")
    }

    /// With a copy of each file in a folder of `tests`.
    pub fn with_files_of(folder: &str) -> Self {
        let sandbox = Self::new();
        let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR"))
            .join("tests")
            .join(folder);
        for entry in folder.read_dir().unwrap().map(Result::unwrap) {
            let name = entry.file_name().into_string().unwrap();
            sandbox.write(&name, fs::read(entry.path()).unwrap());
        }
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs the command with arguments that hold no spaces.
    pub fn run(&self, arguments: &str) -> Outcome {
        self.execute(Command::new(TRIAD).args(arguments.split(' ')))
    }

    pub fn execute(&self, command: &mut Command) -> Outcome {
        let output = command
            .current_dir(&self.0)
            .stdin(Stdio::null())
            .output()
            .unwrap();
        Outcome {
            code: output.status.code(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Outcome {
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{}", self.err);
        self.out
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    #[track_caller]
    pub fn saying(self, words: &str) -> Self {
        assert!(self.err.contains(words), "no `{words}` in: {}", self.err);
        self
    }

    /// It failed for bad input with this message, and gave no result.
    #[track_caller]
    pub fn refused(self, words: &str) {
        assert_eq!(
            (self.code, self.out.as_str()),
            (Some(1), ""),
            "{}",
            self.err
        );
        self.saying(words);
    }
}

/// A path below the folder that an environment variable names.
pub fn outside(variable: &str, path: &str) -> PathBuf {
    let folder = std::env::var_os(variable).unwrap_or_else(|| panic!("{variable} is not set"));
    PathBuf::from(folder).join(path)
}
