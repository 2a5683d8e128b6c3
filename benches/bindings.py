"""Times the Python package and its Ray stage against `triad resolve`, on the same cores."""

import sys
from collections import defaultdict
from pathlib import Path
from statistics import median

from programs import BENCHES, run, table
from speed import FIRST_TEXT, write

# So that a job's fixed costs, and its last task, weigh about as little as in real use.
COPIES = 10
COMMAND = "`triad resolve`"


def compare(triad: str, python: str, texts: list[str], folder: Path, rounds: int) -> None:
    """`python` has the wheel. Each side runs alone, so that an idle cluster slows no other."""
    texts = texts * COPIES
    first, whole = write(folder / "first.jsonl", [FIRST_TEXT]), write(folder / "all.jsonl", texts)
    jobs = {"`resolve_iter`": "iter", "The Ray stage": "ray"}
    seconds: dict[str, list[float]] = defaultdict(list)

    def record(side: str, time: float, answers: int) -> None:
        if answers != len(texts):
            sys.exit(f"error: {side} did not answer every text")
        seconds[side].append(time)

    run([triad, "resolve", first])
    for number in range(rounds):
        print(f"Round {number + 1} of {rounds}.", file=sys.stderr)
        start, result = run([triad, "resolve", first]).seconds, run([triad, "resolve", whole])
        record(COMMAND, result.seconds - start, result.printed.count("\n"))
        for side, job in jobs.items():
            report = folder / "report"
            run([python, str(BENCHES / "jobs.py"), job, whole, str(report)], quiet=True)
            time, answers = report.read_text().split()
            record(side, float(time), int(answers))

    words = sum(len(text.split()) for text in texts)
    rows = [
        [
            side,
            f"{words / median(seconds[side]):,.0f}",
            f"{median(seconds[side]) / median(seconds[COMMAND]):.2f}×",
        ]
        for side in [COMMAND, *jobs]
    ]
    header = ["Words a second", "Time, once started"]
    table([f"{len(texts)} texts of {words:,} words", *header], rows)
