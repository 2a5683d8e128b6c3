use crate::vectors::{Error, VectorSource, WordVectors};

fn table(rows: &[(&str, &[f32])]) -> Result<WordVectors, Error> {
    let rows = rows
        .iter()
        .map(|(word, values)| ((*word).to_owned(), values.to_vec()));
    WordVectors::from_rows("test", rows)
}

#[test]
fn a_word_falls_back_to_its_lower_cased_form() {
    let vectors = table(&[("us", &[1.0]), ("US", &[2.0])]).unwrap();
    assert_eq!(
        (vectors.len(), vectors.width(), vectors.description()),
        (2, 1, "test")
    );
    assert_eq!(vectors.get("US").unwrap(), [2.0]);
    assert_eq!(vectors.get("Us").unwrap(), [1.0]);
    assert_eq!(vectors.get("them"), None);
}

#[test]
fn bad_rows_are_refused() {
    let error = |rows| table(rows).unwrap_err().to_string();
    assert_eq!(error(&[]), "no word vectors were given");
    assert_eq!(error(&[("a", &[])]), "the vector of \"a\" is empty");
    assert!(error(&[("a", &[1.0]), ("b", &[1.0, 2.0])]).contains("\"b\" is 2 wide"));
    assert!(error(&[("a", &[f32::NAN])]).ends_with("holds NaN"));
    assert!(error(&[("a", &[1.0]), ("a", &[1.0])]).ends_with("given twice"));
}

#[test]
fn the_fingerprint_follows_words_and_values_but_not_order() {
    let fingerprint = |rows| table(rows).unwrap().fingerprint();
    let base = fingerprint(&[("a", &[1.0]), ("b", &[2.0])]);
    assert_eq!(base.len(), 64);
    assert_eq!(base, fingerprint(&[("b", &[2.0]), ("a", &[1.0])]));
    assert_ne!(base, fingerprint(&[("a", &[2.0]), ("b", &[1.0])]));
    assert_ne!(base, fingerprint(&[("a", &[1.0]), ("c", &[2.0])]));
}

#[test]
fn a_source_is_a_name_or_else_a_path() {
    assert_eq!(VectorSource::from("minilm"), VectorSource::default());
    assert_eq!(VectorSource::from("GloVe"), VectorSource::Glove);
    assert_eq!(
        VectorSource::from("./glove"),
        VectorSource::File("./glove".into())
    );
    for name in ["minilm", "glove", "learned", "Wiki.vec"] {
        assert_eq!(VectorSource::from(name).to_string(), name);
    }
}
