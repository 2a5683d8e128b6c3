"""Two ways to run `nn.LSTM` over mentions of unequal length. They give the same result."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence


class Reader(nn.Module):
    """A BiLSTM over embedded tokens and the two markers. It gives the mean of its final states."""

    # What PyTorch calls a tensor of the rightward direction, and of the leftward.
    NAMES: tuple[str, str]

    def __init__(self, inputs: int, width: int, dropout: float) -> None:
        super().__init__()
        self.markers = nn.Parameter(torch.zeros(2, inputs))
        self.dropout = nn.Dropout(dropout)

    def embed(self, table: Tensor, tokens: Tensor) -> Tensor:
        is_marker = tokens[..., None] == torch.arange(2, device=tokens.device)
        vectors: Tensor = self.dropout(functional.embedding(tokens, table))
        return vectors.add_(is_marker.float() @ self.markers)


class Packed(Reader):
    """The usual way, which takes the least memory, and the one that cuDNN runs."""

    NAMES = ("lstm.{}_l0", "lstm.{}_l0_reverse")

    def __init__(self, inputs: int, width: int, dropout: float) -> None:
        super().__init__(inputs, width, dropout)
        self.lstm = nn.LSTM(inputs, width, bidirectional=True)

    def forward(self, table: Tensor, tokens: Tensor, lengths: Tensor) -> Tensor:
        # Packing the numbers, and not their vectors, saves looking up the padding.
        packed = pack_padded_sequence(tokens, lengths, batch_first=True, enforce_sorted=False)
        _, (states, _) = self.lstm(packed._replace(data=self.embed(table, packed.data)))
        mean: Tensor = states.mean(0)
        return mean


class Bucketed(Reader):
    """Padded in three groups by length. On a CPU, only padded input gets oneDNN's fused LSTM."""

    NAMES = ("rightward.{}_l0", "leftward.{}_l0")

    def __init__(self, inputs: int, width: int, dropout: float) -> None:
        super().__init__(inputs, width, dropout)
        self.rightward = nn.LSTM(inputs, width)
        self.leftward = nn.LSTM(inputs, width)

    def forward(self, table: Tensor, tokens: Tensor, lengths: Tensor) -> Tensor:
        order, count, means = lengths.argsort(descending=True), len(lengths), []
        for start, end in pairwise(sorted({0, count // 8, count // 3, count})):
            last, group = lengths[order[start:end]] - 1, torch.arange(end - start)
            steps = torch.arange(int(last[0]) + 1)
            forward = tokens[order[start:end], : len(steps)].T
            backward = forward.gather(0, (last - steps[:, None]).clamp(min=0))
            rightward, _ = self.rightward(self.embed(table, forward))
            leftward, _ = self.leftward(self.embed(table, backward))
            means.append((rightward[last, group] + leftward[last, group]) / 2)
        return torch.cat(means)[order.argsort()]


READERS: dict[str, type[Reader]] = {"packed": Packed, "bucketed": Bucketed}
