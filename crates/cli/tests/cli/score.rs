//! `triad score`.

use serde_json::json;

use crate::support::{KEY, RESPONSE, Sandbox, conll};

/// The key's words with a tree, an empty node inside the kayak, and no `head` field.
const TREE: &str = "# newdoc id = d\n# global.Entity = GRP\n# meta::genre = news\n\
    1\tZoë\t_\t_\tNNP\t_\t2\tnsubj\t_\tEntity=(1)\n2\tsold\t_\t_\tVBD\t_\t0\troot\t_\t_\n\
    3\ther\t_\t_\tPRP$\t_\t4\tnmod\t_\tEntity=(2(1)\n3.1\told\t_\t_\t_\t_\t_\t_\t_\t_\n\
    4\tkayak\t_\t_\tNN\t_\t2\tobj\t_\tEntity=2)\n5\tand\t_\t_\tCC\t_\t7\tcc\t_\t_\n\
    6\tshe\t_\t_\tPRP\t_\t7\tnsubj\t_\tEntity=(1)\n7\tmissed\t_\t_\tVBD\t_\t2\tconj\t_\t_\n\
    8\tit\t_\t_\tPRP\t_\t7\tobj\t_\tEntity=(2)\n\n";

#[test]
fn json_has_the_scores_and_nothing_else() {
    let scores = Sandbox::with_pair().run("score key response --json").json();
    let keys = Vec::from_iter(scores.as_object().unwrap().keys());
    assert_eq!(
        keys,
        [
            "bcub", "blanc", "ceafe", "ceafm", "conll", "lea", "mentions", "muc"
        ]
    );
    assert_eq!(scores["muc"]["precision"], 50.0);
    // MUC has 40, B³ 53.53, and CEAF-e 1.3 out of 2 and of 3 entities.
    assert_eq!(format!("{:.2}", scores["conll"].as_f64().unwrap()), "48.51");
}

