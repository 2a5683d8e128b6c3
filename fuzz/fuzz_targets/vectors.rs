//! A file of word vectors.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    if let Ok(vectors) = triad_data::vectors::read_file(&file, &["a".to_owned()].into()) {
        let vector = vectors.get("a");
        assert!(vector.is_none_or(
            |row| row.len() == vectors.width() && row.iter().all(|value| value.is_finite())
        ));
    }
});
