//! What users stored with a release. The files in `stored` were written by the first to have
//! format 1, with the command below, and are never written again.

use std::fs;
use std::path::Path;

use crate::sandbox::{Sandbox, assert_has, number};

#[test]
fn checkpoints_of_format_1_are_scored_and_resumed() {
    let sandbox = Sandbox::new();
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/stored");
    for entry in fs::read_dir(stored).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        sandbox.write(
            &format!("cache/triad/runs/{name}"),
            fs::read(entry.path()).unwrap(),
        );
    }
    let vectors = "cache/triad/runs/vectors.txt";
    let said = sandbox.run(&format!(
        "table2 --corpus sample --profile smoke --vectors {vectors}"
    ));
    assert_has(
        &said,
        &[
            "dyad: already trained",
            "triad: already trained",
            "triad-plus: resuming after epoch 1 of 3",
            "triad-plus: epoch 2/3, loss 0.7719",
        ],
    );
    let rows = sandbox.rows("out/sample/table2.csv");
    for (system, conll) in [("dyad-40-tuned", 46.80), ("triad-40-tuned", 43.90)] {
        assert_eq!(number(&rows, system, "conll"), conll, "{system}");
    }
}
