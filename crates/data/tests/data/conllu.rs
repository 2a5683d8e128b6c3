//! CoNLL-U with entities.

use triad_data::{Cause, Document, Error, Mention, Span, read_conllu};

use crate::support::{assert_refused, content_error, ends};

pub const TALK: &str = "\
# newdoc id = talk
# global.Entity = GRP-etype
# meta::genre = conversation
# sent_id = talk-1
# speaker = Ilse
# addressee = Bo,Cy
1-2\tIt's\t_\t_\t_\t_\t_\t_\t_\t_
1\tIt\tit\tPRON\tPRP\t_\t4\tnsubj\t_\tEntity=(1-object)
2\t's\tbe\tAUX\tVBZ\t_\t4\tcop\t_\t_
3\tmy\tmy\tPRON\tPRP$\t_\t4\tnmod\t_\tBridge=1<2|Entity=(1-object(2-person)
4\tkayak\tkayak\tNOUN\tNN\t_\t0\troot\t_\tEntity=1)|XML=<hi rend=\"a b\">

# sent_id = talk-2
1\tNice\tnice\tADJ\tJJ\t_\t0\troot\t_\t_
2\t!\t!\tPUNCT\t.\t_\t1\tpunct\t_\t_

";

fn read(text: &str) -> Result<Vec<Document>, Error> {
    read_conllu(text.as_bytes(), "talk.conllu")
}

/// One sentence from ids and `Entity` values, with its first row on line 2.
fn sentence(nodes: &[(&str, &str)]) -> Result<Document, Error> {
    let row = |(id, entity): &(&str, &str)| match *entity {
        "" => format!("{id}\tw{}\n", "\t_".repeat(8)),
        entity => format!("{id}\tw{}\tEntity={entity}\n", "\t_".repeat(7)),
    };
    let rows: String = nodes.iter().map(row).collect();
    Ok(read(&format!("# global.Entity = eid-etype-head-other\n{rows}"))?.remove(0))
}

fn mentions(document: &Document) -> Vec<&Mention> {
    document
        .entities()
        .iter()
        .flat_map(|entity| entity.mentions())
        .collect()
}

#[test]
fn words_layers_and_entities_are_read() {
    let document = &read(TALK).unwrap()[0];
    assert_eq!(
        (document.id(), document.genre()),
        ("talk", Some("conversation"))
    );
    assert_eq!(document.words(), ["It", "'s", "my", "kayak", "Nice", "!"]);
    assert_eq!(document.sentences(), [Span::new(0, 4), Span::new(4, 6)]);
    assert_eq!(document.tags().unwrap()[3], "NN");
    assert_eq!(
        document.speakers().unwrap()[3..5],
        [Some("Ilse".into()), None]
    );
    assert_eq!(
        document.addressees().unwrap()[3..5],
        [Some("Bo,Cy".into()), None]
    );
    let governors: Vec<_> = document
        .dependencies()
        .unwrap()
        .iter()
        .map(|arc| arc.governor)
        .collect();
    assert_eq!(governors, [Some(3), Some(3), Some(3), None, None, Some(4)]);
    assert_eq!(ends(document), [vec![(0, 0), (2, 3)], vec![(2, 2)]]);
}

#[test]
fn without_a_head_field_the_tree_gives_the_head() {
    let documents = read(TALK).unwrap();
    let heads: Vec<_> = mentions(&documents[0])
        .iter()
        .map(|mention| mention.head())
        .collect();
    assert_eq!(heads, [Some(0), Some(3), Some(2)]);
}

#[test]
fn upos_stands_in_for_missing_xpos() {
    let documents = read("1\tGo\tgo\tVERB\t_\t_\t_\t_\t_\t_\n").unwrap();
    assert_eq!(
        (documents[0].id(), &*documents[0].tags().unwrap()[0]),
        ("talk", "VERB")
    );
    assert!(documents[0].dependencies().is_none() && documents[0].speakers().is_none());
}

#[test]
fn spacing_changes_nothing() {
    for variant in [
        TALK.replace('\t', "    "),
        TALK.replace("\n\n", "\n"),
        TALK.replace('\n', " \t\n\n"),
        TALK.trim_end().into(),
    ] {
        assert_eq!(read(&variant).unwrap(), read(TALK).unwrap(), "{variant}");
    }
}

#[test]
fn entity_ids_belong_to_their_document() {
    let second = TALK.replace("id = talk\n# global.Entity = GRP-etype", "id = again");
    let documents = read(&(TALK.to_owned() + &second)).unwrap();
    assert_eq!(documents[1].id(), "again");
    assert_eq!(documents[0].entities(), documents[1].entities());
}

