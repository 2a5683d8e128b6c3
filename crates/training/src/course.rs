//! The task of a whole model: its lessons, and its CoNLL F1 on dev.

use burn::tensor::Tensor;
use rayon::prelude::*;
use triad_clustering::Decoding;
use triad_data::{Document, Span};
use triad_models::{Lesson, Model, Noise, ScoredSpan, Tables};
use triad_scoring::{Counts, score};

use crate::material::Material;
use crate::task::mean;
use crate::variation::Variation;
use crate::{Error, Task};

/// To the trainer, each step on an addition is one more document, after the corpus's own.
pub(crate) struct Course<'a> {
    pub(crate) own: &'a Material,
    /// Its documents as they stand.
    pub(crate) train: Vec<Lesson<'a>>,
    pub(crate) tables: &'a Tables<'a>,
    /// For each of an epoch's further steps, the material, and how many documents it draws.
    pub(crate) additions: Vec<(&'a Material, usize)>,
    pub(crate) variation: Variation,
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

    /// The loss on one step of the corpus's own documents.
    fn own_loss(
        &self,
        model: &Model,
        documents: &[usize],
        step: usize,
        noise: &mut Noise,
    ) -> Result<Option<Tensor<1>>, Error> {
        let vary = |&at: &usize| {
            let varied = self.variation.of(&self.own.documents[at], noise)?;
            (varied.map(|own| self.own.lesson(model, (at, &own), self.tables))).transpose()
        };
        let varied: Vec<_> = documents.iter().map(vary).collect::<Result<_, _>>()?;
        let lessons = documents.iter().zip(&varied);
        let lessons = lessons.map(|(&at, varied)| varied.as_ref().unwrap_or(&self.train[at]));
        Ok(model.batch_loss(&Vec::from_iter(lessons), step, noise)?)
    }

    /// The loss on some stretch of so many documents, all drawn at random.
    fn drawn_loss(
        &self,
        model: &Model,
        (material, count): (&Material, usize),
        noise: &mut Noise,
    ) -> Result<Option<Tensor<1>>, Error> {
        let mut lessons = Vec::new();
        for at in (noise.permutation(material.documents.len()).into_iter()).take(count) {
            let document = &material.documents[at];
            let varied = self.variation.of(document, noise)?;
            let document = varied.as_ref().unwrap_or(document);
            lessons.push(material.lesson(model, (at, document), self.tables)?);
        }
        let steps = lessons
            .iter()
            .map(|own| model.steps(own))
            .fold(1, usize::max);
        let step = noise.below(steps);
        Ok(model.batch_loss(&Vec::from_iter(&lessons), step, noise)?)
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
        self.train.len() + self.additions.len()
    }

    fn steps(&self, model: &Model, document: usize) -> usize {
        self.train.get(document).map_or(1, |own| model.steps(own))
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
        let (own, added): (Vec<_>, Vec<_>) =
            documents.iter().partition(|&&at| at < self.train.len());
        let mut losses = Vec::new();
        if !own.is_empty() {
            losses.extend(self.own_loss(model, &own, step, noise)?);
        }
        for at in added.into_iter().filter(|_| step == 0) {
            let addition = self.additions[at - self.train.len()];
            losses.extend(self.drawn_loss(model, addition, noise)?);
        }
        Ok(mean(losses))
    }

    fn dev_score(&self, model: &Model) -> Result<f64, Error> {
        Ok(self.choose(model)?.1)
    }
}
