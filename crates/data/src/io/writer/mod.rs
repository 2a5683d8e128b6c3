//! Writing files in any format.

mod annotate;

use crate::formats::annotated::conllu::entity_ids::UsedIds;
use crate::formats::annotated::members::Members;
use crate::formats::annotated::records::{self, Fields};
use crate::formats::annotated::{conll, conllu, e2e, json};
use crate::formats::{Format, Losses, report};
use crate::{Document, Error, SourceDocument, SourceFile};

/// Converts files into one output.
///
/// A file in the output's own format keeps every column, comment and field.
///
/// ```
/// use triad_data::{Format, Reader, Writer};
///
/// let line = r#"{"doc_key": "d", "sentences": [["Ilse", "hurt", "herself"]], "seed": 1}"#;
/// let file = Reader::default().read(line.as_bytes(), "d.jsonl")?;
/// let mut writer = Writer::new(Format::Text);
/// assert_eq!(writer.convert(&file)? + writer.ending(), "Ilse hurt herself\n");
/// assert_eq!(writer.losses().to_string(), "document ids, the field `seed`");
/// # Ok::<(), triad_data::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Writer {
    format: Format,
    names_documents: bool,
    rewrites: bool,
    documents: usize,
    /// CorefUD needs entity ids that no other document has.
    entities: usize,
    used_ids: UsedIds,
    losses: Losses,
}

impl Writer {
    /// A writer of this format, or of plain text if the format [is not written](Format::is_written).
    pub fn new(format: Format) -> Self {
        Self {
            format: if format.is_written() {
                format
            } else {
                Format::Text
            },
            names_documents: false,
            rewrites: false,
            documents: 0,
            entities: 0,
            used_ids: UsedIds::default(),
            losses: Losses::default(),
        }
    }

    /// For an output that joins several files: a document that is known only by the name of its
    /// file has that name written out.
    #[must_use]
    pub fn joining(mut self) -> Self {
        self.names_documents = true;
        self
    }

    /// Regenerates e2e-coref lines, so that the entities that were read become `clusters`.
    #[must_use]
    pub fn replacing_clusters(mut self) -> Self {
        self.rewrites = true;
        self
    }

    /// The next part of the output. It fails for a prediction that has no words.
    pub fn convert(&mut self, file: &SourceFile) -> Result<String, Error> {
        file.documents()
            .iter()
            .try_for_each(SourceDocument::require_words)?;
        let mut out = String::new();
        if self.format == file.format() && file.is_whole && self.echo(file, &mut out) {
            self.documents += file.documents().len();
            return Ok(out);
        }
        match file.format() {
            Format::Conll => conll::source::record_losses(&file.text, &mut self.losses),
            Format::Conllu => conllu::source::record_losses(&file.text, &mut self.losses),
            Format::E2e => {
                e2e::write::record_losses(&file.fields, file.cluster_field(), &mut self.losses)
            }
            _ => {
                let documents = file.documents().iter().map(SourceDocument::document);
                json::unread::record_losses(&file.text, documents, self.format, &mut self.losses)
            }
        }
        for source in file.documents() {
            self.losses.add_layers(source.document(), self.format);
            out += &self.write_document(source.document());
        }
        Ok(out)
    }

    fn write_document(&mut self, document: &Document) -> String {
        let losses = &mut self.losses;
        let opening = match (self.format, self.documents) {
            (Format::Html, 0) => report::opening(document.id()),
            (Format::Text, 1..) => "\n".into(),
            _ => String::new(),
        };
        let written = match self.format {
            Format::Conll => conll::write::document(document, losses),
            Format::Conllu => conllu::write::document(document, self.entities, losses),
            Format::E2e => e2e::write::document(document, losses),
            Format::Json => json::write::document(document, losses),
            Format::Html => report::document(document, losses),
            _ => format!("{}\n", document.layout().text.trim_end_matches('\n')),
        };
        self.count(document);
        opening + &written
    }

    fn count(&mut self, document: &Document) {
        self.documents += 1;
        self.entities += document.entities().len();
    }

    /// What closes the output, after its last part.
    pub fn ending(&self) -> &'static str {
        match (self.format, self.documents) {
            (Format::Html, 1..) => report::ENDING,
            _ => "",
        }
    }

    /// Begins another output. What the earlier ones lost stays in [`losses`](Self::losses).
    pub fn restart(&mut self) {
        self.documents = 0;
        self.used_ids = UsedIds::default();
    }

    /// What the output so far could not hold.
    pub fn losses(&self) -> &Losses {
        &self.losses
    }

    /// Writes a file back from its own lines, unless it has to be regenerated.
    fn echo(&mut self, file: &SourceFile, out: &mut String) -> bool {
        let documents = file.documents();
        let unnamed = documents
            .iter()
            .filter(|source| source.is_renamed() || self.names_documents && !source.is_named());
        let names = unnamed
            .map(|source| (source.line(), source.document().id()))
            .collect();
        let text = match self.format {
            Format::E2e => with_new_ids(file, "doc_key"),
            Format::Json => with_new_ids(file, "id"),
            _ => None,
        };
        let text = text.as_deref().unwrap_or(&file.text);
        let objects = || records::objects::<Fields>(text).map_while(Result::ok);
        match self.format {
            Format::Conll => conll::source::echo(text, &names, out, &mut self.losses),
            Format::Conllu => {
                out.extend(
                    conllu::source::default_fields(&file.text).filter(|_| self.documents > 0),
                );
                let mut clean = String::new();
                conllu::source::echo(text, &names, &mut clean);
                self.used_ids.append(&clean, out, &mut self.losses);
            }
            Format::Json => (objects().zip(documents))
                .for_each(|(object, source)| json::write::echo(&object, source.document(), out)),
            _ if self.rewrites || file.has_field("subtoken_map") => return false,
            _ => (objects().zip(documents))
                .for_each(|(object, source)| e2e::write::echo(&object, source.document(), out)),
        }
        true
    }
}

/// A file's JSON with its documents' ids in `field`, if any of them was renamed.
fn with_new_ids(file: &SourceFile, field: &str) -> Option<String> {
    let objects = records::objects::<Fields>(&file.text).map_while(Result::ok);
    let lines = objects
        .zip(file.documents())
        .map(|(object, source)| match source.is_renamed() {
            true => Members::of(object.source)
                .or_set(field, source.document().id())
                .line(),
            false => format!("{}\n", object.source),
        });
    (file.documents().iter().any(SourceDocument::is_renamed)).then(|| lines.collect())
}
