//! The features of a candidate for a quotation, and of the change from one quotation to the next.
//!
//! The weights are stored by these names. After a change, run `experiments speakers`.

use super::cast::Profile;
use super::dialogue::Gap;

/// What the text says of one entity at one quotation. The default is someone who is not mentioned.
#[derive(Clone, Debug, Default)]
pub(super) struct Evidence {
    pub(super) profile: Option<Profile>,
    pub(super) is_tag_subject: bool,
    pub(super) is_loose_tag_subject: bool,
    pub(super) is_tag_addressee: bool,
    /// Of the narration before the quotation in its sentence or paragraph.
    pub(super) is_subject_before: bool,
    pub(super) is_subject_after: bool,
    pub(super) is_previous_subject: bool,
    pub(super) is_next_subject: bool,
    pub(super) is_in_previous_sentence: bool,
    /// Whether the narration on either side has it say nothing.
    pub(super) is_silent: bool,
    /// How many entities the narration mentions between this one and the quotation.
    pub(super) rank_before: Option<usize>,
    pub(super) rank_after: Option<usize>,
    /// In words, from its latest mention in the narration.
    pub(super) distance: Option<usize>,
    pub(super) times_subject: usize,
    pub(super) nearby_tags: usize,
    pub(super) is_vocative: bool,
    pub(super) is_previous_vocative: bool,
    pub(super) is_next_vocative: bool,
    /// Whether the quotation has it in the third person.
    pub(super) is_spoken_of: bool,
    pub(super) is_linked_to_i: bool,
    pub(super) is_linked_to_you: bool,
    /// Whether the quotation has a "sir" for a woman, or the like.
    pub(super) has_other_gender_than_vocative: bool,
    pub(super) has_gender_of_vocative: bool,
}

/// Distances count up to this many words.
const FAR: usize = 1000;

type CandidateFeature = (&'static str, fn(&Evidence) -> f32);
type ChangeFeature = (&'static str, fn(&Change) -> bool);

/// Each has one weight for the speaker, and one for the addressee.
pub(super) const CANDIDATE_FEATURES: [CandidateFeature; 30] = [
    ("unknown", |of| of.profile.is_none().into()),
    ("tag", |of| of.is_tag_subject.into()),
    ("loose_tag", |of| of.is_loose_tag_subject.into()),
    ("said_to", |of| of.is_tag_addressee.into()),
    ("subject_before", |of| of.is_subject_before.into()),
    ("subject_after", |of| of.is_subject_after.into()),
    ("previous_subject", |of| of.is_previous_subject.into()),
    ("next_subject", |of| of.is_next_subject.into()),
    ("in_previous_sentence", |of| {
        of.is_in_previous_sentence.into()
    }),
    ("silent", |of| of.is_silent.into()),
    ("recency", |of| reciprocal(of.rank_before)),
    ("imminence", |of| reciprocal(of.rank_after)),
    ("nearness", |of| {
        (of.distance).map_or(0.0, |words| {
            (FAR as f32 / words.clamp(10, FAR) as f32).ln() / 2.0
        })
    }),
    ("times_subject", |of| (of.times_subject as f32).ln_1p()),
    ("nearby_tags", |of| (of.nearby_tags as f32).ln_1p()),
    ("vocative", |of| of.is_vocative.into()),
    ("previous_vocative", |of| of.is_previous_vocative.into()),
    ("next_vocative", |of| of.is_next_vocative.into()),
    ("spoken_of", |of| of.is_spoken_of.into()),
    ("linked_to_i", |of| of.is_linked_to_i.into()),
    ("linked_to_you", |of| of.is_linked_to_you.into()),
    ("vocative_gender_clash", |of| {
        of.has_other_gender_than_vocative.into()
    }),
    ("vocative_gender", |of| of.has_gender_of_vocative.into()),
    ("speaks", |of| of.is(|profile| profile.tags > 0)),
    ("person", |of| of.is(Profile::is_person)),
    ("plural", |of| of.is(Profile::is_plural)),
    ("narrator", |of| of.is(Profile::is_narrator)),
    ("named", |of| of.is(|profile| profile.names > 0)),
    ("only_quoted", |of| of.is(|profile| profile.narrated == 0)),
    ("mentioned_once", |of| {
        of.is(|profile| profile.mentions == 1 && profile.names + profile.tags == 0)
    }),
];

/// Where one quotation follows another.
pub(super) struct Change {
    pub(super) gap: Gap,
    pub(super) follows_question: bool,
}

/// Each has a weight for each of the [`TRANSITIONS`](super::chain::TRANSITIONS).
pub(super) const CHANGE_FEATURES: [ChangeFeature; 8] = [
    ("adjacent", |of| of.gap == Gap::None),
    ("resumed", |of| of.gap == Gap::Resumption),
    ("interrupted", |of| of.gap == Gap::Interruption),
    ("after_tag", |of| of.gap == Gap::Tag),
    ("between_tags", |of| of.gap == Gap::BetweenTags),
    ("short_narration", |of| of.gap == Gap::ShortNarration),
    ("long_narration", |of| of.gap == Gap::LongNarration),
    ("after_question", |of| of.follows_question),
];

pub(super) type CandidateFeatures = [f32; CANDIDATE_FEATURES.len()];
pub(super) type ChangeFeatures = [f32; CHANGE_FEATURES.len()];

impl Evidence {
    pub(super) fn features(&self) -> CandidateFeatures {
        CANDIDATE_FEATURES.map(|(_, feature)| feature(self))
    }

    fn is(&self, test: fn(&Profile) -> bool) -> f32 {
        self.profile.as_ref().is_some_and(test).into()
    }
}

impl Change {
    pub(super) fn features(&self) -> ChangeFeatures {
        CHANGE_FEATURES.map(|(_, feature)| feature(self).into())
    }
}

fn reciprocal(rank: Option<usize>) -> f32 {
    rank.map_or(0.0, |rank| 1.0 / (1 + rank) as f32)
}
