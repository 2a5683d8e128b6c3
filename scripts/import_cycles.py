"""Usage: import_cycles.py [CRATE...]

Fails if the top-level modules of a crate import each other in a cycle. A name that the crate's
root re-exports counts as its module's. Tests may import anything. By default it checks every crate.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COMMENT_OR_LITERAL = re.compile(
    r"""//.*|/\*[\s\S]*?\*/|\br(\#*)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.|[^'\\])'"""
)
# rustfmt closes a module at the start of a line.
TEST_MODULE = re.compile(r"^#\[cfg\(test\)\]\n(?:pub\S* )?mod \w+ \{$[\s\S]*?^\}", re.MULTILINE)


def code_of(path: Path) -> str:
    return TEST_MODULE.sub("", COMMENT_OR_LITERAL.sub("", path.read_text(encoding="utf-8")))


def first_segments(code: str, prefix: str) -> Iterator[str]:
    """The name that follows `prefix` in each path, with `prefix{a::b, c}` giving `a` and `c`."""
    for start in re.finditer(rf"(?<![\w:])(?:{prefix})(?=[\w{{])", code):
        depth, previous = 0, ""
        for token in re.finditer(r"\w+|\S", code[start.end() :]):
            if token[0].isidentifier() and depth <= 1 and previous in ("", "{", ","):
                yield token[0]
            depth += {"{": 1, "}": -1}.get(token[0], 0)
            previous = token[0]
            if depth == 0:
                break


def imports(source: Path) -> dict[str, dict[str, Path]]:
    """For each top-level module, the others that it imports, each with a file that does so."""
    roots = [path for path in (source / "lib.rs", source / "main.rs") if path.exists()]
    files = {
        path: path.relative_to(source).with_suffix("").parts
        for path in sorted(source.rglob("*.rs"))
        if path not in roots
    }
    files = {path: parts for path, parts in files.items() if "tests" not in parts}
    graph: dict[str, dict[str, Path]] = {parts[0]: {} for parts in files.values()}

    owners: dict[str, str] = {}
    root = "".join(map(code_of, roots))
    for module, names in re.findall(r"\buse (?:crate::|self::)?(\w+)::([^;]+);", root):
        if module in graph:
            if "*" in names:
                code = "".join(code_of(path) for path in files if files[path][0] == module)
                names = " ".join(re.findall(r"^pub\S* \w+ (\w+)", code, re.MULTILINE))
            owners |= dict.fromkeys(re.findall(r"(\w+)\b(?!::| as )", names), module)

    for path, parts in files.items():
        depth = len(parts) - (parts[-1] == "mod")
        for name in first_segments(code_of(path), "crate::|" + "super::" * depth):
            imported = name if name in graph else owners.get(name)
            if imported is not None and imported != parts[0]:
                graph[parts[0]].setdefault(imported, path)
    return graph


def cycles(graph: dict[str, dict[str, Path]]) -> Iterator[str]:
    """Describes one cycle after another, and takes the imports of each out of the graph."""
    while True:
        try:
            TopologicalSorter(graph).prepare()
            return
        except CycleError as error:
            cycle = error.args[1][::-1]
        steps = [(module, cycle[at + 1]) for at, module in enumerate(cycle[:-1])]
        yield "".join(f"\n  {graph[module].pop(other)} imports {other}" for module, other in steps)


def main() -> None:
    every = [*sorted(ROOT.glob("crates/*")), ROOT / "experiments"]
    crates = [Path(name) for name in sys.argv[1:]] or every
    if strangers := [str(crate) for crate in crates if not (crate / "Cargo.toml").exists()]:
        sys.exit(f"error: there is no crate in {', '.join(strangers)}")
    found = [cycle for crate in crates for cycle in cycles(imports(crate / "src"))]
    if found:
        sys.exit("\n".join(f"error: an import cycle:{cycle}" for cycle in found))


if __name__ == "__main__":
    main()
