import doctest
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
PAGES = [
    "README.md",
    "crates/python/README.md",
    "docs/guide/migrating.md",
    "docs/guide/python.md",
    "docs/guide/spacy.md",
]


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_hold(page):
    failed, tried = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert (failed, tried > 0) == (0, True)
