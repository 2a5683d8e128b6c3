"""An open model, and the ways to give it documents."""

import functools
import os
import uuid
from collections import deque
from collections.abc import Generator, Iterable, Mapping
from dataclasses import asdict, dataclass
from itertools import tee
from typing import Any, Literal

from . import _native
from ._documents import Document, Prepared, kind, prepare, prepare_record
from ._native import DEFAULT_MIN_SCORE, Rewriting
from ._resolution import (
    CastMember,
    Entity,
    Mention,
    MentionKind,
    Quotation,
    Resolution,
    Style,
    edits_in,
)

SHIPPED = ("fast", "accurate")
MAX_THREADS = 1024
PICKLE_FORMAT = 1
DEFAULT_REWRITING = Rewriting(DEFAULT_MIN_SCORE, "replace")

if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_native.before_fork,
        after_in_parent=_native.after_fork_in_parent,
        after_in_child=_native.after_fork_in_child,
    )


@dataclass(frozen=True)
class Settings:
    model: str
    scheme: str | None
    keep_singletons: bool
    threads: int | None
    offline: bool
    origin: str
    """Tells apart two resolvers of one folder, whose model may have changed between them."""
    rules: bool = True
    """It has a default because earlier pickles lack it."""


class Resolver:
    """Resolves coreference in English text. Opening one loads a model, so keep it and share it.

    Args:
        model: "fast", "accurate", or a folder that `triad train` wrote. A shipped model's first
            use downloads its encoder to the Hugging Face cache.
        scheme: The annotation scheme, which decides what counts as a mention. The shipped models
            follow "ontonotes" by default.
        keep_singletons: Whether to keep singletons, the entities of one mention. One that says a
            quotation is always kept.
        rules: Whether the English rules correct the model's links. They cover names, agreement,
            contrasting modifiers, defined terms, quotations, and the speakers of a chat.
        threads: The number of threads, by default one for each core. The entities do not depend
            on it.
        offline: Never download.

    Raises:
        FileNotFoundError: There is no such model.
        ConnectionError: The encoder is not in the cache, and cannot be downloaded.
        OSError: The encoder's files are damaged.
        ValueError: A setting is wrong, or the model is damaged.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = "fast",
        *,
        scheme: Literal["ontonotes", "litbank"] | None = None,
        keep_singletons: bool = False,
        rules: bool = True,
        threads: int | None = None,
        offline: bool = False,
    ) -> None:
        if threads is not None and not 1 <= threads <= MAX_THREADS:
            raise ValueError(f"`threads` must be from 1 to {MAX_THREADS}, or None for every core")
        name = os.fspath(model)
        if model not in SHIPPED and os.path.exists(name):
            # A pickle may be opened in another working directory.
            name = os.path.abspath(name)
        origin = uuid.uuid4().hex
        self._settings = Settings(name, scheme, keep_singletons, threads, offline, origin, rules)
        self._model = _open(self._settings)

    def resolve(self, document: Document) -> Resolution:
        """The entities of a text, a `Dialogue`, `Tokens` or `Markup`."""
        prepared = prepare(document)
        return _finish(prepared, self._model.start(prepared.native, DEFAULT_REWRITING))

    def resolve_batch(self, documents: Iterable[Document]) -> list[Resolution]:
        """The entities of each document, in order. The documents are resolved in parallel."""
        return list(self.resolve_iter(documents))

    def resolve_iter(
        self, documents: Iterable[Document], *, read_ahead: int | None = None
    ) -> Generator[Resolution, None, None]:
        """Like `resolve_batch`, but lazily and in bounded memory, so the iterable may be endless.

        It takes up to `read_ahead` documents past the one that it waits for: by default eight for
        each thread. Give 0 if the next document comes only once the last is answered. An error
        is raised after the answers to all documents before it.
        """
        if isinstance(documents, Document | bytes | Mapping):
            raise TypeError(f"expected several documents, not {kind(documents)}: use `resolve`")
        if read_ahead is not None and read_ahead < 0:
            raise ValueError("`read_ahead` must be 0 or more")
        return resolve_prepared(self, map(prepare, documents), read_ahead)

    def resolve_file(
        self,
        path: str | os.PathLike[str],
        *,
        format: str | None = None,
        field: str | None = None,
        encoding: str | None = None,
    ) -> Generator[Resolution, None, None]:
        """The entities of each document, row or record of a file, lazily and in order.

        Args:
            format: As the command's `--from`. By default it is told by the extension or content.
            field: The column of a table, or the field of a JSON record, that has the text.
            encoding: That of a file without a byte order mark. By default it is guessed.
        """
        file = _native.File(os.fspath(path), format, field, encoding)
        return resolve_prepared(self, map(prepare_record, file))

    def rewrite(
        self, document: Document, *, min_score: float = DEFAULT_MIN_SCORE, style: Style = "replace"
    ) -> str:
        """Resolves a document, and gives its `Resolution.rewrite`."""
        prepared = prepare(document)
        task = self._model.start(prepared.native, Rewriting(min_score, style))
        return _finish(prepared, task).rewrite()

    def rewrite_file(
        self,
        path: str | os.PathLike[str],
        out: str | os.PathLike[str],
        *,
        min_score: float = DEFAULT_MIN_SCORE,
        style: Style = "replace",
        format: str | None = None,
        field: str | None = None,
        encoding: str | None = None,
    ) -> None:
        """Writes a file to `out` in its own format and encoding, with only its prose rewritten.

        The other arguments are those of `rewrite` and `resolve_file`. An error writes nothing.
        """
        rewriting = Rewriting(min_score, style)
        if os.path.exists(out) and os.path.samefile(path, out):
            raise ValueError("the output must go to another file than the input")
        file = _native.File(os.fspath(path), format, field, encoding)
        records, ahead = tee(file)
        resolutions = resolve_prepared(self, map(prepare_record, ahead), rewriting=rewriting)
        parts = [
            record.edited([(edit.start, edit.end, edit.replacement) for edit in resolution.edits])
            for resolution, record in zip(resolutions, records, strict=True)
        ]
        _native.write_file(os.fspath(out), b"".join([*parts, file.ending()]))

    def __repr__(self) -> str:
        return f"<Resolver {self._settings.model!r} on {self._model.threads} thread(s)>"

    def __getstate__(self) -> dict[str, Any]:
        return {"format": PICKLE_FORMAT, **asdict(self._settings)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        settings = dict(state)
        if (found := settings.pop("format")) != PICKLE_FORMAT:
            raise ValueError(f"the pickle has format {found}: install a newer triad-coref")
        self._settings = Settings(**settings)
        self._model = _reopen(self._settings)


def _open(settings: Settings) -> _native.Model:
    return _native.Model(
        settings.model,
        scheme=settings.scheme,
        keep_singletons=settings.keep_singletons,
        rules=settings.rules,
        threads=settings.threads,
        offline=settings.offline,
    )


# A pool of processes sends its worker the same resolver with every chunk.
_reopen = functools.lru_cache(maxsize=2)(_open)


def resolve_prepared(
    resolver: Resolver,
    documents: Iterable[Prepared],
    read_ahead: int | None = None,
    rewriting: Rewriting = DEFAULT_REWRITING,
) -> Generator[Resolution, None, None]:
    model, source = resolver._model, iter(documents)
    room = model.read_ahead if read_ahead is None else read_ahead
    started: deque[tuple[Prepared, _native.Task]] = deque()
    failure = None
    try:
        while True:
            try:
                document = next(source)
                started.append((document, model.start(document.native, rewriting)))
            except StopIteration:
                break
            except Exception as error:
                failure = error
                break
            while started and (len(started) > room or started[0][1].is_done()):
                yield _finish(*started.popleft())
        while started:
            yield _finish(*started.popleft())
    finally:
        # A traceback would keep them alive, and at work.
        for _, task in started:
            task.cancel()
    if failure is not None:
        raise failure


def _finish(document: Prepared, task: _native.Task) -> Resolution:
    entities, edits, quoted, members = task.wait()
    text, ids = document.text, [] if document.id is None else [document.id]

    def words(first: int, past: int) -> tuple[int | None, int | None]:
        return (first, past) if document.is_tokenised else (None, None)

    def mention(
        start: int, end: int, score: float, first: int, past: int, label: MentionKind
    ) -> Mention:
        # Rounded as the command rounds it.
        score = int(score * 100 + 0.5) / 100
        return Mention(start, end, text[start:end], score, *words(first, past), label)

    found = [
        Entity(name, [mention(*fields) for fields in mentions], number, label, aliases, pronouns)
        for number, (name, mentions, label, aliases, pronouns) in enumerate(entities, 1)
    ]
    quotations = None
    if quoted is not None:
        quotations = [Quotation(*fields[:3], *words(*fields[3:])) for fields in quoted]
    cast = [CastMember(*fields[:-1], list(ids)) for fields in members]
    resolution = Resolution(text, found, edits_in(text, edits), document.id, quotations, cast)
    object.__setattr__(resolution, "_document", document.document)
    return resolution
