//! The files of other corpora and tools, of which `tests/formats` has invented samples.

use serde_json::{Value, json};

use crate::support::Sandbox;

fn lines(output: &str) -> Vec<Value> {
    output.lines().map(|line| line.parse().unwrap()).collect()
}

fn flat(nested: &Value) -> Vec<&str> {
    let sentences = nested.as_array().unwrap().iter();
    let items = sentences.flat_map(|sentence| sentence.as_array().unwrap());
    items.map(|item| item.as_str().unwrap()).collect()
}

#[test]
fn each_sample_converts_with_its_words_and_entities() {
    let sandbox = Sandbox::with_files_of("formats");
    #[rustfmt::skip]
    let samples = [
        ("semeval2010.conll", 1, "The ferry left Orsund . It returns to the town .", "[[[0,1],[5,5]],[[3,3],[8,9]]]"),
        ("underscore-cell.conll", 1, "Ilse met the owner of the mill . He showed her round it .", "[[[0,0],[10,10]],[[2,6],[8,8]],[[5,6],[12,12]]]"),
        ("wl-coref.jsonlines", 1, "Orla Venn docked the barge . She tied it up .", "[[[0,1],[6,6]],[[3,4],[8,8]]]"),
        ("preco.jsonl", 1, "Noor keeps two goats . They follow her .", "[[[0,0],[7,7]],[[2,3],[5,5]]]"),
        ("wikicoref.conll", 2, "Orsund Light was built in 1871 . It still works .", "[[[0,1],[7,7]]]"),
        ("fastcoref-tokens.jsonlines", 1, "Wren mended the net . She sold it .", "[[[0,0],[5,5]],[[2,3],[7,7]]]"),
        ("fastcoref-no-key.jsonlines", 2, "Kai dropped the jug . It cut him .", "[[[0,0],[7,7]],[[2,3],[5,5]]]"),
        ("spaces-in-name.conll", 1, "Edda lit the lamp . It warmed her .", "[[[0,0],[7,7]],[[2,3],[5,5]]]"),
        ("spaces-in-speaker.conll", 1, "I packed the tent . You tore it .", "[[[0,0],[5,5]],[[2,3],[7,7]]]"),
        ("joined-no-newline.conllu", 2, "Ilse rowed . She won .", "[[[0,0],[3,3]]]"),
        ("joined-same-id.conllu", 2, "Ilse rowed . She won .", "[[[0,0],[3,3]]]"),
    ];
    for (file, documents, words, clusters) in samples {
        let found = lines(&sandbox.run(&format!("convert {file} --to e2e")).ok());
        assert_eq!(found.len(), documents, "{file}");
        assert_eq!(flat(&found[0]["sentences"]).join(" "), words, "{file}");
        assert_eq!(found[0]["sentences"].as_array().unwrap().len(), 2, "{file}");
        assert_eq!(found[0]["clusters"].to_string(), clusters, "{file}");
        assert!(found.iter().all(|line| line["doc_key"].is_string()));
        for format in ["conll", "conllu", "e2e", "json"] {
            let converted = sandbox.run(&format!("convert {file} --to {format}")).ok();
            sandbox.write("converted", converted);
            let scores = sandbox.run(&format!("score {file} converted --json"));
            assert_eq!(scores.json()["conll"], 100.0, "{file} as {format}");
        }
    }
}

#[test]
fn what_is_skipped_or_renamed_is_named() {
    let sandbox = Sandbox::with_files_of("formats");
    sandbox
        .run("convert wikicoref.conll --to e2e")
        .saying("wikicoref.conll:15: `null` is outside any document");
    let joined = sandbox
        .run("convert joined-same-id.conllu --to e2e")
        .saying("conllu:15: an earlier document has the id `1` too, so this one is called `1.2`");
    assert_eq!(lines(&joined.ok())[1]["doc_key"], "1.2");
    for file in ["wl-coref.jsonlines", "preco.jsonl"] {
        assert_eq!(sandbox.run(&format!("convert {file} --to e2e")).err, "");
    }
}

#[test]
fn a_speaker_is_read_whole_and_written_as_one_column() {
    let sandbox = Sandbox::with_files_of("formats");
    let e2e = sandbox.run("convert spaces-in-speaker.conll --to e2e").ok();
    assert_eq!(
        flat(&lines(&e2e)[0]["speakers"])[4..6],
        ["Ilse Marr", "Bram"]
    );
    sandbox.write("e2e", e2e);
    for file in ["e2e", "spaces-in-speaker.conll"] {
        let outcome = sandbox.run(&format!("convert {file} --to conll"));
        let written = outcome.saying("spaces in speakers' names").ok();
        let row = Vec::from_iter(written.lines().nth(1).unwrap().split_whitespace());
        assert_eq!((row.len(), row[9]), (12, "Ilse_Marr"));
    }
}

