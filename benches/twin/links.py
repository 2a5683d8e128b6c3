"""The dyad and the triad, as the measurements need them."""

from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor

from twin.data import Batch, Corpus, join
from twin.model import Network
from twin.readers import READERS
from twin.twin import Twin

WINDOW = 40


class LinkTwin(Twin[Batch]):
    def __init__(self, folder: Path, device: torch.device, lstm: str) -> None:
        self.corpus = Corpus(folder)
        self.polyad = Network(self.corpus, READERS[lstm]).to(device)
        super().__init__(folder, device, self.polyad)

    def counterpart(self, name: str) -> tuple[torch.nn.Parameter, bool]:
        return self.polyad.counterpart(name)

    def steps(self, documents: int | None = None) -> list[list[Batch]]:
        window = self.corpus.config["window"]
        passes = (self.corpus.passes(d, window) for d in self.corpus.train[:documents])
        return [[batch.to(self.device) for _, batch in document] for document in passes]

    def loss(self, steps: list[Batch]) -> Tensor:
        return self.polyad.loss(join(steps))

    def scorer(self) -> Callable[[], list[tuple[Tensor | None, Tensor]]]:
        documents = [
            (
                sum(map(len, document["clusters"])),
                [(at, batch.to(self.device)) for at, batch in self.corpus.passes(document, WINDOW)],
            )
            for document in self.corpus.test
        ]
        self.network.eval()

        @torch.inference_mode()
        def score() -> list[tuple[Tensor | None, Tensor]]:
            affinities = []
            for mentions, passes in documents:
                sums = torch.zeros(2, mentions * WINDOW, device=self.device)
                for first, batch in passes:
                    self.polyad.affinities(batch, WINDOW, first, sums)
                affinities.append((sums[0] / sums[1]).view(mentions, WINDOW))
            return [(None, band.cpu()) for band in affinities]

        return score