#[test]
fn any_two_formats_give_the_same_score() {
    let sandbox = Sandbox::with_pair();
    let expected = sandbox.run("score key response --json").ok();
    let formats = ["conll", "conllu", "e2e", "json"];
    for (side, format) in ["key", "response"]
        .into_iter()
        .flat_map(|side| formats.map(|at| (side, at)))
    {
        sandbox
            .run(&format!(
                "convert {side} --to {format} --out {side}.{format}"
            ))
            .ok();
    }
    for (key, response) in formats
        .into_iter()
        .flat_map(|key| formats.map(|at| (key, at)))
    {
        let outcome = sandbox.run(&format!(
            "score key.{key} response.{response} --json --rules conll"
        ));
        assert_eq!(
            (outcome.err, outcome.out),
            (String::new(), expected.clone())
        );
    }
    sandbox.write("raw", r#"{"text": "Zoë sold her kayak and she missed it", "clusters": [[[0, 3], [9, 12]], [[13, 18], [34, 36]], [[23, 26]]]}"#);
    assert_eq!(sandbox.run("score key raw --json").ok(), expected);
}

#[test]
fn a_prediction_is_not_scored_by_its_echo_of_the_key() {
    let sandbox = Sandbox::new();
    let line = |id, more| {
        format!(
            "{{\"doc_key\": \"{id}\", \"sentences\": [[\"a\", \"b\"]], \"clusters\": [[[0, 0], [1, 1]]]{more}}}\n"
        )
    };
    let predicted = line("a", ", \"predicted_clusters\": [[[0, 0]]]");
    sandbox.write("both", &predicted);
    assert_eq!(
        sandbox.run("score both both --json").json()["mentions"]["recall"],
        50.0
    );
    sandbox.write("mixed", predicted + &line("b", ""));
    sandbox
        .run("score mixed mixed")
        .refused("mixed:2: there is no `predicted_clusters`");
    sandbox.write("folder/a.jsonl", sandbox.read("both"));
    sandbox.write("folder/b.jsonl", line("b", ""));
    sandbox
        .run("score mixed folder")
        .refused("b.jsonl:1: there is no `predicted_clusters`");
    sandbox.write("renamed", line("a", ", \"pred_clusters\": []"));
    sandbox
        .run("score both renamed")
        .saying("read from `clusters`, and `pred_clusters` is ignored");
}

#[test]
fn heads_come_from_the_keys_tree_and_only_conllu_may_lack_them() {
    let sandbox = Sandbox::with_pair();
    sandbox.write("tree", TREE);
    let recall = |flags| {
        sandbox.run(&format!("score tree {flags} --json")).json()["mentions"]["recall"].clone()
    };
    assert_eq!(recall("key"), 100.0);
    assert_eq!(recall("response"), 80.0);
    assert_eq!(recall("response --match partial"), 100.0);
    assert_eq!(recall("response --match head"), 100.0);
    assert_eq!(recall("response --match head --singletons drop"), 80.0);
    sandbox
        .run("score key response --match head")
        .refused("key:4: this kind of matching needs the head of `her kayak`");
}

#[test]
fn empty_nodes_count_between_two_conllu_files() {
    let sandbox = Sandbox::new();
    sandbox.write("key", TREE);
    let node = "3.1\told\t_\t_\t_\t_\t_\t_\t_\t_\n";
    let zero = node.replace("_\n", "Entity=(1)\n");
    for (response, flags, expected) in [
        (TREE.replace(node, ""), "", [80.0, 80.0]),
        (TREE.replace(node, ""), " --match partial", [100.0, 100.0]),
        (
            TREE.replace("2\tsold", &(node.replace("3.1", "1.1") + "2\tsold")),
            "",
            [100.0, 100.0],
        ),
        (TREE.replace(node, &zero), "", [100.0, 83.0]),
    ] {
        sandbox.write("response", response);
        let scores = sandbox
            .run(&format!("score key response --json{flags}"))
            .json();
        let found =
            ["recall", "precision"].map(|at| scores["mentions"][at].as_f64().unwrap().round());
        assert_eq!(found, expected);
    }
}

#[test]
fn a_score_on_part_of_the_input_says_so() {
    let sandbox = Sandbox::new();
    sandbox.write("key/a.conll", conll("a", KEY));
    sandbox.write("key/deep/b.conll", conll("b", KEY));
    sandbox.write("key/README.md", "About these files\n");
    sandbox.write("response/all.txt", conll("a", KEY) + &conll("c", KEY));
    sandbox
        .run("score key response")
        .refused("b.conll:1: the document `b_0` is missing from the response");
    let skipped = sandbox
        .run("score key response --unpaired skip --json")
        .saying("README.md: skipped")
        .json();
    assert_eq!(
        (&skipped["conll"], &skipped["unpaired"]["left_out"]),
        (&json!(100.0), &json!(["b_0", "c_0"]))
    );
    assert_eq!(
        sandbox
            .run("score key response --unpaired empty --json")
            .json()["muc"]["recall"],
        50.0
    );
    assert!(
        sandbox
            .run("score key response --unpaired skip")
            .ok()
            .contains("one side only: 2 documents")
    );

    sandbox.write("key/c.conll", conll("c", "a/(1 b"));
    sandbox
        .run("score key response --unpaired skip")
        .refused("c.conll:2: unbalanced bracket");
    sandbox.write("key/c.conll", conll("a", KEY));
    sandbox
        .run("score key response --unpaired skip")
        .refused("duplicate document id `a_0`");
}

#[test]
fn scores_break_down_and_two_responses_compare() {
    let sandbox = Sandbox::new();
    let names = (0..12).map(|at| format!("{}/{at}", if at < 4 { "bc" } else { "nw" }));
    let names = Vec::from_iter(names);
    let file = |words: fn(&str) -> &'static str| {
        String::from_iter(names.iter().map(|at| conll(at, words(at))))
    };
    sandbox.write("key", file(|_| KEY));
    sandbox.write("poor", file(|_| RESPONSE));
    sandbox.write(
        "good",
        file(|name| {
            if name.starts_with("nw") {
                KEY
            } else {
                RESPONSE
            }
        }),
    );
    let scores = sandbox
        .run("score key good --by genre,document --compare poor --json")
        .json();
    let genres = scores["by_genre"].as_array().unwrap().iter();
    let genres = Vec::from_iter(
        genres.map(|at| json!([at["genre"], at["documents"], at["mentions"]["recall"]])),
    );
    assert_eq!(genres, [json!(["bc", 4, 80.0]), json!(["nw", 8, 100.0])]);
    assert_eq!(scores["by_document"][11]["id"], "nw/11_0");
    let number = |pointer: &str| scores.pointer(pointer).unwrap().as_f64().unwrap();
    let [low, estimate, high] =
        ["low", "estimate", "high"].map(|at| number(&format!("/comparison/difference/conll/{at}")));
    assert_eq!(
        estimate,
        number("/conll") - number("/comparison/other/conll")
    );
    assert!(0.0 < low && low < estimate && estimate < high);
    assert!(
        sandbox
            .run("score key poor --compare good")
            .ok()
            .contains("the other is better")
    );
    assert!(
        sandbox
            .run("score key good --compare good")
            .ok()
            .contains("spans zero")
    );
}

#[test]
fn mistakes_are_explained_by_kind() {
    let sandbox = Sandbox::with_pair();
    let scores = sandbox.run("score key response --explain --json").json();
    assert_eq!(
        scores["mistake_counts"]["split"],
        json!({"pronoun": 1, "name": 0, "other": 0})
    );
    assert_eq!(
        scores["mistakes"][0]["key"],
        json!({"words": [2, 3], "text": "her kayak"})
    );
    assert_eq!(scores["mistakes"].as_array().unwrap().len(), 2);
    let text = sandbox.run("score key response --explain").ok();
    assert!(
        text.contains("“kayak” for “her kayak”") && text.contains("“she” apart from “her”"),
        "{text}"
    );
}

#[test]
fn control_codes_in_a_file_do_not_reach_the_terminal() {
    let sandbox = Sandbox::new();
    sandbox.write("key", conll("\u{1b}[2J", "\u{1b}[1m/(1) b/(1)"));
    sandbox.write("response", conll("\u{1b}[2J", "\u{7}/(1) b/(2)"));
    let outcome = sandbox
        .run("score key response --explain --by document")
        .saying("\\u{7}");
    assert!(!(outcome.err + &outcome.out).contains(['\u{1b}', '\u{7}']));
}

#[test]
fn the_report_never_replaces_an_input() {
    let sandbox = Sandbox::with_pair();
    sandbox
        .run("score key response --html response")
        .refused("one of the inputs");
    assert_eq!(sandbox.read("response"), conll("d", RESPONSE));
}
