"""The stage that adds entities to a dataset."""

from typing import Any

import pyarrow as pa
import ray.data

from .._documents import Dialogue, kind
from .._resolver import MAX_THREADS, Resolver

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


def resolve(
    dataset: ray.data.Dataset,
    resolver: Resolver | None = None,
    *,
    column: str = TEXT,
    prefix: str = "",
    rows_per_task: int = 32,
    threads: int = 1,
    rules: bool | None = None,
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
    """
    if rows_per_task < 1:
        raise ValueError("`rows_per_task` must be 1 or more")
    if not 1 <= threads <= MAX_THREADS:
        raise ValueError(f"`threads` must be from 1 to {MAX_THREADS}")
    settings = (resolver or Resolver()).__getstate__() | {"threads": threads}
    if rules is not None:
        settings["rules"] = rules
    # Tasks, not actors: a pool of actors on every core would leave none to read and write with.
    return dataset.repartition(target_num_rows_per_block=rows_per_task).map_batches(
        add_entities,
        fn_kwargs={"settings": settings, "column": column, "prefix": prefix},
        batch_format="pyarrow",
        batch_size=None,
        num_cpus=threads,
    )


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
    for row in range(len(table)):
        try:
            document = _document(table, row, column)
            line = resolver.resolve(document).to_dict()
            entities[row], quotations[row] = line["entities"], line.get("quotations")
        except (TypeError, ValueError, RuntimeError) as error:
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
