"""Tests every back end on a GPU, and times it against fastcoref and the PyTorch twin.

In a checkout it first builds a pack, as `just gpu-pack` does. In a pack it only runs.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import gpu_pack
import gpu_speed
from gpu_pack import GPUS, MANIFEST, ROOT
from gpu_speed import BATCHES, Device
from gpu_steps import Failure, Steps
from programs import launch, table

# The untimed steps run at once, and may take this share of the time.
SHARE = 0.4
CORES = os.cpu_count() or 1
# The CoNLL F1 of a back end's entities against those of `cpu` with `--exact`.
AGREEMENT = 97.0


def list_devices(steps: Steps) -> list[str]:
    """A device that does not work fails the program, and must not hide the others."""
    command = ["sh", "-c", '"$0" backends --json || [ $? = 1 ]', steps.program("experiments")]
    return steps.run(command).lines


def find(listed: list[str], backend: str, number: int) -> str:
    """The name of a GPU on which a forward and a backward pass work."""
    lines = [line for line in map(json.loads, listed) if line["backend"] == backend]
    for line in lines:
        if line["device"] in (number, None) and line["problem"]:
            raise Failure(line["problem"])
        if line["device"] == number and (line["gpu"] or backend == "torch"):
            return str(line["name"])
    raise Failure(f"it lists no GPU as device {number}")


def tests(steps: Steps, program: str, folder: str, device: Device) -> None:
    """Each test is a process, since one process compiles one kernel at a time."""
    module, command = device.backend.replace("-", "_"), [steps.program(program), "--ignored"]
    listed = steps.run([*command, "--list"]).lines
    names = [line.split(": ")[0] for line in listed if line.startswith(f"{module}::")]

    def failure(name: str) -> str:
        try:
            steps.run([*command, "--exact", name], folder, TRIAD_TEST_DEVICE=str(device.number))
        except Failure as cause:
            return f"{name}:\n{cause}\n"
        return ""

    with ThreadPoolExecutor(max(1, CORES // 3)) as pool:
        failures = "".join(pool.map(failure, names))
    if failures or not names:
        raise Failure(failures or "it has no tests")


def resolve(steps: Steps, name: str, flags: list[str]) -> None:
    command = [steps.program("triad"), "resolve", "--model", steps.manifest["model"], *flags]
    lines = steps.run([*command, "texts.jsonl"]).lines
    (steps.scratch / f"{name}.jsonl").write_text("".join(lines), encoding="utf-8")


def agreement(steps: Steps, backend: str) -> None:
    files = [str(steps.scratch / f"{name}.jsonl") for name in ("exact", backend)]
    lines = steps.run([steps.program("triad"), "score", "--json", *files]).lines
    score = json.loads("".join(lines))["conll"]
    print(f"`{backend}` scores a CoNLL F1 of {score:.2f} against `cpu` with --exact.")
    if score < AGREEMENT:
        raise Failure(f"that is under {AGREEMENT}")


def python_job(steps: Steps, job: str, device: Device) -> None:
    report = steps.scratch / f"{job}-{device.backend}"
    command = [*steps.script("jobs.py"), job, str(steps.pack / "texts.jsonl"), str(report)]
    steps.run([*command, steps.manifest["model"], device.backend, str(device.number)])
    texts = len((steps.pack / "texts.jsonl").read_bytes().splitlines())
    if int(report.read_text().split()[1]) != texts:
        raise Failure("it did not answer every text")


def untimed_steps(steps: Steps, devices: list[Device]) -> dict[str, Callable[[], object]]:
    rival = [*steps.script("rival.py"), "make", str(steps.scratch / "fastcoref")]
    work: dict[str, Callable[[], object]] = {
        "`cpu`, resolving": partial(resolve, steps, "exact", ["--exact"]),
        "Making fastcoref": partial(steps.run, [*rival, steps.manifest["roberta"]]),
    }
    for model in BATCHES:
        export = [*gpu_speed.bench(steps, model), "--repeats", "1", "export"]
        export.append(str(steps.scratch / model))
        work[f"Exporting {model} for the twin"] = partial(steps.run, export)
    for device in devices:
        checks = {
            "parity of the networks": partial(tests, steps, "network-tests", "experiments", device),
            "parity of the commands": partial(tests, steps, "command-tests", "crates/cli", device),
            "resolving": partial(resolve, steps, device.backend, device.flags),
        }
        if steps.manifest["bindings"]:
            checks["Python"] = partial(python_job, steps, "iter", device)
            if device == devices[0]:
                checks["the Ray stage"] = partial(python_job, steps, "ray", device)
        work |= {f"`{device.backend}`, {name}": check for name, check in checks.items()}
    return work


def check(steps: Steps, arguments: argparse.Namespace) -> None:
    version = ".".join(map(str, sys.version_info[:2]))
    if version != steps.manifest["python"]:
        sys.exit(f"error: this is Python {version}: pack again with --python {version}")
    with steps.within(SHARE):
        listed = steps.attempt("Listing the devices", partial(list_devices, steps)) or []
    names = {
        backend: steps.attempt(
            f"`{backend}`, finding a GPU", partial(find, listed, backend, arguments.device)
        )
        for backend in arguments.backend or steps.manifest["backends"]
    }
    table(["Back end", "Device"], [[f"`{key}`", name or ""] for key, name in names.items()])
    devices = [Device(backend, arguments.device) for backend, name in names.items() if name]
    if not devices:
        return
    work = untimed_steps(steps, devices)
    with steps.within(SHARE), ThreadPoolExecutor(CORES) as pool:
        list(pool.map(steps.attempt, work, work.values()))
    for device in devices:
        steps.attempt(f"`{device.backend}`, agreement", partial(agreement, steps, device.backend))

    # PyTorch numbers only NVIDIA's cards, and beside any other runs on the CPU.
    is_nvidia = any(word in str(names.values()) for word in ("NVIDIA", "CUDA"))
    peer_device = f"cuda:{arguments.device}" if is_nvidia else "cpu"
    print(f"\nfastcoref and the twin run on {peer_device}.\n")
    gpu_speed.resolving(steps, devices, peer_device, arguments.copies)
    # There is no time for a third.
    gpu_speed.training(steps, devices[:2], peer_device)


def main() -> None:
    parser = argparse.ArgumentParser(prog="just gpu-check", description=__doc__)
    parser.add_argument("--device", type=int, default=0, help="its number in `backends`")
    parser.add_argument("--minutes", type=float, default=9.5, help="the limit, packing aside")
    parser.add_argument("--copies", type=int, default=12, help="of the texts that are timed")
    gpu_pack.add_arguments(parser)
    arguments = parser.parse_args()
    if arguments.copies < 3:
        parser.error("--copies must be at least 3, since the first third warms up")
    if not (ROOT / MANIFEST).exists():
        arguments.backend = arguments.backend or (GPUS if shutil.which("nvidia-smi") else ["wgpu"])
        gpu_pack.pack(arguments)
        python = gpu_pack.python_with_torch(arguments.backend)
        script = str(arguments.out / "benches/gpu_check.py")
        sys.exit(subprocess.call([*python, script, *sys.argv[1:]]))
    with tempfile.TemporaryDirectory() as scratch:
        steps = Steps(ROOT, Path(scratch), 60 * arguments.minutes)
        check(steps, arguments)
    verdicts = [[name, "passed" if ok else "FAILED"] for name, ok in sorted(steps.outcomes.items())]
    table(["Check", "Result"], verdicts)
    sys.exit(not all(steps.outcomes.values()))


if __name__ == "__main__":
    launch(main)
