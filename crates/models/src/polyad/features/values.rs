//! The hand-crafted features of a mention or a pair, beside what the LSTMs read.

use triad_data::english::{PhraseKind, Pronoun};

use super::PolyadInput;
use super::attributes::{MentionAttributes, Recurrence};
use super::lexical::LexicalForms;
use super::vectors::{MentionVectors, UnitVectors};
use crate::polyad::config::PairConfig;

const DISTANCES: [usize; 11] = [1, 2, 3, 4, 5, 7, 10, 16, 25, 40, 70];
const FEW: [usize; 4] = [0, 1, 2, 4];

/// Feature vectors, laid end to end.
#[derive(Default)]
pub(crate) struct Features(pub(crate) Vec<f32>);

impl Features {
    /// The width of [`Self::paper_pair`].
    pub(crate) const PAPER_PAIR: usize = 2;
    /// The width of [`Self::pair`].
    pub(crate) const PAIR: usize = 117;

    /// How many of those compare the words of two mentions that are not pronouns.
    const BETWEEN_NOUNS: usize = 24;

    /// The width of [`Self::mention`].
    pub(crate) fn mention_width(genres: usize) -> usize {
        73 + genres
    }

    /// The paper's two joint features.
    pub(crate) fn paper_pair(
        &mut self,
        input: &PolyadInput<'_>,
        [earlier, later]: [usize; 2],
        config: &PairConfig,
    ) {
        self.flag(input.attributes[earlier].shares_speaker(&input.attributes[later]));
        // The last mention of a document with only two stands in as its own neighbour.
        let distance = (later - earlier).max(1) as f32;
        self.0.push(match config.raw_distance {
            true => distance,
            false => distance.ln(),
        });
    }

    pub(crate) fn mention(&mut self, input: &PolyadInput<'_>, index: usize) {
        let mention = &input.attributes[index];
        self.one_hot(Some(mention.kind as usize), PhraseKind::COUNT);
        self.one_hot(mention.pronoun.map(|set| set as usize), Pronoun::COUNT);
        self.one_hot(mention.is_plural.map(usize::from), 2);
        self.one_hot(mention.gender.map(|gender| gender as usize), 2);
        self.flag(mention.is_possessive);
        self.flag(mention.is_reflexive);
        self.flag(mention.is_coordinated);
        self.flag(mention.position.is_quoted);
        self.flag(mention.position.speaker.is_some());
        self.flag(mention.named_speaker.is_some());
        self.flag(mention.context.child.is_some());
        self.bucket(input.spans[index].len(), &[1, 2, 3, 5, 8, 14]);
        self.bucket(mention.position.in_sentence, &[0, 2, 6, 14]);
        self.bucket(mention.context.order_in_sentence, &[0, 1, 2]);
        self.bucket(mention.context.depth, &[0, 1]);
        self.bucket(index, &[0, 2, 6, 15, 40]);
        for recurrence in [mention.context.same_text, mention.context.same_head] {
            self.bucket(recurrence.earlier, &[0, 1, 4]);
            self.bucket(recurrence.later, &[0, 1, 4]);
        }
        self.bucket(input.spans.len() - 1 - index, &[0, 2, 6]);
        self.one_hot(Some(input.genre), input.genres);
    }

