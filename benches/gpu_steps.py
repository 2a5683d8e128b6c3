"""Runs the programs of a pack within a time limit, and records which steps fail."""

from __future__ import annotations

import importlib.util
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from gpu_pack import MANIFEST, SITE, variables

T = TypeVar("T")
LINES_OF_A_FAILURE = 25


class Failure(Exception):
    pass


@dataclass
class Output:
    lines: list[str]
    # When each line came, in seconds from the program's start.
    times: list[float]

    @property
    def answer(self) -> Any:
        return json.loads(self.lines[-1])


class Steps:
    def __init__(self, pack: Path, scratch: Path, seconds: float) -> None:
        self.pack, self.scratch, self.end = pack, scratch, time.monotonic() + seconds
        self.manifest = json.loads((pack / MANIFEST).read_text())
        self.outcomes: dict[str, bool] = {}
        self.variables = os.environ | variables(pack)
        # `transformers` would also import the other frameworks that it finds.
        self.variables |= {"HF_HUB_OFFLINE": "1", "USE_TORCH": "1", "USE_FLAX": "0"}
        self.variables["PYTHONPATH"] = f"{pack / 'benches'}{os.pathsep}{pack / SITE}"
        self.variables["CARGO_BIN_EXE_triad"] = self.program("triad")
        # The programs remember where libtorch was at the build, which is elsewhere here.
        torch = importlib.util.find_spec("torch")
        if not torch or not torch.origin:
            sys.exit("error: run this with a Python that has PyTorch")
        folders = [str(Path(torch.origin).parent / "lib"), os.environ.get("LD_LIBRARY_PATH")]
        self.variables["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, folders))

    def program(self, name: str) -> str:
        return str(self.pack / "bin" / name)

    def script(self, name: str) -> list[str]:
        return [sys.executable, str(self.pack / "benches" / name)]

    def attempt(self, name: str, work: Callable[[], T]) -> T | None:
        """A step that fails, or for which no time is left, stops no other."""
        start, result, cause = time.monotonic(), None, ""
        try:
            result = work()
        except Failure as failure:
            cause = f"\n{failure}"
        self.outcomes[name] = not cause
        verdict = "FAILED" if cause else "passed"
        print(f"{name}: {verdict} in {time.monotonic() - start:.0f} s{cause}", flush=True)
        return result

    @contextmanager
    def within(self, share: float) -> Iterator[None]:
        """Allows a share of the time that is left, so that a hang leaves some for later steps."""
        end, now = self.end, time.monotonic()
        self.end = now + share * (end - now)
        try:
            yield
        finally:
            self.end = end

    def run(self, command: list[str], folder: str = ".", **more: str) -> Output:
        start, output = time.monotonic(), Output([], [])
        if start >= self.end:
            raise Failure("no time was left")
        with tempfile.TemporaryFile("w+", errors="replace") as log:
            process = subprocess.Popen(
                command,
                cwd=self.pack / folder,
                env=self.variables | more,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
                start_new_session=True,
            )
            limit = self.end - start
            timer = threading.Timer(limit, end_group, [process.pid])
            timer.start()
            try:
                for line in process.stdout or []:
                    output.lines.append(line)
                    output.times.append(time.monotonic() - start)
                status = process.wait()
            finally:
                timer.cancel()
                end_group(process.pid)
            if status == 0:
                return output
            log.seek(0)
            last = [*output.lines, *log][-LINES_OF_A_FAILURE:]
        is_late = time.monotonic() - start >= limit
        cause = f"it ran past {limit:.0f} s" if is_late else f"it ended with status {status}"
        raise Failure("".join(f"    {line[:300].rstrip()}\n" for line in last) + cause)


def end_group(leader: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)
