"""What a resolver is opened with, and all that its pickle holds."""

import functools
import os
import uuid
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from . import _native

Backend: TypeAlias = Literal["cpu", "wgpu", "cuda", "torch", "torch-cuda"]

# "large" is newer than some users' model folders of that name, so they come first.
RESERVED = ("fast", "accurate")
SHIPPED = (*RESERVED, "large")
MAX_THREADS = 1024
MAX_DEVICE = 65535


@dataclass(frozen=True)
class Settings:
    """Those that came after the first release have defaults, because earlier pickles lack them."""

    model: str
    scheme: str | None
    keep_singletons: bool
    threads: int | None
    offline: bool
    origin: str = field(default_factory=lambda: uuid.uuid4().hex)
    """Tells apart two resolvers of one folder, whose model may have changed between them."""
    rules: bool = True
    exact: bool = False
    backend: str = "cpu"
    device: int = 0

    def __post_init__(self) -> None:
        if self.threads is not None and not 1 <= self.threads <= MAX_THREADS:
            raise ValueError(f"`threads` must be from 1 to {MAX_THREADS}, or None for every core")
        if isinstance(self.device, str):
            raise TypeError('`device` is a number: for "cuda:1", give backend="cuda", device=1')
        if not 0 <= self.device <= MAX_DEVICE:
            raise ValueError(f"`device` must be from 0 to {MAX_DEVICE}")
        _native.check_backend(self.backend)


def model_name(model: str | os.PathLike[str]) -> str:
    """A folder's is absolute, since a pickle may be opened in another working directory."""
    name = os.fspath(model)
    marker = os.path.join(name, "model.json") if name in SHIPPED else name
    return os.path.abspath(name) if model not in RESERVED and os.path.exists(marker) else name


def open_model(settings: Settings) -> _native.Model:
    return _native.Model(
        settings.model,
        scheme=settings.scheme,
        keep_singletons=settings.keep_singletons,
        rules=settings.rules,
        exact=settings.exact,
        threads=settings.threads,
        backend=settings.backend,
        device=settings.device,
        offline=settings.offline,
    )


# A pool of processes sends its worker the same resolver with every task.
reopen_model = functools.lru_cache(maxsize=2)(open_model)
