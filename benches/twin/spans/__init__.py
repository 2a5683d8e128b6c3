"""Span ranking, as the measurements need it."""

import json
from collections.abc import Callable
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor

from twin.spans.data import Corpus, SpanBatch, join
from twin.spans.lstm import LstmRanker
from twin.spans.model import SpanRanker
from twin.spans.transformer import SubwordCorpus, TransformerRanker
from twin.twin import Twin


class SpanTwin(Twin[SpanBatch]):
    def __init__(self, folder: Path, device: torch.device, lstm: str) -> None:
        self.corpus: Corpus
        self.ranker: SpanRanker
        weights = load_file(folder / "first.safetensors")
        if "encoder" in json.loads((folder / "model.json").read_text()):
            self.corpus = SubwordCorpus(folder)
            self.ranker = TransformerRanker(self.corpus, weights)
        else:
            self.corpus = Corpus(folder)
            self.ranker = LstmRanker(self.corpus, weights, lstm)
        super().__init__(folder, device, self.ranker.to(device))

    def counterpart(self, name: str) -> tuple[torch.nn.Parameter, bool]:
        return self.ranker.counterpart(name)

    def steps(self, documents: int | None = None) -> list[list[SpanBatch]]:
        chunks = map(self.corpus.chunks, range(len(self.corpus.train[:documents])))
        return [[batch.to(self.device) for batch in document] for document in chunks]

    def loss(self, steps: list[SpanBatch]) -> Tensor:
        return self.ranker.loss(join(steps))

    def scorer(self) -> Callable[[], list[tuple[Tensor | None, Tensor]]]:
        documents = [self.corpus.batch(d, d["sentences"]) for d in self.corpus.test]
        documents = [batch.to(self.device) for batch in documents]
        self.ranker.eval()

        @torch.inference_mode()
        def score() -> list[tuple[Tensor | None, Tensor]]:
            rankings = [(batch, *self.ranker(batch)[1:]) for batch in documents]
            return [(batch.spans[kept].cpu(), band.cpu()) for batch, kept, band in rankings]

        return score
