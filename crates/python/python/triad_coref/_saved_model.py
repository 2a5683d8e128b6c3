"""The copy of a user's own model in a saved spaCy pipeline."""

import os
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

import srsly

from . import _native
from ._resolver import Resolver, unopened
from ._settings import SHIPPED

FORMAT = 1
# It says which `model` of the config the copy stands for.
SOURCE = "source.json"
FILES = (SOURCE, "model.json", "weights.safetensors")


def save(resolver: Resolver, configured: str | None, path: str | os.PathLike[str]) -> None:
    source = Path(path, SOURCE)
    if resolver._settings.model in SHIPPED:
        source.unlink(missing_ok=True)
        return
    _native.copy_model(resolver._settings.model, os.fspath(path))
    content = srsly.json_dumps({"format": FORMAT, "model": configured})
    _native.write_file(os.fspath(source), content.encode())


def load(resolver: Resolver, configured: str | None, path: str | os.PathLike[str]) -> Resolver:
    """Opens the copy, unless there is none or the config has been given another model since."""
    source, settings = Path(path, SOURCE), resolver._settings
    if source.exists():
        saved = srsly.read_json(source)
        if saved["format"] != FORMAT:
            raise ValueError(f"{source} has format {saved['format']}: install a newer triad-coref")
        if saved["model"] == configured:
            settings = replace(settings, model=os.path.abspath(path), origin=uuid4().hex)
            resolver = unopened(settings)
    _ = resolver._model
    return resolver


def pack(folder: str) -> bytes:
    paths = [Path(folder, name) for name in FILES]
    return bytes(srsly.msgpack_dumps({at.name: at.read_bytes() for at in paths if at.exists()}))


def unpack(data: bytes, folder: str) -> None:
    files = srsly.msgpack_loads(data)
    for name in files.keys() & FILES:
        Path(folder, name).write_bytes(files[name])
