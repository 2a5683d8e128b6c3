//! One split of a corpus, with its files' lines, for scoring and converting it.

use std::fmt;
use std::path::Path;

use super::left_out::{Filter, masked_note};
use super::split_files::Purpose;
use super::{CorpusSource, Locations, SAMPLE, Split, sample_name};
use crate::{Error, LayoutCause, Reader, SourceDocument, SourceFile};

/// One split of a corpus. It displays as `ontogum (test)`.
///
/// ```
/// use triad_data::{CorpusSplit, Locations, Reader, Split};
///
/// let dev = CorpusSplit::new("sample".into(), Split::Dev);
/// let (files, _notes) = dev.read(&Locations::default(), Reader::default())?;
/// assert_eq!(files[0].documents()[0].file(), "sample/dev.conll");
/// # Ok::<(), triad_data::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CorpusSplit {
    source: CorpusSource,
    split: Split,
}

impl CorpusSplit {
    /// This split of this corpus.
    pub fn new(source: CorpusSource, split: Split) -> Self {
        Self { source, split }
    }

    /// What a user means by an argument that is usually a file, or `None` if they mean the file.
    ///
    /// With a `split` it is a corpus, by name or by path. Without one, a corpus's name stands for its
    /// test split, unless a file or folder has that name.
    pub fn meant_by(argument: &Path, split: Option<Split>) -> Option<Self> {
        let source = (argument.to_str()).map_or_else(|| argument.into(), CorpusSource::from);
        let is_corpus = split.is_some() || source.is_named() && !argument.exists();
        is_corpus.then(|| Self::new(source, split.unwrap_or(Split::Test)))
    }

    /// Its files, with the documents that [`Corpus::load`](super::Corpus::load) gives, and the notes
    /// on how it was read. The other splits are not read.
    pub fn read(
        &self,
        locations: &Locations,
        reader: Reader,
    ) -> Result<(Vec<SourceFile>, Vec<String>), Error> {
        let split = self.split;
        let Some((_, mut listing)) = self.source.list(locations, Purpose::Evaluation)? else {
            let file = reader.read(SAMPLE[split as usize].as_bytes(), &sample_name(split))?;
            return Ok((vec![file], Vec::new()));
        };
        listing.files[split].sort();
        let files = listing.files[split].iter().map(|path| reader.open(path));
        let files: Vec<SourceFile> = files.collect::<Result<_, _>>()?;
        let documents =
            || (files.iter().flat_map(SourceFile::documents)).map(SourceDocument::document);
        let filter = Filter::new(split, listing.is_release_12, documents());
        listing.notes.extend(filter.unannotated_note(documents()));
        listing.notes.extend(masked_note(documents()));
        let kept = |file: SourceFile| file.filtered(|document| filter.keeps(document));
        let files = Vec::from_iter(files.into_iter().filter_map(kept));
        if files.is_empty() {
            return Err(Error::layout(&listing.root, LayoutCause::EmptySplit(split)));
        }
        Ok((files, listing.notes))
    }
}

impl fmt::Display for CorpusSplit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} ({})", self.source, self.split)
    }
}
