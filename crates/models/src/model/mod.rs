//! A network together with all that it needs to read a document.

mod config;
mod files;
mod predictor;
mod reading;
mod scores;
mod weights;

use std::sync::Arc;

use burn::module::Module;
use burn::tensor::{Device, Tensor};
use triad_clustering::{Decoding, Pooling};
use triad_data::{Corpus, Document};
use triad_fetch::Fetcher;

pub use config::ModelConfig;
pub use files::ModelFiles;
pub use predictor::{Inference, Predictor};
pub use reading::{Lesson, Tables};
pub use scores::{ScoredSpan, Scores};

use self::config::Architecture;
use self::files::Manifest;
use self::reading::{Prepared, Reading};
use crate::transformer::{EncoderSource, Pretrained, ReadEncoder};
use crate::{Candidates, Error, Network, Noise, Scheme, SpanRanker};

/// The triad paper trains on a narrower window than this, at which it scores.
const PAPER_WINDOW: usize = 40;

/// A model of any family, as it is trained and saved.
#[derive(Module, Debug)]
pub struct Model {
    network: Family,
    #[module(skip)]
    reading: Arc<Reading>,
    /// With its encoder pinned.
    #[module(skip)]
    config: ModelConfig,
}

#[derive(Module, Debug)]
#[expect(clippy::large_enum_variant, reason = "a model has only one")]
enum Family {
    GivenMentions(Network),
    SpanRanking(SpanRanker),
}

impl Model {
    /// An untrained model for a corpus, of whose documents it will learn from `train`. Its encoder
    /// or its word vectors are downloaded if need be. To train it, give a device with autodiff.
    pub fn new(
        config: &ModelConfig,
        (corpus, train): (&Corpus, &[Document]),
        seed: u64,
        fetcher: &Fetcher,
        device: &Device,
    ) -> Result<Self, Error> {
        config.validate()?;
        let mut config = config.clone();
        if let Some(encoder) = &mut config.encoder {
            *encoder = encoder.pinned(fetcher)?;
        }
        let reading = Reading::new(&config, (corpus, train), fetcher, device)?;
        Self::assemble(config, reading, seed, device)
    }

    /// A saved model, to be trained further. A [`Predictor`] runs one faster.
    pub fn open(files: &ModelFiles, fetcher: &Fetcher, device: &Device) -> Result<Self, Error> {
        Self::open_by(files, fetcher, device, Pretrained::read)
    }

    /// The same under another config, which may differ in all that leaves the weights' meaning
    /// and shapes alone, such as dropout.
    pub fn open_as(
        config: &ModelConfig,
        files: &ModelFiles,
        fetcher: &Fetcher,
        device: &Device,
    ) -> Result<Self, Error> {
        config.validate()?;
        config.require_inputs_of(files.config(), fetcher)?;
        Self::open(&files.with_network_of(config), fetcher, device)
    }

    fn open_by(
        files: &ModelFiles,
        fetcher: &Fetcher,
        device: &Device,
        read: ReadEncoder,
    ) -> Result<Self, Error> {
        let mut tensors = files.tensors()?;
        let Manifest { config, known, .. } = files.manifest();
        let reading = Reading::restore(config, known, &mut tensors, fetcher, device, read)?;
        let mut model = Self::assemble(config.clone(), reading, 0, device)?;
        (model.config.encoder.iter_mut()).try_for_each(EncoderSource::make_absolute)?;
        model.network = tensors.fill(model.network)?;
        Ok(model)
    }

    fn assemble(
        config: ModelConfig,
        reading: Reading,
        seed: u64,
        device: &Device,
    ) -> Result<Self, Error> {
        let network = match &config.network {
            Architecture::GivenMentions(own) => {
                let vocabulary = reading.vocabulary().ok_or(Error::OtherVocabulary)?;
                Family::GivenMentions(Network::new(own, vocabulary, seed, device)?)
            }
            Architecture::SpanRanking(own) => {
                let tables = reading.tables(&[])?;
                let lexicon = reading.lexicon(&tables).ok_or(Error::OtherVocabulary)?;
                Family::SpanRanking(SpanRanker::new(own, &lexicon, seed, device)?)
            }
        };
        Ok(Self {
            network,
            reading: Arc::new(reading),
            config,
        })
    }

