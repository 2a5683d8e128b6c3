"""A text and its entities. Pickles name these classes, so they stay in this module."""

from dataclasses import dataclass, field
from typing import Any

from ._display import html


@dataclass(frozen=True)
class Mention:
    """A place where the text refers to an entity. `text` is the document's `text[start:end]`."""

    start: int
    end: int
    text: str
    score: float
    """The model's confidence, from 0 to 1, that it belongs in its entity. It is not calibrated."""
    word_start: int | None = field(default=None, repr=False)
    """With `word_end`, its slice of the words, if the document came as `Tokens`."""
    word_end: int | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Entity:
    """The mentions of one person or thing, in the order of the text."""

    name: str
    """Its first proper name, or else its first description, or else its first pronoun."""
    mentions: list[Mention]


@dataclass(frozen=True)
class Edit:
    """A pronoun at `text[start:end]`, and the name that rewriting puts there."""

    start: int
    end: int
    text: str
    replacement: str


@dataclass(frozen=True)
class Resolution:
    """A text and its entities, in the order of their first mentions. A notebook colours it."""

    text: str
    entities: list[Entity]
    edits: list[Edit] = field(repr=False)
    """What `rewrite` changes, in the order of the text."""

    @property
    def clusters(self) -> list[list[tuple[int, int]]]:
        """The `(start, end)` of each entity's mentions."""
        return [[(at.start, at.end) for at in entity.mentions] for entity in self.entities]

    @property
    def word_clusters(self) -> list[list[tuple[int, int]]]:
        """The `(word_start, word_end)` of each entity's mentions, for a document of `Tokens`."""
        return [list(map(_words_of, entity.mentions)) for entity in self.entities]

    def rewrite(self) -> str:
        """The text with third-person pronouns replaced by the names of their entities."""
        parts, done = [], 0
        for edit in self.edits:
            parts += [self.text[done : edit.start], edit.replacement]
            done = edit.end
        return "".join([*parts, self.text[done:]])

    def to_dict(self) -> dict[str, Any]:
        """`text` and `entities`, as `triad resolve` writes them in JSON."""
        entities = [
            {
                "name": entity.name,
                "mentions": [
                    {"start": at.start, "end": at.end, "text": at.text, "score": at.score}
                    for at in entity.mentions
                ],
            }
            for entity in self.entities
        ]
        return {"text": self.text, "entities": entities}

    def _repr_html_(self) -> str:
        return html(self.text, [entity.name for entity in self.entities], self.clusters)


def _words_of(mention: Mention) -> tuple[int, int]:
    if mention.word_start is None or mention.word_end is None:
        raise ValueError("only a document that came as `Tokens` has positions in words")
    return mention.word_start, mention.word_end
