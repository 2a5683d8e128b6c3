"""Times `triad resolve` and fastcoref in turn, on the same raw texts and the same cores."""

import json
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median

from programs import BENCHES, PYTHON, Run, build, run, table

FIRST_TEXT = "Ilse sold her kayak. Bram thanked her."
# The most subwords in a batch of fastcoref's. The fastest is used.
BATCHES = [1000, 2000, 4000, 10000]
RIVAL = "fastcoref"


def write(file: Path, texts: list[str]) -> str:
    file.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    return str(file)


def rival(folder: Path, texts: list[str]) -> list[str]:
    """Its command at its best batch size, which then takes a file."""
    python = run([PYTHON, "fastcoref", "-c", "import sys; print(sys.executable)"]).printed.strip()
    program, model = [python, str(BENCHES / "rival.py")], str(folder / RIVAL)
    run([*program, "make", model], quiet=True)
    commands = {size: [*program, "resolve", model, str(size)] for size in BATCHES}
    file = write(folder / "some.jsonl", texts[::2])
    run([*commands[BATCHES[0]], write(folder / "warm.jsonl", [FIRST_TEXT])], quiet=True)
    best = min(BATCHES, key=lambda size: run([*commands[size], file], quiet=True).seconds)
    print(f"fastcoref is fastest with {best} subwords in a batch.\n")
    return commands[best]


def compare(texts: list[str], folder: Path, rounds: int, models: list[Path]) -> None:
    triad = build("cpu", "triad-cli", "--release")
    sides = {
        RIVAL: rival(folder, texts),
        "`fast`": [triad, "resolve"],
        "`accurate`": [triad, "resolve", "--model", "accurate"],
        "`large`": [triad, "resolve", "--model", "large"],
        "`fast --exact`": [triad, "resolve", "--exact"],
        **{f"`{model.name}`": [triad, "resolve", "--model", str(model)] for model in models},
    }
    first, whole = write(folder / "first.jsonl", [FIRST_TEXT]), write(folder / "all.jsonl", texts)
    firsts: dict[str, list[float]] = defaultdict(list)
    runs: dict[str, list[Run]] = defaultdict(list)
    for command in sides.values():
        run([*command, first], quiet=True)
    for number in range(rounds):
        print(f"Round {number + 1} of {rounds}.", file=sys.stderr)
        for side, command in sides.items():
            firsts[side].append(run([*command, first], quiet=True).seconds)
            runs[side].append(run([*command, whole], quiet=True))
            if runs[side][-1].printed.count("\n") != len(texts):
                sys.exit(f"error: {side} did not answer every text")

    def row(name: str, values: dict[str, float], form: str, is_time: bool = False) -> list[str]:
        ratios = {
            side: (value / values[RIVAL]) ** (-1 if is_time else 1)
            for side, value in values.items()
        }
        ours = [f"{form.format(values[side])} ({ratios[side]:.3g}×)" for side in list(sides)[1:]]
        return [name, form.format(values[RIVAL]), *ours]

    words = sum(len(text.split()) for text in texts)
    starts = {side: median(times) for side, times in firsts.items()}
    rates = {side: words / (median(r.seconds for r in runs[side]) - starts[side]) for side in sides}
    peaks = {side: max(result.megabytes for result in runs[side]) for side in sides}
    rows = [
        row("Words a second", rates, "{:,.0f}"),
        row("The first answer, and how much sooner", starts, "{:.2f} s", is_time=True),
        row("Peak memory", peaks, "{:,.0f} MB"),
    ]
    table([f"{len(texts)} texts of {words:,} words", *sides], rows)


def grow(book: Path, folder: Path) -> None:
    """A book against its first tenth, and a long stream against a short one."""
    triad, text = build("cpu", "triad-cli", "--release"), book.read_text(encoding="utf-8")
    inputs = {
        "The book's first tenth": [text[: len(text) // 10]],
        "The whole book": [text],
        "10,000 short texts": [FIRST_TEXT] * 10_000,
        "100,000 short texts": [FIRST_TEXT] * 100_000,
    }
    run([triad, "resolve", write(folder / "in.jsonl", [FIRST_TEXT])])
    rows = []
    for name, texts in inputs.items():
        result = run([triad, "resolve", write(folder / "in.jsonl", texts)])
        rows.append([name, f"{result.seconds:.2f} s", f"{result.megabytes:.0f} MB"])
    table([book.name, "Time", "Peak memory"], rows)
