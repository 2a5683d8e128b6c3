"""A text and its entities. Pickles name these classes, so they stay in this module."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeAlias

from ._chunks import Chunk, chunk_of, chunking
from ._display import html
from ._documents import Document, encodable, prepare
from ._native import DEFAULT_CHUNK_WORDS, DEFAULT_MIN_SCORE, Input, Record, Rewriting

if TYPE_CHECKING:
    from ._native import _EditFields, _StoredEntity

Style: TypeAlias = Literal["replace", "annotate"]
EntityType: TypeAlias = Literal["PER", "ORG", "LOC", "GPE", "FAC", "VEH", "OTHER"]
MentionKind: TypeAlias = Literal["name", "nominal", "pronoun"]
Pronouns: TypeAlias = Literal["he", "she", "it", "they"]

# Fields that came after the first release have defaults and are not compared, so that earlier
# pickles open and earlier programs compare as they did. A list has no default on its class, so
# `__setstate__` supplies it.


@dataclass(frozen=True)
class Mention:
    """A place where the text refers to an entity. `text` is the document's `text[start:end]`."""

    start: int
    end: int
    text: str
    score: float
    """The probability that it corefers with its entity's name."""
    word_start: int | None = field(default=None, repr=False)
    """With `word_end`, its slice of the words, if the document came as `Tokens`."""
    word_end: int | None = field(default=None, repr=False)
    kind: MentionKind | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Entity:
    """The mentions of one person or thing, in the order of the text."""

    name: str
    """Its best proper name, or else its first description, or else its first pronoun."""
    mentions: list[Mention]
    id: int | None = field(default=None, compare=False)
    """Its place among the resolution's entities, counted from 1."""
    type: EntityType | None = field(default=None, compare=False)
    """It is `None` if the model has no type head."""
    aliases: list[str] = field(default_factory=list, compare=False)
    """The proper names that the text uses for it, the most frequent first."""
    pronouns: Pronouns | None = field(default=None, compare=False)
    """Which the text uses most for it, in any form."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"aliases": [], **state})


@dataclass(frozen=True)
class Quotation:
    """Quoted speech at `text[start:end]`, with its marks."""

    start: int
    end: int
    speaker: int | None
    """The `id` of the entity that says it, if that is known."""
    word_start: int | None = field(default=None, repr=False)
    """With `word_end`, its slice of the words, if the document came as `Tokens`."""
    word_end: int | None = field(default=None, repr=False)


@dataclass(frozen=True)
class CastMember:
    """A person or an organisation, with its counts of mentions and quotations."""

    name: str
    type: EntityType | None
    aliases: list[str]
    pronouns: Pronouns | None
    mentions: int
    quotations: int
    documents: list[str]
    """The ids of the documents that it is in."""

    def to_dict(self) -> dict[str, Any]:
        """Its line of `triad cast --to json`."""
        return _without_unknown_type(asdict(self))


@dataclass(frozen=True)
class Edit:
    """A pronoun at `text[start:end]`, and the name that rewriting puts there."""

    start: int
    end: int
    text: str
    replacement: str
    score: float | None = field(default=None, compare=False)
    """The probability that the name is right."""
    entity: int | None = field(default=None, compare=False)
    """The `id` of the entity that is named."""
    source: tuple[int, int] | None = field(default=None, compare=False)
    """The start and end of the mention that the name was copied from."""


@dataclass(frozen=True)
class Resolution:
    """A text and its entities, in the order of their first mentions. A notebook colours it."""

    text: str
    entities: list[Entity]
    edits: list[Edit] = field(repr=False)
    """What `rewrite` changes by default, in the order of the text."""
    id: str | None = field(default=None, repr=False, compare=False)
    """The id that the command would give it, if it came from a file."""
    quotations: list[Quotation] | None = field(default=None, repr=False, compare=False)
    """Each before those inside it. Without the English rules they are not looked for."""
    cast: list[CastMember] = field(default_factory=list, repr=False, compare=False)
    """The people and organisations, the most mentioned first, as `triad cast` lists them."""
    _document: ClassVar[Document | None] = None
    """The input, if it was more than `text`. It is no field, so `asdict` leaves it out."""
    _record: ClassVar[Record | None] = None
    """The input, if it came from a file. A pickle has only its text, or its `_document`."""

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_record"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"cast": [], **state})

    @property
    def clusters(self) -> list[list[tuple[int, int]]]:
        """The `(start, end)` of each entity's mentions."""
        return [[(at.start, at.end) for at in entity.mentions] for entity in self.entities]

    @property
    def word_clusters(self) -> list[list[tuple[int, int]]]:
        """The `(word_start, word_end)` of each entity's mentions, for a document of `Tokens`."""
        return [list(map(_words_of, entity.mentions)) for entity in self.entities]

    def rewrite(self, *, min_score: float = DEFAULT_MIN_SCORE, style: Style = "replace") -> str:
        """The text with third-person pronouns replaced by the names of their entities.

        Args:
            min_score: A pronoun stays unless its name is right with at least this probability.
            style: "annotate" keeps the pronoun, and adds the name in brackets.
        """
        parts, done = [], 0
        for edit in self.get_edits(min_score=min_score, style=style):
            parts += [self.text[done : edit.start], edit.replacement]
            done = edit.end
        return "".join([*parts, self.text[done:]])

    def get_edits(
        self, *, min_score: float = DEFAULT_MIN_SCORE, style: Style = "replace"
    ) -> list[Edit]:
        """What `rewrite` changes with these settings. The model does not run again."""
        if (min_score, style) == (DEFAULT_MIN_SCORE, "replace"):
            return self.edits
        return edits_in(self.text, Rewriting(min_score, style).edits_of(*self._stored()))

    def chunks(
        self,
        *,
        words: int = DEFAULT_CHUNK_WORDS,
        overlap: int = 0,
        min_score: float = DEFAULT_MIN_SCORE,
        style: Style = "replace",
        id: str | None = None,
    ) -> list[Chunk]:
        """Cuts the text for retrieval, as `triad chunk` does. The model does not run again.

        Args:
            words: The most words in a chunk, counted between white space.
            overlap: Repeat whole sentences of up to this many words from the chunk before.
            min_score: A mention stays unless its name is right with at least this probability.
            style: "annotate" keeps the mention, and adds the name in brackets.
            id: The document's id, by default "1". One that came from a file has its own.
        """
        if id is not None and self.id is not None:
            raise ValueError(f"the document came from a file, and has the id `{self.id}`")
        name = encodable(next(name for name in (id, self.id, "1") if name is not None))
        lines = chunking(words, overlap, min_score, style).lines_of(*self._stored(), name)
        return [chunk_of(line, self.text) for line in lines]

    def to_dict(self) -> dict[str, Any]:
        """`text`, `entities` and `quotations`, as `triad resolve` writes them in JSON."""
        entities = [_entity_dict(entity, at) for at, entity in enumerate(self.entities, 1)]
        line: dict[str, Any] = {"text": self.text, "entities": entities}
        if self.quotations is not None:
            line["quotations"] = [
                {"start": at.start, "end": at.end, "speaker": at.speaker} for at in self.quotations
            ]
        return line

    def _repr_html_(self) -> str:
        return html(self.text, [entity.name for entity in self.entities], self.clusters)

    def _stored(self) -> tuple[Input, list["_StoredEntity"]]:
        """What the native part makes its own resolution from again."""
        entities: list[_StoredEntity] = [
            (entity.type, [(at.start, at.end, at.score) for at in entity.mentions])
            for entity in self.entities
        ]
        if self._record is not None:
            return Input.Read(self._record), entities
        return prepare(self._document or self.text).native, entities


def edits_in(text: str, edits: Iterable["_EditFields"]) -> list[Edit]:
    return [
        Edit(start, end, text[start:end], new, score, entity, source)
        for start, end, new, score, entity, source in edits
    ]


def _entity_dict(entity: Entity, number: int) -> dict[str, Any]:
    mentions = [
        {"start": at.start, "end": at.end, "text": at.text, "kind": at.kind, "score": at.score}
        for at in entity.mentions
    ]
    return _without_unknown_type(
        {
            "id": number if entity.id is None else entity.id,
            "name": entity.name,
            "type": entity.type,
            "aliases": list(entity.aliases),
            "pronouns": entity.pronouns,
            "mentions": mentions,
        }
    )


def _without_unknown_type(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if (name, value) != ("type", None)}


def _words_of(mention: Mention) -> tuple[int, int]:
    if mention.word_start is None or mention.word_end is None:
        raise ValueError("only a document that came as `Tokens` has positions in words")
    return mention.word_start, mention.word_end
