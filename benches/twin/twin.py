"""What is measured of any network: an epoch, scoring the test split, and its answers."""

import json
import random
from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.optim.swa_utils import get_ema_multi_avg_fn

Step = TypeVar("Step")


class Twin(ABC, Generic[Step]):
    """A network, with the folder that `experiments bench export` wrote for it."""

    def __init__(self, folder: Path, device: torch.device, network: nn.Module) -> None:
        self.folder, self.device, self.network = folder, device, network
        self.load("first")

    @abstractmethod
    def counterpart(self, name: str) -> tuple[nn.Parameter, bool]:
        """The parameter for one of Triad's, and whether it is the transpose."""

    @abstractmethod
    def steps(self, documents: int | None = None) -> list[list[Step]]:
        """What each step of the first training documents reads."""

    @abstractmethod
    def loss(self, steps: list[Step]) -> Tensor:
        """The loss on one step of several documents together."""

    @abstractmethod
    def scorer(self) -> Callable[[], list[tuple[Tensor | None, Tensor]]]:
        """Gives each test document's spans, if it finds them, and scores by later span and gap."""

    @torch.no_grad()
    def load(self, weights: str) -> None:
        """Takes Triad's weights. Its LSTM has one bias, so PyTorch's second is zero."""
        for parameter in self.network.parameters():
            parameter.zero_()
        for name, values in load_file(self.folder / f"{weights}.safetensors").items():
            parameter, is_transposed = self.counterpart(name)
            parameter.copy_(values.T if is_transposed else values)

    def trainer(self, batch_size: int) -> Callable[[], object]:
        """Trains for an epoch. The indices are worked out once, outside the timing."""
        documents, parameters = self.steps(), list(self.network.parameters())
        schedule = json.loads((self.folder / "model.json").read_text())["schedule"]
        optimizer = torch.optim.Adam(parameters, fused=True)
        average = [parameter.detach().clone() for parameter in parameters]
        order = random.Random(1)

        def learn(loss: Tensor) -> Tensor:
            optimizer.zero_grad()
            torch.autograd.backward(loss)
            if limit := schedule.get("max_gradient_norm"):
                nn.utils.clip_grad_norm_(parameters, limit)
            optimizer.step()
            if retained := schedule.get("weight_averaging"):
                get_ema_multi_avg_fn(retained)(average, parameters, None)  # type: ignore[no-untyped-call]
            return loss.detach()

        def epoch() -> float:
            order.shuffle(documents)
            losses = []
            for start in range(0, len(documents), batch_size):
                chosen = documents[start : start + batch_size]
                for step in range(max(map(len, chosen))):
                    losses.append(learn(self.loss([d[step] for d in chosen if step < len(d)])))
            return torch.stack(losses).mean().item()

        return epoch

    def differences(self) -> dict[str, float]:
        """How far Triad's answers are from the twin's, as shares of each tensor's largest value."""
        torch.backends.cudnn.allow_tf32 = False
        for module in self.network.modules():
            if isinstance(module, torch.nn.Dropout):
                module.p = 0
        answers = json.loads((self.folder / "answers.json").read_text())
        loss = self.loss([steps[0] for steps in self.steps(answers["documents"])])
        torch.autograd.backward(loss)
        exported, gradients = load_file(self.folder / "gradients.safetensors"), []
        if missing := load_file(self.folder / "first.safetensors").keys() - exported.keys():
            raise SystemExit(f"Triad has no gradient for {min(missing)}")
        for name, theirs in exported.items():
            parameter, is_transposed = self.counterpart(name)
            assert parameter.grad is not None
            gradients.append(difference(theirs.T if is_transposed else theirs, parameter.grad))

        self.load("trained")
        exported, scores = load_file(self.folder / "scores.safetensors"), []
        for document, (spans, band) in enumerate(self.scorer()()):
            if spans is not None and not torch.equal(spans, exported[f"{document}.spans"].long()):
                raise SystemExit(f"the two sides keep other spans in test document {document}")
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
    # LoRA's first gradients include tensors of zeros.
    largest = ours.abs().max().cpu().clamp(min=torch.finfo().tiny)
    return ((theirs - ours.cpu()).abs().max() / largest).item()
