"""From exported documents to the index tensors that a span ranker takes, and pruning."""

import json
import math
from collections import Counter
from dataclasses import dataclass, fields
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from twin.data import VECTOR_SCALE, Json

MIN_CHARACTER_COUNT, MAX_CHARACTERS = 3, 32
EDGE, UNKNOWN_CHARACTER = 0, 1
NO_ENTITY = -1


@dataclass
class SpanBatch:
    """Chunks of sentences, end to end."""

    vector_rows: Tensor  # for each distinct word of a chunk, its row in each table
    spellings: Tensor  # its characters, between edges
    spelled: Tensor  # how many of those there are
    forms: Tensor  # which of them each word is
    speakers: Tensor
    genres: Tensor
    spans: Tensor  # start and end
    entities: Tensor
    # A transformer reads these, segment after segment. They are empty for an LSTM.
    subwords: Tensor
    features: Tensor  # of a subword's word, and 0 for a special token
    subword_counts: Tensor  # of the words
    # These stay on the host, where packing and pruning read them.
    lengths: Tensor  # of the sentences
    chunks: Tensor  # the words and the spans of each
    segments: Tensor  # their lengths

    def to(self, device: torch.device) -> "SpanBatch":
        moved = {f.name: getattr(self, f.name).to(device) for f in fields(self)}
        kept = {name: getattr(self, name) for name in ("lengths", "chunks", "segments")}
        return SpanBatch(**moved | kept)


def join(batches: list[SpanBatch]) -> SpanBatch:
    """One batch from several."""
    if len(batches) == 1:
        return batches[0]
    longest = max(batch.spellings.shape[1] for batch in batches)
    parts, forms, words = [], 0, 0
    for batch in batches:
        spellings = functional.pad(batch.spellings, (0, longest - batch.spellings.shape[1]))
        shifted = {
            "spellings": spellings,
            "forms": batch.forms + forms,
            "spans": batch.spans + words,
        }
        parts.append(vars(batch) | shifted)
        forms, words = forms + len(batch.spelled), words + len(batch.forms)
    return SpanBatch(**{key: torch.cat([part[key] for part in parts]) for key in parts[0]})


class Corpus:
    """A folder that `experiments bench export` wrote."""

    def __init__(self, folder: Path) -> None:
        content = json.loads((folder / "corpus.json").read_text(encoding="utf-8"))
        self.config: Json = json.loads((folder / "model.json").read_text())["network"]
        self.train: list[Json] = content["train"]
        self.test: list[Json] = content["test"]
        # Row 0 of a table, and genre 0, are for the unknown.
        self.rows = [numbered(content[key], 1) for key in ("words", "second_words")]
        self.genres: dict[str, int] = numbered(sorted({d["genre"] for d in self.train} - {None}), 1)
        counts = Counter("".join(word for document in self.train for word in document["words"]))
        common = sorted(character for character, n in counts.items() if n >= MIN_CHARACTER_COUNT)
        self.characters = numbered(common, UNKNOWN_CHARACTER + 1)
        tables = load_file(folder / "vectors.safetensors")
        self.tables = [normalised(tables[key]) for key in ("vectors", "second_vectors")]

    def chunks(self, number: int) -> list[SpanBatch]:
        """What each step of a training document reads."""
        return [self.batch(self.train[number], sentences) for sentences in self.cut(number)]

    def cut(self, number: int) -> list[list[list[int]]]:
        sentences = self.train[number]["sentences"]
        parts = math.ceil(len(sentences) / self.config["training_sentences"])
        cuts = [part * len(sentences) // parts for part in range(parts + 1)]
        return [sentences[start:end] for start, end in pairwise(cuts)]

    def batch(self, document: Json, sentences: list[list[int]]) -> SpanBatch:
        first, last, widest = sentences[0][0], sentences[-1][1], self.config["spans"]["max_width"]
        words = document["words"][first:last]
        forms = numbered(list(dict.fromkeys(words)), 0)
        spellings = [self._spelling(word) for word in forms]
        filters = self.config["encoder"].get("lstm", {}).get("filter_widths", [])
        longest, nothing = max([*map(len, spellings), *filters]), torch.empty(0)
        speakers = (document["speakers"] or [None] * last)[first:last]
        spans = [
            (start, end)
            for opening, closing in sentences
            for start in range(opening, closing)
            for end in range(min(closing, start + widest), start, -1)
        ]
        clusters = enumerate(document["clusters"])
        entity = {tuple(span): at for at, cluster in clusters for span in cluster}
        return SpanBatch(
            vector_rows=torch.tensor([[rows.get(word, 0) for rows in self.rows] for word in forms]),
            spellings=torch.tensor([ids + [EDGE] * (longest - len(ids)) for ids in spellings]),
            spelled=torch.tensor([len(ids) for ids in spellings]),
            forms=torch.tensor([forms[word] for word in words]),
            speakers=torch.tensor(np.unique([*map(repr, speakers)], return_inverse=True)[1]),
            genres=torch.full([len(words)], self.genres.get(document["genre"], 0)),
            spans=torch.tensor(spans) - first,
            entities=torch.tensor([entity.get(span, NO_ENTITY) for span in spans]),
            lengths=torch.tensor([end - start for start, end in sentences]),
            chunks=torch.tensor([[len(words), len(spans)]]),
            subwords=nothing,
            features=nothing,
            subword_counts=nothing,
            segments=nothing,
        )

    def _spelling(self, word: str) -> list[int]:
        characters = (self.characters.get(c, UNKNOWN_CHARACTER) for c in word[:MAX_CHARACTERS])
        return [EDGE, *characters, EDGE]


def numbered(names: list[str], first: int) -> dict[str, int]:
    return {name: first + at for at, name in enumerate(names)}


def normalised(table: Tensor) -> Tensor:
    scaled = functional.normalize(table) * VECTOR_SCALE * math.sqrt(table.shape[1])
    return functional.pad(scaled, (0, 0, 1, 0))


def prune(batch: SpanBatch, scores: Tensor, per_word: float) -> list[list[int]]:
    """For each chunk, the indices in order of its best spans, none of which crosses another."""
    bounds, scores, kept, first = batch.spans.cpu().numpy(), scores.detach().cpu(), [], 0
    latest_end, earliest_start = (
        [0] * (len(batch.forms) + 1),
        [math.inf] * (len(batch.forms) + 1),
    )
    for words, spans in batch.chunks.tolist():
        order = first + scores[first : first + spans].argsort(descending=True, stable=True).numpy()
        chosen: list[int] = []
        for at in order:
            start, end = bounds[at].tolist()
            inner = range(start + 1, end)
            if not any(latest_end[edge] > end or earliest_start[edge] < start for edge in inner):
                latest_end[start] = max(latest_end[start], end)
                earliest_start[end] = min(earliest_start[end], start)
                chosen.append(int(at))
                if len(chosen) == math.ceil(per_word * words):
                    break
        kept.append(sorted(chosen))
        first += spans
    return kept
