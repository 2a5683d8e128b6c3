"""From exported documents to the index tensors that the network takes."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

Json = dict[str, Any]

TARGETS_PER_PASS = 320
VECTOR_SCALE = 0.3
# Tokens 0 and 1 open and close a mention, and 2 is any unknown word or tag.
OPEN, CLOSE, UNKNOWN = 0, 1, 2


@dataclass
class Batch:
    """Mentions, pairs of them, and triads of those pairs."""

    words: Tensor  # mention by step
    tags: Tensor
    lengths: Tensor  # stays on the host, where packing reads it
    pairs: Tensor  # the earlier mention and the later
    cues: Tensor
    is_link: Tensor
    scored: Tensor  # a row of one pair for a dyad, or of three for a triad

    def to(self, device: torch.device) -> "Batch":
        moved = {f.name: getattr(self, f.name).to(device) for f in fields(self)}
        return Batch(**moved | {"lengths": self.lengths})


def join(batches: list[Batch]) -> Batch:
    """One batch from several."""
    if len(batches) == 1:
        return batches[0]
    steps = max(batch.words.shape[1] for batch in batches)

    def widen(tokens: Tensor) -> Tensor:
        return torch.nn.functional.pad(tokens, (0, steps - tokens.shape[1]))

    mentions = np.cumsum([0] + [len(batch.lengths) for batch in batches]).tolist()
    pairs = np.cumsum([0] + [len(batch.pairs) for batch in batches]).tolist()
    return Batch(
        words=torch.cat([widen(batch.words) for batch in batches]),
        tags=torch.cat([widen(batch.tags) for batch in batches]),
        lengths=torch.cat([batch.lengths for batch in batches]),
        pairs=torch.cat([batch.pairs + mentions[at] for at, batch in enumerate(batches)]),
        cues=torch.cat([batch.cues for batch in batches]),
        is_link=torch.cat([batch.is_link for batch in batches]),
        scored=torch.cat([batch.scored + pairs[at] for at, batch in enumerate(batches)]),
    )


class Corpus:
    """A folder that `experiments bench export` wrote."""

    def __init__(self, folder: Path) -> None:
        content = json.loads((folder / "corpus.json").read_text(encoding="utf-8"))
        self.config: Json = json.loads((folder / "model.json").read_text())["network"]
        self.train: list[Json] = content["train"]
        self.test: list[Json] = content["test"]
        self.words = {word: UNKNOWN + 1 + at for at, word in enumerate(content["words"])}
        tags = sorted({tag for document in self.train for tag in document["tags"]})
        self.tags = {tag: UNKNOWN + 1 + at for at, tag in enumerate(tags)}

        vectors = load_file(folder / "vectors.safetensors")["vectors"]
        self.vectors = torch.cat([vectors.new_zeros(UNKNOWN + 1, vectors.shape[1]), vectors])
        seen = {self.words[w] for d in self.train for w in d["words"] if w in self.words}
        squares = torch.linalg.vector_norm(self.vectors, dim=1).square()[list(seen)]
        self.vectors *= VECTOR_SCALE / (squares.mean() / vectors.shape[1]).sqrt()

    def passes(self, document: Json, window: int) -> Iterator[tuple[int, Batch]]:
        """A batch for each chunk of a document's mentions, with the number of its first."""
        clusters = enumerate(document["clusters"])
        mentions = [(start, end, entity) for entity, spans in clusters for start, end in spans]
        mentions.sort(key=lambda mention: (mention[0], -mention[1]))
        parts = -(-len(mentions) // TARGETS_PER_PASS)
        for part in range(parts):
            start, end = (at * len(mentions) // parts for at in (part, part + 1))
            first = max(0, start - window)
            if end - first >= 3:
                yield first, self._batch(document, mentions[first:end], start - first, window)

    def _batch(
        self, document: Json, mentions: list[tuple[int, int, int]], context: int, window: int
    ) -> Batch:
        words = self._sequences(document["words"], self.words, mentions)
        speakers = document["speakers"] or [None] * len(document["words"])
        speaker = np.unique([repr(speakers[m[0]]) for m in mentions], return_inverse=True)[1]
        entity = np.array([mention[2] for mention in mentions])
        gaps = np.subtract.outer(np.arange(len(mentions)), np.arange(len(mentions)))
        later, earlier = np.nonzero((gaps > 0) & (gaps <= window))
        cues = [speaker[earlier] == speaker[later], np.log(later - earlier)]
        scored = np.flatnonzero(later >= context)[:, None]
        if triad := self.config.get("triad"):
            scored = _triads(earlier, later, scored, triad["nearest"])
        return Batch(
            words=pad_sequence(words, batch_first=True),
            tags=pad_sequence(self._sequences(document["tags"], self.tags, mentions), True),
            lengths=torch.tensor([len(sequence) for sequence in words]),
            pairs=torch.tensor(np.stack([earlier, later], 1), dtype=torch.int32),
            cues=torch.tensor(np.stack(cues, 1), dtype=torch.float32),
            is_link=torch.tensor(entity[earlier] == entity[later]),
            scored=torch.tensor(scored, dtype=torch.int32),
        )

    def _sequences(
        self, tokens: list[str], numbers: dict[str, int], mentions: list[tuple[int, int, int]]
    ) -> list[Tensor]:
        around, most = (self.config["mention"][key] for key in ("context_words", "max_words"))
        ids = [numbers.get(token, UNKNOWN) for token in tokens]
        sequences = []
        for start, end, _ in mentions:
            before, after = ids[max(0, start - around) : start], ids[end : end + around]
            sequence = [*before, OPEN, *ids[start:end][:most], CLOSE, *after]
            sequences.append(torch.tensor(sequence, dtype=torch.int32))
        return sequences


def _triads(earlier: np.ndarray, later: np.ndarray, outer: np.ndarray, nearest: int) -> np.ndarray:
    """The pairs ij, jk and ki of each triad whose outer pair is given and whose middle is near."""
    pair = np.zeros((later.max() + 1,) * 2, dtype=np.int64)
    pair[earlier, later] = np.arange(len(later))
    i, k = earlier[outer], later[outer]
    middles = i + np.arange(1, (k - i).max())
    is_near = (middles < k) & (np.minimum(middles - i, k - middles) <= nearest)
    i, j, k = (np.broadcast_to(end, middles.shape)[is_near] for end in (i, middles, k))
    return np.stack([pair[i, j], pair[j, k], pair[i, k]], 1)
