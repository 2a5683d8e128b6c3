"""A resolution, from the plain values that the native part gives."""

from ._documents import Prepared
from ._native import Task
from ._resolution import CastMember, Entity, Mention, MentionKind, Quotation, Resolution, edits_in


def finish(document: Prepared, task: Task) -> Resolution:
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
    vars(resolution).update(_document=document.document, _record=document.record)
    return resolution