#[test]
fn headers_before_newdoc_neither_make_a_document_nor_reach_back() {
    let text =
        format!("# meta::title = All\n{TALK}# global.Entity = eid-head\n# newdoc id = next\n");
    let documents = read(&text).unwrap();
    assert_eq!(
        (documents.len(), &documents[0]),
        (2, &read(TALK).unwrap()[0])
    );
}

#[test]
fn brackets_are_read_from_left_to_right() {
    let document = sentence(&[("1", "(e1"), ("2", "e1)(e1--2"), ("3", "e1)")]).unwrap();
    assert_eq!(ends(&document), [[(0, 1), (1, 2)]]);
    let heads: Vec<_> = mentions(&document)
        .iter()
        .map(|mention| mention.head())
        .collect();
    assert_eq!(heads, [None, Some(2)]);
}

#[test]
fn a_discontinuous_mention_has_parts_and_a_head_counted_across_them() {
    let nodes = [
        ("1", "(e1[1/2]-x-3"),
        ("2", "e1[1/2])"),
        ("3", ""),
        ("4", "(e1[2/2]-x-3)"),
    ];
    let document = sentence(&nodes).unwrap();
    let [mention] = mentions(&document).try_into().unwrap();
    assert_eq!(mention.parts(), [Span::new(0, 2), Span::new(3, 4)]);
    assert_eq!(
        (mention.span(), mention.head()),
        (Some(Span::new(0, 4)), Some(3))
    );
}

#[test]
fn an_empty_node_is_no_word_but_may_be_in_a_mention() {
    let nodes = [
        ("0.1", "(e1-x-1)"),
        ("1", "(e2-x-3"),
        ("1.1", ""),
        ("2", "e2)"),
    ];
    let document = sentence(&nodes).unwrap();
    let [zero, around] = mentions(&document).try_into().unwrap();
    assert_eq!((zero.span(), zero.head()), (None, None));
    assert_eq!(
        (around.parts(), around.head()),
        (&[Span::new(0, 2)][..], Some(1))
    );
    let ids = |mention: &Mention| -> Vec<_> {
        mention
            .empty_nodes()
            .map(|node| &*document.empty_nodes()[node].id)
            .collect()
    };
    assert_eq!([ids(zero), ids(around)], [["0.1"], ["1.1"]]);
    assert_eq!(ends(&document), [[(0, 1)]]);
}

#[test]
fn damaged_mentions_are_reported_at_their_bracket() {
    assert_refused(
        sentence(&[("1", ""), ("2", "(e1-x"), ("3", "")]),
        3,
        "`(e1` is never closed",
    );
    assert_refused(
        sentence(&[("1", ""), ("2", "e1)")]),
        3,
        "`e1)` was never opened",
    );
    assert_refused(
        sentence(&[("1", "(e1[1/2])"), ("2", "")]),
        2,
        "lacks its part `e1[2/2]`",
    );
    assert_refused(
        sentence(&[("1", ""), ("2", "(e1[2/2])")]),
        3,
        "lacks its part `e1[1/2]`",
    );
    assert_refused(sentence(&[("1", "(e1-x-2)")]), 2, "outside its mention");
    assert_refused(sentence(&[("1", "e1")]), 2, "cannot read `Entity=e1`");
    assert_refused(
        sentence(&[("1-2", "(e1)"), ("1", ""), ("2", "")]),
        2,
        "multiword",
    );
}

#[test]
fn damaged_rows_are_reported_at_their_line() {
    let ragged = Cause::RaggedRow {
        found: 9,
        expected: 10,
    };
    assert_eq!(
        content_error(read(&TALK.replace("\tbe\t", "\t"))),
        (Some(9), ragged)
    );
    assert_refused(read(&TALK.replace("3\tmy", "5\tmy")), 10, "expected word 3");
    assert_refused(
        read(&TALK[..TALK.find("4\tkayak").unwrap()]),
        8,
        "ends at word 3",
    );
    assert_refused(
        read(&TALK[..TALK.find("1\tNice").unwrap()]),
        13,
        "truncated",
    );
    assert_refused(
        read(&TALK.replace('\t', " ").replace("my my", "m y my")),
        10,
        "with tabs",
    );
    assert_refused(read(&TALK.replace("GRP", "kind")), 2, "no `eid` or `GRP`");
    assert_refused(read(&TALK.replace("Ilse", &"x".repeat(1_001))), 5, "limit");
    assert_refused(read(&TALK.repeat(2)), 17, "duplicate document id `talk`");
}