#[test]
fn a_whole_header_as_the_doc_key_is_that_document() {
    let sandbox = Sandbox::with_files_of("formats");
    let (key, response) = ("header-key.key.conll", "header-key.response.jsonlines");
    for sides in [format!("{key} {response}"), format!("{response} {key}")] {
        let scores = sandbox.run(&format!("score {sides} --json")).json();
        assert_eq!(scores["conll"], 100.0);
    }
    let written = sandbox.run(&format!("convert {response} --to conll")).ok();
    assert!(written.starts_with("#begin document (nw/oar); part 000\nnw/oar\t0\t0\tBram\t"));
}

#[test]
fn zeros_match_by_their_dependencies() {
    let sandbox = Sandbox::with_files_of("formats");
    let conll = |response: &str, flags: &str| {
        let command = format!("score zeros.key.conllu {response} --singletons drop --json {flags}");
        sandbox.run(&command).json()["conll"].as_f64().unwrap()
    };
    for matching in ["exact", "partial", "head"] {
        let flags = format!("--match {matching}");
        assert_eq!(conll("zeros.response.conllu", &flags), 100.0);
    }
    assert_eq!(
        conll("zeros.response.conllu", "--match head --zeros linear"),
        62.5
    );
    let response = sandbox.read("zeros.response.conllu");
    sandbox.write("other-relation", response.replace("1:nsubj", "1:obj"));
    assert_eq!(conll("other-relation", "--match head"), 100.0);
    sandbox.write("other-governor", response.replace("1:nsubj", "2:nsubj"));
    assert_eq!(conll("other-governor", "--match head"), 62.5);
}

#[test]
fn in_conllu_without_heads_first_words_stand_in() {
    let sandbox = Sandbox::with_files_of("formats");
    let key = sandbox.read("no-heads.conllu");
    let ending = "3\tkeeper\t_\t_\t_\t_\t_\t_\t_\t";
    let without_end = key.replace(&format!("{ending}Entity=e1)"), &format!("{ending}_"));
    sandbox.write("first-word", without_end.replace("(e1\n", "(e1)\n"));
    let without_start = key.replace("Entity=(e1\n", "_\n");
    sandbox.write("last-word", without_start.replace("=e1)", "=(e1)"));
    for (response, recall) in [
        ("no-heads.conllu", 100.0),
        ("first-word", 100.0),
        ("last-word", 50.0),
    ] {
        let flags = "--match head --singletons drop --json";
        let outcome = sandbox
            .run(&format!("score no-heads.conllu {response} {flags}"))
            .saying("conllu:5: `The old keeper` has neither a `head` field");
        assert_eq!(outcome.json()["mentions"]["recall"], recall);
    }
}

#[test]
fn scorchs_files_are_scored_by_their_ids() {
    let sandbox = Sandbox::with_files_of("formats");
    let graph = json!({"type": "graph", "mentions": ["0.0-0", "0.2-3", "1.0-0", "1.2-2", "1.5-5"],
        "links": [["1.2-2", "0.0-0"], ["1.0-0", "1.5-5"], ["0.2-3", "1.5-5"]]});
    sandbox.write("graph", format!("{graph:#}"));
    let rows = |cells: &str| {
        let row = |(at, cell)| format!("aunt\t0\t{at}\tword\t{cell}\n");
        String::from_iter(cells.split(' ').enumerate().map(row))
    };
    let conll = |last| {
        let (first, second) = (
            rows("(0) - (1 1)"),
            rows(&format!("(1) - (0) - - ({last})")),
        );
        format!("#begin document (aunt); part 000\n{first}\n{second}\n#end document\n")
    };
    sandbox.write("key.conll", conll(0));
    sandbox.write("response.conll", conll(1));
    for key in ["scorch.key.json", "key.conll"] {
        for response in ["scorch.response.json", "graph", "response.conll"] {
            let scores = sandbox
                .run(&format!("score {key} {response} --explain --json"))
                .json();
            let found = [
                &scores["muc"]["f1"],
                &scores["bcub"]["f1"],
                &scores["ceafe"]["f1"],
                &scores["conll"],
            ];
            let found = found.map(|score| format!("{:.2}", score.as_f64().unwrap()));
            assert_eq!(
                found,
                ["66.67", "73.33", "80.00", "73.33"],
                "{key} {response}"
            );
        }
    }

    sandbox.write(
        "few",
        r#"{"type": "clusters", "clusters": {"a": [1, "x"]}}"#,
    );
    sandbox.write(
        "more",
        r#"{"type": "clusters", "clusters": {"b": ["y", "x", "z", 1]}}"#,
    );
    let mentions = &sandbox.run("score few more --json").json()["mentions"];
    assert_eq!([&mentions["recall"], &mentions["precision"]], [100.0, 50.0]);
    sandbox
        .run("score key.conll few")
        .refused("few:1: the mention `1` is not the `sentence.first-last`");
    sandbox
        .run("convert scorch.key.json --to e2e")
        .refused("has no words");
}
