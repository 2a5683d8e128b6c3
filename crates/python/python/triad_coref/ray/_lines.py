"""JSON lines as a dataset. Ray's own reader would end the whole job at a bad line."""

import codecs
import io
import json
import os
import re
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa
import ray.data
from ray.data.datasource import FileBasedDatasource

from .._documents import Dialogue, encodable
from ._stage import TEXT, UNREADABLE, UTTERANCES, document_of

MAX_LINE_CHARACTERS = 1 << 26
CHARACTERS_PER_TABLE = 1 << 23
# Arrow's codecs raise a plain `OSError`, as its file systems do.
_BAD_COMPRESSION = re.compile("compress|inflate", re.IGNORECASE)
SCHEMA = pa.schema(
    [
        ("id", pa.string()),
        ("text", pa.string()),
        (UTTERANCES, pa.list_(pa.struct([("speaker", pa.string()), ("text", pa.string())]))),
        ("fields", pa.string()),
        (UNREADABLE, pa.string()),
    ]
)


def read_json_lines(
    paths: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
    *,
    field: str = TEXT,
    **options: Any,
) -> ray.data.Dataset:
    """Reads lines with `text` or `utterances`, from files, folders or URLs, for `resolve`.

    The columns are `id`, `text`, `utterances`, and `fields` with a line's other fields as JSON.
    Without an id a line's is `PATH:LINE`. A bad line gets a row too, and there `resolve` writes
    its place and its fault.

    Args:
        field: The field that becomes the column `text`.
        options: Those of Ray's file readers, such as `filesystem`.
    """
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    names = [os.fspath(path) for path in listed]
    return ray.data.read_datasource(JsonLines(names, field, **options))


class JsonLines(FileBasedDatasource):  # type: ignore[misc]
    def __init__(self, paths: list[str], field: str, **options: Any) -> None:
        super().__init__(paths, **options)
        self._field = field

    def _read_stream(self, f: Any, path: str) -> Iterator[pa.Table]:
        rows, size = [], 0
        for row in rows_of(f, path, self._field):
            rows.append(row)
            size += sum(len(value) for value in row.values() if isinstance(value, str))
            if size > CHARACTERS_PER_TABLE:
                yield pa.Table.from_pylist(rows, SCHEMA)
                rows, size = [], 0
        if rows:
            yield pa.Table.from_pylist(rows, SCHEMA)


def rows_of(stream: Any, path: str, field: str = TEXT) -> Iterator[dict[str, Any]]:
    number = 0
    try:
        for number, line in enumerate(_lines(stream), 1):
            # Joined files have a byte order mark at each seam.
            if line is None or (line := line.lstrip("\ufeff").rstrip()):
                yield _row(line, encodable(f"{path}:{number}"), field)
    except OSError as error:
        # A fault of the network is Ray's to try again.
        if not _BAD_COMPRESSION.search(str(error)):
            raise
        place = encodable(f"{path}:{number + 1}")
        yield {"id": place, UNREADABLE: f"{place}: the rest of the file is damaged: {error}"}


def _row(line: str | None, place: str, field: str) -> dict[str, Any]:
    row: dict[str, Any] = {"id": place}
    try:
        if line is None:
            raise ValueError(f"it is over the limit of {MAX_LINE_CHARACTERS:,} characters")
        _fill(row, line, field)
    except (TypeError, ValueError, RecursionError) as error:
        row[UNREADABLE] = encodable(f"{place}: {error}")
    return row


def _lines(stream: Any) -> Iterator[str | None]:
    """None stands for a line that is too long. Bytes that do not decode become surrogates."""
    buffered = io.BufferedReader(stream)
    is_wide = buffered.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    encoding, errors = ("utf-16", "replace") if is_wide else ("utf-8", "surrogateescape")
    with io.TextIOWrapper(buffered, encoding, errors) as text:
        while line := text.readline(MAX_LINE_CHARACTERS + 1):
            is_whole = len(line) <= MAX_LINE_CHARACTERS or line.endswith("\n")
            yield line if is_whole else None
            while line and not line.endswith("\n"):
                line = text.readline(MAX_LINE_CHARACTERS)


def _fill(row: dict[str, Any], line: str, field: str) -> None:
    """What is read before a fault stays in the row, so that its id can be found again."""
    try:
        fields = json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not JSON, at column {error.colno}: {error.msg}") from None
    if not isinstance(fields, dict):
        raise ValueError(f"expected an object with `{field}` or `utterances`")
    if (name := fields.pop("id", None)) is not None:
        if isinstance(name, bool | list | dict):
            raise ValueError("`id` is neither a string nor a number")
        row["id"] = encodable(str(name))
    text, utterances = fields.pop(field, None), fields.pop(UTTERANCES, None)
    if encodable(line) != line:
        raise ValueError("it is not UTF-8")
    row["fields"] = json.dumps(fields) if fields else None
    document = document_of(text, utterances, field)
    if isinstance(document, Dialogue):
        said = document.utterances
        row[UTTERANCES] = [{"speaker": who, "text": encodable(what)} for who, what in said]
    row["text"] = encodable(document if isinstance(document, str) else document.text)
