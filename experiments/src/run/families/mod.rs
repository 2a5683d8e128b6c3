//! The one place that knows how each family of models is fed, trained and run.

mod weights;

use std::path::Path;

use anyhow::{Context, Result};
use rayon::prelude::*;
use triad_clustering::Scale;
use triad_data::{Document, Span, Split};
use triad_models::{
    Backend, Candidates, Error, Example, Lexicon, Network, SpanRanker, Text, Vocabulary,
};
use triad_training::{GivenMentions, OwnMentions, Trainer};

use self::weights::Training;
pub(crate) use self::weights::Weights;
use super::decoding::{Scored, choose};
use super::inputs::Inputs;
use crate::config::{Architecture, Model, System};
use crate::store::RunSpec;
use crate::store::predictions::Prediction;

/// The same documents as each family reads them.
#[derive(Clone, Copy)]
pub(crate) struct Documents<'a> {
    pub(crate) examples: &'a [Example<'a>],
    /// Empty unless a span ranker is to run.
    pub(crate) texts: &'a [Text<'a>],
}

/// The corpus as the networks see it, prepared once for all runs.
pub(crate) struct Prepared<'a> {
    pub(crate) inputs: &'a Inputs,
    pub(crate) vocabulary: Vocabulary,
    pub(crate) lexicon: Lexicon<'a>,
    examples: [Vec<Example<'a>>; 3],
    texts: [Vec<Text<'a>>; 3],
    marks_singletons: bool,
}

impl<'a> Prepared<'a> {
    pub(crate) fn new(inputs: &'a Inputs) -> Result<Self, Error> {
        let (corpus, vectors) = (&inputs.corpus, &inputs.vectors);
        let (train, second) = (corpus.split(Split::Train), inputs.second_vectors.as_ref());
        let vocabulary = Vocabulary::new(train, vectors);
        let lexicon = Lexicon::new(train, vectors, second);
        let [train, dev, test] = Split::ALL.map(|split| {
            let example = |document| Example::new(document, &vocabulary, vectors);
            corpus
                .split(split)
                .iter()
                .map(example)
                .collect::<Result<_, _>>()
        });
        let runs_span_ranker = second.is_some();
        let texts = Split::ALL.map(|split| {
            let documents = corpus.split(split).iter().filter(|_| runs_span_ranker);
            documents
                .map(|document| Text::new(document, &lexicon))
                .collect()
        });
        Ok(Self {
            inputs,
            examples: [train?, dev?, test?],
            texts,
            vocabulary,
            lexicon,
            marks_singletons: inputs.corpus.marks_singletons(),
        })
    }

    pub(crate) fn documents(&self, split: Split) -> Documents<'_> {
        Documents {
            examples: &self.examples[split as usize],
            texts: &self.texts[split as usize],
        }
    }

    pub(crate) fn first_weights(&self, network: &Architecture, seed: u64) -> Result<Weights> {
        let device = self.inputs.device()?.autodiff();
        Ok(match network {
            Architecture::GivenMentions(config) => {
                Network::new(config, &self.vocabulary, seed, &device)?.into()
            }
            Architecture::SpanRanking(config) => {
                SpanRanker::new(config, &self.lexicon, seed, &device)?.into()
            }
        })
    }

    /// Gives `work` the run as it stands in its checkpoint.
    pub(crate) fn with_trainer<T>(
        &self,
        spec: &RunSpec,
        checkpoint: &Path,
        work: impl FnOnce(Box<dyn Training + '_>) -> Result<T>,
    ) -> Result<T> {
        let dev_score = |weights: Weights| {
            let scores = self.score(&weights, self.documents(Split::Dev), &spec.chooser)?;
            let dev = self.inputs.corpus.split(Split::Dev);
            Ok(choose(dev, &scores, spec.chooser.decoding)?.score)
        };
        let run = (&spec.config, spec.seed, checkpoint);
        self.with_trainer_on(self.documents(Split::Train), run, &dev_score, work)
    }

    /// The same, on any documents and with any score to choose the epoch by.
    pub(crate) fn with_trainer_on<T>(
        &self,
        documents: Documents<'_>,
        (model, seed, checkpoint): (&Model, u64, &Path),
        dev_score: &dyn Fn(Weights) -> Result<f64, Error>,
        work: impl FnOnce(Box<dyn Training + '_>) -> Result<T>,
    ) -> Result<T> {
        let schedule = &model.schedule;
        match self.first_weights(&model.network, seed)? {
            Weights::GivenMentions(network) => {
                let task = GivenMentions::new(documents.examples, |n| dev_score(n.clone().into()));
                work(Box::new(Trainer::new(
                    &task, network, schedule, seed, checkpoint,
                )?))
            }
            Weights::SpanRanking(mut networks) => {
                let task = OwnMentions::new(documents.texts, |n| dev_score(n.clone().into()));
                let network = networks.remove(0);
                work(Box::new(Trainer::new(
                    &task, network, schedule, seed, checkpoint,
                )?))
            }
        }
    }

    /// Each document with its annotated mentions, or with the network's own.
    pub(crate) fn score(
        &self,
        weights: &Weights,
        documents: Documents<'_>,
        system: &System,
    ) -> Result<Vec<Scored>, Error> {
        match weights {
            Weights::GivenMentions(network) => self.link(network, documents.examples, system),
            Weights::SpanRanking(networks) => self.each(documents.texts, |text| {
                let ranking = SpanRanker::rank_together(networks, text)?;
                let is_given = networks[0].config().candidates() == Candidates::Gold;
                let stands = |&score: &f32| is_given || (self.marks_singletons && score > 0.0);
                Ok(Scored {
                    stands_alone: ranking.mention_scores.iter().map(stands).collect(),
                    mentions: ranking.spans,
                    affinities: ranking.affinities,
                    scale: Scale::LogOdds,
                })
            }),
        }
    }

    /// The same with the mentions that another system `found`, and with no tags or trees.
    pub(crate) fn score_found(
        &self,
        weights: &Weights,
        (split, found): (Split, &[Prediction]),
        system: &System,
    ) -> Result<Vec<Scored>> {
        let Weights::GivenMentions(network) = weights else {
            anyhow::bail!("a span ranker takes no other system's mentions");
        };
        let mut examples = Vec::new();
        for (document, found) in self.inputs.corpus.split(split).iter().zip(found) {
            let document = with_mentions(document, found).context(found.doc_key.clone())?;
            examples.push(Example::new(
                &document,
                &self.vocabulary,
                &self.inputs.vectors,
            )?);
        }
        let mut scores = self.link(network, &examples, system)?;
        (scores.iter_mut()).for_each(|scored| scored.stands_alone.fill(self.marks_singletons));
        Ok(scores)
    }

    /// Every given mention is in the response, linked or not, as in the triad paper.
    fn link(
        &self,
        network: &Network,
        examples: &[Example<'_>],
        system: &System,
    ) -> Result<Vec<Scored>, Error> {
        let window = system.window.unwrap_or(network.config().window).get();
        let ranks = network.config().ranks();
        self.each(examples, |example| {
            Ok(Scored {
                mentions: example.mentions().to_vec(),
                affinities: network.affinities(example, window, system.pooling)?,
                scale: if ranks {
                    Scale::LogOdds
                } else {
                    Scale::Probability
                },
                stands_alone: vec![true; example.mentions().len()],
            })
        })
    }

    /// Side by side, but for libtorch, which has threads of its own.
    pub(crate) fn each<D: Sync, T: Send>(
        &self,
        documents: &[D],
        work: impl Fn(&D) -> Result<T, Error> + Sync + Send,
    ) -> Result<Vec<T>, Error> {
        match self.inputs.backend {
            Backend::Torch => documents.iter().map(work).collect(),
            _ => documents.par_iter().map(work).collect(),
        }
    }
}

/// A document's words, speakers and genre, with each found mention as an entity of its own.
fn with_mentions(document: &Document, found: &Prediction) -> Result<Document> {
    let mut builder = Document::builder(document.id());
    for sentence in document.sentences() {
        builder = builder.sentence(&document.words()[sentence.range()]);
    }
    if let Some(speakers) = document.speakers() {
        builder = builder.speakers(speakers.iter().map(Option::as_deref));
    }
    if let Some(genre) = document.genre() {
        builder = builder.genre(genre);
    }
    for &[first, last] in found.predicted_clusters.iter().flatten() {
        anyhow::ensure!(first <= last, "a mention ends before it starts");
        builder = builder.entity([Span::inclusive(first, last)]);
    }
    Ok(builder.build()?)
}