    /// Its files, with its weights rounded to 16 bits. `training` says how it was made.
    pub fn files(
        &self,
        decoding: Decoding,
        training: serde_json::Value,
    ) -> Result<ModelFiles, Error> {
        let (known, mut tensors) = self.reading.store();
        tensors.extend(crate::parameters::weights(&self.network));
        let weights = weights::encode(&tensors)?;
        let manifest = Manifest::new(self.config.clone(), known, decoding, training, &weights);
        Ok(ModelFiles::new(manifest, weights))
    }

    /// What it is made of.
    pub fn config(&self) -> &ModelConfig {
        &self.config
    }

    /// The word vectors of some documents, if it reads any, for their [`lesson`](Self::lesson)s.
    pub fn tables(&self, documents: &[Document]) -> Result<Tables<'_>, Error> {
        self.reading.tables(documents)
    }

    /// Prepares a document once for every pass over it.
    pub fn lesson<'a>(
        &self,
        document: &Document,
        tables: &'a Tables<'_>,
    ) -> Result<Lesson<'a>, Error> {
        self.reading.lesson(document, tables)
    }

    /// The same, for a document in one of its [`schemes`](ModelConfig::schemes), or in the first.
    pub fn lesson_in<'a>(
        &self,
        scheme: Option<Scheme>,
        document: &Document,
        tables: &'a Tables<'_>,
    ) -> Result<Lesson<'a>, Error> {
        let place = scheme.map_or(Ok(0), |own| own.among(self.config.schemes()))?;
        let mut lesson = self.lesson(document, tables)?;
        if let Prepared::Text(text) = &mut lesson.0 {
            text.scheme = place;
        }
        Ok(lesson)
    }

    /// The number of training steps that a lesson takes.
    pub fn steps(&self, lesson: &Lesson<'_>) -> usize {
        match (&self.network, &lesson.0) {
            (Family::GivenMentions(own), Prepared::Example(example)) => own.steps(example),
            (Family::SpanRanking(own), Prepared::Text(text)) => own.steps(text),
            _ => 0,
        }
    }

    /// The loss on one of the [`steps`](Self::steps) of some lessons, if it has anything to teach.
    pub fn batch_loss(
        &self,
        lessons: &[&Lesson<'_>],
        step: usize,
        noise: &mut Noise,
    ) -> Result<Option<Tensor<1>>, Error> {
        let lessons = lessons.iter();
        match &self.network {
            Family::GivenMentions(own) => {
                let examples: Result<Vec<_>, _> = lessons.map(|own| own.example()).collect();
                own.batch_loss(&examples?, step, noise)
            }
            Family::SpanRanking(own) => {
                let texts: Result<Vec<_>, _> = lessons.map(|own| own.text()).collect();
                own.batch_loss(&texts?, step, noise)
            }
        }
    }

    /// Scores the links among the mentions that it finds, or among the annotated ones if it cannot
    /// find any.
    pub fn score(&self, lesson: &Lesson<'_>) -> Result<Scores, Error> {
        Ok(match &self.network {
            Family::SpanRanking(own) if self.finds_mentions() => {
                Scores::of_found(own.rank_any_length(lesson.text()?)?)
            }
            Family::SpanRanking(own) => {
                let ranking = own.rank(lesson.text()?)?;
                Scores::of_given(ranking.spans, ranking.affinities, true)
            }
            Family::GivenMentions(own) => {
                let (example, config) = (lesson.example()?, own.config());
                let window = config.window.get().max(PAPER_WINDOW);
                let affinities = own.affinities(example, window, Pooling::Mean)?;
                Scores::of_given(example.mentions().to_vec(), affinities, config.ranks())
            }
        })
    }

    /// False for a dyad or a triad, which only links mentions that it is given.
    pub fn finds_mentions(&self) -> bool {
        (self.config.network.span_ranker()).is_some_and(|own| own.candidates() != Candidates::Gold)
    }
}
