//! The same search for both networks, and what their context words do to them.

use anyhow::Result;
use triad_data::Split;

use super::statistics::{grid, mean, seed_count};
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
    context only made the task harder to learn. Where it makes that fit \
    worse and dev better, the network had overfitted them.";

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

        blocks.extend(self.full_size_context()?);
        Ok(Some(Answer {
            findings: vec![
                format!(
                    "After the same search for both, {}.",
                    self.leader(best, Split::Test)?
                ),
                self.context_finding()?,
            ],
            blocks,
            figure: None,
        }))
    }

    /// If context words did harm by overfitting, dropping them would not help on training documents.
    fn context_finding(&self) -> Result<String> {
        let documents = self.sources.inputs.corpus.split(Split::Dev).len();
        let [dyad, triad] = [0, 1].map(|network| {
            let [bare, base] = [&Pair::named("context-0", ""), &self.study.base]
                .map(|pair| pair.systems[network].clone());
            let seen = |system| {
                let diagnostics = self.records(system)[0].diagnostics(documents);
                diagnostics.map(|diagnostics| diagnostics.training_conll)
            };
            let on_dev = self.difference(&bare, &base, Split::Dev)?;
            anyhow::Ok((on_dev, signed(seen(&bare)? - seen(&base)?)))
        });
        let ((dyad, dyad_seen), (triad, triad_seen)) = (dyad?, triad?);
        Ok(format!(
            "Dropping the context words changes the smaller dyad by {dyad} and the triad by {triad} \
             on dev, with {}. On their own training documents it changes them by {dyad_seen} and \
             {triad_seen}.",
            seed_count(dyad.seeds.min(triad.seeds))
        ))
    }

    /// The ablation without context words, if it has a run.
    fn full_size_context(&self) -> Result<Vec<Block>> {
        let systems = ["triad-40", "triad-no-context-words"].map(String::from);
        if self.seeds(&systems) == 0 {
            return Ok(Vec::new());
        }
        let effect = self.difference(&systems[1], &systems[0], Split::Dev)?;
        let row = |system: &String| {
            let records = self.records(system).into_iter().take(effect.seeds);
            vec![
                system.clone(),
                self.score_cell(system, Split::Dev, effect.seeds),
                format!("{:.3}", mean(records.map(last_loss))),
            ]
        };
        let rows = systems.iter().map(row).collect();
        Ok(vec![
            Heading("Context words in Table 3's triad".into()),
            grid(&["System", "Dev", "Training loss"], rows),
            Paragraph(format!(
                "Without context words it changes by {effect} on dev, with {}. {OVERFITTING}",
                seed_count(effect.seeds)
            )),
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
