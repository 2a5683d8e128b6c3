//! The task of a whole model: its lessons, and its CoNLL F1 on dev.

use burn::tensor::Tensor;
use rayon::prelude::*;
use triad_clustering::Decoding;
use triad_data::{Document, Span};
use triad_models::{Lesson, Model, Noise, ScoredSpan};
use triad_scoring::{Counts, score};

use crate::{Error, Task};

pub(crate) struct Course<'a> {
    pub(crate) train: Vec<Lesson<'a>>,
    pub(crate) dev: Vec<(&'a Document, Lesson<'a>)>,
    /// Whether a response holds the mentions that are linked to nothing.
    pub(crate) keeps_singletons: bool,
    /// Off for libtorch, which has threads of its own, and for a GPU.
    pub(crate) is_parallel: bool,
}

impl Course<'_> {
    /// The first of the decodings that are best on dev, and its score.
    pub(crate) fn choose(&self, model: &Model) -> Result<(Decoding, f64), Error> {
        let decodings = model.config().search().candidates();
        let counts = |(document, lesson): &(&Document, Lesson<'_>)| {
            let (key, scores) = (document.clusters(), model.score(lesson)?);
            let responses = scores.entities(&decodings);
            (responses.map(|response| Ok(score(&key, &self.spans(response?))))).collect()
        };
        let counts: Result<Vec<Vec<Counts>>, Error> = match self.is_parallel {
            true => self.dev.par_iter().map(counts).collect(),
            false => self.dev.iter().map(counts).collect(),
        };
        let counts = counts?;
        let scored = decodings.iter().enumerate().map(|(at, &decoding)| {
            let total: Counts = counts.iter().map(|document| &document[at]).sum();
            (decoding, total.conll())
        });
        let best = scored.reduce(|best, next| if next.1 > best.1 { next } else { best });
        Ok(best.expect("every search has a candidate"))
    }

    fn spans(&self, mut entities: Vec<Vec<ScoredSpan>>) -> Vec<Vec<Span>> {
        entities.retain(|entity| self.keeps_singletons || entity.len() > 1);
        let spans = |entity: &Vec<ScoredSpan>| entity.iter().map(|mention| mention.span).collect();
        entities.iter().map(spans).collect()
    }
}

impl Task for Course<'_> {
    type Model = Model;
    type Error = Error;

    fn documents(&self) -> usize {
        self.train.len()
    }

    fn steps(&self, model: &Model, document: usize) -> usize {
        model.steps(&self.train[document])
    }

    fn loss(
        &self,
        model: &Model,
        document: usize,
        step: usize,
        noise: &mut Noise,
    ) -> Result<Option<Tensor<1>>, Error> {
        self.batch_loss(model, &[document], step, noise)
    }

    fn batch_loss(
        &self,
        model: &Model,
        documents: &[usize],
        step: usize,
        noise: &mut Noise,
    ) -> Result<Option<Tensor<1>>, Error> {
        let lessons: Vec<_> = documents.iter().map(|&at| &self.train[at]).collect();
        Ok(model.batch_loss(&lessons, step, noise)?)
    }

    fn dev_score(&self, model: &Model) -> Result<f64, Error> {
        Ok(self.choose(model)?.1)
    }
}
