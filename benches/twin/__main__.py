"""The twin's side of each measurement. It prints JSON, as `experiments bench` does."""

import argparse
import json
import time
from collections.abc import Callable
from pathlib import Path

import torch

from twin.links import LinkTwin
from twin.readers import READERS
from twin.spans import SpanTwin


def times(work: Callable[[], object], repeats: int) -> list[float]:
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - started)
    return seconds


def matmul_rate(device: torch.device, repeats: int) -> float:
    """The GFLOP/s of one large matrix multiplication, at best."""
    square = torch.rand(2048, 2048, device=device)
    return 2 * 2048**3 / min(times(lambda: (square @ square)[0, 0].item(), repeats)) / 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=["check", "train", "score", "rate"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--device", type=torch.device, default="cpu")
    parser.add_argument("--lstm", choices=READERS, default="packed")
    parser.add_argument("--batch", type=int, default=1)
    parser.add_argument("--repeats", type=int, default=2)
    arguments = parser.parse_args()
    config = json.loads((arguments.folder / "model.json").read_text())["network"]
    family = SpanTwin if "encoder" in config else LinkTwin
    twin = family(arguments.folder, arguments.device, arguments.lstm)
    tasks: dict[str, Callable[[], object]] = {
        "check": twin.differences,
        "train": lambda: times(twin.trainer(arguments.batch), arguments.repeats),
        "score": lambda: times(twin.scorer(), arguments.repeats),
        "rate": lambda: matmul_rate(arguments.device, arguments.repeats),
    }
    print(json.dumps(tasks[arguments.task]()))


if __name__ == "__main__":
    main()