    pub(crate) fn pair(
        &mut self,
        input: &PolyadInput<'_>,
        unit_vectors: &MentionVectors,
        [earlier, later]: [usize; 2],
    ) {
        let (first, second) = (&input.attributes[earlier], &input.attributes[later]);
        let (outer, inner) = (input.spans[earlier], input.spans[later]);
        let gap = inner.start().saturating_sub(outer.end());
        self.bucket(later - earlier, &DISTANCES);
        self.0.push(((later - earlier) as f32).ln() / 2.0);
        self.bucket(
            second.position.sentence - first.position.sentence,
            &[0, 1, 2, 3, 5, 9, 19],
        );
        self.bucket(gap, &[0, 1, 2, 4, 8, 16, 40]);
        self.flag(outer.contains(inner));
        self.flag(outer.contains(inner) && first.head == second.head);
        let verbs = second.position.verbs - first.position.verbs;
        self.one_hot(
            (first.position.sentence == second.position.sentence).then_some(verbs.min(3)),
            4,
        );
        self.speakers(first, second);
        self.nesting(input, first, second);
        self.agreement(first, second);
        let are_pronouns = [first, second].map(|mention| mention.pronoun.is_some());
        let are_nouns = are_pronouns == [false; 2];
        self.repeats(first.context.same_text, second.context.same_text, are_nouns);
        self.repeats(first.context.same_head, second.context.same_head, are_nouns);
        self.repeats(
            first.context.same_head,
            second.context.same_head,
            !are_nouns,
        );
        self.repeats(
            first.context.same_agreement,
            second.context.same_agreement,
            true,
        );
        if are_nouns {
            self.overlap(
                [&first.lexical, &second.lexical],
                [earlier, later].map(|mention| unit_vectors.of(mention)),
            );
            self.rarest_shared_word(first, second);
        } else {
            self.one_hot(None, Self::BETWEEN_NOUNS);
        }
        self.flag(first.lexical.exact == second.lexical.exact);
        self.flag(first.lexical.before == second.lexical.before);
        self.flag(first.lexical.after == second.lexical.after);
    }

    /// Who is speaking decides what "I", "we" and "you" mean.
    fn speakers(&mut self, first: &MentionAttributes, second: &MentionAttributes) {
        use Pronoun::{I, We, You};
        let (earlier, later) = (first.position, second.position);
        let quotations = later.quotation - earlier.quotation;
        let same_quoting = match (earlier.is_quoted, later.is_quoted) {
            (true, true) => quotations == 0,
            (first, second) => first == second,
        };
        self.flag(first.shares_speaker(second));
        self.bucket(later.turn - earlier.turn, &[0, 1, 2]);
        self.flag(same_quoting);
        let both_quoted = earlier.is_quoted && later.is_quoted;
        self.one_hot(both_quoted.then_some(quotations.min(3)), 4);
        let persons = match (first.pronoun, second.pronoun) {
            (Some(I), Some(I)) => Some(0),
            (Some(We), Some(We)) => Some(1),
            (Some(You), Some(You)) => Some(2),
            (Some(I), Some(You)) | (Some(You), Some(I)) => Some(3),
            _ => None,
        };
        let same_speaker = first.shares_speaker(second) && same_quoting;
        self.one_hot(
            persons.map(|persons| 2 * persons + usize::from(same_speaker)),
            8,
        );
        for (named, other) in [(first, second), (second, first)] {
            let is_speaker = named
                .named_speaker
                .map(|name| Some(name) == other.position.speaker);
            self.flag(is_speaker == Some(true) && other.pronoun == Some(I));
            self.flag(is_speaker == Some(false) && other.pronoun == Some(You));
        }
    }

    /// Whether the mentions around and inside two mentions are alike: "[[her] aunt]" and
    /// "[[his] aunt]" are two people.
    fn nesting(
        &mut self,
        input: &PolyadInput<'_>,
        first: &MentionAttributes,
        second: &MentionAttributes,
    ) {
        let (first, second) = (&first.context, &second.context);
        let head =
            |mention: Option<usize>| Some(input.attributes[mention?].context.same_head.group);
        self.one_hot(agree(head(first.parent), head(second.parent)), 2);
        self.one_hot(agree(head(first.child), head(second.child)), 2);
        self.flag(first.parent.is_some() && first.parent == second.parent);
        self.flag(head(first.child) == Some(second.same_head.group));
        self.flag(head(second.child) == Some(first.same_head.group));
    }

