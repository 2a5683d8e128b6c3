"""Span ranking, as the measurements need it."""

from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor

from twin.spans.data import Corpus, Passage, join
from twin.spans.model import SpanRanker
from twin.twin import Twin


class SpanTwin(Twin[Passage]):
    def __init__(self, folder: Path, device: torch.device, lstm: str) -> None:
        self.corpus = Corpus(folder)
        self.own = SpanRanker(self.corpus, folder, lstm).to(device)
        super().__init__(folder, device, self.own)

    def counterpart(self, name: str) -> tuple[torch.nn.Parameter, bool]:
        return self.own.counterpart(name)

    def steps(self, documents: int | None = None) -> list[list[Passage]]:
        stretches = map(self.corpus.stretches, self.corpus.train[:documents])
        return [[passage.to(self.device) for passage in own] for own in stretches]

    def loss(self, steps: list[Passage]) -> Tensor:
        return self.own.loss(join(steps))

    def scorer(self) -> Callable[[], list[tuple[Tensor | None, Tensor]]]:
        documents = [self.corpus.passage(d, d["sentences"]) for d in self.corpus.test]
        documents = [passage.to(self.device) for passage in documents]
        self.own.eval()

        @torch.inference_mode()
        def score() -> list[tuple[Tensor | None, Tensor]]:
            rankings = [(passage, *self.own(passage)[1:]) for passage in documents]
            return [(own.spans[kept].cpu(), band.cpu()) for own, kept, band in rankings]

        return score
