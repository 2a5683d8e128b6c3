//! Who may speak or be addressed in each quotation, and the evidence for each.

use std::ops::Range;

use triad_data::english::Pronoun;

use super::cast::Cast;
use super::chain::{Candidate, Party, Step};
use super::dialogue::{Dialogue, Gap, Reference, Turn};
use super::features::{Change, Evidence};

/// How many of the narration's mentions before a quotation are read, and how many after it.
const MENTIONS: [usize; 2] = [40, 10];
/// How many of their entities are candidates for that alone.
const ENTITIES: [usize; 2] = [6, 2];
/// How many quotations on either side have their tags read.
const NEARBY_TURNS: usize = 8;
/// With its marks, a statement in the news seldom has fewer words.
const STATEMENT_WORDS: usize = 9;
/// The work for a quotation grows with the square of this.
const MAX_CANDIDATES: usize = 14;

/// A run of quotations, with the narration around them.
struct Conversation<'a> {
    dialogue: &'a Dialogue,
    cast: &'a Cast,
    turns: &'a [usize],
    /// The mentions of those who may speak.
    narration: Vec<&'a Reference>,
    /// For each turn.
    vocatives: Vec<Vec<&'a Reference>>,
    addresses_someone: Vec<bool>,
}

/// The candidates for one quotation: an entity, the span of its most telling mention, and evidence.
#[derive(Default)]
struct Found(Vec<(usize, usize, Evidence)>);

/// A step for each of the `turns`, which have one parent.
pub(super) fn steps(dialogue: &Dialogue, cast: &Cast, turns: &[usize]) -> Vec<Step> {
    let may_speak = |one: &&Reference| cast.profiles[cast.entity_of[one.at]].may_speak();
    let narration = match dialogue.turns[turns[0]].parent {
        Some(parent) => Vec::from_iter(dialogue.quoted(parent).filter(may_speak)),
        None => Vec::from_iter(
            (dialogue.references.iter().filter(|one| one.turn.is_none())).filter(may_speak),
        ),
    };
    let vocatives = |&turn: &usize| {
        let vocatives = dialogue.quoted(turn).filter(|one| one.is_vocative);
        Vec::from_iter(vocatives.take(MAX_CANDIDATES))
    };
    let addresses_someone = |&turn: &usize| {
        let addresses = |one: &Reference| one.is_vocative || one.pronoun == Some(Pronoun::You);
        dialogue.turns[turn].is_question || dialogue.quoted(turn).any(addresses)
    };
    let conversation = Conversation {
        dialogue,
        cast,
        turns,
        narration,
        vocatives: turns.iter().map(vocatives).collect(),
        addresses_someone: turns.iter().map(addresses_someone).collect(),
    };
    (0..turns.len())
        .map(|place| conversation.step(place))
        .collect()
}

impl Found {
    /// Makes the entity of a span a candidate, if there is room.
    fn add(&mut self, cast: &Cast, at: usize, note: impl FnOnce(&mut Evidence)) {
        let entity = cast.entity_of[at];
        if self.0.len() < MAX_CANDIDATES && self.get(cast, at).is_none() {
            let evidence = Evidence {
                profile: Some(cast.profiles[entity]),
                ..Evidence::default()
            };
            self.0.push((entity, at, evidence));
        }
        self.get(cast, at).map(note);
    }

    fn get(&mut self, cast: &Cast, at: usize) -> Option<&mut Evidence> {
        let found = self.0.iter_mut().find(|one| one.0 == cast.entity_of[at]);
        found.map(|(_, _, evidence)| evidence)
    }
}

