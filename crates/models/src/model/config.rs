//! A model's config: a network, and the pretrained encoder or word vectors that it uses.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use triad_clustering::Search;
use triad_data::vectors::VectorSource;
use triad_fetch::Fetcher;

use crate::encoder::EncoderSource;
use crate::{Error, PolyadConfig, PolyadNetwork, Scheme, SpanRanker, SpanRankerConfig};

/// The parts of a [`Model`](crate::Model). Read one from TOML or JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelConfig {
    pub(super) network: Architecture,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) encoder: Option<EncoderSource>,
    /// One table for a dyad or a triad, and one or two for a span ranker with an LSTM.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) vectors: Vec<String>,
}

/// The config of a network of any family.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, try_from = "Map<String, Value>")]
#[non_exhaustive]
pub enum Architecture {
    /// A dyad, triad or tetrad network, which links given mentions.
    Polyad(PolyadConfig),
    /// A span ranker.
    SpanRanking(SpanRankerConfig),
}

impl ModelConfig {
    /// A network on its pretrained `encoder`, or else on the default word vectors: `minilm`, and
    /// for a span ranker `t5` too.
    pub fn new(network: Architecture, encoder: Option<EncoderSource>) -> Result<Self, Error> {
        let vectors: &[&str] = match network.span_ranker() {
            Some(_) if encoder.is_some() => &[],
            Some(_) => &["minilm", "t5"],
            None => &["minilm"],
        };
        let config = Self {
            network,
            encoder,
            vectors: vectors.iter().map(|&name| name.into()).collect(),
        };
        config.validate()?;
        Ok(config)
    }

    /// Refuses settings that are out of range, or that do not go together.
    pub fn validate(&self) -> Result<(), Error> {
        self.network.validate()?;
        self.encoder.iter().try_for_each(EncoderSource::validate)?;
        let ranker = self.network.span_ranker();
        let is_pretrained = ranker.is_some_and(|ranker| ranker.transformer_layers().is_some());
        let (tables, rule) = match ranker {
            Some(_) if is_pretrained => (0..=0, "left out with a transformer"),
            Some(_) => (1..=2, "a list of one or two names or files"),
            None => (1..=1, "a list of one name or file"),
        };
        let (key, rule) = if self.encoder.is_some() != is_pretrained {
            (
                "encoder",
                "given exactly if the network has an `encoder.transformer`",
            )
        } else if !tables.contains(&self.vectors.len()) {
            ("vectors", rule)
        } else {
            return Ok(());
        };
        let rule = rule.into();
        Err(Error::Config { key, rule })
    }

    /// A valid copy whose encoder will always mean the same files.
    pub(super) fn pinned(&self, fetcher: &Fetcher) -> Result<Self, Error> {
        self.validate()?;
        let encoder = self.encoder.as_ref().map(|encoder| encoder.pinned(fetcher));
        Ok(Self {
            encoder: encoder.transpose()?,
            ..self.clone()
        })
    }

    /// Refuses what would give a saved model's weights another meaning, though their shapes fit.
    pub(super) fn require_inputs_of(&self, saved: &Self, fetcher: &Fetcher) -> Result<(), Error> {
        let has_its_encoder = match (&self.encoder, &saved.encoder) {
            (Some(encoder), Some(saved)) => encoder.has_files_of(saved, fetcher)?,
            (encoder, saved) => encoder == saved,
        };
        let tuning_of = |config: &Self| config.network.span_ranker()?.encoder_tuning();
        let (key, value) = if !has_its_encoder {
            (
                "encoder",
                json!(saved.encoder.as_ref().map(EncoderSource::name)),
            )
        } else if tuning_of(self) != tuning_of(saved) {
            let (layers, tuning) = tuning_of(saved).unzip();
            let value = json!({"layers": layers, "tuning": tuning});
            ("network.encoder.transformer", value)
        } else if !self.vector_sources().eq(saved.vector_sources()) {
            ("vectors", json!(saved.vectors))
        } else if self.schemes() != saved.schemes() {
            ("network.schemes", json!(saved.schemes()))
        } else {
            return Ok(());
        };
        let rule = format!("as in the model that is trained further: {value}");
        Err(Error::Config { key, rule })
    }

    /// A file has one name here, however its path was spelled.
    fn vector_sources(&self) -> impl Iterator<Item = PathBuf> {
        let source = |name: &String| match VectorSource::from(name.as_str()) {
            VectorSource::File(path) => path.canonicalize().unwrap_or(path),
            _ => name.into(),
        };
        self.vectors.iter().map(source)
    }

    /// Takes its relative paths to lie in `folder`, as those of a config file do.
    pub fn anchor(&mut self, folder: &Path) {
        self.encoder
            .iter_mut()
            .for_each(|encoder| encoder.anchor(folder));
        for name in &mut self.vectors {
            if let VectorSource::File(path) = VectorSource::from(name.as_str()) {
                *name = folder.join(".").join(path).display().to_string();
            }
        }
    }

    /// Whether it uses a pretrained encoder.
    pub fn has_encoder(&self) -> bool {
        self.encoder.is_some()
    }

    /// The annotation schemes that it can be asked for, the first of which it follows by default.
    /// Without any it follows that of its corpus.
    pub fn schemes(&self) -> &[Scheme] {
        (self.network.span_ranker()).map_or(&[], SpanRankerConfig::schemes)
    }

    pub(super) fn scheme_index(&self, scheme: Scheme) -> Result<usize, Error> {
        let index = self.schemes().iter().position(|&learned| learned == scheme);
        index.ok_or(Error::UnlearnedScheme(scheme))
    }

    /// The decodings that suit its scores.
    pub fn search(&self) -> Search {
        match &self.network {
            Architecture::SpanRanking(_) => Search::BestAntecedent,
            Architecture::Polyad(config) if config.ranks() => Search::TunedRanking,
            Architecture::Polyad(_) => Search::TunedLinkage,
        }
    }
}

/// Chosen by a key, because serde's own choice would not say what is wrong with either.
impl TryFrom<Map<String, Value>> for Architecture {
    type Error = serde_json::Error;

    fn try_from(settings: Map<String, Value>) -> Result<Self, Self::Error> {
        match settings.contains_key("encoder") {
            true => serde_json::from_value(settings.into()).map(Self::SpanRanking),
            false => serde_json::from_value(settings.into()).map(Self::Polyad),
        }
    }
}

impl Architecture {
    fn validate(&self) -> Result<(), Error> {
        match self {
            Self::Polyad(config) => config.validate(),
            Self::SpanRanking(config) => config.validate(),
        }
    }

    /// Changes whenever the same config and seed would give other weights.
    pub fn version(&self) -> u32 {
        match self {
            Self::Polyad(_) => PolyadNetwork::VERSION,
            Self::SpanRanking(_) => SpanRanker::VERSION,
        }
    }

    /// Its settings, if it is a dyad, triad or tetrad.
    pub fn polyad(&self) -> Option<&PolyadConfig> {
        match self {
            Self::Polyad(config) => Some(config),
            Self::SpanRanking(_) => None,
        }
    }

    /// Its settings, if it is a span ranker.
    pub fn span_ranker(&self) -> Option<&SpanRankerConfig> {
        match self {
            Self::SpanRanking(config) => Some(config),
            Self::Polyad(_) => None,
        }
    }
}
