"""An open model, and the ways to give it documents."""

import os
from collections import deque
from collections.abc import Generator, Iterable, Mapping
from dataclasses import asdict
from functools import cached_property
from itertools import tee
from typing import Any, Literal

from . import _native
from ._answer import finish
from ._chunks import Chunk, chunking
from ._documents import Document, Prepared, kind, prepare, prepare_record
from ._native import DEFAULT_CHUNK_WORDS, DEFAULT_MIN_SCORE, Rewriting
from ._resolution import Resolution, Style
from ._settings import Backend, Settings, model_name, open_model, reopen_model

PICKLE_FORMAT = 1
DEFAULT_REWRITING = Rewriting(DEFAULT_MIN_SCORE, "replace")

if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_native.before_fork,
        after_in_parent=_native.after_fork_in_parent,
        after_in_child=_native.after_fork_in_child,
    )


class Resolver:
    """Resolves coreference in English text. Opening one loads a model, so keep it and share it.

    Args:
        model: "fast", "accurate", "large", or a folder that `triad train` wrote. A shipped model's
            first use downloads its encoder to the Hugging Face cache.
        scheme: The annotation scheme, which decides what counts as a mention. The shipped models
            follow "ontonotes" by default.
        keep_singletons: Whether to keep singletons, the entities of one mention. One that says a
            quotation is always kept.
        rules: Whether the English rules correct the model's links. They cover names, agreement,
            contrasting modifiers, defined terms, quotations, and the speakers of a chat.
        exact: Turn off int8 quantisation, a GPU's half precision and antecedent pruning: several
            times slower, and about as accurate.
        threads: The number of threads, by default one for each core. On the CPU the entities do
            not depend on it.
        backend: Where the model runs. All but "cpu" need a wheel that was built with them.
        device: The number of the back end's device, from 0.
        offline: Never download.

    Raises:
        FileNotFoundError: There is no such model.
        ConnectionError: The encoder is not in the cache, and cannot be downloaded.
        OSError: The encoder's files are damaged.
        RuntimeError: The back end is not in this wheel, or lacks the device.
        ValueError: A setting is wrong, or the model is damaged.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] = "fast",
        *,
        scheme: Literal["ontonotes", "litbank"] | None = None,
        keep_singletons: bool = False,
        rules: bool = True,
        exact: bool = False,
        threads: int | None = None,
        backend: Backend = "cpu",
        device: int = 0,
        offline: bool = False,
    ) -> None:
        self._settings = Settings(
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
        self._model = open_model(self._settings)

    @cached_property
    def _model(self) -> _native.Model:
        """Only an `unopened` resolver gets here."""
        return open_model(self._settings)

    def resolve(self, document: Document) -> Resolution:
        """The entities of a text, a `Dialogue`, `Tokens` or `Markup`."""
        prepared = prepare(document)
        return finish(prepared, self._model.start(prepared.native, DEFAULT_REWRITING))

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
        return finish(prepared, task).rewrite()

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

    def chunk(
        self,
        document: Document,
        *,
        words: int = DEFAULT_CHUNK_WORDS,
        overlap: int = 0,
        min_score: float = DEFAULT_MIN_SCORE,
        style: Style = "replace",
        id: str | None = None,
    ) -> list[Chunk]:
        """Resolves a document, and gives its `Resolution.chunks`."""
        # A wrong setting is refused before the model reads a book.
        chunking(words, overlap, min_score, style)
        return self.resolve(document).chunks(
            words=words, overlap=overlap, min_score=min_score, style=style, id=id
        )

    def __repr__(self) -> str:
        settings, place = self._settings, f"{self._model.threads} thread(s)"
        if settings.backend != "cpu":
            place = f"device {settings.device} of {settings.backend}"
        return f"<Resolver {settings.model!r} on {place}>"

    def __getstate__(self) -> dict[str, Any]:
        return {"format": PICKLE_FORMAT, **asdict(self._settings)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        settings = dict(state)
        if (found := settings.pop("format")) != PICKLE_FORMAT:
            raise ValueError(f"the pickle has format {found}: install a newer triad-coref")
        self._settings = Settings(**settings)
        self._model = reopen_model(self._settings)


def unopened(settings: Settings) -> Resolver:
    """One that loads its model at its first use, and may be pickled without ever doing so."""
    resolver = Resolver.__new__(Resolver)
    resolver._settings = settings
    return resolver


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
                yield finish(*started.popleft())
        while started:
            yield finish(*started.popleft())
    finally:
        # A traceback would keep them alive, and at work.
        for _, task in started:
            task.cancel()
    if failure is not None:
        raise failure
