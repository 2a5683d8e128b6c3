//! What a network is made of. The dyad, the triad and their `-plus` forms differ only here.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::ops::Not;

use serde::{Deserialize, Serialize};

use crate::Error;
use crate::nn::layers::Init;
use crate::nn::triad::TriadHead;
use crate::nn::validation::check_ranges;

/// The parts and sizes of a [`PolyadNetwork`](crate::PolyadNetwork). Read one from TOML or JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct PolyadConfig {
    /// The greatest distance, in mentions, between two that are trained together.
    pub window: NonZeroUsize,
    /// The size of the ensemble. Its members are initialised differently, and their scores pooled.
    #[serde(default = "one")]
    pub members: usize,
    pub(crate) mention: MentionConfig,
    pub(crate) pair: PairConfig,
    /// Without it the network is a dyad.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) triad: Option<TriadConfig>,
    /// Without it the network classifies links, as in the paper.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) ranking: Option<RankingConfig>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub(crate) without: BTreeSet<Component>,
    /// If set, a dyad's training step keeps at most this many negative pairs for each link.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) negatives_per_link: Option<NonZeroUsize>,
    /// If set, a training step resolves at most this many mentions of a document.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) mentions_per_step: Option<NonZeroUsize>,
}

/// What an ablation can take out of the paper's networks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Component {
    SharedContext,
    Tags,
    Speaker,
    Distance,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MentionConfig {
    /// Words read on each side of the mention.
    pub(crate) context_words: usize,
    /// Words read of the mention itself.
    pub(crate) max_words: usize,
    pub(crate) word_lstm: usize,
    pub(crate) tag_embedding: usize,
    pub(crate) tag_lstm: usize,
    pub(crate) input_dropout: f32,
    pub(crate) tune_vectors: bool,
    /// Whether a BiLSTM's output is the maximum over all its states, and not its final states.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(crate) max_pooling: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PairConfig {
    pub(crate) layers: [usize; 2],
    pub(crate) dropout: f32,
    /// Whether the second layer has tanh, and not ReLU.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(crate) tanh: bool,
    /// Whether the distance is given as it is, and not as its logarithm.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(crate) raw_distance: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TriadConfig {
    pub(crate) context: usize,
    pub(crate) decoder: usize,
    /// When classifying links: of the gaps between a triad's neighbouring mentions, all but one
    /// are at most this wide.
    /// When ranking: this many third mentions are taken from each end of a pair.
    pub(crate) nearest: usize,
    /// The mentions that are decided together: 3, or 4 for tetrads.
    #[serde(default = "three", skip_serializing_if = "is_three")]
    pub(crate) size: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RankingConfig {
    pub(crate) mention_width: usize,
    /// How many of a mention's best antecedents a triad scores again.
    pub(crate) shortlist: usize,
}

fn one() -> usize {
    1
}

fn three() -> usize {
    3
}

fn is_three(size: &usize) -> bool {
    *size == 3
}

impl TriadConfig {
    /// The pairs among its mentions.
    pub(crate) fn sides(&self) -> usize {
        self.size * (self.size - 1) / 2
    }
}

impl PolyadConfig {
    /// Whether the network ranks antecedents. If not, it classifies links.
    pub fn ranks(&self) -> bool {
        self.ranking.is_some()
    }

    pub(crate) fn has(&self, component: Component) -> bool {
        !self.without.contains(&component)
    }

    /// A head of these sizes that scores the first `scored` of a polyad's pairs.
    pub(super) fn triad_head(
        &self,
        triad: &TriadConfig,
        scored: usize,
        init: &mut Init<'_>,
    ) -> TriadHead {
        let [_, pair] = self.pair.layers;
        let context = self.has(Component::SharedContext).then_some(triad.context);
        TriadHead::new(
            [pair, triad.decoder],
            context,
            [triad.sides(), scored],
            init,
        )
    }

    /// Refuses settings that are out of range, as [`PolyadNetwork::new`](crate::PolyadNetwork::new)
    /// would.
    pub fn validate(&self) -> Result<(), Error> {
        let Self { mention, pair, .. } = self;
        let mut sizes = vec![
            ("members", self.members),
            ("mention.max_words", mention.max_words),
            ("mention.word_lstm", mention.word_lstm),
            ("mention.tag_embedding", mention.tag_embedding),
            ("mention.tag_lstm", mention.tag_lstm),
            ("pair.layers", pair.layers[0]),
            ("pair.layers", pair.layers[1]),
        ];
        let rates = [
            ("mention.input_dropout", mention.input_dropout),
            ("pair.dropout", pair.dropout),
        ];
        if let Some(triad) = &self.triad {
            sizes.push(("triad.context", triad.context));
            sizes.push(("triad.decoder", triad.decoder));
            sizes.push(("triad.nearest", triad.nearest));
        }
        if let Some(ranking) = &self.ranking {
            sizes.push(("ranking.mention_width", ranking.mention_width));
            sizes.push(("ranking.shortlist", ranking.shortlist));
        }
        check_ranges(&sizes, &rates)?;
        let size = self.triad.as_ref().map_or(2, |triad| triad.size);
        let (key, rule) = if self.triad.is_some() && !(3..=4).contains(&size) {
            ("triad.size", "3 or 4")
        } else if self.window.get() < size - 1 {
            ("window", "at least 2 for a triad, and 3 for a tetrad")
        } else if self.ranks() && size == 4 {
            ("triad.size", "3 in a network that ranks")
        } else if self.ranks() && !self.without.is_empty() {
            ("without", "empty in a network that ranks")
        } else if self.ranks() && mention.max_pooling {
            ("mention.max_pooling", "false in a network that ranks")
        } else if self.ranks() && pair.raw_distance {
            ("pair.raw_distance", "false in a network that ranks")
        } else if self.negatives_per_link.is_some() && (self.ranks() || self.triad.is_some()) {
            (
                "negatives_per_link",
                "set only in a dyad that does not rank",
            )
        } else if self.triad.is_none() && !self.has(Component::SharedContext) {
            (
                "without",
                "free of `shared-context` in a dyad, which has none",
            )
        } else {
            return Ok(());
        };
        let rule = rule.into();
        Err(Error::Config { key, rule })
    }
}
