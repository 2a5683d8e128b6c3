//! The same search for both networks, and what their context words do to them.

use anyhow::Result;
use triad_data::Split;

use super::statistics::{Estimate, grid, mean, seed_count};
use super::{Answer, StudyReport};
use crate::config::study::{NETWORKS, Pair};
use crate::report::page::Block::{self, Heading, Paragraph};
use crate::report::tables::signed;
use crate::store::Record;

const TRIAL_COLUMNS: [&str; 8] = [
    "Trial",
    "Seeds",
    "Epoch",
    "Dev",
    "Change on dev",
    "Last epoch",
    "Training documents",
    "Training loss",
];

const OVERFITTING: &str = "Where dropping them improves the fit to the training documents too, the \
    context only made the task harder to learn. Where it makes that fit worse and dev better, that \
    suggests overfitting. A training loss is that of the last epoch.";
const FULL_SIZE: [&str; 2] = ["triad-40", "triad-no-context-words"];

impl StudyReport<'_> {
    pub(super) fn search_answer(&self) -> Result<Option<Answer>> {
        let Some(best) = self.study.best.as_ref().filter(|&best| self.has([best])) else {
            return Ok(None);
        };
        let mut blocks = vec![
            Heading("The winners, on test".into()),
            self.gains(&[&self.study.base, best], Split::Test)?,
            Paragraph(format!(
                "{} Each network's winner is its best trial on dev with the first seed: for the \
                 dyad, {}; for the triad, {}. Of the trials, only the base and the winners are \
                 scored on test.",
                self.base_setting(),
                self.winner(best, 0),
                self.winner(best, 1),
            )),
        ];
        for (index, network) in NETWORKS.into_iter().enumerate() {
            blocks.extend([
                Heading(format!("The {network}'s trials")),
                self.trials(index)?,
            ]);
        }
        blocks.push(Paragraph(
            "Every run stops at its best epoch on dev, and the last epoch's score is beside it. The \
             training documents are a sample of those that the run learned from, scored as dev is. \
             Epochs and the training columns are those of the first seed."
                .into(),
        ));

        blocks.extend([
            Heading("Context words in the smaller networks".into()),
            Paragraph(self.training_fit()?),
        ]);
        blocks.extend(self.full_size_context()?);
        blocks.push(Paragraph(OVERFITTING.into()));
        Ok(Some(Answer {
            findings: vec![
                format!(
                    "With smaller networks, after the same search for both, {}.",
                    self.leader(best, Split::Test)?
                ),
                self.context_finding()?,
            ],
            blocks,
            figure: None,
        }))
    }

    /// A smaller network without context words, and with them.
    fn context_systems(&self, network: usize) -> [String; 2] {
        [&Pair::named("context-0", ""), &self.study.base].map(|pair| pair.systems[network].clone())
    }

    fn context_finding(&self) -> Result<String> {
        let [dyad, triad] = [0, 1].map(|network| {
            let [bare, base] = self.context_systems(network);
            self.difference(&bare, &base, Split::Dev)
        });
        let (dyad, triad) = (dyad?, triad?);
        let seeds = dyad.seeds.min(triad.seeds);
        let mut finding = format!(
            "Without context words, the smaller dyad changes by {dyad} and the smaller triad by \
             {triad} on dev, with {}. So the gain changes by {}.",
            seed_count(seeds),
            self.change(&Pair::named("context-0", ""), &self.study.base, seeds)?
        );
        if let Some((effect, _)) = self.full_size_effect()? {
            finding += &format!(" Table 3's triad changes by {effect}.");
        }
        Ok(finding)
    }

    /// If context words did harm by overfitting, dropping them would not help on training documents.
    fn training_fit(&self) -> Result<String> {
        let documents = self.sources.inputs.corpus.split(Split::Dev).len();
        let [dyad, triad] = [0, 1].map(|network| {
            let systems = self.context_systems(network);
            let [bare, base] = systems.each_ref().map(|system| {
                let records = self.records(system).into_iter().take(self.seeds(&systems));
                let seen = records.map(|record| Ok(record.diagnostics(documents)?.training_conll));
                seen.collect::<Result<Vec<_>>>().map(mean)
            });
            anyhow::Ok(signed(bare? - base?))
        });
        Ok(format!(
            "On their own training documents, dropping the context words changes the dyad by {} \
             and the triad by {}.",
            dyad?, triad?
        ))
    }

    /// The ablation's change on dev, and the training losses with context words and without.
    fn full_size_effect(&self) -> Result<Option<(Estimate, [f64; 2])>> {
        let systems = FULL_SIZE.map(String::from);
        if self.seeds(&systems) == 0 {
            return Ok(None);
        }
        let effect = self.difference(&systems[1], &systems[0], Split::Dev)?;
        let losses = FULL_SIZE.map(|system| {
            let records = self.records(system).into_iter().take(effect.seeds);
            mean(records.map(last_loss))
        });
        Ok(Some((effect, losses)))
    }

    fn full_size_context(&self) -> Result<Vec<Block>> {
        let Some((effect, losses)) = self.full_size_effect()? else {
            return Ok(Vec::new());
        };
        let row = |(system, loss): (&str, f64)| {
            vec![
                system.into(),
                effect.seeds.to_string(),
                self.score_cell(system, Split::Dev, effect.seeds),
                format!("{loss:.3}"),
            ]
        };
        let rows = FULL_SIZE.into_iter().zip(losses).map(row).collect();
        Ok(vec![
            Heading("Context words in Table 3's triad".into()),
            grid(&["System", "Seeds", "Dev", "Training loss"], rows),
        ])
    }

    /// The description of a network's best trial.
    fn winner(&self, best: &Pair, network: usize) -> &str {
        let model = |pair: &Pair| &self.study.catalogue.systems[&pair.systems[network]].model;
        let trial = self
            .study
            .search
            .iter()
            .find(|trial| model(trial) == model(best));
        trial.map_or("", |trial| &trial.description)
    }

    fn trials(&self, network: usize) -> Result<Block> {
        let base = &self.study.base.systems[network];
        let documents = self.sources.inputs.corpus.split(Split::Dev).len();
        let mut rows = Vec::new();
        for trial in &self.study.search {
            let system = &trial.systems[network];
            let (record, change) = (
                self.records(system)[0],
                self.difference(system, base, Split::Dev)?,
            );
            let epochs = &record.curve.epochs;
            rows.push(vec![
                trial.description.clone(),
                change.seeds.to_string(),
                format!("{} of {}", record.curve.chosen, epochs.len()),
                self.score_cell(system, Split::Dev, change.seeds),
                if system == base {
                    String::new()
                } else {
                    change.to_string()
                },
                format!("{:.2}", epochs[epochs.len() - 1].dev),
                format!("{:.2}", record.diagnostics(documents)?.training_conll),
                format!("{:.3}", last_loss(record)),
            ]);
        }
        Ok(grid(&TRIAL_COLUMNS, rows))
    }
}

fn last_loss(record: &Record) -> f64 {
    record.curve.epochs.last().map_or(0.0, |epoch| epoch.loss)
}
