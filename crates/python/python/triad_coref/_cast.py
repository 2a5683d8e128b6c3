"""The people and organisations of several documents."""

from collections.abc import Iterable

from ._documents import kind
from ._native import join_casts
from ._resolution import CastMember, Resolution


def cast(resolutions: Iterable[Resolution]) -> list[CastMember]:
    """Joins the casts of several documents by name, as `triad cast` does.

    In `documents`, a resolution without an `id` is its position, counted from 1. No resolution is
    kept, so they may come from `resolve_iter` or `resolve_file`.
    """
    if isinstance(resolutions, Resolution):
        raise TypeError("expected several resolutions: one has its own `cast`")
    casts = []
    for number, resolution in enumerate(resolutions, 1):
        if not isinstance(resolution, Resolution):
            raise TypeError(f"expected resolutions, not {kind(resolution)}: resolve it first")
        documents = [str(number) if resolution.id is None else resolution.id]
        members = [
            (it.name, it.type, it.aliases, it.pronouns, it.mentions, it.quotations, documents)
            for it in resolution.cast
        ]
        casts.append(members)
    return [CastMember(*fields) for fields in join_casts(casts)]
