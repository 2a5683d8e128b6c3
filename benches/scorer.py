"""Checks `triad conll-scorer` against the reference scorer on LitBank, and times both."""

import argparse
import json
import math
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from programs import Run, build, launch, run, table

Document = dict[str, Any]
BOOK_MENTIONS = 30_000
REPEATS = 9
COUNT = r"(?<=[( ])\d+\.\d+(?= /)"


def with_mistakes(document: Document, generator: random.Random) -> Document:
    """Of the mentions, 10% are lost, 5% shortened, 10% set apart and 10% given to any entity."""
    entities: list[list[list[int]]] = [[] for _ in document["clusters"]]
    taken = set()
    for index, entity in enumerate(document["clusters"]):
        for first, last in entity:
            draw = generator.random()
            span = (last, last) if draw < 0.15 else (first, last)
            if draw < 0.1 or span in taken:
                continue
            taken.add(span)
            if 0.15 <= draw < 0.25:
                entities.append([list(span)])
            else:
                is_moved = 0.25 <= draw < 0.35
                chosen = generator.randrange(len(document["clusters"])) if is_moved else index
                entities[chosen].append(list(span))
    return document | {"clusters": entities}


def book(documents: list[Document]) -> Document:
    """The documents end to end, and from the first again until there are enough mentions."""
    sentences: list[list[str]] = []
    entities = []
    words = mentions = 0
    for document in documents * 2:
        if mentions >= BOOK_MENTIONS:
            break
        sentences += document["sentences"]
        for entity in document["clusters"]:
            entities.append([[words + first, words + last] for first, last in entity])
            mentions += len(entity)
        words += sum(map(len, document["sentences"]))
    return {"doc_key": "book_0", "sentences": sentences, "clusters": entities}


def write_pair(triad: str, documents: list[Document], stem: Path) -> list[str]:
    generator = random.Random(0)
    response = [with_mistakes(document, generator) for document in documents]
    paths = [f"{stem}.key", f"{stem}.response"]
    for path, side in zip(paths, (documents, response)):
        lines = "\n".join(map(json.dumps, side))
        command = [triad, "convert", "-", "--to", "conll", "--out", path]
        subprocess.run(command, input=lines, text=True, check=True)
    return paths


def agree(ours: str, theirs: str) -> bool:
    """Perl adds documents in a random order, which moves the last digits of a fraction."""
    texts = [text.split("\n", 1)[1] for text in (ours, theirs)]
    counts = zip(*(map(float, re.findall(COUNT, text)) for text in texts))
    is_same_text = re.sub(COUNT, "", texts[0]) == re.sub(COUNT, "", texts[1])
    return is_same_text and all(math.isclose(a, b, rel_tol=1e-12) for a, b in counts)


def typical(command: list[str]) -> Run:
    runs = [run(command) for _ in range(REPEATS)]
    return sorted(runs, key=lambda result: result.seconds)[REPEATS // 2]


def main() -> None:
    parser = argparse.ArgumentParser(prog="just bench-scorer", description=__doc__)
    parser.add_argument("reference", type=Path, help="scorer.pl, or the folder that holds it")
    default = Path(os.environ.get("TRIAD_DATA", "."), "litbank")
    parser.add_argument("--litbank", type=Path, default=default, help="default: in $TRIAD_DATA")
    arguments = parser.parse_args()
    script = (
        arguments.reference / "scorer.pl" if arguments.reference.is_dir() else arguments.reference
    )
    corpus = arguments.litbank / "coref" / "conll"
    for path in (script, corpus):
        if not path.exists():
            parser.error(f"{path} does not exist")

    triad = build("cpu", "triad-cli", "--release", "--no-default-features")
    lines = run([triad, "convert", str(corpus), "--to", "e2e"]).printed.splitlines()
    documents = [json.loads(line) for line in lines]
    with tempfile.TemporaryDirectory() as folder:
        litbank = ["all", *write_pair(triad, documents, Path(folder, "litbank")), "none"]
        one_book = ["all", *write_pair(triad, [book(documents)], Path(folder, "book")), "none"]
        ours = typical([triad, "conll-scorer", *litbank])
        theirs = run(["perl", str(script.resolve()), *litbank])
        long = typical([triad, "conll-scorer", *one_book])
    if not agree(ours.printed, theirs.printed):
        sys.exit(f"error: the results differ:\n{ours.printed}\n{theirs.printed}")
    rows = {"LitBank, `scorer.pl`": theirs, "LitBank, `triad`": ours, "One book, `triad`": long}
    table(["All metrics", "Time"], [[name, f"{of.seconds:.3g} s"] for name, of in rows.items()])
    print(f"The results agree. On LitBank, triad is {theirs.seconds / ours.seconds:.0f}× as fast.")


if __name__ == "__main__":
    launch(main)
