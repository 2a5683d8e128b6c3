"""The tests run on the installed wheel, with the model `fast`, and compare it with the command."""

import json
import os
import subprocess
import sys

import pytest

from triad_coref import Resolver

# Ray reads these as it is imported. With them it stays on loopback, and reports to nobody.
os.environ |= {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}

NAMES = ["Ilse", "Zoë", "Orla Venn", "Dr. Marr", "Anneke"]
THINGS = ["kayak", "café", "ladder", "old violin", "orchard", "tent", "printing press"]


@pytest.fixture(scope="session")
def resolver():
    return Resolver()


@pytest.fixture(scope="session")
def texts():
    """Of many lengths, and all different."""
    return [
        f"🙂 {name} sold her {thing} on day {day}. The buyer thanked her, and he took it home.\r\n"
        * (1 + day % 4)
        for day, (name, thing) in enumerate((name, thing) for name in NAMES for thing in THINGS)
    ]


@pytest.fixture(scope="session")
def chat():
    """Only the rules read its speaker labels, and so keep the two speakers' "I" apart."""
    return "ana: I am late\nbo: I am late too"


@pytest.fixture(scope="session")
def command():
    """Runs `triad`, and returns the JSON of each line that it prints."""
    program = os.environ.get("TRIAD_COMMAND", "triad")

    def run(*arguments, lines=()):
        given = "".join(json.dumps(line) + "\n" for line in lines).encode()
        printed = subprocess.check_output([program, *map(str, arguments)], input=given)
        return [json.loads(line) for line in printed.splitlines()]

    return run


@pytest.fixture
def python(tmp_path):
    """Runs a script in a process of its own, so that a hang or a signal stays there."""

    def run(source, *arguments, **variables):
        script = tmp_path / "script.py"
        script.write_text(source, encoding="utf-8")
        result = subprocess.run(
            [sys.executable, script, *arguments],
            env=os.environ | variables,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert result.returncode == 0, result.stderr
        return result

    return run
