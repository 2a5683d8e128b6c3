//! The end-to-end model of Lee, He, Lewis and Zettlemoyer (EMNLP 2017).
//!
//! Words are encoded, every short span gets a mention score, the best are kept, and each of those
//! chooses an earlier one or none.

mod antecedents;
mod batch;
mod characters;
mod coarse;
mod config;
mod contextual;
mod encoder;
mod features;
mod inference;
mod input;
mod pairs;
mod prune;
mod scorer;
mod segmentation;
mod spans;
#[cfg(test)]
mod tests;
mod triads;
mod type_head;
mod windows;

use burn::module::Module;
use burn::tensor::{DType, Device, Tensor};

pub use config::{Candidates, SpanRankerConfig};
pub(crate) use inference::MIN_SPANS;
pub use inference::Ranking;
pub(crate) use input::CharacterVocabulary;
pub use input::{SpanRankerInput, SpanRankerVocabulary};
pub use type_head::TypeHead;
pub(crate) use windows::{Readout, SparseRanking, WindowOptions};

use self::antecedents::{AntecedentScorer, InputSizes, Links};
use self::batch::{Candidate, SpanBatch};
use self::config::Component;
use self::contextual::ContextualEncoder;
use self::encoder::Encoder;
use self::pairs::Block;
use self::spans::{EncodedWords, SpanEncoder};
use crate::encoder::Cache;
use crate::encoder::int8::Instructions;
use crate::nn::even_ranges;
use crate::nn::layers::{Init, rows, values};
use crate::nn::losses::{binary_loss, marginal_loss};
use crate::nn::parameters;
use crate::nn::rng::{Mode, SeededRng};
use crate::{Error, Parameter};

/// A network that finds its own mentions and links them, from words alone.
#[derive(Module, Debug)]
pub struct SpanRanker {
    encoder: Encoder,
    spans: SpanEncoder,
    antecedents: AntecedentScorer,
    #[module(skip)]
    config: SpanRankerConfig,
    #[module(skip)]
    vocabulary: u64,
}

impl SpanRanker {
    /// Changes whenever the same config and seed would give another result, so that a cache of
    /// runs can tell that it is stale.
    pub const VERSION: u32 = 1;

    /// A network whose initial weights depend on the `seed` alone. To train it, give a device with
    /// autodiff.
    pub fn new(
        config: &SpanRankerConfig,
        vocabulary: &SpanRankerVocabulary<'_>,
        seed: u64,
        device: &Device,
    ) -> Result<Self, Error> {
        config.validate()?;
        let rng = SeededRng::new(&[seed]);
        let init = &mut Init { rng, device };
        let (encoder, words) = Encoder::new(config, vocabulary, init)?;
        let (spans, span) = SpanEncoder::new(config, words, init);
        let inputs = InputSizes {
            span,
            has_heads: config.has(Component::HeadAttention) && words.fixed > 0,
            genres: vocabulary.genres().numbers(),
        };
        Ok(Self {
            encoder,
            spans,
            antecedents: AntecedentScorer::new(config, &inputs, init),
            config: config.clone(),
            vocabulary: vocabulary.identity,
        })
    }

    /// What it is made of.
    pub fn config(&self) -> &SpanRankerConfig {
        &self.config
    }

    /// The number of training steps that a document takes: one for each chunk of its sentences.
    pub fn steps(&self, input: &SpanRankerInput<'_>) -> usize {
        even_ranges(input.sentences.len(), self.config.training_sentences).count()
    }

