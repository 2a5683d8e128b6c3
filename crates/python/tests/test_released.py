"""The names of release 0.1.0, with their parameters. Add to these lists, and never change them."""

import pkgutil
from inspect import Parameter, signature

import pytest
import spacy

import triad_coref

# Each lambda has the released parameters, in their order and with their defaults.
CALLS = {
    "Dialogue": lambda utterances: ...,
    "Edit": lambda start, end, text, replacement: ...,
    "Entity": lambda name, mentions: ...,
    "Mention": lambda start, end, text, score, word_start=None, word_end=None: ...,
    "Resolution": lambda text, entities, edits: ...,
    "Resolution.rewrite": lambda self: ...,
    "Resolution.to_dict": lambda self: ...,
    "Resolution._repr_html_": lambda self: ...,
    "Resolver": (
        lambda model="fast", *, scheme=None, keep_singletons=False, threads=None, offline=False: ...
    ),
    "Resolver.resolve": lambda self, document: ...,
    "Resolver.resolve_batch": lambda self, documents: ...,
    "Resolver.resolve_iter": lambda self, documents, *, read_ahead=None: ...,
    "Resolver.rewrite": lambda self, document: ...,
    "Score": lambda recall, precision, f1: ...,
    "Scores.__add__": lambda self, other: ...,
    "Scores.__radd__": lambda self, other: ...,
    "Scores.to_dict": lambda self: ...,
    "Tokens": lambda sentences, speakers=None: ...,
    "score": lambda key, response, *, singletons="keep", match="exact", unpaired="error": ...,
    "ray.read_json_lines": lambda paths, *, field="text", **options: ...,
    "ray.resolve": (
        lambda dataset, resolver=None, *, column="text", prefix="", rows_per_task=32, threads=1: ...
    ),
    "spacy.TriadComponent.__init__": lambda self, resolver, name, span_cluster_prefix: ...,
    "spacy.TriadComponent.__call__": lambda self, doc: ...,
    "spacy.TriadComponent.pipe": lambda self, stream, *, batch_size=128: ...,
    "spacy.make_component": (
        lambda nlp, name, model, scheme, keep_singletons, threads, offline, span_cluster_prefix: ...
    ),
}

ATTRIBUTES = {
    "Dialogue": "utterances text",
    "Edit": "start end text replacement",
    "Entity": "name mentions",
    "Mention": "start end text score word_start word_end",
    "Resolution": "text entities edits clusters word_clusters",
    "Score": "recall precision f1",
    "Scores": "conll mentions muc bcub ceafm ceafe blanc lea",
    "Tokens": "sentences speakers text",
}

EXPORTS = {
    "triad_coref": "Dialogue Document Edit Entity Mention Resolution Resolver Score Scores Tokens "
    "__version__ score",
    "triad_coref.ray": "read_json_lines resolve",
    "triad_coref.spacy": "TriadComponent make_component",
}


def parameters(function):
    """Without annotations, and apart by whether their position counts."""
    every = [
        parameter.replace(annotation=Parameter.empty)
        for parameter in signature(function).parameters.values()
    ]
    positional = [parameter for parameter in every if parameter.kind < Parameter.KEYWORD_ONLY]
    return positional, every[len(positional) :]


@pytest.mark.parametrize("name", CALLS)
def test_a_released_call_means_the_same(name):
    positional, keywords = parameters(pkgutil.resolve_name(f"triad_coref.{name}"))
    old_positional, old_keywords = parameters(CALLS[name])
    assert positional[: len(old_positional)] == old_positional
    assert [parameter for parameter in old_keywords if parameter not in keywords] == []
    added = [new for new in positional + keywords if new not in old_positional + old_keywords]
    assert [parameter for parameter in added if parameter.default is Parameter.empty] == []


@pytest.mark.parametrize("name", ATTRIBUTES)
def test_a_class_has_its_released_attributes(name):
    kind = getattr(triad_coref, name)
    assert set(ATTRIBUTES[name].split()) <= {*dir(kind), *kind.__dataclass_fields__}


@pytest.mark.parametrize("name", EXPORTS)
def test_a_module_exports_its_released_names(name):
    module = pkgutil.resolve_name(name)
    assert set(EXPORTS[name].split()) <= set(module.__all__) & set(dir(module))


def test_the_spacy_component_has_its_released_settings():
    nlp = spacy.blank("en")
    nlp.add_pipe("triad")
    released = {
        "model": "fast",
        "scheme": None,
        "keep_singletons": False,
        "threads": None,
        "offline": False,
        "span_cluster_prefix": "coref_clusters",
    }
    assert released.items() <= nlp.get_pipe_config("triad").items()
