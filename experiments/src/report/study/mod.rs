//! The study's pages: a summary, and a page for each question.
//!
//! Their sentences are made from the numbers, so they hold on any corpus and with any profile.

mod baseline;
mod mechanism;
mod merging;
mod search;
mod seeds;
mod size;
mod statistics;
mod summary;

use std::path::Path;

use anyhow::{Result, ensure};
use triad_data::Split;

use super::figures::{Figure, Sources};
use super::page::{Block, Page};
use super::tables;
use crate::config::Target;
use crate::config::study::{Pair, Study};
use crate::store::{Files, StudyRuns};

const METHOD: &str = "Scores are CoNLL F1 with gold mentions, as the mean over seeds ± their standard \
    deviation. Unless a row says otherwise, decoding is the paper's, at window 40. The gain is the \
    triad's score minus the dyad's. Intervals are 95% paired bootstraps over documents and seeds. \
    With one seed they cover only the documents, and with few they are still somewhat narrow. So a \
    difference with fewer than three seeds is unconfirmed.";

/// The name and the title of each question's page, in the order of the answers.
#[rustfmt::skip]
const QUESTIONS: [(&str, &str); 6] = [
    ("seeds", "Does Table 3 hold over seeds?"),
    ("search", "Does the same search for both change the result?"),
    ("merging", "How much of the paper's gain could come from its dyad merging too much?"),
    ("baseline", "How much of the gain comes from treating the networks differently?"),
    ("size", "Does the gain appear with more data?"),
    ("mechanism", "Are a triad's scores more consistent?"),
];

/// The summary and the questions' pages, within a corpus's folder.
pub(super) fn pages() -> impl Iterator<Item = String> {
    let questions = QUESTIONS.map(|(name, _)| format!("{}/{name}.md", StudyRuns::FOLDER));
    [format!("{}.md", Target::Study)]
        .into_iter()
        .chain(questions)
}

pub(crate) struct StudyReport<'a> {
    pub(crate) study: &'a Study,
    pub(crate) own: &'a StudyRuns,
    /// With the runs that the tables share.
    pub(crate) sources: Sources<'a>,
}

/// The page of one question.
struct Answer {
    /// These are in the summary too.
    findings: Vec<String>,
    blocks: Vec<Block>,
    figure: Option<Figure>,
}

impl StudyReport<'_> {
    /// Adds the records and the pages, and returns the summary's Markdown.
    pub(crate) fn add_files(&self, files: &mut Files) -> Result<String> {
        self.own.add_files(files)?;
        let (findings, links) = self.add_answers(files)?;
        let mut tested = self.tested();
        tested.extend(self.cut_as_published()?);
        let tested = Vec::from_iter(&tested);
        ensure!(!tested.is_empty(), "no part of the study has its records");
        let blocks = vec![
            Block::Heading("On test".into()),
            self.gains(&tested, Split::Test)?,
            Block::Paragraph(self.base_setting()),
        ];
        let title = "Why the triad's gain does not show";
        let page = self.page(title, findings, blocks).markdown();
        let figure = self.summary_figure(&tested)?.add_files(files);
        let path = |extension| format!("{}.{extension}", Target::Study).into();
        files.insert(path("md"), (page.clone() + &figure + &links).into());
        files.insert(path("csv"), self.csv()?);
        Ok(page)
    }

    /// The pairs that have scores on test.
    fn tested(&self) -> Vec<Pair> {
        let (study, headline) = (self.study, seeds::headline());
        let pairs = [&headline, &study.base, &study.authors, &study.control];
        let pairs = pairs.into_iter().chain(&study.best);
        pairs.filter(|&pair| self.has([pair])).cloned().collect()
    }

    /// Adds the page of each question that has its runs. Returns all findings, and the links.
    fn add_answers(&self, files: &mut Files) -> Result<(Vec<String>, String)> {
        let answers = [
            self.seeds_answer()?,
            self.search_answer()?,
            self.merging_answer()?,
            self.baseline_answer()?,
            self.size_answer()?,
            self.mechanism_answer()?,
        ];
        let (mut findings, mut links) = (Vec::new(), String::from("\n## The questions\n\n"));
        if answers[0].is_none() && self.has([&seeds::headline()]) {
            findings.push(self.headline_finding()?);
        }
        let (folder, mut within, mut open) = (StudyRuns::FOLDER, Files::new(), Vec::new());
        for ((name, title), answer) in QUESTIONS.into_iter().zip(answers) {
            let Some(answer) = answer else {
                open.push(title);
                continue;
            };
            findings.extend(answer.findings.clone());
            links += &format!("- [{title}]({folder}/{name}.md)\n");
            let figure = answer.figure.map(|figure| figure.add_files(&mut within));
            let page = self.page(title, answer.findings, answer.blocks);
            let markdown = page.markdown() + &figure.unwrap_or_default();
            within.insert(format!("{name}.md").into(), markdown.into());
        }
        for (path, file) in within {
            files.insert(Path::new(folder).join(path), file);
        }
        if !open.is_empty() {
            findings.push(format!("Open, for lack of runs: {}", open.join(" ")));
        }
        Ok((findings, links))
    }

    /// How the study's own runs differ from Table 3's.
    fn base_setting(&self) -> String {
        let [base, full] = [&*self.study.base.systems[0], "dyad-40"].map(|system| {
            let config = self.study.catalogue.config_of(system)?;
            let width = config.setting(&["mention", "word_lstm"])?;
            Some(format!(
                "a word BiLSTM of {width}, {} epochs and a first learning rate of {}",
                config.schedule.epochs, config.schedule.learning_rates[0]
            ))
        });
        format!(
            "The study's own runs start from a base with {}. Table 3's have {}.",
            base.unwrap_or_default(),
            full.unwrap_or_default()
        )
    }

    fn page(&self, title: &str, findings: Vec<String>, body: Vec<Block>) -> Page {
        let mut blocks = tables::opening(self.sources.setup, self.sources.inputs);
        blocks.push(Block::List(findings));
        blocks.extend(body);
        blocks.extend([
            Block::Heading("How to read it".into()),
            Block::Paragraph(METHOD.into()),
        ]);
        Page {
            label: "Study".into(),
            title: title.into(),
            blocks,
        }
    }
}
