"""Coreference resolution for English: raw text in, entities out.

>>> from triad_coref import Resolver
>>> resolution = Resolver().resolve("Ilse sold her kayak. Bram thanked her.")
>>> [mention.text for mention in resolution.entities[0].mentions]
['Ilse', 'her', 'her']
>>> resolution.rewrite()
"Ilse sold Ilse's kayak. Bram thanked Ilse."
"""

from ._cast import cast
from ._chunks import Chunk, ChunkEntity
from ._documents import Dialogue, Document, Markup, Tokens
from ._native import DEFAULT_CHUNK_WORDS, DEFAULT_MIN_SCORE
from ._native import VERSION as __version__
from ._resolution import CastMember, Edit, Entity, Mention, Quotation, Resolution
from ._resolver import Resolver
from ._scoring import Score, Scores, score

__all__ = [
    "DEFAULT_CHUNK_WORDS",
    "DEFAULT_MIN_SCORE",
    "CastMember",
    "Chunk",
    "ChunkEntity",
    "Dialogue",
    "Document",
    "Edit",
    "Entity",
    "Markup",
    "Mention",
    "Quotation",
    "Resolution",
    "Resolver",
    "Score",
    "Scores",
    "Tokens",
    "__version__",
    "cast",
    "score",
]
