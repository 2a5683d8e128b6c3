//! An encoder's `config.json`.

use std::path::Path;

use serde::Deserialize;

use crate::Error;
use crate::encoder::int8::Sizes;

#[derive(Clone, Copy, Debug, Deserialize)]
pub(in crate::encoder) struct BertConfig {
    #[serde(rename = "model_type")]
    family: Family,
    #[serde(rename = "hidden_size")]
    pub(in crate::encoder) width: usize,
    #[serde(rename = "intermediate_size")]
    pub(in crate::encoder) inner_width: usize,
    #[serde(rename = "num_attention_heads")]
    pub(in crate::encoder) heads: usize,
    #[serde(rename = "num_hidden_layers")]
    pub(in crate::encoder) layers: usize,
    #[serde(rename = "max_position_embeddings")]
    pub(in crate::encoder) positions: usize,
    #[serde(rename = "vocab_size")]
    pub(in crate::encoder) vocabulary_size: usize,
    #[serde(rename = "type_vocab_size")]
    pub(in crate::encoder) types: usize,
    #[serde(rename = "layer_norm_eps", default = "berts_epsilon")]
    pub(in crate::encoder) epsilon: f32,
    #[serde(rename = "pad_token_id", default)]
    padding: Option<u16>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Family {
    Bert,
    #[serde(alias = "xlm-roberta", alias = "camembert")]
    Roberta,
}

fn berts_epsilon() -> f32 {
    1e-12
}

impl BertConfig {
    pub(in crate::encoder) fn read(path: &Path) -> Result<Self, Error> {
        let bad = |cause: String| Error::file(path, cause);
        let text = std::fs::read(path).map_err(|cause| Error::file(path, cause))?;
        let all: serde_json::Value =
            serde_json::from_slice(&text).map_err(|cause| bad(format!("invalid JSON: {cause}")))?;
        if Family::deserialize(&all["model_type"]).is_err() {
            let found = &all["model_type"];
            return Err(bad(format!(
                "`model_type` is {found}, and only `bert`, `roberta`, `xlm-roberta` and \
                 `camembert` encoders can be read"
            )));
        }
        // Any other value would be read without complaint, and give wrong vectors.
        for (key, only) in [
            ("hidden_act", "gelu"),
            ("position_embedding_type", "absolute"),
        ] {
            if let Some(found) = all.get(key).filter(|&found| found != only) {
                return Err(bad(format!("`{key}` is {found}, and must be \"{only}\"")));
            }
        }
        if all["is_decoder"] == true {
            return Err(bad(
                "`is_decoder` is true, and a decoder's causal attention is not supported".into(),
            ));
        }
        let read = Self::deserialize(&all).map_err(|cause| bad(cause.to_string()))?;
        let sizes = [
            read.width,
            read.inner_width,
            read.vocabulary_size,
            read.types,
        ];
        let fits = !sizes.contains(&0)
            && read.width.is_multiple_of(read.heads)
            && read.positions > read.first_position();
        (fits.then_some(read)).ok_or_else(|| bad("its sizes do not fit together".into()))
    }

    pub(in crate::encoder) fn sizes(&self) -> Sizes {
        Sizes {
            width: self.width,
            inner_width: self.inner_width,
            heads: self.heads,
            epsilon: self.epsilon,
        }
    }

    /// RoBERTa's position ids start after its padding token's id.
    pub(in crate::encoder) fn first_position(&self) -> usize {
        match self.family {
            Family::Bert => 0,
            Family::Roberta => usize::from(self.padding.unwrap_or(1)) + 1,
        }
    }
}
