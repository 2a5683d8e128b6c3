"""Building and running the programs that are compared."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

BENCHES = Path(__file__).resolve().parent
CARGO = str(BENCHES.parent / "scripts" / "cargo")
PYTHON = str(BENCHES.parent / "scripts" / "python")
WHEEL = str(BENCHES.parent / "scripts" / "wheel")
TRANSFORMER = BENCHES / "transformer.toml"


@dataclass
class Run:
    printed: str
    megabytes: float
    seconds: float

    @property
    def answer(self) -> Any:
        """What it printed as JSON, if anything."""
        return json.loads(self.printed or "null")


def build(backend: str, package: str = "experiments", *flags: str) -> str:
    """The path of a package's program with this back end. A build for another replaces it."""
    command = [CARGO, backend, "build", "-p", package, *flags]
    command.append("--message-format=json-render-diagnostics")
    messages = subprocess.check_output(command, cwd=BENCHES.parent, text=True).splitlines()
    paths: list[str] = [json.loads(message).get("executable") for message in messages]
    return [path for path in paths if path][-1]


def model_argument(model: str) -> str:
    """What `experiments bench` calls a model."""
    return str(TRANSFORMER) if model == "transformer" else model


def run(command: list[str], quiet: bool = False) -> Run:
    """What a program prints, the peak of its resident memory, and its wall time."""
    log = subprocess.DEVNULL if quiet else None
    environment = os.environ | {"PYTHONPATH": str(BENCHES)}
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, env=environment) as process:
        assert process.stdout
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    seconds = time.perf_counter() - start
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    unit = 1 if sys.platform == "darwin" else 1024
    return Run(printed.decode(), usage.ru_maxrss * unit / 1e6, seconds)


def table(header: list[str], rows: list[list[str]]) -> None:
    lines = [header, ["---", *["--:"] * (len(header) - 1)], *rows]
    print("".join(f"| {' | '.join(line)} |\n" for line in lines), flush=True)


def launch(main: Callable[[], None]) -> None:
    """A program that fails has said why, so no traceback is added."""
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"error: `{' '.join(error.cmd)}` failed")
