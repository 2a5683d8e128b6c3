"""Runs the parity tests, a smoke table and the benchmark on every real GPU that is found."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator

from programs import BENCHES, CARGO, build

BATCH = "16"


def gpus(program: str, backend: str) -> list[tuple[int, str]]:
    listed = subprocess.run([program, "backends", "--json"], stdout=subprocess.PIPE, text=True)
    lines = [json.loads(line) for line in listed.stdout.splitlines()]
    lines = [line for line in lines if line["backend"] == backend]
    for line in lines:
        print(f"{backend}: {line['problem'] or line['name']}", file=sys.stderr)
    # One that would not open has no name, and is tried so that it counts as a failure.
    real = [line for line in lines if line["gpu"] or line["name"] is None]
    return [(line["device"], line["name"]) for line in real if line["device"] is not None]


def checks(
    program: str, backend: str, device: int, name: str, inputs: list[str]
) -> Iterator[tuple[str, bool]]:
    def passes(command: list[str], **variables: str) -> bool:
        return not subprocess.call(command, cwd=BENCHES.parent, env=os.environ | variables)

    tests = [CARGO, backend, "test", "-p", "experiments", "--test", "backends", "--", "--ignored"]
    tests.append(f"{backend.replace('-', '_')}::")
    yield "parity", passes(tests, TRIAD_TEST_DEVICE=str(device))

    flags = ["--backend", backend, "--device", str(device)]
    with tempfile.TemporaryDirectory() as folder:
        # An empty cache, so that a finished run cannot stand in for this device.
        table = [program, "table2", "--corpus", "sample", "--vectors", "learned", *flags]
        table += ["--profile", "smoke", "--out", f"{folder}/out"]
        yield "smoke table", passes(table, XDG_CACHE_HOME=f"{folder}/cache")

    # PyTorch numbers only NVIDIA's cards, and beside any other runs on the CPU.
    twin = f"cuda:{device}" if backend != "wgpu" else "cuda" if "NVIDIA" in str(name) else "cpu"
    bench = [sys.executable, str(BENCHES / "compare.py"), *flags, "--twin-device", twin]
    yield "benchmark", passes([*bench, *inputs, "--batch", BATCH, "--rounds", "1"])


def main() -> None:
    parser = argparse.ArgumentParser(prog="just gpu-check", description=__doc__)
    every = ["wgpu", "cuda", "torch-cuda"]
    parser.add_argument("--backend", action="append", choices=every, help="default: all that apply")
    parser.add_argument("--corpus", default="ontogum", help="for the benchmark")
    parser.add_argument("--vectors", default="minilm", help="for the benchmark")
    arguments = parser.parse_args()
    inputs = ["--corpus", arguments.corpus, "--vectors", arguments.vectors]
    outcomes = []
    for backend in arguments.backend or every[: 3 if shutil.which("nvidia-smi") else 1]:
        try:
            program = build(backend)
        except subprocess.CalledProcessError:
            outcomes.append((f"{backend}: build", False))
            continue
        found = gpus(program, backend)
        outcomes.append((f"{backend}: finding a GPU", bool(found)))
        for device, name in found:
            for check, passed in checks(program, backend, device, name, inputs):
                outcomes.append((f"{backend} on device {device}, {name}: {check}", passed))
    for check, passed in outcomes:
        print(check, "passed" if passed else "FAILED")
    sys.exit(not all(passed for _, passed in outcomes))


if __name__ == "__main__":
    main()
