"""The choice of a back end and a device. Those that the wheel or the machine lacks are skipped."""

import os
import pickle

import pytest
import spacy

from triad_coref import Resolver
from triad_coref.ray import resolve

STORY = "Ilse sold her kayak. Bram thanked her."


@pytest.mark.parametrize("backend", ["cpu", "wgpu", "cuda", "torch", "torch-cuda"])
def test_a_back_end_gives_the_entities_or_says_why_not(backend):
    try:
        resolver = Resolver(backend=backend)
    except RuntimeError as error:
        causes = ("is not compiled in: build with `--features", "finds no device")
        assert str(error).startswith(tuple(f"the back end `{backend}` {it}" for it in causes))
        pytest.skip(str(error))
    again = pickle.loads(pickle.dumps(resolver))
    assert repr(again) == repr(resolver)
    for resolution in again.resolve_batch([STORY] * 3):
        assert resolution.clusters == [[(0, 4), (10, 13), (34, 37)]]


@pytest.mark.parametrize(
    ("settings", "kind", "message"),
    [
        ({"backend": "gpu"}, ValueError, "gpu.*wgpu"),
        ({"device": 1}, RuntimeError, "cannot open device 1 of the back end `cpu`"),
        ({"device": -1}, ValueError, "`device` must be from 0"),
    ],
)
def test_a_wrong_choice_is_refused_in_spacy_too(settings, kind, message):
    with pytest.raises(kind, match=message):
        Resolver(**settings)
    with pytest.raises(kind, match=message):
        spacy.blank("en").add_pipe("triad", config=settings)


def test_a_device_in_pytorchs_spelling_gets_advice():
    with pytest.raises(TypeError, match='give backend="cuda", device=1'):
        Resolver(device="cuda:1")


@pytest.mark.skipif(os.name != "posix", reason="it forks")
def test_a_fork_is_refused_the_driver_and_keeps_the_cpu(python):
    result = python("""
import contextlib, os, triad_coref
with contextlib.suppress(RuntimeError):
    triad_coref.Resolver(backend="wgpu")
if os.fork() == 0:
    try:
        triad_coref.Resolver(backend="wgpu")
    except RuntimeError as error:
        print(error, triad_coref.Resolver().rewrite("Ilse sold her kayak."), flush=True)
    os._exit(0)
os.wait()
""")
    assert result.stdout.endswith('the method "spawn" Ilse sold Ilse\'s kayak.\n')


class Plan:
    """Stands in for a dataset, and gives back what the stage asks of Ray."""

    def repartition(self, **_):
        return self

    def map_batches(self, _, **options):
        return options


@pytest.mark.parametrize(
    ("options", "gpus"),
    [
        ({"backend": "cuda"}, 1),
        ({"backend": "wgpu", "gpus": 0.5}, 0.5),
        ({"backend": "wgpu", "gpus": 0}, 0),
        ({"backend": "torch"}, 0),
    ],
)
def test_the_ray_stage_asks_for_a_gpu_that_the_driver_lacks(resolver, options, gpus):
    plan = resolve(Plan(), resolver, device=2, **options)
    settings = plan["fn_kwargs"]["settings"]
    assert (settings["backend"], settings["device"]) == (options["backend"], 2)
    assert plan.get("num_gpus", 0) == gpus


@pytest.mark.parametrize(
    ("options", "message"), [({"backend": "gpu"}, "wgpu"), ({"gpus": 2}, "gpus")]
)
def test_the_ray_stage_refuses_a_wrong_choice_before_the_job(resolver, options, message):
    with pytest.raises(ValueError, match=message):
        resolve(Plan(), resolver, **options)
