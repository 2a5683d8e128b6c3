"""The twin's side of each measurement. It prints JSON, as `experiments bench` does."""

import argparse
import json
import random
import time
from collections.abc import Callable
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor

from twin.data import Batch, Corpus, join
from twin.model import Network
from twin.readers import READERS

WINDOW = 40


class Twin:
    def __init__(self, folder: Path, device: torch.device, lstm: str) -> None:
        self.folder, self.device, self.corpus = folder, device, Corpus(folder)
        self.network = Network(self.corpus, READERS[lstm]).to(device)
        self.network.load(load_file(folder / "first.safetensors"))

    def training_passes(self, documents: int | None = None) -> list[list[Batch]]:
        window = self.corpus.config["window"]
        passes = (self.corpus.passes(d, window) for d in self.corpus.train[:documents])
        return [[batch.to(self.device) for _, batch in document] for document in passes]

    def trainer(self, batch_size: int) -> Callable[[], object]:
        """Trains for an epoch. The indices are worked out once, outside the timing."""
        documents = self.training_passes()
        optimizer = torch.optim.Adam(self.network.parameters(), fused=True)
        order = random.Random(1)

        def epoch() -> float:
            order.shuffle(documents)
            losses = []
            for start in range(0, len(documents), batch_size):
                chosen = documents[start : start + batch_size]
                for step in range(max(map(len, chosen))):
                    loss = self.network.loss(join([d[step] for d in chosen if step < len(d)]))
                    optimizer.zero_grad()
                    torch.autograd.backward(loss)
                    optimizer.step()
                    losses.append(loss.detach())
            return torch.stack(losses).mean().item()

        return epoch

    def scorer(self) -> Callable[[], list[Tensor]]:
        """Gives each test document's affinities, by later mention and gap."""
        documents = [
            (
                sum(map(len, document["clusters"])),
                [(at, batch.to(self.device)) for at, batch in self.corpus.passes(document, WINDOW)],
            )
            for document in self.corpus.test
        ]
        self.network.eval()

        @torch.inference_mode()
        def score() -> list[Tensor]:
            affinities = []
            for mentions, passes in documents:
                sums = torch.zeros(2, mentions * WINDOW, device=self.device)
                for first, batch in passes:
                    self.network.affinities(batch, WINDOW, first, sums)
                affinities.append((sums[0] / sums[1]).view(mentions, WINDOW))
            return [band.cpu() for band in affinities]

        return score

    def differences(self) -> dict[str, float]:
        """How far Triad's answers are from the twin's, as shares of each tensor's largest value."""
        torch.backends.cudnn.allow_tf32 = False
        for module in self.network.modules():
            if isinstance(module, torch.nn.Dropout):
                module.p = 0
        answers = json.loads((self.folder / "answers.json").read_text())
        loss = self.network.loss(join([d[0] for d in self.training_passes(answers["documents"])]))
        torch.autograd.backward(loss)
        exported, gradients = load_file(self.folder / "gradients.safetensors"), []
        if missing := load_file(self.folder / "first.safetensors").keys() - exported.keys():
            raise SystemExit(f"Triad has no gradient for {min(missing)}")
        for name, theirs in exported.items():
            parameter, is_transposed = self.network.counterpart(name)
            assert parameter.grad is not None
            gradients.append(difference(theirs.T if is_transposed else theirs, parameter.grad))

        self.network.load(load_file(self.folder / "trained.safetensors"))
        exported, scores = load_file(self.folder / "scores.safetensors"), []
        for document, band in enumerate(self.scorer()()):
            earlier, later, score = exported[str(document)].unbind(1)
            if band.isfinite().sum() != len(score):
                raise SystemExit(f"the two sides score other pairs in test document {document}")
            scores.append(difference(score, band[later.long(), (later - earlier - 1).long()]))
        return {
            "loss": difference(torch.tensor(answers["loss"]), loss.detach()),
            "gradients": torch.tensor(gradients).max().item(),
            "scores": torch.tensor(scores).max().item(),
        }


def difference(theirs: Tensor, ours: Tensor) -> float:
    return ((theirs - ours.cpu()).abs().max() / ours.abs().max().cpu()).item()


def times(work: Callable[[], object], repeats: int) -> list[float]:
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - started)
    return seconds


def product_rate(device: torch.device, repeats: int) -> float:
    """The GFLOP/s of one large product, at best."""
    square = torch.rand(2048, 2048, device=device)
    return 2 * 2048**3 / min(times(lambda: (square @ square)[0, 0].item(), repeats)) / 1e9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=["check", "train", "score", "rate"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--device", type=torch.device, default="cpu")
    parser.add_argument("--lstm", choices=READERS, default="packed")
    parser.add_argument("--batch", type=int, default=1)
    parser.add_argument("--repeats", type=int, default=2)
    arguments = parser.parse_args()
    twin = Twin(arguments.folder, arguments.device, arguments.lstm)
    tasks: dict[str, Callable[[], object]] = {
        "check": twin.differences,
        "train": lambda: times(twin.trainer(arguments.batch), arguments.repeats),
        "score": lambda: times(twin.scorer(), arguments.repeats),
        "rate": lambda: product_rate(arguments.device, arguments.repeats),
    }
    print(json.dumps(tasks[arguments.task]()))


if __name__ == "__main__":
    main()
