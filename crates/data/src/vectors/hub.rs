//! Loads any source, with the named ones from the Hugging Face hub.

use std::collections::BTreeSet;

use triad_fetch::{Fetcher, HubFile};

use super::{Error, VectorSource, WordVectors, embedding, read_file};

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
        VectorSource::MiniLm => {
            let tokenizer = fetcher.hub_file(&MINILM_TOKENIZER)?;
            let weights = fetcher.hub_file(&MINILM_WEIGHTS)?;
            embedding::read(MINILM, &tokenizer, &weights, wanted)
        }
        VectorSource::Glove => read_file(fetcher.hub_file(&GLOVE)?, wanted),
        VectorSource::Learned => Err(Error::NeedsText),
        VectorSource::File(path) => read_file(path, wanted),
    }
}
