#![no_main]

use std::io::Cursor;

use triad_data::{Format, InputReader, Span};

// In every document format, words point into the text, and their edits do not overlap.
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    use Format::{Csv, Docx, Html, Markdown, Srt, Tsv, Vtt};
    for format in [Markdown, Html, Csv, Tsv, Srt, Vtt, Docx] {
        let reader = InputReader::default().expecting(format);
        let inputs = reader.read(Cursor::new(bytes.to_vec()), "file");
        for input in inputs.into_iter().flatten().flatten() {
            let (layout, mut done) = (input.document().layout(), 0);
            for at in 0..input.document().words().len() {
                let word = Span::new(at, at + 1);
                assert!(layout.text().get(layout.bytes(word)).is_some());
                if let Some((edited, _)) = layout.edit(word, "Ana") {
                    assert!(edited.start >= done, "edits overlap");
                    done = edited.end;
                }
            }
        }
    }
});
