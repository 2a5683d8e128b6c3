//! Whether two named entities may be one.

use triad_data::english::{Gender, Pronoun, honorifics_agree};

use super::super::mentions::Mention;
use super::Name;

/// A name with this many mentions is taken to be a separate entity.
pub(super) const ESTABLISHED: usize = 5;

/// An entity's names, and what its mentions suggest about their bearer.
#[derive(Default)]
pub(in super::super) struct Identity<'a> {
    /// Its most frequent name, and that name's count.
    name: Option<&'a Name>,
    uses: usize,
    /// How many of its mentions have any name.
    pub(super) named: usize,
    /// Tells apart two people who share a short name.
    pub(super) longest_name: Option<&'a Name>,
    title: Option<&'a str>,
    /// The count of its "I", "he", "she" and titles, minus that of its "it" and "they".
    animacy: isize,
    /// The count of its masculine pronouns and titles, minus that of its feminine ones.
    gender: isize,
}

impl<'a> Identity<'a> {
    pub(in super::super) fn of(mention: &'a Mention<'_>) -> Self {
        let name = mention.name.as_ref();
        let (animacy, gender) = match mention.pronoun {
            Some(Pronoun::He) => (1, 1),
            Some(Pronoun::She) => (1, -1),
            Some(Pronoun::I) => (1, 0),
            Some(Pronoun::It | Pronoun::They) => (-1, 0),
            _ => (
                name.is_some_and(Name::is_personal).into(),
                sign(name.and_then(Name::gender)),
            ),
        };
        Self {
            name,
            uses: name.is_some().into(),
            named: name.is_some().into(),
            longest_name: name,
            title: name.and_then(|name| name.title.as_deref()),
            animacy,
            gender,
        }
    }

    pub(in super::super) fn is_person(&self) -> bool {
        self.animacy > 0
    }

    pub(in super::super) fn absorb(&mut self, other: Self) {
        let length = |name: Option<&Name>| name.map(|name| name.without_rank().len());
        // "Elizabeth" shows more than "Lizzy" of what the person may be called.
        let fullness =
            |name: Option<&Name>| (length(name), name.map(|it| it.without_rank()[0].len()));
        if self.name == other.name {
            self.uses += other.uses;
        } else if (other.uses, length(other.name)) > (self.uses, length(self.name)) {
            (self.name, self.uses) = (other.name, other.uses);
            self.title = other.title.or(self.title);
        }
        if fullness(other.longest_name) > fullness(self.longest_name) {
            self.longest_name = other.longest_name;
        }
        self.title = self.title.or(other.title);
        self.named += other.named;
        self.animacy += other.animacy;
        self.gender += other.gender;
    }

    /// A person has one name. A thing may have several, unless each is well established, or they
    /// differ only before their last word, as "Northgale Bank" and "Southgale Bank" do.
    pub(in super::super) fn excludes(&self, other: &Self) -> bool {
        let (Some(names), Some(longest)) = (
            self.name.zip(other.name),
            self.longest_name.zip(other.longest_name),
        ) else {
            return false;
        };
        let is_person = self.is_person() || other.is_person();
        let are_of_a_kind = longest.0.words.last() == longest.1.words.last()
            && !longest.0.is_abbreviated()
            && !longest.1.is_abbreviated();
        let are_established = self.uses.min(other.uses) >= ESTABLISHED;
        self.disagrees(other)
            || (is_person || are_of_a_kind) && !longest.0.resembles(longest.1)
            || !is_person && are_established && !names.0.resembles(names.1)
    }

    /// Unlike [`excludes`](Self::excludes), it lets a nickname stand for its name.
    pub(in super::super) fn may_be_one_person(&self, other: &Self) -> bool {
        let fit = |(one, other): (&Name, &Name)| {
            one.resembles(other) || one.variant_of(other).or(other.variant_of(one)).is_some()
        };
        !self.disagrees(other) && self.longest_name.zip(other.longest_name).is_none_or(fit)
    }

    /// Whether they differ in gender, animacy or title.
    fn disagrees(&self, other: &Self) -> bool {
        self.gender() * other.gender() < 0
            || self.sign(self.animacy) * other.sign(other.animacy) < 0
            || (self.title.zip(other.title))
                .is_some_and(|(one, other)| !honorifics_agree(one, other))
    }

    /// A given name counts only where no pronoun or title does: "Alan Marr" is not "Mrs. Marr".
    pub(super) fn gender(&self) -> isize {
        match self.sign(self.gender) {
            0 => sign(
                self.longest_name
                    .filter(|name| name.words.len() > 1)
                    .and_then(Name::usual_gender),
            ),
            known => known,
        }
    }

    /// A pronoun or two say nothing about a name that is used much more often, as a nickname is.
    fn sign(&self, count: isize) -> isize {
        let is_firm = count.abs() > 2 || count.unsigned_abs() * ESTABLISHED >= self.named;
        count.signum() * isize::from(is_firm)
    }
}

fn sign(gender: Option<Gender>) -> isize {
    match gender {
        Some(Gender::Masculine) => 1,
        Some(Gender::Feminine) => -1,
        None => 0,
    }
}
