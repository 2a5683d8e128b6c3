#![no_main]

use std::io::Cursor;

use triad_data::{Format, InputReader, Span, Writer};

// Whatever `triad resolve` accepts can be written with new entities, and read again with them.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let inputs = InputReader::default().read(Cursor::new(bytes.to_vec()), "file");
    for input in inputs.into_iter().flatten().flatten() {
        let words = input.document().words();
        let is_plain = !words.is_empty() && words.iter().all(|word| !word.is_empty());
        let entity = is_plain.then(|| vec![(Span::new(0, words.len()), 1.0)]);
        let entities = Vec::from_iter(entity);
        for &format in Format::ALL.iter().filter(|format| format.is_written()) {
            let output = Writer::new(format).annotate(&input, &entities);
            if is_plain && !matches!(format, Format::Text | Format::Html) {
                let again = triad_fuzz::read(output.as_bytes());
                let again = again.unwrap_or_else(|error| panic!("{error} in\n{output}"));
                let clusters = again.documents()[0].document().clusters();
                assert_eq!(clusters, [[entities[0][0].0]], "{output}");
            }
        }
    }
});
