//! Types and quotations in JSON lines.

use serde_json::{Value, json};
use triad_data::{
    Annotation, EntityType, Format, Input, InputReader, Quotation, ScoredEntity, Span, Writer,
};

use crate::support::source;

const TEXT: &str = "\"I sold it,\" said Ilse Marr. She was sorry.";

fn input(record: &Value) -> Input {
    let line = std::io::Cursor::new(record.to_string());
    let mut inputs = InputReader::default().read(line, "in").unwrap();
    inputs.next().unwrap().unwrap()
}

fn entity(ends: &[(usize, usize)], entity_type: EntityType) -> ScoredEntity {
    let mentions = (ends.iter()).map(|&(start, end)| (Span::new(start, end), 1.0));
    ScoredEntity::new(mentions.collect(), Some(entity_type))
}

fn annotation() -> Annotation {
    let ilse = entity(&[(1, 2), (7, 9), (10, 11)], EntityType::Person);
    Annotation::new(
        vec![ilse],
        Some(vec![Quotation::new(Span::new(0, 6), Some(0))]),
    )
}

/// The answer to a record, and what it could not hold.
fn annotated(record: &Value) -> (Value, String) {
    let mut writer = Writer::new(Format::Json);
    let line = writer.annotate_with(&input(record), &annotation());
    (line.parse().unwrap(), writer.losses().to_string())
}

/// Without the scores, which only JSON holds.
fn answer() -> Value {
    let (mut line, _) = annotated(&json!({"text": TEXT}));
    for mention in line["entities"][0]["mentions"].as_array_mut().unwrap() {
        mention.as_object_mut().unwrap().remove("score");
    }
    line
}

fn lost(record: &Value, format: Format) -> String {
    let mut writer = Writer::new(format);
    writer
        .convert(&source(&record.to_string()).unwrap())
        .unwrap();
    writer.losses().to_string()
}

#[test]
fn a_line_has_types_aliases_pronouns_kinds_and_quotations() {
    let line =
        Writer::new(Format::Json).annotate_with(&input(&json!({"text": TEXT})), &annotation());
    let expected = r#""entities":[{"id":1,"name":"Ilse Marr","type":"PER","aliases":["Ilse Marr"],"pronouns":"she","mentions":[{"start":1,"end":2,"text":"I","kind":"pronoun","score":1.0},{"start":18,"end":27,"text":"Ilse Marr","kind":"name","score":1.0},{"start":29,"end":32,"text":"She","kind":"pronoun","score":1.0}]}],"quotations":[{"start":0,"end":12,"speaker":1}]}"#;
    assert!(line.trim_end().ends_with(expected), "{line}");
}

#[test]
fn a_speaker_is_read_by_its_id_and_quotations_are_put_in_order() {
    let record = json!({"text": TEXT, "entities": [
        {"id": 2, "mentions": []},
        {"id": 9, "type": "THING", "mentions": [{"start": 8, "end": 10}]},
        {"id": 1, "type": "PER", "mentions": [{"start": 18, "end": 27}]},
    ], "quotations": [{"start": 3, "end": 7, "speaker": null}, {"start": 0, "end": 12, "speaker": 1}]});
    let file = source(&record.to_string()).unwrap();
    let document = file.documents()[0].document();
    let types = Vec::from_iter(document.entities().iter().map(|one| one.entity_type()));
    assert_eq!(types, [None, Some(EntityType::Person)]);
    let expected = [(Span::new(0, 6), Some(1)), (Span::new(2, 3), None)];
    let expected = expected.map(|(span, speaker)| Quotation::new(span, speaker));
    assert_eq!(document.quotations(), Some(&expected[..]));
}

#[test]
fn our_own_quotations_are_replaced_or_go_with_their_entities() {
    let first = annotated(&json!({"text": TEXT}));
    let mut old = first.0.clone();
    old["quotations"][0]["end"] = 999.into();
    assert_eq!(annotated(&old), first);
    let line = Writer::new(Format::Json).annotate(&input(&old), &[]);
    assert!(!line.contains("quotations"), "{line}");
}

#[test]
fn a_users_own_quotations_stay_and_are_not_read() {
    let with = |quotations: Value| {
        let mut record = answer();
        record["quotations"] = quotations;
        record
    };
    for record in [
        json!({"text": TEXT, "quotations": []}),
        json!({"text": TEXT, "quotations": [{"start": 0, "end": 12, "speaker": 1}]}),
        with(json!(3)),
        with(json!(["Know thyself"])),
        with(json!([{"start": 0, "end": 12}])),
        with(json!([{"start": 0, "end": 12, "speaker": "Ilse"}])),
        with(json!([{"start": 0, "end": 12, "speaker": 7}])),
        with(json!([{"start": 0, "end": 12, "speaker": 1, "checked": true}])),
    ] {
        let (line, losses) = annotated(&record);
        assert_eq!(line["quotations"], record["quotations"]);
        assert!(losses.contains("its own field `quotations`"), "{record}");
        assert!(input(&record).check_fields(&["quotations"]).is_err());
        assert_eq!(lost(&record, Format::Html), "the field `quotations`");
    }
}

#[test]
fn a_conversion_names_only_what_it_loses() {
    let mut record = answer();
    assert_eq!(lost(&record, Format::Json), "");
    assert_eq!(lost(&record, Format::Html), "");
    assert_eq!(
        lost(&record, Format::Conllu),
        "entity types, quotations, the field `name`"
    );
    record["entities"][0]["type"] = "PERSON".into();
    record["entities"][0]["aliases"] = json!(["Ilschen"]);
    record["entities"][0]["mentions"][0]["kind"] = "deictic".into();
    record["quotations"][0]["end"] = 999.into();
    assert_eq!(
        lost(&record, Format::Html),
        "the field `aliases`, the field `kind`, the field `quotations`, the field `type`"
    );
}

#[test]
fn a_singleton_stays_if_it_speaks() {
    let entities = [&[(0, 1)][..], &[(1, 2)], &[(2, 3), (3, 4)], &[(4, 5)]];
    let entities = entities.map(|ends| entity(ends, EntityType::Person));
    let said = |speakers: [Option<usize>; 3]| {
        Some(
            speakers
                .map(|one| Quotation::new(Span::new(5, 6), one))
                .to_vec(),
        )
    };
    let mut annotation = Annotation::new(entities.to_vec(), said([Some(2), None, Some(1)]));
    assert_eq!(
        annotation.remove_singletons(),
        [0, 3].map(|at| entities[at].clone())
    );
    assert_eq!(
        annotation,
        Annotation::new(entities[1..3].to_vec(), said([Some(1), None, Some(0)]))
    );
}
