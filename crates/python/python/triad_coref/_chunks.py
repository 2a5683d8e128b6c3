"""Chunks for retrieval. Pickles name these classes, so they stay in this module."""

import json
import operator
import sys
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ._native import Chunking, Rewriting

if TYPE_CHECKING:
    from ._resolution import EntityType


@dataclass(frozen=True)
class ChunkEntity:
    """An entity that a chunk mentions."""

    id: int
    """The `id` of its `Entity`, which is the same in every chunk of a document."""
    name: str
    """Its name in the whole document."""
    type: "EntityType | None" = None
    """It is `None` if the model has no type head."""


@dataclass(frozen=True)
class Chunk:
    """The document's `text[start:end]`, and the same part with the names that it lacks."""

    id: str
    """The document's id, the chunk's number, and a hash of its text."""
    document: str | int | float
    """The document's id. It is a number only if a file's record has such an `id`."""
    start: int
    end: int
    text: str
    rewritten: str
    """With a name at the first reference to each entity that `text` does not name."""
    entities: list[ChunkEntity]
    """In the order of their first mentions in it."""
    fields: dict[str, Any] = field(default_factory=dict)
    """The other fields of its JSON record, if it came from a file."""

    def to_dict(self) -> dict[str, Any]:
        """Its line of `triad chunk`."""
        entities = [
            {name: value for name, value in vars(entity).items() if value is not None}
            for entity in self.entities
        ]
        line: dict[str, Any] = vars(self) | {"entities": entities}
        fields = line.pop("fields")
        return {**line, **fields}


def chunking(words: int, overlap: int, min_score: float, style: str) -> Chunking:
    return Chunking(_count(words, "words"), _count(overlap, "overlap"), Rewriting(min_score, style))


def chunk_of(line: str, text: str) -> Chunk:
    """From a line of `triad chunk`, and the text of its document."""
    fields = json.loads(line)
    own = {name: fields.pop(name) for name in ("id", "document", "start", "end", "rewritten")}
    entities = [ChunkEntity(**entity) for entity in fields.pop("entities")]
    # The line's own copy has lost any lone surrogates.
    del fields["text"]
    return Chunk(**own, text=text[own["start"] : own["end"]], entities=entities, fields=fields)


def _count(number: int, name: str) -> int:
    if operator.index(number) < 0:
        raise ValueError(f"`{name}` cannot be negative")
    return min(number, sys.maxsize)
