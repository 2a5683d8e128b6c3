"""Building and running the programs that are compared."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

BENCHES = Path(__file__).resolve().parent
CARGO = str(BENCHES.parent / "scripts" / "cargo")
PYTHON = str(BENCHES.parent / "scripts" / "python")


@dataclass
class Run:
    answer: Any
    megabytes: float


def build(backend: str) -> str:
    """The path of `experiments` with this back end. The next build for another replaces it."""
    command = [CARGO, backend, "build", "-p", "experiments"]
    command.append("--message-format=json-render-diagnostics")
    messages = subprocess.check_output(command, cwd=BENCHES.parent, text=True).splitlines()
    paths: list[str] = [json.loads(message).get("executable") for message in messages]
    return [path for path in paths if path][-1]


def run(command: list[str]) -> Run:
    """What a program prints as JSON, if anything, and the peak of its resident memory."""
    environment = os.environ | {"PYTHONPATH": str(BENCHES)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
        assert process.stdout
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    unit = 1 if sys.platform == "darwin" else 1024
    return Run(json.loads(printed or "null"), usage.ru_maxrss * unit / 1e6)
