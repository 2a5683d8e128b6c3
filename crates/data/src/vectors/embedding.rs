//! Word vectors from the embedding table of a pretrained encoder.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use safetensors::tensor::{Dtype, Metadata};
use tokenizers::Tokenizer;

use super::pca::{principal_components, project};
use super::table::{add_scaled, mean, normalise};
use super::{Error, Problem, WordVectors};

/// PCA is fitted on this many subwords from the start of the vocabulary, the most frequent ones.
const PCA_SUBWORDS: usize = 4096;

/// Where a model keeps its table, and how much of it is used.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub(super) tensor: &'static str,
    /// If set, vectors are reduced to this many principal components.
    pub(super) components: Option<usize>,
}

impl Layout {
    pub(super) const BERT: Self = Self {
        tensor: "embeddings.word_embeddings.weight",
        components: None,
    };
}

/// An encoder's embedding table, which has a vector for nearly any word.
pub struct EmbeddingTable {
    model: String,
    tokenizer: Tokenizer,
    tokenizer_path: PathBuf,
    values: Vec<f32>,
    width: usize,
    ordinary: BTreeSet<u32>,
    centre: Vec<f32>,
    basis: Option<Vec<Vec<f32>>>,
}

impl EmbeddingTable {
    pub(super) fn read(
        model: &str,
        Layout { tensor, components }: Layout,
        tokenizer_path: &Path,
        weights_path: &Path,
    ) -> Result<Self, Error> {
        let tokenizer = read_tokenizer(tokenizer_path)
            .map_err(|error| container(error).in_file(tokenizer_path))?;
        let (values, width) =
            read_table(weights_path, tensor).map_err(|problem| problem.in_file(weights_path))?;
        let table: Vec<&[f32]> = values.chunks_exact(width).collect();
        let ordinary = ordinary_subwords(&tokenizer);
        if ordinary
            .last()
            .is_some_and(|&id| id as usize >= table.len())
        {
            let cause = format!(
                "{tensor} has {} rows, too few for the tokenizer",
                table.len()
            );
            return Err(container(cause).in_file(weights_path));
        }
        let basis = components.map(|count| {
            let common = ordinary.iter().take(PCA_SUBWORDS);
            principal_components(&Vec::from_iter(common.map(|&id| table[id as usize])), count)
        });
        Ok(Self {
            model: model.into(),
            tokenizer,
            tokenizer_path: tokenizer_path.into(),
            centre: mean(width, ordinary.iter().map(|&id| table[id as usize])),
            values,
            width,
            ordinary,
            basis,
        })
    }

    /// Gives each word the mean of its subword embeddings, centred and scaled to unit length.
    ///
    /// A word's vector does not depend on which other words are wanted. A word with no known
    /// subword, such as an emoji, gets none.
    pub fn vectors(&self, wanted: &BTreeSet<String>) -> Result<WordVectors, Error> {
        let row = |&id: &u32| &self.values[id as usize * self.width..][..self.width];
        let mut rows = BTreeMap::new();
        for word in wanted {
            let encoding = (self.tokenizer.encode_fast(word.as_str(), false))
                .map_err(|error| container(error).in_file(&self.tokenizer_path))?;
            let subwords = encoding.get_ids().iter();
            let mut subwords = subwords.filter(|id| self.ordinary.contains(id)).peekable();
            if subwords.peek().is_some() {
                let mut vector = mean(self.width, subwords.map(row));
                add_scaled(&mut vector, -1.0, &self.centre);
                if let Some(basis) = &self.basis {
                    vector = project(&vector, basis);
                }
                normalise(&mut vector);
                rows.insert(word.clone(), vector);
            }
        }
        let origin = format!("embedding table of {}", self.model);
        let width = self.basis.as_ref().map_or(self.width, Vec::len);
        Ok(WordVectors::new(&origin, width, rows))
    }
}

impl fmt::Debug for EmbeddingTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "EmbeddingTable({})", self.model)
    }
}

fn read_tokenizer(path: &Path) -> tokenizers::Result<Tokenizer> {
    let mut tokenizer = Tokenizer::from_file(path)?;
    tokenizer.with_padding(None).with_truncation(None)?;
    // `[SEP]` in a corpus is text like any other.
    tokenizer.set_encode_special_tokens(true);
    Ok(tokenizer)
}

/// The ids of all subwords but the special ones, BERT's untrained `[unused0]` and so on, and the
/// bare space with which SentencePiece starts any word that it does not know.
fn ordinary_subwords(tokenizer: &Tokenizer) -> BTreeSet<u32> {
    let added = tokenizer.get_added_tokens_decoder();
    let vocabulary = tokenizer.get_vocab(false).into_iter();
    vocabulary
        .filter(|(subword, id)| {
            !subword.starts_with("[unused") && subword != "▁" && !added.contains_key(id)
        })
        .map(|(_, id)| id)
        .collect()
}

/// The table's values, row after row, and its width. The rest of the model is not read.
fn read_table(path: &Path, name: &str) -> Result<(Vec<f32>, usize), Problem> {
    let mut file = BufReader::new(File::open(path)?);
    let mut length = [0; 8];
    file.read_exact(&mut length)?;
    let mut header = Vec::new();
    file.by_ref()
        .take(u64::from_le_bytes(length))
        .read_to_end(&mut header)?;
    let metadata: Metadata = serde_json::from_slice(&header).map_err(container)?;
    let tensor = metadata
        .info(name)
        .ok_or_else(|| container(format!("no tensor is named {name}")))?;
    let (Dtype::F32, &[_, width @ (1..)]) = (tensor.dtype, tensor.shape.as_slice()) else {
        return Err(container(format!(
            "{name} is not a matrix of 32-bit floats"
        )));
    };

    let (start, end) = tensor.data_offsets;
    file.seek_relative(i64::try_from(start).map_err(container)?)?;
    let mut values = Vec::new();
    // The header may lie, so no more is set aside than the file could hold.
    let length = usize::try_from(file.get_ref().metadata()?.len()).unwrap_or(usize::MAX);
    values.reserve_exact((end - start).min(length) / size_of::<f32>());
    let mut bytes = [0; 4];
    for _ in 0..(end - start) / bytes.len() {
        file.read_exact(&mut bytes)?;
        values.push(f32::from_le_bytes(bytes));
    }
    Ok((values, width))
}

fn container(cause: impl ToString) -> Problem {
    Problem::Container(cause.to_string())
}
