"""Checks Triad against its PyTorch twin, and times it against that and against fastcoref."""

import argparse
import shutil
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

import bindings
import speed
from programs import PYTHON, WHEEL, Run, build, launch, model_argument, run, table

MODELS = ["dyad", "triad", "span-ranking"]
ON_CPU = ["cpu", "torch"]
# As a share of a tensor's largest value. CubeCL's CUDA matrix multiplication may round to TF32.
TOLERANCE, TF32_TOLERANCE = 1e-3, 1e-2
# Each measurement is a model, a task, and how often one process does it. The first time warms up.
MEASUREMENTS = {
    "Dyad, an epoch": ("dyad", "train", 2),
    "Triad, an epoch": ("triad", "train", 2),
    "All test triads": ("triad", "score", 6),
    "Span ranking, an epoch": ("span-ranking", "train", 2),
    "Span ranking, the test split": ("span-ranking", "score", 4),
    "A transformer, an epoch": ("transformer", "train", 2),
}
# How many copies of a document are joined, and how often that is timed.
COPIES = {1: 61, 10: 12, 100: 4}


class Comparison:
    def __init__(self, arguments: argparse.Namespace, folder: Path) -> None:
        self.arguments, self.folder = arguments, folder
        self.backends: list[str] = arguments.backend or ON_CPU
        self.models: list[str] = arguments.model or MODELS
        # `cpu` is measured as most users have it, with no other back end linked in.
        others = ",".join(backend for backend in self.backends if backend != "cpu")
        self.programs = {b: build(b if b == "cpu" else others) for b in self.backends}
        self.on_cpu = all(backend in ON_CPU for backend in self.backends)
        is_nvidia = not self.on_cpu and shutil.which("nvidia-smi")
        self.twin_device: str = arguments.twin_device or ("cuda" if is_nvidia else "cpu")
        self.twins = ["packed", "bucketed"] if self.twin_device == "cpu" else ["packed"]

    def ours(self, backend: str, model: str, repeats: int, *task: str) -> Run:
        flags = {"backend": backend, "model": model_argument(model), "repeats": repeats}
        for key in ("corpus", "vectors", "device", "batch"):
            flags[key] = getattr(self.arguments, key)
        return run([self.programs[backend], "bench", *as_flags(flags), *task])

    def twin(self, lstm: str, model: str, repeats: int, task: str) -> Run:
        flags = {"device": self.twin_device, "batch": self.arguments.batch, "repeats": repeats}
        flags["lstm"] = lstm
        python = [PYTHON, "cuda" if self.twin_device.startswith("cuda") else "cpu"]
        return run([*python, "-m", "twin", task, str(self.folder / model), *as_flags(flags)])

    def check(self) -> bool:
        rows, agree = [], True
        for backend in self.backends:
            for model in self.models:
                self.ours(backend, model, 2, "export", str(self.folder / model))
                answers = [self.twin(lstm, model, 1, "check").answer for lstm in self.twins]
                differences = [max(answer[key] for answer in answers) for key in answers[0]]
                rows.append([f"`{backend}`, {model}", *(f"{d:.0e}" for d in differences)])
                tolerance = TF32_TOLERANCE if backend == "cuda" else TOLERANCE
                agree &= all(d <= tolerance for answer in answers for d in answer.values())
        table(["Difference from the twin", "Loss", "Gradients", "Scores"], rows)
        return agree

    def time(self) -> None:
        seconds: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        peaks: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        wanted = {name: spec for name, spec in MEASUREMENTS.items() if spec[0] in self.models}
        for number in range(self.arguments.rounds):
            print(f"Round {number + 1} of {self.arguments.rounds}.", file=sys.stderr)
            for name, (model, task, repeats) in wanted.items():
                family = "dyad and triad" if model in ("dyad", "triad") else model.replace("-", " ")
                for side in self.twins + self.backends:
                    measure = self.twin if side in self.twins else self.ours
                    result = measure(side, model, repeats, task)
                    seconds[name][side] += result.answer[1:]
                    peaks[family][side] = max(peaks[family][side], result.megabytes)

        def row(name: str, values: dict[str, float], form: str) -> list[str]:
            best = min(values[lstm] for lstm in self.twins)
            ours = [f"{form.format(values[b])} ({values[b] / best:.2f}×)" for b in self.backends]
            return [name, *(form.format(values[lstm]) for lstm in self.twins), *ours]

        rows = [
            row(name, {side: median(times) for side, times in sides.items()}, "{:.3g} s")
            for name, sides in seconds.items()
        ]
        rows += [row(f"Peak host memory, {of}", sides, "{:.0f} MB") for of, sides in peaks.items()]
        twins = [f"PyTorch, {lstm}" for lstm in self.twins]
        table([f"PyTorch on {self.twin_device}", *twins, *map("`{}`".format, self.backends)], rows)

    def grow(self) -> None:
        """Memory is what a process takes beyond one that only loads the corpus."""
        rows = []
        for backend in self.backends:
            for model in self.models + ["triad-plus"] * ("triad" in self.models):
                loaded = self.ours(backend, model, 1, "load").megabytes
                runs = [self.ours(backend, model, r, "grow", str(n)) for n, r in COPIES.items()]
                seconds = [median(result.answer[1:]) for result in runs]
                megabytes = [max(1, result.megabytes - loaded) for result in runs]
                cells = [f"{seconds[0]:.2f} s, {megabytes[0]:.0f} MB"]
                for at in (1, 2):
                    time, memory = (of[at] / of[at - 1] for of in (seconds, megabytes))
                    cells.append(f"{time:.1f}×, {memory:.1f}×")
                rows.append([f"`{backend}`, {model}", *cells])
        table(["Time, memory", "The median test document", "Ten copies", "Ten times that"], rows)

    def resolve(self) -> None:
        speed.compare(self.texts(), self.folder, self.arguments.rounds, self.arguments.resolver)

    def bind(self) -> None:
        triad, python = build("cpu", "triad-cli", "--release"), run([WHEEL]).printed.strip()
        bindings.compare(triad, python, self.texts(), self.folder, self.arguments.rounds)

    def texts(self) -> list[str]:
        return list(self.ours(self.backends[0], "dyad", 1, "texts").answer)


