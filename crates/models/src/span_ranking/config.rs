//! What a span ranker is made of.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::encoder::Tuning;
use crate::nn::validation::check_ranges;
use crate::{Error, Scheme};

/// The most words in a span that is enumerated, and the most that head attention covers.
pub(super) const MAX_SPAN_WORDS: usize = 64;
/// The most hidden layers in a scorer, and the most widths of filter over characters.
const MAX_LAYERS: usize = 8;
/// A segment has room for the longest word.
const MIN_SEGMENT: usize = 16;
/// The most spans that are kept for each word.
const MAX_PER_WORD: f64 = 2.0;
/// A span's triads grow with the square of its antecedents that form them.
const MAX_IN_TRIADS: usize = 32;

/// The parts and sizes of a [`SpanRanker`](crate::SpanRanker). Read one from TOML or JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SpanRankerConfig {
    pub(super) encoder: EncoderConfig,
    pub(super) spans: SpanConfig,
    pub(super) pairs: PairConfig,
    /// The width of the embeddings of span width, distance, speaker and genre.
    pub(super) feature_embedding: usize,
    /// On the encoder's states and on every hidden layer.
    pub(super) dropout: f32,
    /// A longer training document is split into chunks of at most this many sentences.
    pub(super) training_sentences: usize,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) without: BTreeSet<Component>,
    /// The annotation schemes that it tells apart by a flag. It follows the first unless told.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) schemes: Vec<Scheme>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum EncoderConfig {
    Lstm(LstmConfig),
    Transformer(TransformerConfig),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TransformerConfig {
    /// How many of the encoder's layers are used, from the bottom, if not all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) layers: Option<usize>,
    /// The maximum segment length, in subwords.
    pub(super) segment: usize,
    pub(super) tuning: Tuning,
    /// Whether training on the CPU quantises the frozen weights to int8.
    /// It is serialised under its released key, which is part of a model's fingerprint.
    #[serde(rename(serialize = "train_in_8_bits"), alias = "train_in_8_bits")]
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) int8_training: bool,
    /// The fraction of words that training masks, so that the encoder relies on their context.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) masked_words: Option<f32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LstmConfig {
    pub(super) width: usize,
    pub(super) character_embedding: usize,
    /// How many filters there are of each of the `filter_widths`.
    pub(super) filters: usize,
    pub(super) filter_widths: Vec<usize>,
    pub(super) input_dropout: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SpanConfig {
    pub(super) candidates: Candidates,
    /// The paper's L.
    pub(super) max_width: usize,
    /// The paper's λ.
    pub(super) per_word: f64,
    /// The hidden layers of the mention scorer, and of the head attention.
    pub(super) layers: Vec<usize>,
    /// The weight of a loss on the mention scores alone, which the paper does not have.
    pub(super) mention_loss: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PairConfig {
    /// The paper's K.
    pub(super) antecedents: usize,
    /// If set, coarse-to-fine pruning keeps this many of those for the fine score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) shortlist: Option<usize>,
    pub(super) layers: Vec<usize>,
    /// If set, spans are projected to this width before they are paired. Their product then no
    /// longer compares words, so the cosine of their attended word vectors joins it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) projection: Option<usize>,
    /// If set, the best links of the shortlist are also scored in threes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) triads: Option<TriadsConfig>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TriadsConfig {
    /// How many of a span's antecedents form triads with it.
    pub(super) antecedents: usize,
    /// Of the shared context and of the decoder.
    pub(super) width: usize,
    /// If false, the same layers see one pair three times, as a control.
    pub(super) shares_context: bool,
}

/// The spans among which a [`SpanRanker`](crate::SpanRanker) looks for links.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Candidates {
    /// Every short span within a sentence, pruned by its mention score.
    All,
    /// The [`rule_mentions`](crate::rule_mentions), unpruned.
    Rules,
    /// The annotated mentions.
    Gold,
}

/// What an ablation can take out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Component {
    Distance,
    Width,
    Speaker,
    Genre,
    HeadAttention,
    Characters,
    FirstVectors,
    SecondVectors,
}

impl SpanRankerConfig {
    /// Where its mentions come from.
    pub fn candidates(&self) -> Candidates {
        self.spans.candidates
    }

    /// The most words in a span that it finds by itself: the paper's L.
    pub fn max_width(&self) -> usize {
        self.spans.max_width
    }

    /// How many spans it keeps for each word: the paper's λ.
    pub fn spans_per_word(&self) -> f64 {
        self.spans.per_word
    }

    pub(crate) fn schemes(&self) -> &[Scheme] {
        &self.schemes
    }

    /// `Some` if its encoder is a transformer, with the number of layers if that is set.
    pub(crate) fn transformer_layers(&self) -> Option<Option<usize>> {
        match &self.encoder {
            EncoderConfig::Lstm(_) => None,
            EncoderConfig::Transformer(transformer) => Some(transformer.layers),
        }
    }

    /// How many of a transformer's layers are used, and how they are fine-tuned.
    pub(crate) fn encoder_tuning(&self) -> Option<(Option<usize>, Tuning)> {
        match &self.encoder {
            EncoderConfig::Lstm(_) => None,
            EncoderConfig::Transformer(transformer) => {
                Some((transformer.layers, transformer.tuning))
            }
        }
    }

