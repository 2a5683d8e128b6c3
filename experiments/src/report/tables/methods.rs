//! What a reader must know of how a table's rows were made.

use std::collections::BTreeMap;

use anyhow::Result;
use toml::{Table as Settings, Value};
use triad_data::{Document, Split};

use super::Table;
use super::definitions::{Group, SPAN_RANKING};
use crate::config::{Catalogue, Mentions, Profile};
use crate::report::page::Block;
use crate::run::Inputs;

/// How the runs were made, and any reason to doubt them.
pub(crate) fn opening(setup: &str, inputs: &Inputs) -> Vec<Block> {
    let mut caveats = inputs.fallbacks.clone();
    if inputs.is_sample() {
        caveats.push("Scores on the sample corpus say nothing about real text.".into());
    }
    let caveats = (!caveats.is_empty()).then(|| caveats.join(" "));
    let paragraphs = [setup.to_owned()].into_iter().chain(caveats);
    paragraphs.map(Block::Paragraph).collect()
}

impl Table<'_> {
    pub(super) fn conditions(&self) -> String {
        let corpus = &self.inputs.corpus;
        let test = corpus.split(Split::Test);
        let entities: Vec<_> = test.iter().flat_map(Document::clusters).collect();
        let singletons = entities.iter().filter(|entity| entity.len() == 1).count();
        let verb = if singletons == 1 { "has" } else { "have" };
        let mut sentences = vec![format!(
            "The key has {} entities, of which {singletons} {verb} one mention.",
            entities.len()
        )];
        if singletons * 100 <= entities.len() {
            sentences.push("So being given a mention also reveals that it corefers.".into());
        }
        sentences.push("Every given mention is in the response, linked or not.".into());
        sentences.push(self.tags().into());
        sentences.push(self.credit());
        sentences.join(" ").trim_end().to_owned()
    }

    pub(super) fn credit(&self) -> String {
        let corpus = &self.inputs.corpus;
        let notes = corpus
            .notes()
            .iter()
            .map(String::as_str)
            .chain(corpus.credit());
        Vec::from_iter(notes.map(|note| format!("{}.", note.trim_end_matches('.')))).join(" ")
    }

    fn tags(&self) -> &'static str {
        let documents = || self.inputs.documents();
        match documents()
            .filter(|document| document.tags().is_some())
            .count()
        {
            0 => "The corpus has no tags.",
            tagged if tagged == documents().count() => {
                "The dyad and the triad see the corpus's tags."
            }
            _ => "Only some documents have tags, which can lower the scores.",
        }
    }

    pub(super) fn systems(&self) -> String {
        let config = self.catalogue.config_of("triad-plus");
        let members = config
            .and_then(|config| config.network.polyad())
            .map_or(1, |network| network.members);
        let ensemble = if members > 1 {
            format!(", and each is an ensemble of {members}")
        } else {
            String::new()
        };
        format!(
            "Rows such as triad-40 follow the paper, and the number is the window. A -tuned row \
             has the same weights, with the linkage and cut chosen on dev. The -plus rows depart \
             from the paper: they rank antecedents, with other sizes and schedules and with \
             rule-based features{ensemble}. Their decoding may penalise leaving a mention unlinked."
        )
    }

    /// How the rows on predicted mentions were made.
    pub(super) fn predicted_systems(&self) -> String {
        let mut sentences = Vec::new();
        if self.row("dyad-40-predicted").is_some() {
            sentences.push(
                "Span ranking finds its own mentions, with no POS tags or parse trees. A -predicted row links \
                 the mentions in span-ranking's entities, with a network that was trained on gold \
                 mentions and without tags."
                    .to_owned(),
            );
        }
        if self.definition.shows_shipped() {
            sentences.push(
                "The rows fast and accurate are the shipped models, which are scored as they are and \
                 not trained here. They rank spans on pretrained encoders, and learned from the \
                 training splits of OntoGUM, LitBank and GAP, less the genres that may not be used \
                 commercially. Both were then trained further on model-labelled text, by \
                 distillation. Only these two models get the English rules, which join the \
                 mentions of a name, enforce agreement, and use speakers to constrain first- and \
                 second-person pronouns. A -no-rules row is the same model and threshold without \
                 them, and is the one to compare with the other rows."
                    .into(),
            );
        }
        let ensemble = self.row("span-ranking-ensemble");
        if let Some(members) = ensemble.and_then(|row| self.runs.members(row.system)) {
            sentences.push(format!("The ensemble has the networks of {members} seeds."));
        }
        sentences.push(self.singletons().into());
        sentences.push("These rows are not comparable with those on gold mentions.".into());
        sentences.join(" ")
    }

    pub(super) fn singletons(&self) -> &'static str {
        if self.inputs.corpus.marks_singletons() {
            "The corpus marks singletons, so a span that span ranking links to nothing stays in its \
             response if it is likelier than not to be a mention. A row that links those mentions \
             keeps them all."
        } else {
            "The corpus marks no singletons, so a predicted mention that is linked to nothing is \
             dropped."
        }
    }

    pub(super) fn has_cosine(&self) -> bool {
        let config = self.catalogue.config_of(SPAN_RANKING);
        config.is_some_and(|config| config.setting(&["pairs", "projection"]).is_some())
    }

    /// What the user's variants say of themselves, and any that is run without its tags.
    pub(super) fn added(&self) -> Option<Block> {
        let has_tags = self
            .inputs
            .documents()
            .any(|document| document.tags().is_some());
        let mut sentences = Vec::new();
        for row in self.measured.iter().filter(|row| row.group == Group::Added) {
            let (system, change) = (row.system, self.change(row));
            if !change.is_empty() {
                sentences.push(format!("{system}: {}.", change.trim_end_matches('.')));
            }
            let reads_tags = self
                .catalogue
                .config_of(system)
                .is_some_and(|config| config.reads_tags());
            if has_tags && reads_tags && row.mentions == Mentions::Predicted {
                sentences.push(format!(
                    "{system} is run without the tags that it was trained with."
                ));
            }
        }
        (!sentences.is_empty())
            .then(|| Block::Paragraph(format!("Added rows. {}", sentences.join(" "))))
    }

    /// How the span ranker that was trained is not the paper's.
    pub(super) fn span_departures(&self) -> Result<String> {
        let [ours, published] =
            [self.catalogue, &Catalogue::load(Profile::Paper)?].map(|catalogue| {
                let mut settings = BTreeMap::new();
                let model = Settings::try_from(&catalogue.models[SPAN_RANKING])?;
                flatten("", &model, &mut settings);
                anyhow::Ok(settings)
            });
        let (ours, published) = (ours?, published?);
        let mut keys: Vec<&String> = ours.keys().chain(published.keys()).collect();
        keys.sort_unstable();
        keys.dedup();
        keys.retain(|&key| ours.get(key) != published.get(key));
        let difference = |&key: &&String| {
            let [ours, published] = [&ours, &published].map(|s| s.get(key).map_or("none", |v| v));
            let key = key
                .trim_start_matches("network.")
                .trim_start_matches("schedule.");
            format!("{key} {ours} ({published})")
        };
        let mut text = "Span ranking's main departures from Lee et al. are an auxiliary mention \
                        loss, and a link threshold that is tuned on dev."
            .to_owned();
        if self.has_cosine() {
            text += " Spans are projected before they are paired, and to make up for it a pair also \
                     gets the cosine similarity of its two heads' frozen word vectors.";
        }
        if !keys.is_empty() {
            let differences = Vec::from_iter(keys.iter().map(difference)).join("; ");
            text += &format!(" These settings differ from the paper profile's: {differences}.");
        }
        Ok(text)
    }
}

fn flatten(prefix: &str, settings: &Settings, flat: &mut BTreeMap<String, String>) {
    for (key, value) in settings {
        match value {
            Value::Table(inner) => flatten(&format!("{prefix}{key}."), inner, flat),
            // Many were `f32`, whose last digits are noise once widened.
            Value::Float(x) => drop(flat.insert(format!("{prefix}{key}"), (*x as f32).to_string())),
            _ => drop(flat.insert(format!("{prefix}{key}"), value.to_string())),
        }
    }
}
