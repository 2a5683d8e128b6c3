"""Coreference metrics on clusters or on files. Pickles name these classes, so they stay here."""

import operator
import os
import reprlib
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, TypeAlias

from . import _native
from ._documents import listed
from ._resolution import Resolution

Clusters: TypeAlias = Iterable[Iterable[Iterable[int]]] | Resolution
Side: TypeAlias = Clusters | Iterable[Clusters] | Mapping[Any, Clusters] | str | os.PathLike[str]
_Spans: TypeAlias = list[list[tuple[int, int]]]

MAX_POSITION = 1 << 62
SHAPE = "a document must be a list of clusters, and a cluster a list of (start, end) pairs"


@dataclass(frozen=True)
class Score:
    """One metric, in percent."""

    recall: float
    precision: float
    f1: float


@dataclass(frozen=True)
class Scores:
    """Every metric. Adding two gives the scores of their documents together, and `sum` works."""

    conll: float
    """The mean F1 of `muc`, `bcub` and `ceafe`."""
    mentions: Score
    muc: Score
    bcub: Score
    ceafm: Score
    ceafe: Score
    blanc: Score
    lea: Score
    _counts: str = field(repr=False)
    _is_corefud: bool = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """What `triad score --json` prints."""
        return {name: value for name, value in asdict(self).items() if not name.startswith("_")}

    def __add__(self, other: "Scores") -> "Scores":
        if not isinstance(other, Scores):
            return NotImplemented
        if self._is_corefud != other._is_corefud:
            raise ValueError("only one of these has a key in CoNLL-U, whose rules differ")
        return _scores(_native.add_counts(self._counts, other._counts), self._is_corefud)

    def __radd__(self, other: Literal[0]) -> "Scores":
        return self if other == 0 else NotImplemented


def score(
    key: Side,
    response: Side,
    *,
    singletons: Literal["keep", "drop"] = "keep",
    match: Literal["exact", "partial", "head"] = "exact",
    unpaired: Literal["error", "skip", "empty"] = "error",
    split: Literal["train", "dev", "test"] | None = None,
) -> Scores:
    """Scores a response against a key, with the answers of the CoNLL and CorefUD scorers.

    Both are paths, to files or folders in any format that `triad score` reads. Or both are one
    document's clusters, a list of those, or a mapping from ids to those. Clusters are lists of
    `(start, end)` pairs, which count in any way that both sides share. A `Resolution` stands for
    its `clusters`, in characters. One of `Tokens` is refused, since either unit may be meant.

    >>> round(score([[(0, 0), (2, 2), (5, 6)]], [[(0, 0), (2, 2)]]).muc.recall)
    50

    Args:
        singletons: Whether to score singletons, the entities of one mention.
        match: When two mentions are the same. All but "exact" need files with heads or trees.
        unpaired: What to do about an id that only one side has: give no score, leave its document
            out, or count the key's as missed.
        split: Makes the key that split of a corpus, given by its name or its folder. A name such as
            "ontogum" by itself stands for the test split.
    """
    _require("singletons", singletons, ("keep", "drop"))
    _require("match", match, ("exact", "partial", "head"))
    _require("unpaired", unpaired, ("error", "skip", "empty"))
    if split is not None:
        _require("split", split, ("train", "dev", "test"))
    keeps = singletons == "keep"
    if isinstance(key, str | os.PathLike) and isinstance(response, str | os.PathLike):
        files = (os.fspath(key), os.fspath(response))
        if split is None and not _native.names_corpus(files[0]):
            os.stat(key)
        os.stat(response)
        counts, is_corefud, messages = _native.count_files(files, keeps, match, unpaired, split)
        for message in messages:
            warnings.warn(message, stacklevel=2)
        return _scores(counts, is_corefud)
    if isinstance(key, str | os.PathLike) or isinstance(response, str | os.PathLike):
        raise TypeError("the key and the response must both be paths, or both be clusters")
    if split is not None:
        raise ValueError("`split` needs a corpus as the key, and a path as the response")
    if match != "exact":
        raise ValueError(f'match="{match}" needs heads, which only files have')
    if isinstance(key, Mapping) and isinstance(response, Mapping):
        pairs = _pair_by_id(key, response, unpaired)
    else:
        pairs = _pair_in_order(key, response)
    return _scores(_native.count_clusters(pairs, keeps), is_corefud=False)