    pub(super) fn has(&self, component: Component) -> bool {
        !self.without.contains(&component)
    }

    /// Refuses settings that are out of range, as [`SpanRanker::new`](crate::SpanRanker::new)
    /// would.
    pub fn validate(&self) -> Result<(), Error> {
        let Self { spans, pairs, .. } = self;
        let mut sizes = vec![
            ("pairs.antecedents", pairs.antecedents),
            ("feature_embedding", self.feature_embedding),
            ("training_sentences", self.training_sentences),
        ];
        sizes.extend(pairs.projection.map(|width| ("pairs.projection", width)));
        sizes.extend(pairs.shortlist.map(|count| ("pairs.shortlist", count)));
        sizes.extend(
            pairs
                .triads
                .map(|triads| ("pairs.triads.width", triads.width)),
        );
        self.validate_additions()?;
        match &self.encoder {
            EncoderConfig::Lstm(lstm) => lstm.validate()?,
            EncoderConfig::Transformer(transformer) => transformer.validate()?,
        }
        check_widths("spans.layers", &spans.layers)?;
        check_widths("pairs.layers", &pairs.layers)?;
        check_ranges(&sizes, &[("dropout", self.dropout)])?;
        let inputs = [
            Component::Characters,
            Component::FirstVectors,
            Component::SecondVectors,
        ];
        let (key, rule) = if !(1..=MAX_SPAN_WORDS).contains(&spans.max_width) {
            ("spans.max_width", format!("from 1 to {MAX_SPAN_WORDS}"))
        } else if !(spans.per_word > 0.0 && spans.per_word <= MAX_PER_WORD) {
            (
                "spans.per_word",
                format!("above 0 and at most {MAX_PER_WORD}"),
            )
        } else if !(0.0..f32::INFINITY).contains(&spans.mention_loss) {
            ("spans.mention_loss", "0 or more".into())
        } else if !inputs.into_iter().any(|component| self.has(component)) {
            return Err(no_word_inputs());
        } else {
            return Ok(());
        };
        Err(Error::Config { key, rule })
    }

    fn validate_additions(&self) -> Result<(), Error> {
        let (schemes, triads) = (&self.schemes, self.pairs.triads);
        let (key, rule) = if !schemes.is_empty() && self.transformer_layers().is_none() {
            ("schemes", "left out without a transformer".into())
        } else if (1..schemes.len()).any(|at| schemes[..at].contains(&schemes[at])) {
            ("schemes", "a list in which none is repeated".into())
        } else if triads.is_some() && self.pairs.shortlist.is_none() {
            ("pairs.triads", "left out without a `shortlist`".into())
        } else if triads.is_some_and(|triads| !(2..=MAX_IN_TRIADS).contains(&triads.antecedents)) {
            (
                "pairs.triads.antecedents",
                format!("from 2 to {MAX_IN_TRIADS}"),
            )
        } else {
            return Ok(());
        };
        Err(Error::Config { key, rule })
    }
}

impl LstmConfig {
    fn validate(&self) -> Result<(), Error> {
        check_widths("encoder.lstm.filter_widths", &self.filter_widths)?;
        let sizes = [
            ("encoder.lstm.width", self.width),
            ("encoder.lstm.character_embedding", self.character_embedding),
            ("encoder.lstm.filters", self.filters),
        ];
        check_ranges(
            &sizes,
            &[("encoder.lstm.input_dropout", self.input_dropout)],
        )
    }
}

impl TransformerConfig {
    fn validate(&self) -> Result<(), Error> {
        let mut sizes = Vec::from_iter(self.layers.map(|n| ("encoder.transformer.layers", n)));
        match self.tuning {
            Tuning::Lora { rank, layers, .. } => {
                sizes.push(("encoder.transformer.tuning.lora.rank", rank));
                sizes.extend(layers.map(|n| ("encoder.transformer.tuning.lora.layers", n)));
            }
            Tuning::Top { layers, .. } => {
                sizes.push(("encoder.transformer.tuning.top.layers", layers));
            }
            Tuning::Frozen | Tuning::Whole { .. } => {}
        }
        let masked = (self.masked_words).map(|share| ("encoder.transformer.masked_words", share));
        check_ranges(&sizes, masked.as_slice())?;
        let scale = self.tuning.scale();
        let (key, rule) = if self.segment < MIN_SEGMENT {
            (
                "encoder.transformer.segment",
                format!("at least {MIN_SEGMENT}"),
            )
        } else if !(scale > 0.0 && scale.is_finite()) {
            (
                "encoder.transformer.tuning",
                "given a positive `scale`".into(),
            )
        } else {
            return Ok(());
        };
        Err(Error::Config { key, rule })
    }
}

fn check_widths(key: &'static str, widths: &[usize]) -> Result<(), Error> {
    if !(1..=MAX_LAYERS).contains(&widths.len()) {
        let rule = format!("a list of 1 to {MAX_LAYERS} widths");
        return Err(Error::Config { key, rule });
    }
    check_ranges(
        &Vec::from_iter(widths.iter().map(|&width| (key, width))),
        &[],
    )
}

pub(super) fn no_word_inputs() -> Error {
    Error::Config {
        key: "without",
        rule: "short of taking out the characters and every table of vectors".into(),
    }
}