impl Conversation<'_> {
    fn turn(&self, place: usize) -> &Turn {
        &self.dialogue.turns[self.turns[place]]
    }

    fn around(&self, place: usize, reach: usize) -> Range<usize> {
        place.saturating_sub(reach)..self.turns.len().min(place + reach + 1)
    }

    fn step(&self, place: usize) -> Step {
        let (turn, mut found) = (self.turn(place), Found::default());
        self.read_tag(turn, &mut found);
        self.read_subjects(turn, &mut found);
        self.read_vocatives(place, &mut found);
        self.read_narration(place, &mut found);
        self.read_quoted(place, &mut found);
        let unknown = [0, 1].map(|number| Candidate {
            party: Party::Unknown(number),
            mention: None,
            features: Evidence::default().features(),
        });
        let known = found.0.iter().map(|(entity, at, evidence)| Candidate {
            party: Party::Entity(*entity),
            mention: Some(*at),
            features: evidence.features(),
        });
        let change = place.checked_sub(1).map(|previous| Change {
            gap: match turn.gap {
                Gap::None | Gap::Tag if self.goes_on(place) => Gap::Resumption,
                gap => gap,
            },
            follows_question: self.turn(previous).is_question,
        });
        Step {
            candidates: unknown.into_iter().chain(known).collect(),
            change: change.map(|change| change.features()).unwrap_or_default(),
            is_public: self.is_public(place),
        }
    }

    /// In the news, a statement without a tag goes on from the one before. LitBank cannot teach
    /// that. Statements are long, and few have a question, a vocative or a "you".
    fn goes_on(&self, place: usize) -> bool {
        let nearby = &self.addresses_someone[self.around(place, NEARBY_TURNS)];
        let is_long = |place: usize| self.turn(place).span.len() >= STATEMENT_WORDS;
        self.turn(place).tag.is_none()
            && is_long(place - 1)
            && is_long(place)
            && !self.turn(place - 1).is_question
            && 5 * nearby.iter().filter(|&&one| one).count() <= nearby.len()
    }

    /// A long statement, said to nobody, with no question or vocative anywhere near it.
    fn is_public(&self, place: usize) -> bool {
        let is_personal = |other: usize| {
            let turn = self.turn(other);
            turn.is_question || !self.vocatives[other].is_empty()
        };
        let turn = self.turn(place);
        turn.span.len() >= 2 * STATEMENT_WORDS
            && turn.tag.is_none_or(|tag| tag.addressee.is_none())
            && !self.around(place, NEARBY_TURNS).any(is_personal)
    }

    fn read_tag(&self, turn: &Turn, found: &mut Found) {
        let Some(tag) = turn.tag else { return };
        found.add(self.cast, tag.subject, |evidence| {
            evidence.is_tag_subject = tag.is_explicit;
            evidence.is_loose_tag_subject = !tag.is_explicit;
        });
        let may_listen = |&at: &usize| self.cast.profiles[self.cast.entity_of[at]].may_speak();
        if let Some(at) = tag.addressee.filter(may_listen) {
            found.add(self.cast, at, |evidence| evidence.is_tag_addressee = true);
        }
    }

    /// The narration's mentions that start in some words.
    fn narration_in(&self, words: Range<usize>) -> &[&Reference] {
        let first_from = |at| self.narration.partition_point(|one| one.span.start() < at);
        &self.narration[first_from(words.start)..first_from(words.end.max(words.start))]
    }

    fn read_subjects(&self, turn: &Turn, found: &mut Found) {
        // The subject of the first of these sentences that has one, or of the last.
        let first = |words: Range<usize>| {
            let mut mentions = self.narration_in(words).iter().take(MENTIONS[1]);
            mentions
                .find(|one| one.is_subject && !one.is_silent)
                .map(|one| one.at)
        };
        let last = |words: Range<usize>| {
            let mentions = self.narration_in(words).iter().rev().take(MENTIONS[0]);
            let mut subjects = mentions
                .filter(|one| one.is_subject && !one.is_silent)
                .peekable();
            let sentence = subjects.peek()?.sentence;
            (subjects.take_while(|one| one.sentence == sentence).last()).map(|one| one.at)
        };
        let (span, room, sentence) = (turn.span, &turn.room, &turn.sentence);
        let own = turn.paragraph.as_ref().unwrap_or(sentence);
        let after = span.end()..own.end.min(room.end);
        let next = sentence.end..turn.paragraph.as_ref().map_or(room.end, |_| after.end);
        let mut add = |at: Option<usize>, note: fn(&mut Evidence)| {
            at.into_iter().for_each(|at| found.add(self.cast, at, note));
        };
        let before = last(own.start.max(room.start)..span.start());
        add(before, |evidence| evidence.is_subject_before = true);
        add(first(after), |evidence| evidence.is_subject_after = true);
        let previous = room.start..sentence.start;
        add(last(previous.clone()), |evidence| {
            evidence.is_previous_subject = true
        });
        add(first(next), |evidence| evidence.is_next_subject = true);
        let previous = self.narration_in(previous);
        for one in previous.iter().rev().take(ENTITIES[0]) {
            if previous
                .last()
                .is_some_and(|last| last.sentence == one.sentence)
            {
                add(Some(one.at), |evidence| {
                    evidence.is_in_previous_sentence = true
                });
            }
        }
    }

    fn read_vocatives(&self, place: usize, found: &mut Found) {
        // An entity that is only ever "my dear" tells nobody who is meant.
        let is_known = |one: &&&Reference| {
            let profile = self.cast.profiles[self.cast.entity_of[one.at]];
            profile.names + profile.narrated > 0
        };
        for other in self.around(place, 2) {
            for one in self.vocatives[other].iter().filter(is_known) {
                found.add(self.cast, one.at, |evidence| {
                    evidence.is_vocative |= other == place;
                    evidence.is_previous_vocative |= other + 1 == place;
                    evidence.is_next_vocative |= other == place + 1;
                });
            }
        }
    }

    fn read_narration(&self, place: usize, found: &mut Found) {
        let (cast, span) = (self.cast, self.turn(place).span);
        let split = self
            .narration
            .partition_point(|one| one.span.start() < span.start());
        let (before, after) = self.narration.split_at(split);
        let before = Vec::from_iter(before.iter().copied().rev().take(MENTIONS[0]));
        let after = &after[..after.len().min(MENTIONS[1])];
        let [recent, coming] = [&before[..], after].map(|mentions| self.distinct(mentions));
        let mut nearby = Vec::from_iter(self.around(place, NEARBY_TURNS).filter(|&at| at != place));
        nearby.sort_by_key(|other| other.abs_diff(place));
        let subjects = nearby
            .iter()
            .filter_map(|&other| Some(self.turn(other).tag?.subject));
        let nearest = (recent.iter().take(ENTITIES[0])).chain(coming.iter().take(ENTITIES[1]));
        nearest.for_each(|one| found.add(cast, one.at, |_| {}));
        subjects.for_each(|at| found.add(cast, at, |evidence| evidence.nearby_tags += 1));
        for (rank, one) in recent.iter().enumerate() {
            if let Some(evidence) = found.get(cast, one.at) {
                evidence.rank_before = Some(rank);
                evidence.distance = Some(span.start() - one.span.start());
            }
        }
        for (rank, one) in coming.iter().enumerate() {
            if let Some(evidence) = found.get(cast, one.at) {
                evidence.rank_after = Some(rank);
            }
        }
        let room = &self.turn(place).room;
        for one in (before.first().into_iter().chain(after.first())).filter(|one| one.is_silent) {
            if let Some(evidence) = found.get(cast, one.at) {
                evidence.is_silent |= room.contains(&one.span.start());
            }
        }
        for one in before.iter().filter(|one| one.is_subject) {
            if let Some(evidence) = found.get(cast, one.at) {
                evidence.times_subject += 1;
            }
        }
    }

    /// The first of the `mentions` of each entity.
    fn distinct<'a>(&self, mentions: &[&'a Reference]) -> Vec<&'a Reference> {
        let entity = |one: &Reference| self.cast.entity_of[one.at];
        let mut firsts = Vec::<&Reference>::new();
        for one in mentions {
            if firsts.iter().all(|first| entity(first) != entity(one)) {
                firsts.push(one);
            }
        }
        firsts
    }

    fn read_quoted(&self, place: usize, found: &mut Found) {
        for one in self.dialogue.quoted(self.turns[place]) {
            if let Some(evidence) = found.get(self.cast, one.at) {
                evidence.is_linked_to_i |= one.pronoun == Some(Pronoun::I);
                evidence.is_linked_to_you |= one.pronoun == Some(Pronoun::You);
                evidence.is_spoken_of |= !one.is_deictic() && !one.is_vocative;
            }
        }
        let addressed = self.vocatives[place].iter().find_map(|one| one.gender);
        for (_, _, evidence) in &mut found.0 {
            let genders = addressed.zip(evidence.profile.and_then(|profile| profile.gender()));
            evidence.has_gender_of_vocative = genders.is_some_and(|(one, other)| one == other);
            evidence.has_other_gender_than_vocative =
                genders.is_some_and(|(one, other)| one != other);
        }
    }
}
