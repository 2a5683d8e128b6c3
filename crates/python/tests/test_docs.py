"""The manual's `pycon` examples give the output that they show."""

import doctest
from pathlib import Path

import pytest
from test_ray_cluster import cluster  # noqa: F401

ROOT = Path(__file__).parents[3]
PAGES = [
    "README.md",
    "crates/python/README.md",
    "docs/guide/chunking.md",
    "docs/guide/migrating.md",
    "docs/guide/python.md",
    "docs/guide/spacy.md",
]


def assert_examples_hold(page):
    failed, tried = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert (failed, tried > 0) == (0, True)


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_hold(page):
    assert_examples_hold(page)


# Left to start by itself, Ray would not stay on loopback.
@pytest.mark.usefixtures("cluster")
def test_the_ray_example_holds():
    assert_examples_hold("docs/guide/ray.md")
