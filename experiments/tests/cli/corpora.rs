use serde_json::json;

use crate::sandbox::{QUICK, Sandbox, assert_has, number};

const REST: &str = "--vectors learned --profile smoke";

#[test]
fn a_folder_shaped_like_ontonotes_gives_the_result_of_its_documents() {
    let sandbox = Sandbox::new();
    sandbox.write_ontonotes("=conll_[2012]");
    sandbox.run(&format!("table2 {QUICK}"));
    sandbox.run(&format!("table2 figures --corpus =conll_[2012] {REST}"));
    let [sample, folder] =
        ["sample", "=conll_[2012]"].map(|name| sandbox.rows(&format!("out/{name}/table2.csv")));
    assert_eq!(
        number(&folder, "triad-plus", "conll"),
        number(&sample, "triad-plus", "conll")
    );
    assert_eq!(folder[0]["corpus"], "'=conll_[2012]");
    assert_has(
        &sandbox.read("out/README.md"),
        &["## =conll\\_\\[2012\\]", "(%3Dconll_%5B2012%5D/figures/"],
    );
    assert_has(
        &sandbox.read("out/=conll_[2012]/figures/dendrograms.svg"),
        &["Check the licence"],
    );
}

fn write_documents(sandbox: &Sandbox, split: &str, clusters: &[&str]) {
    let line = |(index, clusters)| {
        let sentences = r#"[["Ilse", "sold", "her", "kayak"]]"#;
        format!(
            "{{\"doc_key\": \"{split}{index}\", \"sentences\": {sentences}, \"clusters\": {clusters}}}\n"
        )
    };
    let lines: String = clusters.iter().enumerate().map(line).collect();
    sandbox.write(&format!("tiny/{split}.jsonl"), lines);
}

#[test]
fn documents_with_zero_one_or_two_mentions_work() {
    let sandbox = Sandbox::new();
    let pair = "[[[0, 0], [2, 2]]]";
    for split in ["train", "dev", "test"] {
        write_documents(&sandbox, split, &["[]", "[[[0, 0]]]", pair]);
    }
    sandbox.run(&format!("all --corpus tiny {REST}"));
    for system in ["dyad-40-tuned", "triad-40-tuned", "dyad-plus", "triad-plus"] {
        let lines = sandbox.read(&format!("out/tiny/predictions/test/{system}.jsonl"));
        let clusters = lines
            .lines()
            .map(|line| line.split_once("\"predicted_clusters\":").unwrap().1);
        assert_eq!(
            Vec::from_iter(clusters),
            ["[]}", "[[[0,0]]]}", "[[[0,0],[2,2]]]}"],
            "{system}"
        );
    }

    write_documents(&sandbox, "test", &["[]"]);
    sandbox.run(&format!("all --corpus tiny {REST}"));
    assert_eq!(
        number(&sandbox.rows("out/tiny/table2.csv"), "triad-40", "entities"),
        0.0
    );
}

#[test]
fn empty_documents_lone_words_long_sentences_and_unseen_characters_work() {
    let sandbox = Sandbox::new();
    let long = vec!["word"; 5000];
    for (split, unseen) in [("train", "x"), ("dev", "雪"), ("test", "🙂")] {
        let documents = [
            json!({ "sentences": [], "clusters": [] }),
            json!({ "sentences": [["Ilse"], ["She"]], "clusters": [[[0, 0], [1, 1]]] }),
            json!({ "sentences": [[unseen]], "clusters": [] }),
            json!({ "sentences": [long], "clusters": [[[0, 1], [7, 99], [4999, 4999]]] }),
        ];
        let lines = documents
            .into_iter()
            .enumerate()
            .map(|(index, mut document)| {
                document["doc_key"] = format!("{split}{index}").into();
                format!("{document}\n")
            });
        sandbox.write(&format!("odd/{split}.jsonl"), String::from_iter(lines));
    }
    let said = sandbox.run(&format!("table2 figures --corpus odd {REST}"));
    assert!(
        !said.contains("no-tags"),
        "a corpus without tags trains these once: {said}"
    );
    for system in ["span-ranking", "span-ranking-gold", "triad-40-predicted"] {
        let lines = sandbox.read(&format!("out/odd/predictions/test/{system}.jsonl"));
        assert_eq!(lines.lines().count(), 4);
        assert!(lines.starts_with(r#"{"doc_key":"test0","predicted_clusters":[]}"#));
    }
}