    /// The loss, with dropout, on one of the [`steps`](Self::steps) of some documents, or `None` if
    /// that has nothing to learn from. It is summed over the chunks and divided by the spans that
    /// they keep. Documents that take fewer steps are left out.
    pub fn batch_loss(
        &self,
        inputs: &[&SpanRankerInput<'_>],
        step: usize,
        rng: &mut SeededRng,
    ) -> Result<Option<Tensor<1>>, Error> {
        inputs
            .iter()
            .try_for_each(|input| self.check_vocabulary(input))?;
        let batch = SpanBatch::new(inputs.iter().filter_map(|&input| {
            let mut chunks = even_ranges(input.sentences.len(), self.config.training_sentences);
            Some((input, chunks.nth(step)?))
        }));
        let kind = self.config.candidates();
        let candidates = batch.candidates(kind, self.config.max_width())?;
        if candidates.is_empty() {
            return Ok(None);
        }
        let mode = &mut Mode::Training(rng);
        let encoded = self.encode_words(&batch, mode);
        let scores = self.spans.mention_scores(&encoded, &candidates, mode);
        let kept = self.keep(kind, 0, &batch, &candidates, || {
            // A partial annotation has only a few mentions to learn from, so pruning must keep
            // them.
            let is_forced = |span| batch.input(span).is_partial && batch.is_labelled(span);
            let both = candidates.iter().zip(values(scores.clone()));
            (both.map(|(span, score)| if is_forced(span) { f32::MAX } else { score })).collect()
        });
        let spans: Vec<Candidate> = kept.iter().map(|&at| candidates[at]).collect();
        let blocks = Block::all(&spans, self.config.pairs.antecedents);
        let links = self.antecedents.forward(
            &batch,
            &spans,
            &blocks,
            self.antecedents
                .project(self.spans.represent(&encoded, &spans)),
            rows(scores.clone(), kept),
            mode,
        );
        let of_links = links.and_then(|links| link_loss(links, &batch, &spans));

        let weight = self.config.spans.mention_loss;
        let is_known = |span| !batch.input(span).lacks_singletons || batch.entity(span).is_some();
        let labelled = (0..candidates.len())
            .filter(|&at| batch.is_labelled(&candidates[at]) && is_known(&candidates[at]));
        let labelled = Vec::from_iter(labelled);
        let has_mention_loss = weight > 0.0 && kind != Candidates::Gold && !labelled.is_empty();
        let of_mentions = has_mention_loss.then(|| {
            let scores = match labelled.len() == candidates.len() {
                true => scores,
                false => rows(scores, labelled.iter().copied()),
            };
            let labels = (labelled.iter().map(|&at| &candidates[at]))
                .map(|span| batch.input(span).has_mention(span.span));
            binary_loss(scores, labels) * (weight * labelled.len() as f32 / spans.len() as f32)
        });
        Ok((of_links.into_iter().chain(of_mentions)).reduce(|one, other| one + other))
    }

    /// Every weight.
    pub fn weights(&self) -> Vec<Parameter> {
        parameters::weights(self)
    }

    /// The gradient of a [`batch_loss`](Self::batch_loss), for the weights that it depends on.
    pub fn gradients(&self, loss: Tensor<1>) -> Vec<Parameter> {
        parameters::gradients(self, loss)
    }

    /// Merges the encoder's adapters for inference, after which the network can no longer be
    /// trained or saved. With a `cache` it also quantises the encoder to int8. Returns the
    /// vocabulary to go with it, so that the encoder's old weights can be freed.
    pub(crate) fn merge(
        &mut self,
        cache: Option<Cache<'_>>,
    ) -> Result<Option<SpanRankerVocabulary<'static>>, Error> {
        let Encoder::Transformer(ContextualEncoder { transformer, .. }) = &mut self.encoder else {
            return Ok(None);
        };
        match cache {
            Some(cache) => transformer.quantise(&cache, Instructions::chosen()?)?,
            None => transformer.merge(),
        }
        Ok(Some(SpanRankerVocabulary::of_encoder(
            transformer.pretrained.clone(),
        )))
    }

    /// Moves a transformer's layers to another device, for inference.
    pub(crate) fn offload(&mut self, device: &Device, precision: DType) -> std::io::Result<()> {
        match &mut self.encoder {
            Encoder::Transformer(encoder) => encoder.transformer.offload(device, precision),
            Encoder::Lstm(_) => Ok(()),
        }
    }

    /// Also prunes the antecedents whose coarse scores are far below the best.
    pub(crate) fn prune_antecedents(&mut self) {
        // A triad's score depends on its low-scoring pairs too.
        let prunes = self.antecedents.triads.is_none();
        (self.antecedents.coarse.iter_mut()).for_each(|coarse| coarse.prunes_by_margin = prunes);
    }

    fn check_vocabulary(&self, input: &SpanRankerInput<'_>) -> Result<(), Error> {
        (input.vocabulary == self.vocabulary && input.scheme < self.config.schemes.len().max(1))
            .then_some(())
            .ok_or(Error::OtherVocabulary)
    }

    fn encode_words(&self, batch: &SpanBatch<'_>, mode: &mut Mode<'_>) -> EncodedWords {
        let words = (self.encoder).forward(batch, &self.spans.end.device(), mode);
        self.spans.encode_words(words, batch.words, mode)
    }

    /// The indices of the candidates that survive pruning. Scores are read back only if they decide
    /// that.
    fn keep(
        &self,
        kind: Candidates,
        at_least: usize,
        batch: &SpanBatch<'_>,
        candidates: &[Candidate],
        scores: impl FnOnce() -> Vec<f32>,
    ) -> Vec<usize> {
        match kind {
            Candidates::All => {
                batch.prune(candidates, &scores(), self.config.spans.per_word, at_least)
            }
            Candidates::Rules | Candidates::Gold => (0..candidates.len()).collect(),
        }
    }
}

/// The marginal likelihood. The dummy antecedent is correct for a span that is not a mention, and
/// for one whose gold antecedents were all pruned or are too far. An unlabelled span is neither an
/// anaphor nor an antecedent.
fn link_loss(links: Links, batch: &SpanBatch<'_>, spans: &[Candidate]) -> Option<Tensor<1>> {
    let entities = &Vec::from_iter(spans.iter().map(|span| batch.entity(span)));
    let are_labelled = &Vec::from_iter(spans.iter().map(|span| batch.is_labelled(span)));
    let (pairs, mut targets, mut first_row, mut most) = (&links.pairs, Vec::new(), 0, 0);
    for (target, &entity) in entities.iter().enumerate() {
        let rows = first_row..pairs.partition_point(|&[_, later]| later <= target);
        (first_row, most) = (rows.end, most.max(rows.len()));
        let rows = rows.filter(|&row| are_labelled[pairs[row][0]]);
        let choices =
            rows.map(move |row| (row, entity.is_some() && entities[pairs[row][0]] == entity));
        targets.extend(are_labelled[target].then_some(choices));
    }
    if targets.is_empty() {
        return None;
    }
    let loss = marginal_loss(links.margins, targets.into_iter(), most);
    let coarse = links
        .coarse
        .and_then(|coarse| link_loss(*coarse, batch, spans));
    Some(coarse.into_iter().fold(loss, |one, other| one + other))
}
