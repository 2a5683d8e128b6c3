"""The stage that adds entities to a dataset."""

from dataclasses import replace
from typing import Any

import pyarrow as pa
import ray.data

from .._answer import finish
from .._documents import Dialogue, kind, prepare
from .._resolver import DEFAULT_REWRITING, Resolver, unopened
from .._settings import MAX_THREADS, Backend

# In it `read_json_lines` says why a line has no document.
UNREADABLE = "_triad_unreadable"
TEXT = "text"
UTTERANCES = "utterances"
PLACE = [("start", pa.int64()), ("end", pa.int64())]
MENTION = pa.struct([*PLACE, ("text", pa.string()), ("score", pa.float64()), ("kind", pa.string())])
ENTITY = pa.struct(
    [
        ("name", pa.string()),
        ("mentions", pa.list_(MENTION)),
        ("id", pa.int64()),
        ("type", pa.string()),
        ("aliases", pa.list_(pa.string())),
        ("pronouns", pa.string()),
    ]
)
QUOTATIONS = pa.list_(pa.struct([*PLACE, ("speaker", pa.int64())]))
ENTITIES = pa.list_(ENTITY)
GPU_BACKENDS = ("wgpu", "cuda", "torch-cuda")


def resolve(
    dataset: ray.data.Dataset,
    resolver: Resolver | None = None,
    *,
    column: str = TEXT,
    prefix: str = "",
    rows_per_task: int = 32,
    threads: int = 1,
    rules: bool | None = None,
    backend: Backend | None = None,
    device: int | None = None,
    gpus: float | None = None,
) -> ray.data.Dataset:
    """Adds the columns `entities` and `error`, of which each row has one, and `quotations`.

    A dataset with a column `quotations` of its own keeps that instead, unless there is a `prefix`.

    Args:
        dataset: A row's document is its `utterances` if it has any, and otherwise its `column`.
        resolver: The model and its settings, by default `Resolver()`. Each worker opens it once.
        column: The name of the column of texts.
        prefix: Goes before the names of the new columns, if the dataset has its own of those.
        rows_per_task: What a worker takes at a time, and what is done again if it dies.
        threads: The cores that a worker takes. More of them share one copy of the model.
        rules: Whether the English rules correct the model's links. By default as in `resolver`.
        backend: Where the workers run the model, by default as in `resolver`. The driver needs no
            such device.
        device: Its number among the devices that a worker sees, by default as in `resolver`.
        gpus: The GPUs that a worker takes: by default 1 for a GPU's back end, and otherwise 0.
    """
    if rows_per_task < 1:
        raise ValueError("`rows_per_task` must be 1 or more")
    if not 1 <= threads <= MAX_THREADS:
        raise ValueError(f"`threads` must be from 1 to {MAX_THREADS}")
    given: dict[str, Any] = {"rules": rules, "backend": backend, "device": device}
    changes = {name: value for name, value in given.items() if value is not None}
    settings = replace((resolver or Resolver())._settings, threads=threads, **changes)
    if gpus is None:
        gpus = int(settings.backend in GPU_BACKENDS)
    if not 0 <= gpus <= 1:
        raise ValueError("`gpus` must be from 0 to 1, since a worker uses one device")
    state = unopened(settings).__getstate__()
    options = {
        "fn_kwargs": {"settings": state, "column": column, "prefix": prefix},
        "batch_format": "pyarrow",
        "num_cpus": threads,
    }
    blocks = dataset.repartition(target_num_rows_per_block=rows_per_task)
    if gpus == 0:
        # Tasks, not actors: a pool of actors on every core would leave none to read and write with.
        return blocks.map_batches(add_entities, batch_size=None, **options)
    actors = ray.data.ActorPoolStrategy(min_size=1)
    return blocks.map_batches(
        AddEntities, batch_size=rows_per_task, compute=actors, num_gpus=gpus, **options
    )


class AddEntities:
    """An actor keeps its GPU, whereas a worker's next task may be given another."""

    def __call__(self, table: pa.Table, **arguments: Any) -> pa.Table:
        return add_entities(table, **arguments)


def add_entities(table: pa.Table, settings: dict[str, Any], column: str, prefix: str) -> pa.Table:
    names = table.column_names
    if column not in names and (column != TEXT or not _has_utterances(table)):
        advice = "give `read_json_lines` a `field`" if UNREADABLE in names else "name another"
        raise ValueError(f"there is no column `{column}` among {names}: {advice}")
    for name in (f"{prefix}entities", f"{prefix}error"):
        if name in names:
            raise ValueError(f"the dataset has a column `{name}` of its own: give a `prefix`")
    resolver = Resolver.__new__(Resolver)
    resolver.__setstate__(settings)

    entities: list[Any] = [None] * len(table)
    quotations: list[Any] = [None] * len(table)
    errors: list[str | None] = [None] * len(table)
    # All start at once, so that a worker's threads each have one, and a GPU's batches fill.
    started = {}
    for row in range(len(table)):
        try:
            document = prepare(_document(table, row, column))
            started[row] = document, resolver._model.start(document.native, DEFAULT_REWRITING)
        except (TypeError, ValueError) as error:
            errors[row] = str(error)
    for row, (document, task) in started.items():
        try:
            line = finish(document, task).to_dict()
            entities[row], quotations[row] = line["entities"], line.get("quotations")
        except (ValueError, RuntimeError) as error:
            errors[row] = str(error)
    if UNREADABLE in names:
        table = table.drop_columns([UNREADABLE])
    table = table.append_column(f"{prefix}entities", pa.array(entities, ENTITIES))
    table = table.append_column(f"{prefix}error", pa.array(errors, pa.string()))
    if f"{prefix}quotations" in names:
        return table
    return table.append_column(f"{prefix}quotations", pa.array(quotations, QUOTATIONS))


def _document(table: pa.Table, row: int, column: str) -> str | Dialogue:
    def cell(name: str) -> Any:
        try:
            value = table[name][row].as_py() if name in table.column_names else None
            return value.decode() if isinstance(value, bytes) else value
        except UnicodeDecodeError as error:
            raise ValueError(f"`{name}` is not UTF-8, at byte {error.start}") from None

    if (cause := cell(UNREADABLE)) is not None:
        raise ValueError(cause)
    return document_of(cell(column), cell(UTTERANCES) if _has_utterances(table) else None, column)


def _has_utterances(table: pa.Table) -> bool:
    """A column of that name may also be something else, such as a count."""
    if UTTERANCES not in table.column_names:
        return False
    column_type = table.schema.field(UTTERANCES).type
    return bool(pa.types.is_nested(column_type) or pa.types.is_null(column_type))


def document_of(text: object, utterances: Any, column: str) -> str | Dialogue:
    if utterances is not None and (utterances or text is None):
        dialogue = Dialogue(utterances)
        if text is not None and text != dialogue.text:
            raise ValueError(
                f"`{column}` is not the `utterances` joined by newlines: keep one of the two"
            )
        return dialogue
    if text is None:
        raise ValueError(f"there is neither `{column}` nor `utterances`")
    if not isinstance(text, str):
        raise TypeError(f"`{column}` must be a string, not {kind(text)}")
    return text