    /// A word that only these two mentions have says more than one that many have.
    fn rarest_shared_word(&mut self, first: &MentionAttributes, second: &MentionAttributes) {
        let words = first.lexical.content.iter().zip(&first.context.word_counts);
        let shared = words.filter(|(word, _)| second.lexical.content.contains(word));
        let rarest = shared.map(|(_, &count)| count).min();
        self.one_hot(rarest.map(|count| bucket_of(count, &[2, 3, 5, 10])), 5);
    }

    fn agreement(&mut self, first: &MentionAttributes, second: &MentionAttributes) {
        self.one_hot(agree(first.is_plural, second.is_plural), 2);
        self.one_hot(agree(first.gender, second.gender), 2);
        self.one_hot(agree(first.pronoun, second.pronoun), 2);
    }

    /// Whether two mentions share something, and how many between them share it too.
    fn repeats(&mut self, first: Recurrence, second: Recurrence, applies: bool) {
        let between = (applies && first.group == second.group)
            .then(|| bucket_of(second.earlier - first.earlier - 1, &FEW));
        self.flag(between.is_some());
        self.one_hot(between.filter(|&bucket| bucket < FEW.len()), FEW.len());
    }

    fn overlap(&mut self, [first, second]: [&LexicalForms; 2], vectors: [&UnitVectors; 2]) {
        self.flag(first.up_to_head == second.up_to_head);
        self.flag(first.head_stem == second.head_stem);
        self.flag(first.head_start == second.head_start);
        self.flag(first.initials == Some(second.head) || second.initials == Some(first.head));
        self.flag(
            first
                .content
                .iter()
                .any(|word| second.content.contains(word)),
        );
        for (side, one, other) in [(0, first, second), (1, second, first)] {
            let is_shared = |word: &&usize| other.content.contains(word);
            let shared = one.content.iter().filter(is_shared).count();
            self.0.push(shared as f32 / one.content.len() as f32);
            self.flag(shared == one.content.len());
            self.flag(other.content.contains(&one.head));
            self.flag(!one.modifiers.iter().all(|word| is_shared(&word)));
            self.flag(!one.numerals.iter().all(|word| is_shared(&word)));
            self.0
                .push(2.0 * dot(&vectors[side].head, &vectors[1 - side].mean));
        }
        self.0.push(2.0 * dot(&vectors[0].head, &vectors[1].head));
        self.0.push(2.0 * dot(&vectors[0].mean, &vectors[1].mean));
    }

    fn flag(&mut self, is_set: bool) {
        self.0.push(f32::from(u8::from(is_set)));
    }

    fn one_hot(&mut self, choice: Option<usize>, choices: usize) {
        let start = self.0.len();
        self.0.resize(start + choices, 0.0);
        if let Some(choice) = choice {
            self.0[start + choice] = 1.0;
        }
    }

    fn bucket(&mut self, value: usize, upper_bounds: &[usize]) {
        self.one_hot(Some(bucket_of(value, upper_bounds)), upper_bounds.len() + 1);
    }
}

fn agree<T: PartialEq>(first: Option<T>, second: Option<T>) -> Option<usize> {
    Some(usize::from(first? == second?))
}

fn bucket_of(value: usize, upper_bounds: &[usize]) -> usize {
    upper_bounds.iter().filter(|&&bound| value > bound).count()
}

/// Sixteen separate sums, which the compiler may vectorise where it may not reorder one.
fn dot(first: &[f32], second: &[f32]) -> f32 {
    let (first, first_rest) = first.as_chunks::<16>();
    let (second, second_rest) = second.as_chunks::<16>();
    let mut sums = [0.0; 16];
    for (first, second) in first.iter().zip(second) {
        for lane in 0..16 {
            sums[lane] += first[lane] * second[lane];
        }
    }
    let rest = first_rest.iter().zip(second_rest).map(|(a, b)| a * b);
    sums.into_iter().chain(rest).sum()
}
