"""Usage: jobs.py iter|ray TEXTS REPORT [MODEL BACKEND DEVICE]

Resolves a file of JSON lines with the Python package, after a first small job. The report has the
seconds that the file took, and how many of its texts were answered.
"""

import json
import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from unittest import mock

from triad_coref import Resolver

Job = Callable[[Path, Path], None]
# Enough for every worker to have opened the model.
FIRST_LINES = 100


def in_process(resolver: Resolver) -> Job:
    def job(source: Path, out: Path) -> None:
        with source.open() as lines, (out / "out.json").open("w") as file:
            for answer in resolver.resolve_iter(json.loads(line)["text"] for line in lines):
                print(json.dumps(answer.to_dict()), file=file)

    return job


def on_ray(resolver: Resolver) -> Job:
    # A cluster that stays on loopback and reports to nobody.
    os.environ |= {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}
    import ray
    from triad_coref.ray import read_json_lines, resolve

    # That server asks the clouds' metadata addresses where it runs, even with the stats off.
    with mock.patch("ray._private.node.Node.start_api_server"):
        ray.init(address="local", include_dashboard=False)
    return lambda source, out: resolve(read_json_lines(source), resolver).write_json(str(out))


def main(kind: str, texts: str, report: str, *choices: str) -> None:
    model, backend, device = choices or ("fast", "cpu", "0")
    resolver = Resolver(model, backend=backend, device=int(device))
    job = {"iter": in_process, "ray": on_ray}[kind](resolver)
    with tempfile.TemporaryDirectory() as warm, tempfile.TemporaryDirectory() as out:
        first = Path(warm, "first.jsonl")
        first.write_text("".join(Path(texts).read_text().splitlines(True)[:FIRST_LINES]))
        job(first, Path(warm))
        start = time.perf_counter()
        job(Path(texts), Path(out))
        seconds = time.perf_counter() - start
        lines = [line for file in Path(out).iterdir() for line in file.read_bytes().splitlines()]
    answers = sum(json.loads(line)["entities"] is not None for line in lines)
    Path(report).write_text(f"{seconds} {answers}")


if __name__ == "__main__":
    main(*sys.argv[1:])
