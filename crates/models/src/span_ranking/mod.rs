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
mod cuts;
mod encoder;
mod features;
mod inference;
mod input;
mod pairs;
mod prune;
mod scorer;
mod spans;
#[cfg(test)]
mod tests;
mod triads;
mod windows;

use burn::module::Module;
use burn::tensor::{Device, Tensor};

pub use config::{Candidates, SpanRankerConfig};
pub(crate) use inference::MIN_SPANS;
pub use inference::Ranking;
pub(crate) use input::Alphabet;
pub use input::{SpanRankerInput, SpanRankerVocabulary};
pub(crate) use windows::Plan;

use self::antecedents::{AntecedentScorer, Inputs, Links};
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

    /// A network whose first weights depend on the `seed` alone. To train it, give a device with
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
        let inputs = Inputs {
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

    /// The number of training steps that a text takes: one for each stretch of its sentences.
    pub fn steps(&self, text: &SpanRankerInput<'_>) -> usize {
        even_ranges(text.sentences.len(), self.config.training_sentences).count()
    }

    /// The loss, with dropout, on one of the [`steps`](Self::steps) of some texts, or `None` if
    /// that has nothing to learn from. It is summed over the stretches and divided by the spans
    /// that they keep. Texts that take fewer steps are left out.
    pub fn batch_loss(
        &self,
        texts: &[&SpanRankerInput<'_>],
        step: usize,
        rng: &mut SeededRng,
    ) -> Result<Option<Tensor<1>>, Error> {
        texts.iter().try_for_each(|text| self.admit(text))?;
        let batch = SpanBatch::new(texts.iter().filter_map(|&text| {
            let mut chunks = even_ranges(text.sentences.len(), self.config.training_sentences);
            Some((text, chunks.nth(step)?))
        }));
        let kind = self.config.candidates();
        let candidates = batch.candidates(kind, self.config.max_width())?;
        if candidates.is_empty() {
            return Ok(None);
        }
        let mode = &mut Mode::Training(rng);
        let encoded = self.read(&batch, mode);
        let scores = self.spans.mention_scores(&encoded, &candidates, mode);
        let kept = self.keep((kind, 0), &batch, &candidates, || {
            // The few mentions that a partial annotation has are all that it can teach.
            let is_sure = |own| batch.text(own).is_partial && batch.knows(own);
            let both = candidates.iter().zip(values(scores.clone()));
            (both.map(|(own, score)| if is_sure(own) { f32::MAX } else { score })).collect()
        });
        let spans: Vec<Candidate> = kept.iter().map(|&at| candidates[at]).collect();
        let blocks = Block::all(&spans, self.config.pairs.antecedents);
        let links = self.antecedents.forward(
            (&batch, &spans, &blocks),
            self.antecedents
                .project(self.spans.represent(&encoded, &spans)),
            rows(scores.clone(), kept),
            mode,
        );
        let of_links = links.and_then(|links| link_loss(links, &batch, &spans));

        let weight = self.config.spans.mention_loss;
        let known = (0..candidates.len()).filter(|&at| batch.knows(&candidates[at]));
        let known = Vec::from_iter(known);
        let is_taught = weight > 0.0 && kind != Candidates::Gold && !known.is_empty();
        let of_mentions = is_taught.then(|| {
            let scores = match known.len() == candidates.len() {
                true => scores,
                false => rows(scores, known.iter().copied()),
            };
            let answers = (known.iter().map(|&at| &candidates[at]))
                .map(|span| batch.text(span).has_mention(span.span));
            binary_loss(scores, answers) * (weight * known.len() as f32 / spans.len() as f32)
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

    /// The same function with fewer products, which can no longer be trained or saved. With a
    /// `cache` they are in 8 bits. Returns the lexicon to go with it, so that the encoder's old
    /// weights can be freed.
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

    /// Leaves off its shortlists the pairs that the full score would hardly ever save.
    pub(crate) fn prune_antecedents(&mut self) {
        // A triad's score depends on its hopeless members too.
        let skips = self.antecedents.triads.is_none();
        (self.antecedents.coarse.iter_mut()).for_each(|own| own.skips_hopeless = skips);
    }

    fn admit(&self, text: &SpanRankerInput<'_>) -> Result<(), Error> {
        (text.vocabulary == self.vocabulary && text.scheme < self.config.schemes.len().max(1))
            .then_some(())
            .ok_or(Error::OtherVocabulary)
    }

    fn read(&self, batch: &SpanBatch<'_>, mode: &mut Mode<'_>) -> EncodedWords {
        let words = (self.encoder).forward(batch, &self.spans.end.device(), mode);
        self.spans.read(words, batch.words, mode)
    }

    /// The indices of the candidates that go on. Scores are read back only if they decide that.
    fn keep(
        &self,
        (kind, at_least): (Candidates, usize),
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

/// The marginal likelihood. No antecedent is right for a span that is no mention, and for one
/// whose true antecedents were all pruned or are too far. A span of which the annotation says
/// nothing neither chooses nor is a choice.
fn link_loss(links: Links, batch: &SpanBatch<'_>, spans: &[Candidate]) -> Option<Tensor<1>> {
    let entities = &Vec::from_iter(spans.iter().map(|span| batch.entity(span)));
    let are_known = &Vec::from_iter(spans.iter().map(|span| batch.knows(span)));
    let (pairs, mut targets, mut first_row, mut most) = (&links.pairs, Vec::new(), 0, 0);
    for (target, &own) in entities.iter().enumerate() {
        let rows = first_row..pairs.partition_point(|&[_, later]| later <= target);
        (first_row, most) = (rows.end, most.max(rows.len()));
        let rows = rows.filter(|&row| are_known[pairs[row][0]]);
        let choices = rows.map(move |row| (row, own.is_some() && entities[pairs[row][0]] == own));
        targets.extend(are_known[target].then_some(choices));
    }
    if targets.is_empty() {
        return None;
    }
    let loss = marginal_loss(links.margins, targets.into_iter(), most);
    let coarse = links.coarse.and_then(|own| link_loss(*own, batch, spans));
    Some(coarse.into_iter().fold(loss, |one, other| one + other))
}
