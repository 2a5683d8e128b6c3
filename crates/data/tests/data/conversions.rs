//! Writing every format, and reading it back.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::json;
use triad_data::Format::{self, Conll, Conllu, E2e, Html, Json, Text};
use triad_data::{Document, Entity, Mention, Span, Writer};

use crate::support::source;

const READABLE: [Format; 4] = [Conll, Conllu, E2e, Json];

/// The output, and what it lost.
fn convert(text: &str, format: Format) -> (String, String) {
    let mut writer = Writer::new(format);
    let output = writer.convert(&source(text).unwrap()).unwrap();
    (output + writer.ending(), writer.losses().to_string())
}

fn documents(text: &str) -> Vec<Document> {
    source(text)
        .unwrap()
        .documents()
        .iter()
        .map(|source| source.document().clone())
        .collect()
}

/// The entities with their repeats, whatever their order.
fn entities(document: &Document) -> Vec<Vec<Span>> {
    let spans = |entity: &Entity| {
        let mut spans = Vec::from_iter(entity.mentions().iter().filter_map(Mention::span));
        spans.sort();
        spans
    };
    let mut entities = Vec::from_iter(document.entities().iter().map(spans));
    entities.sort();
    entities
}

/// Two documents as e2e-coref lines. Mentions nest, cross and repeat.
fn files() -> impl Strategy<Value = String> {
    let word = select(vec![
        "Zoë", "🙂", "#", "-", "_", "(7)", "7", "|", "*", "{", "New York", "<b>",
    ]);
    let sentence = (vec(word, 1..5), select(vec!["-", "Ann Lee", "Speaker#1"]));
    let document = (
        vec(sentence, 0..4),
        vec(vec(any::<[Index; 2]>(), 1..4), 0..4),
    );
    let ids = select(vec![
        ["a", "a_0"],
        ["nw/x_12", "# b_007"],
        ["(c); act 1", "d e"],
    ]);
    (ids, [document.clone(), document]).prop_map(|(ids, documents)| {
        let mut file = String::new();
        for (id, (sentences, clusters)) in ids.iter().zip(documents) {
            let length: usize = sentences.iter().map(|(words, _)| words.len()).sum();
            let ends = |pair: &[Index; 2]| {
                let [a, b] = pair.map(|end| end.index(length));
                [a.min(b), a.max(b)]
            };
            let clusters = clusters.iter().filter(|_| length > 0);
            let line = json!({
                "doc_key": id,
                "sentences": Vec::from_iter(sentences.iter().map(|(words, _)| words)),
                "speakers": Vec::from_iter(sentences.iter().map(|(words, speaker)| vec![*speaker; words.len()])),
                "clusters": Vec::from_iter(clusters.map(|cluster| Vec::from_iter(cluster.iter().map(ends)))),
            });
            file += &format!("{line}\n");
        }
        file
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(2017),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_direction_keeps_all_or_says_what_it_lost(file in files()) {
        for (from, to) in READABLE.into_iter().flat_map(|from| READABLE.map(|to| (from, to))) {
            let (input, _) = convert(&file, from);
            let (output, losses) = convert(&input, to);
            prop_assert!(from != to || output == input, "{input} became {output}");
            let (before, after) = (documents(&input), documents(&output));
            prop_assert_eq!(after.len(), 2);
            for (before, after) in before.iter().zip(&after) {
                prop_assert_eq!((before.id(), before.words()), (after.id(), after.words()));
                prop_assert_eq!(before.sentences(), after.sentences());
                prop_assert!(before.speakers() == after.speakers() || losses.contains("speakers"));
                let (all, kept) = (entities(before), entities(after));
                prop_assert!(all == kept || losses.contains("cross"), "{from:?} to {to:?}");
                let is_from = |entity: &[Span], whole: &[Span]| entity.iter().all(|span| whole.contains(span));
                prop_assert!(kept.iter().all(|entity| all.iter().any(|whole| is_from(entity, whole))));
            }
        }
    }

    #[test]
    fn a_text_comes_back_from_conllu(words in vec(("[a-cB.?]{1,3}", select(vec!["", " "])), 0..12)) {
        let text = String::from_iter(words.iter().flat_map(|(word, gap)| [word.as_str(), gap]));
        let text = text.trim_end();
        let (conllu, losses) = convert(&json!({"id": "d", "text": text}).to_string(), Conllu);
        prop_assert_eq!((convert(&conllu, Text).0, losses), (format!("{text}\n"), String::new()));
    }
}

const CONLL: &str = "# made for this test\n#begin document (nw/a); part 0\n\
    nw/a\t0\t0\t-LRB-\t-LRB-\t(S*\t-\t-\t-\tAnn_Lee\t*\t*\t-\n\
    # inside\n\
    nw/a\t0\t1\tIlse\tNNP\t(NP*))\tilse\t-\t-\tAnn_Lee\t(PERSON)\t(ARG0*)\t(12)\n\n\
    nw/a\t0\t0\tYes\tUH\t*\t-\t-\t-\t-\t*\t-\n\n#end document\n";

const CONLLU: &str = "# newdoc id = d\n# global.Entity = eid-etype-head\n# note = kept\n# sent_id = 1\n\
    1-2\tIlse's\t_\t_\t_\t_\t_\t_\t_\t_\n\
    1\tIlse\tIlse\tPROPN\tNNP\t_\t3\tnmod\t_\tEntity=(e1[1/2]-person-1)\n\
    2\t's\t's\tPART\tPOS\t_\t1\tcase\t_\tMSeg=s\n\
    3\tboat\tboat\tNOUN\tNN\t_\t0\troot\t_\tEntity=(e1[2/2]-person-1)|SpaceAfter=No\n\
    3.1\tit\t_\t_\t_\t_\t_\t_\t3:dep\tEntity=(e1-person-1)\n\
    4\t.\t.\tPUNCT\t.\t_\t3\tpunct\t_\t_\n\n\
    # newpar\n# sent_id = 2\n1\tYes\t_\t_\t_\t_\t0\troot\t_\t_\n\n";

#[test]
fn a_file_in_its_own_format_keeps_everything() {
    let e2e = "{\"doc_key\": \"d\", \"sentences\": [[\"-LRB-\"]], \"clusters\": [[]], \"x\": 1.10, \"predicted_clusters\": []}\n";
    let json = "{\"text\": \"A\", \"id\": 1, \"entities\": [{\"name\": \"?\", \"mentions\": [{\"start\": 0, \"end\": 1, \"score\": 0.5}]}]}\n";
    let numbered_on = CONLL
        .replace("0\t0\tYes", "0\t2\tYes")
        .replace("#end", "nw/a\t0\t0\tNo\tUH\t*\t-\t-\t-\t-\t*\t-\n#end");
    for (text, format) in [
        (CONLL, Conll),
        (&numbered_on, Conll),
        ("#begin document d\n \u{feff}a\t-\n#end document\n", Conll),
        (CONLLU, Conllu),
        (e2e, E2e),
        (json, Json),
    ] {
        assert_eq!(convert(text, format), (text.to_owned(), String::new()));
    }
}

#[test]
fn stray_blank_lines_and_spaces_for_tabs_are_mended() {
    for (text, format) in [(CONLL, Conll), (CONLLU, Conllu)] {
        let stray = text
            .replace("\n\n", "\n\n\n")
            .replace("\n2\t", "\n\n2\t")
            .replace("inside\n", "inside\n\n");
        assert_eq!(
            convert(&format!("\n{}\n", stray.replace('\t', "   ")), format).0,
            text
        );
    }
}

#[test]
fn json_of_other_shapes_gains_our_fields() {
    let (line, _) = convert(
        "{\n  \"text\": \"Ilse\",\n  \"clusters\": [[[0, 4]]]\n}",
        Json,
    );
    let entities = r#"[{"id":1,"name":"Ilse","aliases":["Ilse"],"pronouns":null,"mentions":[{"start":0,"end":4,"text":"Ilse","kind":"name"}]}]"#;
    assert_eq!(
        line,
        format!(
            "{{\"text\": \"Ilse\",\"clusters\": [[[0, 4]]],\"id\":\"file\",\"entities\":{entities}}}\n"
        )
    );
}

#[test]
fn what_the_target_cannot_hold_is_listed() {
    assert_eq!(
        convert(CONLL, Json).1,
        "comments, lemmas, named entities, parse trees, predicates' arguments, tags"
    );
    assert_eq!(
        convert(CONLLU, Conll).1,
        "gaps in mentions, which are filled (1); mentions without words, which are left out (1); \
         a second set of tags, comments, dependencies, empty nodes, enhanced dependencies, \
         entities' attributes, heads, lemmas, multiword tokens, sentence ids, the rest of MISC, \
         the text's spacing"
    );
    let line = |clusters| {
        format!(r#"{{"doc_key": "d", "sentences": [["a", "b", "c"]], "clusters": {clusters}}}"#)
    };
    let touching = line("[[[0, 1], [1, 2]]]");
    assert!(
        convert(&touching, Conll)
            .1
            .starts_with("mentions that cross")
    );
    assert_eq!(convert(&touching, Conllu).1, "");
    assert_eq!(convert(&line("[[[0, 1]], [[1, 2]]]"), Conll).1, "");
}

#[test]
fn json_keeps_words_with_outer_spaces_and_reports_empty_ones() {
    let line = r#"{"doc_key": "d", "sentences": [["\u00a0a ", "\u00a0"]], "clusters": [[[0, 0], [1, 1]]]}"#;
    assert_eq!(documents(&convert(line, Json).0), documents(line));
    let (json, losses) = convert(
        r#"{"doc_key": "d", "sentences": [["", ""]], "clusters": [[[0, 1]]]}"#,
        Json,
    );
    assert_eq!(documents(&json)[0].entities(), []);
    assert_eq!(losses, "empty words at the ends of mentions (1)");
}

#[test]
fn the_text_of_conllu_follows_its_spacing() {
    assert_eq!(convert(CONLLU, Text).0, "Ilse's boat.\nYes\n");
}

#[test]
fn a_word_cannot_forge_rows_or_markup() {
    let line = r#"{"doc_key": "d\n#end document", "sentences": [["a\t(1)\nb", "</p><script>"]], "speakers": [["\" onfocus=\"x", "-"]]}"#;
    for format in [Conll, Conllu] {
        let (output, losses) = convert(line, format);
        assert_eq!(documents(&output)[0].words(), ["a_(1)_b", "</p><script>"]);
        assert!(losses.contains("line breaks"), "{losses}");
    }
    let page = convert(line, Html).0;
    assert!(
        page.contains("&lt;/p&gt;&lt;script&gt;") && page.contains("\"&quot; onfocus=&quot;x\"")
    );
}