def as_flags(values: dict[str, object]) -> list[str]:
    return [f"--{key}={value}" for key, value in values.items()]


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(prog="just bench", description=__doc__)
    backends = [*ON_CPU, "wgpu", "cuda", "torch-cuda"]
    parser.add_argument("--backend", action="append", choices=backends, help="default: cpu, torch")
    models = [*MODELS, "transformer"]
    parser.add_argument(
        "--model", action="append", choices=models, help="default: all but the last"
    )
    parser.add_argument("--device", type=int, default=0, help="its number in `backends`")
    parser.add_argument("--twin-device", help="PyTorch's name; default: cuda beside an NVIDIA GPU")
    parser.add_argument("--corpus", default="ontogum", help="it must have tags")
    parser.add_argument("--vectors", default="minilm")
    parser.add_argument("--batch", type=positive, default=1, help="documents in a training step")
    parser.add_argument("--rounds", type=positive, default=2)
    parts = ["check", "growth", "fastcoref", "python"]
    parser.add_argument("--only", choices=parts, help="do just this part")
    parser.add_argument(
        "--resolver",
        action="append",
        default=[],
        type=Path,
        help="a model's folder, to time against fastcoref too",
    )
    parser.add_argument("--book", type=Path, help="only time this long text, and long streams")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.book:
            return speed.grow(arguments.book, Path(folder))
        comparison = Comparison(arguments, Path(folder))
        if arguments.only == "growth":
            return comparison.grow()
        if arguments.only == "fastcoref":
            return comparison.resolve()
        if arguments.only == "python":
            return comparison.bind()
        if not comparison.check():
            sys.exit("error: Triad and its twin do not agree")
        if arguments.only:
            return
        comparison.time()
        if comparison.on_cpu:
            comparison.grow()
            rate = comparison.twin("packed", comparison.models[0], 20, "rate").answer
            print(f"PyTorch's best on one large matrix multiplication: {rate:.0f} GFLOP/s.\n")
            comparison.resolve()


if __name__ == "__main__":
    launch(main)
