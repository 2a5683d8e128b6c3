"""Times `triad serve` against the command, and watches its memory over many requests.

There are 64 clients, and every answer must be the command's, byte for byte.
"""

import argparse
import json
import random
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from subprocess import PIPE, Popen

from clients import exchange, request
from programs import BENCHES, build, launch, run, table

CLIENTS = 64
SPEED_ROUNDS = 5
MEMORY_ROUNDS = 10
# In those rounds a text is sent so many times, which spares the command most of its work.
COPIES = 10
# It takes every step that a shipped model does, with an encoder of 38 kB.
TINY_MODEL = BENCHES.parent / "crates/cli/tests/stored/1/encoder"
ROUTES = {"resolve": [], "rewrite": ["--to", "json"], "chunk": []}

WOMEN = ["Ilse", "Orla", "Zoë", "Maren", "Tamsin", "Ines", "Yara", "Edith"]
MEN = ["Bram", "Anders", "Tomas", "Rafael", "Ivo", "Kenji", "Osric", "Piet"]
SURNAMES = ["Marr", "Venn", "Holt", "Okafor", "Lindqvist", "Duarte", "Abara", "Quill"]
THINGS = ["kayak", "bicycle", "piano", "telescope", "workshop", "orchard", "van", "loom"]


def invented(generator: random.Random) -> str:
    """13 words. The number makes each text new, so that a cache would show as growth."""
    woman, man, surname, thing = map(generator.choice, (WOMEN, MEN, SURNAMES, THINGS))
    price = generator.randrange(10**6)
    return f"{woman} {surname} sold her {thing} for {price} crowns. {man} thanked her for it."


def copied(lines: list[str], copies: int) -> list[str]:
    """Each copy has its own id, and only an id has a slash."""
    return [line.replace("/0", f"/{copy}") for copy in range(copies) for line in lines]


@dataclass
class Server:
    triad: str
    model: str
    process: int
    port: int

    def megabytes(self) -> float:
        return int(run(["ps", "-o", "rss=", "-p", str(self.process)]).printed) * 1024 / 1e6

    def compare(self, route: str, texts: list[str], copies: int = 1) -> tuple[float, float]:
        """The seconds that the command takes for these texts, and the server for their copies."""
        records = [json.dumps({"id": f"{id}/0", "text": text}) for id, text in enumerate(texts)]
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "texts.jsonl")
            file.write_text("\n".join(records))
            command = run([self.triad, route, *ROUTES[route], "--model", self.model, str(file)])
        requests = [request(f"/v1/{route}", record) for record in copied(records, copies)]
        start = time.perf_counter()
        answers = exchange(self.port, requests, CLIENTS)
        seconds = time.perf_counter() - start

        # The texts that are cut into chunks are short enough to have one each.
        lines = copied(command.printed.splitlines(), copies)
        if len(lines) != len(answers):
            sys.exit("error: the command did not write a line for each record")
        for answer, line in zip(answers, lines):
            if answer != (f"[{line}]\n" if route == "chunk" else f"{line}\n"):
                sys.exit(f"error: the answers differ:\n{answer}{line}")
        return command.seconds, seconds


@contextmanager
def serving(triad: str, model: str) -> Iterator[Server]:
    with Popen([triad, "serve", "--port", "0", "--model", model], stdout=PIPE) as process:
        try:
            assert process.stdout
            if not (line := process.stdout.readline()):
                sys.exit("error: the server did not start")
            yield Server(triad, model, process.pid, int(line.rsplit(b":", 1)[1]))
        finally:
            process.terminate()


def speed(server: Server, size: int) -> None:
    """The two take turns. The command's time to start is not counted."""
    generator, rows, ratios = random.Random(0), [], []
    start_up = min(server.compare("resolve", [""])[0] for _ in range(3))
    for number in range(1, SPEED_ROUNDS + 1):
        lengths = [generator.randint(1, 15) for _ in range(size)]
        texts = [" ".join(invented(generator) for _ in range(length)) for length in lengths]
        command, served = server.compare("resolve", texts)
        ratios.append((command - start_up) / served)
        words = sum(len(text.split()) for text in texts)
        speeds = [f"{words / seconds:,.0f}" for seconds in (command - start_up, served)]
        rows.append([str(number), *speeds, f"{ratios[-1]:.0%}", f"{server.megabytes():.0f} MB"])
    table(["Round", "Command, words a second", "Server", "Ratio", "Server's memory"], rows)
    print(f"The server has {median(ratios):.0%} of the command's speed, as the median.\n")


def memory(server: Server, requests: int) -> None:
    """The routes take turns, so the first three rounds warm the server up."""
    generator, texts, sizes = random.Random(0), requests // (MEMORY_ROUNDS * COPIES), []
    size = texts * COPIES
    for route in (list(ROUTES) * MEMORY_ROUNDS)[:MEMORY_ROUNDS]:
        server.compare(route, [invented(generator) for _ in range(texts)], COPIES)
        sizes.append(server.megabytes())
    rows = [[f"{size * done:,}", f"{used:.1f} MB"] for done, used in enumerate(sizes, 1)]
    table(["Requests", "Server's memory"], rows)
    growth, count = sizes[-1] - sizes[len(ROUTES) - 1], size * (MEMORY_ROUNDS - len(ROUTES))
    print(f"Its memory changed by {growth:+.1f} MB over the last {count:,} requests.\n")


def main() -> None:
    parser = argparse.ArgumentParser(prog="just bench-serve", description=__doc__)
    add = parser.add_argument
    add("--triad", help="the program to time; default: a new release build")
    add("--model", default="fast", help="the model to time; default: %(default)s")
    add("--texts", type=int, default=256, help="in each timed round; default: %(default)s")
    add("--requests", type=int, default=100_000, help="for the memory; default: %(default)s")
    add("--memory-model", default=str(TINY_MODEL), help="for those; default: the tests' tiny one")
    arguments = parser.parse_args()
    if min(arguments.texts, arguments.requests // (MEMORY_ROUNDS * COPIES)) < 1:
        parser.error(f"it needs at least 1 text and {MEMORY_ROUNDS * COPIES} requests")

    triad = arguments.triad or build("cpu", "triad-cli", "--release")
    with serving(triad, arguments.model) as server:
        speed(server, arguments.texts)
    with serving(triad, arguments.memory_model) as server:
        memory(server, arguments.requests)
    print("Every answer was the command's.")


if __name__ == "__main__":
    launch(main)
