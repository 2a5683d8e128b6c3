"""Coreference on a Ray cluster. It needs the extra `triad-coref[ray]`.

from triad_coref.ray import read_json_lines, resolve

resolve(read_json_lines("texts/")).write_parquet("entities/")
"""

try:
    import ray.data  # noqa: F401
except ImportError as error:
    raise ImportError("this needs Ray Data: install triad-coref with the extra [ray]") from error

from ._lines import read_json_lines
from ._stage import resolve

__all__ = ["read_json_lines", "resolve"]
