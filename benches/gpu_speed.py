"""Times resolving against fastcoref, and training against the PyTorch twin, on one GPU."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from gpu_steps import Failure, Steps, T
from programs import model_argument, table
from speed import FIRST_TEXT, write

# Resolving must be this many times as fast as fastcoref. An epoch may take the twin's time.
SPEED_UP = 2
# Each model that is trained, with the documents in a step. The first epoch compiles the kernels.
BATCHES = {"transformer": 4, "triad": 16}
EPOCHS = "3"
# The share of the remaining time that one measurement may take.
SHARE = 0.6


@dataclass
class Device:
    backend: str
    number: int

    @property
    def flags(self) -> list[str]:
        return ["--backend", self.backend, "--device", str(self.number)]


@dataclass
class Speed:
    first_answer: float
    # In words a second: once it is warm, and over a whole process.
    warm: float
    whole: float | None


def measure(steps: Steps, name: str, work: Callable[[], T]) -> T | None:
    with steps.within(SHARE):
        return steps.attempt(name, work)


def bench(steps: Steps, model: str) -> list[str]:
    command = [steps.program("experiments"), "bench", *steps.manifest["inputs"]]
    return [*command, "--model", model_argument(model), "--batch", str(BATCHES[model])]


def resolving(steps: Steps, devices: list[Device], rival_device: str, copies: int) -> None:
    """`devices` are one card, through several back ends."""
    lines = (steps.pack / "texts.jsonl").read_bytes().splitlines()
    texts = [json.loads(line)["text"] for line in lines]
    words = sum(len(text.split()) for text in texts)
    first = write(steps.scratch / "first.jsonl", [FIRST_TEXT])
    whole = write(steps.scratch / "whole.jsonl", texts * copies)
    warm_up = copies // 3

    def rival() -> Speed:
        script, model = steps.script("rival.py"), str(steps.scratch / "fastcoref")
        answered = steps.run([*script, "resolve", model, "4000", first, rival_device])
        some = write(steps.scratch / "some.jsonl", texts * warm_up)
        seconds = steps.run([*script, "time", model, some, rival_device]).answer
        return Speed(answered.times[0], words * warm_up / seconds, None)

    def ours(program: str, device: Device) -> Speed:
        command = [steps.program(program), "resolve", "--model", steps.manifest["model"]]
        # The driver would otherwise reuse the machine code that an earlier step made.
        cold = {"CUDA_CACHE_DISABLE": "1", "__GL_SHADER_DISK_CACHE": "0"}
        answered = steps.run([*command, *device.flags, first], ".", **cold)
        times = steps.run([*command, *device.flags, whole]).times
        if len(times) != len(texts) * copies:
            raise Failure("it did not answer every text")
        warm = words * (copies - warm_up) / (times[-1] - times[len(texts) * warm_up - 1])
        return Speed(answered.times[0], warm, words * copies / times[-1])

    sides = {"fastcoref": rival} | {f"`{d.backend}`": partial(ours, "triad", d) for d in devices}
    if steps.manifest["autotune"]:
        tuned = [device for device in devices if device.backend in ("cuda", "wgpu")]
        sides |= {f"`{d.backend}`, autotune": partial(ours, "triad-autotune", d) for d in tuned}
    speeds = {name: measure(steps, f"{name}, timing", side) for name, side in sides.items()}
    theirs, rows, best = speeds["fastcoref"], [], 0.0
    for name, speed in speeds.items():
        if speed:
            ratio = speed.warm / theirs.warm if theirs else 0
            best = max(best, ratio)
            rates = [f"{rate:,.0f}" if rate else "" for rate in (speed.warm, speed.whole)]
            ratio_text = f"{ratio:.2f}×" if theirs else ""
            rows.append([name, rates[0], ratio_text, rates[1], f"{speed.first_answer:.2f} s"])
    title = f"`{steps.manifest['model']}` on {words * copies:,} words"
    table([title, "Words a second", "Ratio", "With start-up", "The first answer"], rows)
    steps.outcomes[f"Target: {SPEED_UP} times fastcoref's words a second"] = best >= SPEED_UP


def training(steps: Steps, devices: list[Device], twin_device: str) -> None:
    def twin(model: str) -> float:
        command = [sys.executable, "-m", "twin", "train", str(steps.scratch / model)]
        command += ["--device", twin_device, "--batch", str(BATCHES[model]), "--repeats", EPOCHS]
        # `cuda` multiplies in TF32, so the twin may too.
        seconds = steps.run(command, TORCH_ALLOW_TF32_CUBLAS_OVERRIDE="1").answer
        return float(min(seconds[1:]))

    def ours(model: str, device: Device) -> float:
        command = [*bench(steps, model), *device.flags, "--repeats", EPOCHS, "train"]
        return float(min(steps.run(command).answer[1:]))

    rows = []
    for model in BATCHES:
        theirs = measure(steps, f"PyTorch, training {model}", partial(twin, model))
        times = [
            measure(steps, f"`{device.backend}`, training {model}", partial(ours, model, device))
            for device in devices
        ]
        ratios = [time / theirs if time and theirs else None for time in times]
        cells = [f"{time:.3g} s" if time else "" for time in [theirs, *times]]
        notes = ["", *(f" ({ratio:.2f}×)" if ratio else "" for ratio in ratios)]
        rows.append([model, *map(str.__add__, cells, notes)])
        is_met = any(ratio and ratio <= 1 for ratio in ratios)
        steps.outcomes[f"Target: an epoch of {model} in the twin's time"] = is_met
    table(["An epoch", "PyTorch", *(f"`{device.backend}`" for device in devices)], rows)
