//! The types of entities.

/// What kind of thing an entity is. The first six are ACE's types, which LitBank uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum EntityType {
    /// `PER`: a person, or several.
    Person,
    /// `ORG`: a company, a team or an institution.
    Organisation,
    /// `LOC`: a natural or unnamed place.
    Location,
    /// `GPE`: a place with a government, such as a town or a country.
    Geopolitical,
    /// `FAC`: a building, a room or a road.
    Facility,
    /// `VEH`: a vehicle.
    Vehicle,
    /// `OTHER`: an object, an animal, an event, a time or an idea.
    Other,
}

impl EntityType {
    /// Every type.
    pub const ALL: &[Self] = &[
        Self::Person,
        Self::Organisation,
        Self::Location,
        Self::Geopolitical,
        Self::Facility,
        Self::Vehicle,
        Self::Other,
    ];

    /// Its label, such as `PER`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Person => "PER",
            Self::Organisation => "ORG",
            Self::Location => "LOC",
            Self::Geopolitical => "GPE",
            Self::Facility => "FAC",
            Self::Vehicle => "VEH",
            Self::Other => "OTHER",
        }
    }

    /// The type that has this [label](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|one| one.name() == name)
    }
}

impl serde::Serialize for EntityType {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
