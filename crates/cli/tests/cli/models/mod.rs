//! The commands that run a model. All but `downloads` use the tiny models in `tests/stored`.

mod cast;
mod chunk;
mod documents;
mod downloads;
mod folders;
mod joint;
#[cfg(target_os = "linux")]
mod long;
mod records;
mod resolve;
#[cfg(feature = "serve")]
mod serve;
mod stored;
#[cfg(target_os = "linux")]
mod terminal;
mod train;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::Sandbox;

const STORY: &str = "Zoë said that she sold her boat. She said I had it, and I said I had my hat.";

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/stored")
        .join(name)
}

fn tiny_encoder() -> PathBuf {
    stored("../../../models/tests/encoders/bert")
}

impl Sandbox {
    /// With `story.txt`, and a copy of the tiny transformer model in the folder `m`.
    fn with_model() -> Self {
        Self::new().and_model()
    }

    fn and_model(self) -> Self {
        let sandbox = self;
        sandbox.write("story.txt", STORY);
        for name in ["model.json", "weights.safetensors"] {
            sandbox.write(
                &format!("m/{name}"),
                fs::read(stored("1/encoder").join(name)).unwrap(),
            );
        }
        sandbox.edit_model(|model| {
            model["config"]["encoder"]["folder"] = tiny_encoder().to_str().into()
        });
        sandbox
    }

    fn edit_model(&self, change: impl FnOnce(&mut Value)) {
        let mut model = serde_json::from_str(&self.read("m/model.json")).unwrap();
        change(&mut model);
        self.write("m/model.json", model.to_string());
    }
}

fn json_lines(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}
