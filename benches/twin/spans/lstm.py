"""The span ranker on word vectors, a character CNN and a BiLSTM."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence, pad_sequence

from twin.model import LSTM_NAMES
from twin.spans.data import Corpus, SpanBatch
from twin.spans.model import LSTM, SpanRanker


class Packed(nn.Module):
    """A BiLSTM over sentences, the usual way. It gives both states of each word."""

    NAMES = ("lstm.{}_l0", "lstm.{}_l0_reverse")

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(inputs, width, bidirectional=True)

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        positions = torch.arange(len(vectors), device=vectors.device).split(lengths.tolist())  # type: ignore[no-untyped-call]
        packed = pack_padded_sequence(pad_sequence(positions), lengths, enforce_sorted=False)
        states, _ = self.lstm(packed._replace(data=vectors.index_select(0, packed.data)))
        ordered: Tensor = states.data.index_select(0, packed.data.argsort())
        return ordered


class Bucketed(nn.Module):
    """The same, padded in three groups by length, for oneDNN's fused LSTM."""

    NAMES = ("rightward.{}_l0", "leftward.{}_l0")

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.rightward = nn.LSTM(inputs, width)
        self.leftward = nn.LSTM(inputs, width)

    def forward(self, vectors: Tensor, lengths: Tensor) -> Tensor:
        order, count, starts = (
            lengths.argsort(descending=True),
            len(lengths),
            lengths.cumsum(0) - lengths,
        )
        directions = []
        for lstm in (self.rightward, self.leftward):
            states, positions = [], []
            for start, end in pairwise(sorted({0, count // 8, count // 3, count})):
                first, last = starts[order[start:end]], lengths[order[start:end]] - 1
                steps = torch.arange(int(last[0]) + 1)[:, None]
                read = (
                    steps.minimum(last) if lstm is self.rightward else (last - steps).clamp(min=0)
                )
                real = (steps <= last).flatten().nonzero()[:, 0]
                outputs, _ = lstm(functional.embedding(first + read, vectors))
                states.append(outputs.flatten(0, 1).index_select(0, real))
                positions.append((first + read).flatten()[real])
            directions.append(torch.cat(states).index_select(0, torch.cat(positions).argsort()))
        return torch.cat(directions, 1)


class LstmRanker(SpanRanker):
    first: Tensor
    second: Tensor

    def __init__(self, corpus: Corpus, weights: dict[str, Tensor], lstm: str) -> None:
        super().__init__(corpus, weights)
        self.register_buffer("first", corpus.tables[0], persistent=False)
        self.register_buffer("second", corpus.tables[1], persistent=False)
        inputs, gates = weights[f"{LSTM}rightward.input.weight"].shape
        self.reader = (
            Packed(inputs, gates // 4) if lstm == "packed" else Bucketed(inputs, gates // 4)
        )
        self.input_dropout = nn.Dropout(self.config["encoder"]["lstm"]["input_dropout"])

    def counterpart(self, name: str) -> tuple[nn.Parameter, bool]:
        if not name.startswith(LSTM):
            return super().counterpart(name)
        direction, part = name.removeprefix(LSTM).split(".", 1)
        torch_name = self.reader.NAMES[direction == "leftward"].format(LSTM_NAMES[part])
        return self.reader.get_parameter(torch_name), "weight" in torch_name

    def spell(self, batch: SpanBatch) -> list[Tensor]:
        name, blocks = "encoder/Lstm/characters", []
        characters = functional.embedding(batch.spellings, self.weights[f"{name}/embeddings"])
        for at, width in enumerate(self.config["encoder"]["lstm"]["filter_widths"]):
            windows = characters.unfold(1, width, 1).transpose(2, 3).flatten(2)
            responses = self.layer(f"{name}/filters/{at}", windows.flatten(0, 1))
            places = torch.arange(windows.shape[1], device=windows.device)
            beyond = places > (batch.spelled[:, None] - width).clamp(min=0)
            responses = responses.view(*beyond.shape, -1).masked_fill(beyond[..., None], 0)
            blocks.append(responses.max(1).values.relu())
        return blocks

    def encode(self, batch: SpanBatch) -> tuple[Tensor, Tensor, Tensor]:
        rows = batch.vector_rows
        fixed = torch.cat([self.first[rows[:, 0]], self.second[rows[:, 1]]], 1)
        vectors = self.input_dropout(torch.cat([fixed, *self.spell(batch)], 1))
        vectors = vectors.index_select(0, batch.forms)
        return fixed, vectors, self.dropout(self.reader(vectors, batch.lengths))
