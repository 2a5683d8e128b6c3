//! What must hold for any bytes that a reader accepts.

use triad_data::{
    ClusterField, Document, Entity, Format, Mention, Reader, SourceFile, Span, Writer,
};

pub fn read(bytes: &[u8]) -> Result<SourceFile, triad_data::Error> {
    Reader::default()
        .preferring(ClusterField::Predicted)
        .read(bytes, "file")
}

/// Every conversion can be read again, and has the same mentions unless it says otherwise.
pub fn converts(bytes: &[u8]) {
    let Ok(file) = read(bytes) else { return };
    for &format in Format::ALL.iter().filter(|format| format.is_written()) {
        let mut writer = Writer::new(format);
        let Ok(output) = writer.convert(&file) else {
            return;
        };
        let losses = writer.losses().to_string();
        // Ids that had to be changed may have become equal.
        if matches!(format, Format::Text | Format::Html) || losses.contains("replaced") {
            continue;
        }
        let again = read(output.as_bytes()).unwrap_or_else(|error| panic!("{error} in\n{output}"));
        assert_eq!(file.documents().len(), again.documents().len(), "{output}");
        for (before, after) in file.documents().iter().zip(again.documents()) {
            let (before, after) = (before.document(), after.document());
            assert_eq!(before.words().len(), after.words().len(), "{output}");
            if format == file.format() && losses.is_empty() {
                assert_eq!(before, after, "{output}");
            } else if !losses.contains("mentions") {
                assert_eq!(spans(before), spans(after), "{output}");
            }
        }
    }
}

fn spans(document: &Document) -> Vec<Vec<Span>> {
    let sorted = |entity: &Entity| {
        let mut spans = Vec::from_iter(entity.mentions().iter().filter_map(Mention::span));
        spans.sort();
        spans
    };
    let mut entities = Vec::from_iter(document.entities().iter().map(sorted));
    entities.sort();
    entities
}
