"""Threads, signals, pickles and other processes."""

import multiprocessing
import os
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from triad_coref import Resolver, score

STORY = "Ilse sold her kayak. Bram thanked her."
STORED = Path(__file__).parent / "stored/1"
needs_unix = pytest.mark.skipif(os.name != "posix", reason="it forks, or sends a signal")


def test_threads_share_a_resolver(resolver, texts):
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(resolver.resolve, texts)) == Resolver(threads=1).resolve_batch(texts)


def test_it_prints_nothing_and_imports_no_framework(python):
    result = python("""
import sys, triad_coref
triad_coref.Resolver().resolve_batch(["Ilse sold her kayak."])
assert not {"torch", "numpy", "spacy", "ray"} & set(sys.modules)
""")
    assert result.stdout + result.stderr == ""


@needs_unix
@pytest.mark.parametrize("call", ["resolve(book)", "resolve_batch([book] * 3)"])
def test_another_thread_runs_and_its_ctrl_c_ends_the_work(python, call):
    """The book would outlast the fixture's patience, were it read to its end."""
    result = python(f"""
import os, signal, threading, triad_coref
signal.signal(signal.SIGINT, signal.default_int_handler)
resolver = triad_coref.Resolver("accurate", threads=1)
book = "Ilse sold her kayak. " * 500_000
threading.Timer(2, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    resolver.{call}
except KeyboardInterrupt as interrupt:
    print(resolver.rewrite("Ilse sold her kayak."))
""")
    assert result.stdout == "Ilse sold Ilse's kayak.\n"


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_pool_of_processes_gives_the_same_answers(python, method):
    python(
        """
import multiprocessing, sys, triad_coref
if __name__ == "__main__":
    resolver = triad_coref.Resolver()
    texts = [f"Ilse sold her {number} kayaks. They sank." for number in range(2, 12)]
    expected = resolver.resolve_batch(texts)
    with multiprocessing.get_context(sys.argv[1]).Pool(2) as pool:
        assert pool.map(resolver.resolve, texts) == expected
""",
        method,
    )


@needs_unix
def test_a_child_uses_the_resolver_that_was_busy_when_it_was_forked(python):
    python("""
import itertools, os, triad_coref
resolver = triad_coref.Resolver()
text = "Ilse sold her kayak. " * 20
answers = resolver.resolve_iter(itertools.repeat(text))
for _ in range(10):
    expected = next(answers)
    if os.fork() == 0:
        os._exit(int(resolver.resolve(text) != expected))
    assert os.wait()[1] == 0
""")


def test_a_pickle_keeps_the_settings_and_finds_its_folder_from_elsewhere(tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parents[2] / "model-fast/model", tmp_path / "fast")
    monkeypatch.chdir(tmp_path)
    resolver = Resolver(Path("fast"), scheme="litbank", keep_singletons=True)
    stored = pickle.dumps(resolver)
    monkeypatch.chdir(tmp_path.parent)
    again = pickle.loads(stored)
    assert "fast' on" in repr(again) and str(tmp_path) in repr(again)
    assert again.resolve(STORY) == resolver.resolve(STORY) != Resolver().resolve(STORY)


def test_pickles_of_format_1_open(chat):
    resolver, resolution, scores = pickle.loads((STORED / "all.pickle").read_bytes())
    assert repr(resolver) == "<Resolver 'fast' on 1 thread(s)>"
    assert resolver.resolve(chat) == Resolver().resolve(chat) != Resolver(rules=False).resolve(chat)
    assert resolution.clusters == [[(0, 4), (10, 13), (34, 37)]]
    assert resolution.rewrite() == "Ilse sold Ilse's kayak. Bram thanked Ilse."
    assert (scores + score(resolution, resolution)).muc.recall == 75


def test_a_pickle_of_a_later_format_is_refused():
    with pytest.raises(ValueError, match="format 2"):
        Resolver.__new__(Resolver).__setstate__({"format": 2})
