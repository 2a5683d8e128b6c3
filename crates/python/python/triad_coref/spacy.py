"""The spaCy component `triad`. spaCy finds it by itself: `nlp.add_pipe("triad")`."""

import os
import re
import shutil
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Literal, cast

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span, SpanGroup, Token

from . import _saved_model
from ._documents import Prepared, encodable, within_limit
from ._native import Input
from ._resolution import Mention, Quotation, Resolution
from ._resolver import Resolver, resolve_prepared, unopened
from ._settings import RESERVED, Backend, Settings, model_name

__all__ = ["TriadComponent", "make_component"]

QUOTATIONS_KEY = "coref_quotations"


class TriadComponent(Pipe):
    """Puts each entity in `doc.spans`, as `coref_clusters_1`, `coref_clusters_2` and so on.

    A group's `attrs` has the entity's `id`, `name`, `type`, `aliases` and `pronouns`, and the
    `scores` and `kinds` of its mentions. A document with quotations also gets the group
    `coref_quotations`, whose `speakers` are the keys of the entities' groups, or `None`.

    A saved pipeline has a copy of the model, unless that is a shipped one.
    """

    # Earlier pickles lack these.
    quotations_key: str | None = QUOTATIONS_KEY
    _configured_model: str | None = None

    def __init__(
        self,
        resolver: Resolver,
        name: str,
        span_cluster_prefix: str,
        quotations_key: str | None = QUOTATIONS_KEY,
    ) -> None:
        self.resolver = resolver
        self.name = name
        self.span_cluster_prefix = span_cluster_prefix
        self.quotations_key = quotations_key

    def __call__(self, doc: Doc) -> Doc:
        return self._annotate([doc])[0]

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """The documents of a batch are resolved in parallel."""
        # A missing model is no document's fault, so it is not for the error handler.
        _ = self.resolver._model
        rest = iter(stream)
        while docs := list(islice(rest, batch_size)):
            try:
                annotated = self._annotate(docs)
            except Exception:
                # So that the handler gets only the documents that fail.
                annotated = list(super().pipe(docs))
            yield from annotated

    def to_disk(self, path: str | os.PathLike[str], *, exclude: Iterable[str] = ()) -> None:
        if "model" not in exclude:
            _saved_model.save(self.resolver, self._configured_model, path)

    def from_disk(
        self, path: str | os.PathLike[str], *, exclude: Iterable[str] = ()
    ) -> "TriadComponent":
        if "model" not in exclude:
            self.resolver = _saved_model.load(self.resolver, self._configured_model, path)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            self.to_disk(folder, exclude=exclude)
            return _saved_model.pack(folder)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "TriadComponent":
        # It lasts as long as the component, which may be saved again or sent to another process.
        folder = tempfile.mkdtemp()
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        _saved_model.unpack(data, folder)
        return self.from_disk(folder, exclude=exclude)

    def _annotate(self, docs: list[Doc]) -> list[Doc]:
        resolutions = resolve_prepared(self.resolver, map(_prepare, docs))
        for doc, resolution in zip(docs, resolutions, strict=True):
            self._store(doc, resolution)
        return docs

    def _store(self, doc: Doc, resolution: Resolution) -> None:
        earlier = re.compile(re.escape(self.span_cluster_prefix) + r"_\d+")
        for key in list(filter(earlier.fullmatch, doc.spans)):
            del doc.spans[key]
        words = _words(doc)
        for entity in resolution.entities:
            key, mentions = f"{self.span_cluster_prefix}_{entity.id}", entity.mentions
            attrs = {
                "id": entity.id,
                "name": entity.name,
                "type": entity.type,
                "aliases": entity.aliases,
                "pronouns": entity.pronouns,
                "scores": [at.score for at in mentions],
                "kinds": [at.kind for at in mentions],
            }
            spans = [_span(words, at) for at in mentions]
            doc.spans[key] = SpanGroup(doc, name=key, attrs=attrs, spans=spans)
        if self.quotations_key is not None:
            self._store_quotations(doc, self.quotations_key, resolution.quotations or [])

    def _store_quotations(self, doc: Doc, key: str, quotations: list[Quotation]) -> None:
        doc.spans.pop(key, None)
        if quotations:
            words, prefix = _words(doc), self.span_cluster_prefix
            speakers = [f"{prefix}_{at.speaker}" if at.speaker else None for at in quotations]
            spans = [_span(words, at) for at in quotations]
            doc.spans[key] = SpanGroup(doc, name=key, attrs={"speakers": speakers}, spans=spans)


@Language.factory(
    "triad",
    assigns=["doc.spans"],
    default_config={
        "model": "fast",
        "scheme": None,
        "keep_singletons": False,
        "rules": True,
        "exact": False,
        "threads": None,
        "backend": "cpu",
        "device": 0,
        "offline": False,
        "span_cluster_prefix": "coref_clusters",
        "quotations_key": QUOTATIONS_KEY,
    },
)
def make_component(
    nlp: Language,
    name: str,
    model: str,
    scheme: Literal["ontonotes", "litbank"] | None,
    keep_singletons: bool,
    threads: int | None,
    offline: bool,
    span_cluster_prefix: str,
    rules: bool = True,
    quotations_key: str | None = QUOTATIONS_KEY,
    exact: bool = False,
    backend: Backend = "cpu",
    device: int = 0,
) -> TriadComponent:
    """The config has the arguments of `Resolver`, and the keys to use in `doc.spans`."""
    settings = Settings(
        model_name(model),
        scheme=scheme,
        keep_singletons=keep_singletons,
        rules=rules,
        exact=exact,
        threads=threads,
        backend=backend,
        device=device,
        offline=offline,
    )
    component = TriadComponent(unopened(settings), name, span_cluster_prefix, quotations_key)
    component._configured_model = model
    # What may be a folder waits for its first use, since `from_disk` may yet give a copy of it.
    if model in RESERVED:
        _ = component.resolver._model
    return component


def _span(words: list[Token], place: Mention | Quotation) -> Span:
    first, last = words[cast(int, place.word_start)], words[cast(int, place.word_end) - 1]
    return first.doc[first.i : last.i + 1]


def _words(doc: Doc) -> list[Token]:
    # Not `is_space`, which a bare vocabulary never sets.
    return [token for token in doc if token.text.strip()]


def _prepare(doc: Doc) -> Prepared:
    text, words = within_limit(doc.text), _words(doc)
    sentence_starts = None
    if doc.has_annotation("SENT_START"):
        sentence = {token.i: at for at, tokens in enumerate(doc.sents) for token in tokens}
        numbers = [sentence[word.i] for word in words]
        sentence_starts = [at for at in range(1, len(words)) if numbers[at] != numbers[at - 1]]
    places = [(word.idx, word.idx + len(word)) for word in words]
    return Prepared(text, Input.Split(encodable(text), places, sentence_starts), is_tokenised=True)