def _require(name: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise ValueError(f"`{name}` must be one of {', '.join(map(repr, choices))}, not {value!r}")


def _scores(counts: str, is_corefud: bool) -> Scores:
    metrics, conll = _native.scores_of(counts, is_corefud)
    named = {name: Score(*values) for name, values in metrics.items()}
    return Scores(conll=conll, _counts=counts, _is_corefud=is_corefud, **named)


def _pair_by_id(
    key: Mapping[Any, Any], response: Mapping[Any, Any], unpaired: str
) -> list[tuple[_Spans, _Spans]]:
    for side, other, role in ((key, response, "response"), (response, key, "key")):
        missing = [name for name in side if name not in other]
        fault = f"the {role} lacks the documents {reprlib.repr(missing)}"
        if missing and unpaired == "error":
            raise ValueError(
                f'{fault}: unpaired="skip" leaves them out, '
                'and unpaired="empty" counts the key\'s as missed'
            )
        if missing:
            warnings.warn(fault, stacklevel=3)
    names = [name for name in key if name in response or unpaired == "empty"]
    if not names and (key or response):
        raise ValueError("the key and the response have no document in common")
    return [
        (
            _spans(_as_lists(key[name]), f"key[{name!r}]"),
            _spans(_as_lists(response.get(name, [])), f"response[{name!r}]"),
        )
        for name in names
    ]


def _pair_in_order(key: Any, response: Any) -> list[tuple[_Spans, _Spans]]:
    if isinstance(key, Mapping) or isinstance(response, Mapping):
        raise TypeError("the key and the response must both be mappings, or both be lists")
    key, response = _as_lists(key), _as_lists(response)
    # A pair of numbers lies three lists deep in a document, and four in a corpus.
    if max(_depth(key), _depth(response)) < 4:
        return [(_spans(key, "key"), _spans(response, "response"))]
    if len(key) != len(response):
        raise ValueError(f"the key has {len(key)} documents, and the response {len(response)}")
    return [
        (_spans(one, f"key[{at}]"), _spans(other, f"response[{at}]"))
        for at, (one, other) in enumerate(zip(key, response, strict=True))
    ]


def _as_lists(value: Any, room: int = 4) -> Any:
    """Nested lists, from resolutions, arrays, tensors, sets and generators."""
    if isinstance(value, Resolution):
        if any(at.word_start is not None for entity in value.entities for at in entity.mentions):
            raise ValueError(
                "a resolution of `Tokens` has two units: score its `word_clusters`, "
                "or its `clusters` for characters. Both exclude a mention's end"
            )
        value = value.clusters
    elif hasattr(value, "tolist"):
        value = value.tolist()
    if room == 0 or isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        return value
    return [_as_lists(item, room - 1) for item in value]


def _depth(value: Any, room: int = 4) -> int:
    if room == 0 or not isinstance(value, list):
        return 0
    return 1 + max((_depth(item, room - 1) for item in value), default=0)


def _spans(clusters: Any, place: str) -> _Spans:
    rule = f"in {place}, {SHAPE}"
    return [
        [_span(at, place) for at in listed(cluster, rule)] for cluster in listed(clusters, rule)
    ]


def _span(mention: Any, place: str) -> tuple[int, int]:
    try:
        start, end = map(operator.index, mention)
    except (TypeError, ValueError):
        raise TypeError(f"in {place}, {reprlib.repr(mention)} is no mention: {SHAPE}") from None
    if not 0 <= start <= end < MAX_POSITION:
        raise ValueError(f"in {place}, the mention {(start, end)} must have 0 <= start <= end")
    return start, end
