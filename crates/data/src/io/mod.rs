//! Files, folders and streams: decoding their bytes, and the readers and the writer that apply the
//! formats to them.

mod encoding;
pub(crate) mod folders;
mod inputs;
mod read;
mod source;
pub(crate) mod text;
mod writer;

pub use encoding::Encoding;
pub use folders::list_files;
pub use inputs::{Input, InputFile, InputReader, Inputs};
pub use read::{read_conll, read_conllu, read_e2e, read_file};
pub use source::{Aligned, Disagreement, Reader, SourceDocument, SourceFile};
pub use text::{read_text, read_text_with_limit};
pub use writer::Writer;
