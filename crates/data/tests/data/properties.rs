//! What holds for any document, in every format.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use triad_data::{
    Cause, ClusterField, Document, Span, read_conll, read_conllu, read_e2e, read_file,
};

use crate::support::{content_error, ends, folder_of};
use crate::{conll, conllu, e2e};

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(2012),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Brackets cannot express two mentions of one entity that cross.
fn crosses(a: Span, b: Span) -> bool {
    a.start() < b.end() && b.start() < a.end() && !a.contains(b) && !b.contains(a)
}

fn documents() -> impl Strategy<Value = Document> {
    let word = select(vec!["Zoë", "#", "-", "_", "(7)", "7", "|", "*", "{"]);
    let mentions = vec((0..4_usize, any::<Index>(), any::<Index>()), 0..12);
    (vec(vec(word, 1..5), 1..4), mentions).prop_map(|(sentences, mentions)| {
        let length = sentences.iter().map(Vec::len).sum();
        let mut entities = vec![Vec::new(); 4];
        for (entity, a, b) in mentions {
            let (a, b) = (a.index(length), b.index(length));
            let span = Span::inclusive(a.min(b), a.max(b));
            let is_new = !entities.iter().flatten().any(|&other| other == span);
            if is_new && !entities[entity].iter().any(|&other| crosses(span, other)) {
                entities[entity].push(span);
            }
        }
        let builder = sentences
            .into_iter()
            .fold(Document::builder("d"), |builder, words| {
                builder.sentence(words)
            });
        entities
            .into_iter()
            .fold(builder, |builder, spans| builder.entity(spans))
            .build()
            .unwrap()
    })
}

/// One row for each word, from its number in the sentence, the word and its brackets.
fn rows(document: &Document, row: impl Fn(usize, &str, Vec<String>) -> String) -> String {
    let clusters = document.clusters();
    let brackets = |position: usize| {
        let spans = clusters
            .iter()
            .enumerate()
            .flat_map(|(id, spans)| spans.iter().map(move |span| (id, span)));
        let bracket = |(id, span): (usize, &Span)| match (
            span.start() == position,
            span.last() == position,
        ) {
            (true, true) => Some(format!("({id})")),
            (true, false) => Some(format!("({id}")),
            (false, true) => Some(format!("{id})")),
            (false, false) => None,
        };
        let mut brackets: Vec<_> = spans.filter_map(bracket).collect();
        // Closings first: without pipes, `(1` before `2)` would read as `(12)`.
        brackets.sort_by_key(|bracket| bracket.starts_with('('));
        brackets
    };
    let sentence = |span: &Span| {
        let rows = span
            .range()
            .map(|at| row(at - span.start(), &document.words()[at], brackets(at)));
        rows.collect::<Vec<_>>().join("\n") + "\n\n"
    };
    document.sentences().iter().map(sentence).collect()
}

fn in_every_format(document: &Document) -> Vec<String> {
    let conll = |row: fn(usize, &str, String) -> String, none: &str| {
        let cell = |brackets: Vec<String>| {
            if brackets.is_empty() {
                none.into()
            } else {
                brackets.join("|")
            }
        };
        let rows = rows(document, |number, word, brackets| {
            row(number, word, cell(brackets))
        });
        format!("#begin document d\n{rows}#end document\n")
    };
    let conllu = rows(document, |number, word, brackets| {
        let misc = if brackets.is_empty() {
            "_".into()
        } else {
            format!("Entity={}", brackets.concat())
        };
        format!("{}\t{word}{}\t{misc}", number + 1, "\t_".repeat(7))
    });
    let sentences: Vec<_> = document
        .sentences()
        .iter()
        .map(|span| &document.words()[span.range()])
        .collect();
    vec![
        conll(|_, word, cell| format!("{word}\t{cell}"), "-"),
        conll(
            |number, word, cell| format!("{number}\t{word}\t{cell}"),
            "_",
        ),
        conll(
            |number, word, cell| format!("d  0 {number} {word} - - - - - - *  {cell}"),
            "-",
        ),
        conll(
            |number, word, cell| format!("d\t0\t{number}\t{word}\t{}{cell}", "_\t".repeat(8)),
            "",
        ),
        format!("# newdoc id = d\n{conllu}"),
        serde_json::json!({"doc_key": "d", "sentences": sentences, "clusters": ends(document)})
            .to_string(),
    ]
}

fn assert_consistent(document: &Document) {
    let length = document.words().len();
    assert!(
        document
            .sentences()
            .iter()
            .flat_map(|span| span.range())
            .eq(0..length)
    );
    assert!(
        document
            .clusters()
            .iter()
            .flatten()
            .all(|span| span.end() <= length)
    );
    assert!(document.tags().is_none_or(|tags| tags.len() == length));
    assert!(
        document
            .speakers()
            .is_none_or(|speakers| speakers.len() == length)
    );
    assert!(
        document
            .dependencies()
            .is_none_or(|tree| tree.len() == length)
    );
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn every_format_is_recognised_and_gives_the_document_back(document in documents()) {
        for text in in_every_format(&document) {
            let folder = folder_of(&[("file", &text)]);
            let read = read_file(folder.path().join("file")).unwrap();
            prop_assert_eq!(read[0].words(), document.words(), "{}", text);
            prop_assert_eq!(read[0].sentences(), document.sentences(), "{}", text);
            prop_assert_eq!(read[0].clusters(), document.clusters(), "{}", text);
        }
    }

    #[test]
    fn a_damaged_file_gives_an_error_or_a_consistent_document(
        format in 0..3_usize,
        edits in vec((any::<Index>(), 0..4_usize, select(&b"()|\t\n -_#.019[/]\"\xc3"[..])), 1..4),
    ) {
        let mut bytes = [conll::FULL, conllu::TALK, &e2e::record().to_string()][format].as_bytes().to_vec();
        for (place, removed, inserted) in edits {
            let start = place.index(bytes.len());
            bytes.splice(start..bytes.len().min(start + removed), [inserted]);
        }
        let result = match format {
            0 => read_conll(&*bytes, "f"),
            1 => read_conllu(&*bytes, "f"),
            _ => read_e2e(&*bytes, "f", ClusterField::Gold),
        };
        match result {
            Ok(documents) => documents.iter().for_each(assert_consistent),
            Err(error) => prop_assert!(error.to_string().starts_with("f:")),
        }
    }
}

#[test]
fn a_file_in_no_format_is_refused() {
    let folder = folder_of(&[
        ("prose.conll", "\nIlse sold her kayak.\n"),
        ("empty.conll", ""),
    ]);
    let read = |name| content_error(read_file(folder.path().join(name)));
    assert_eq!(read("prose.conll"), (Some(2), Cause::UnknownFormat));
    assert_eq!(read("empty.conll"), (None, Cause::NoDocuments));
}
