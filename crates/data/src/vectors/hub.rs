//! Loads any source, with the named ones from the Hugging Face hub.

use std::collections::BTreeSet;
use std::path::PathBuf;

use triad_fetch::{Fetcher, HubFile};

use super::embedding::Layout;
use super::{EmbeddingTable, Error, VectorSource, WordVectors, read_file};

const MINILM: &str = "sentence-transformers/all-MiniLM-L6-v2";
const MINILM_COMMIT: &str = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41";
const MINILM_TOKENIZER: HubFile = HubFile::new(
    MINILM,
    MINILM_COMMIT,
    "tokenizer.json",
    Some("be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037"),
);
const MINILM_WEIGHTS: HubFile = HubFile::new(
    MINILM,
    MINILM_COMMIT,
    "model.safetensors",
    Some("53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"),
);
const T5: &str = "google-t5/t5-small";
const T5_COMMIT: &str = "df1b051c49625cf57a3d0d8d3863ed4d13564fe4";
const T5_TOKENIZER: HubFile = HubFile::new(
    T5,
    T5_COMMIT,
    "tokenizer.json",
    Some("d2acde0d8d71dd30a711834b07781b9c89feaac33fd332f60507699282740066"),
);
const T5_WEIGHTS: HubFile = HubFile::new(
    T5,
    T5_COMMIT,
    "model.safetensors",
    Some("bd944e5f1b3ad9b70dd9d00010a517059e19265671076b8b0a4a58d9491842bc"),
);
/// As wide as Turian's vectors, for which it stands in.
const T5_LAYOUT: Layout = Layout {
    tensor: "shared.weight",
    components: Some(50),
};
/// Not pinned: the download is checked against the SHA-256 that the hub announces.
const GLOVE: HubFile = HubFile::new("stanfordnlp/glove", "main", "glove.840B.300d.zip", None);

/// The vectors of the `wanted` words, downloaded first if need be. Words without one are left out.
///
/// [`VectorSource::Learned`] is an error here: call [`learn`](super::learn) for it.
pub fn load(
    source: &VectorSource,
    wanted: &BTreeSet<String>,
    fetcher: &Fetcher,
) -> Result<WordVectors, Error> {
    match source {
        VectorSource::MiniLm => minilm(fetcher)?.vectors(wanted),
        VectorSource::T5 => t5(fetcher)?.vectors(wanted),
        VectorSource::Glove => read_file(fetcher.hub_file(&GLOVE)?, wanted),
        VectorSource::Learned => Err(Error::NeedsText),
        VectorSource::File(path) => read_file(path, wanted),
    }
}

impl VectorSource {
    /// The files that it needs from the hub, downloaded first if need be. They are not read.
    pub fn download(&self, fetcher: &Fetcher) -> Result<Vec<PathBuf>, Error> {
        let files: &[HubFile] = match self {
            Self::MiniLm => &[MINILM_TOKENIZER, MINILM_WEIGHTS],
            Self::T5 => &[T5_TOKENIZER, T5_WEIGHTS],
            Self::Glove => &[GLOVE],
            Self::Learned | Self::File(_) => &[],
        };
        let paths = files.iter().map(|file| fetcher.hub_file(file));
        Ok(paths.collect::<Result<_, _>>()?)
    }
}

impl EmbeddingTable {
    /// The hub repository of the table that a source names, if it names one.
    pub fn repository(source: &VectorSource) -> Option<&'static str> {
        match source {
            VectorSource::MiniLm => Some(MINILM),
            VectorSource::T5 => Some(T5),
            _ => None,
        }
    }

    /// The table that a source names, downloaded first if need be, or `None` for any other source.
    pub fn open(source: &VectorSource, fetcher: &Fetcher) -> Result<Option<Self>, Error> {
        match source {
            VectorSource::MiniLm => minilm(fetcher).map(Some),
            VectorSource::T5 => t5(fetcher).map(Some),
            _ => Ok(None),
        }
    }
}

fn minilm(fetcher: &Fetcher) -> Result<EmbeddingTable, Error> {
    let tokenizer = fetcher.hub_file(&MINILM_TOKENIZER)?;
    let weights = fetcher.hub_file(&MINILM_WEIGHTS)?;
    EmbeddingTable::read(MINILM, Layout::BERT, &tokenizer, &weights)
}

fn t5(fetcher: &Fetcher) -> Result<EmbeddingTable, Error> {
    let tokenizer = fetcher.hub_file(&T5_TOKENIZER)?;
    let weights = fetcher.hub_file(&T5_WEIGHTS)?;
    EmbeddingTable::read(T5, T5_LAYOUT, &tokenizer, &weights)
}
