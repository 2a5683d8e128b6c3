"""The span ranker, with the same sizes as Triad's, and its factorisation of first layers."""

import math
from itertools import pairwise
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence, pad_sequence

from twin.model import LSTM_NAMES
from twin.spans.data import NO_ENTITY, Corpus, SpanBatch, prune

DISTANCE_BUCKET_STARTS = [2, 3, 4, 5, 8, 16, 32, 64]
LSTM = "encoder.Lstm.lstm."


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


class SpanRanker(nn.Module):
    """Its weights have Triad's names and shapes, but for the LSTM's."""

    first: Tensor
    second: Tensor

    def __init__(self, corpus: Corpus, folder: Path, lstm: str) -> None:
        super().__init__()
        self.config, weights = corpus.config, load_file(folder / "first.safetensors")
        self.register_buffer("first", corpus.tables[0], persistent=False)
        self.register_buffer("second", corpus.tables[1], persistent=False)
        inputs, gates = weights[f"{LSTM}rightward.input.weight"].shape
        self.reader = (
            Packed(inputs, gates // 4) if lstm == "packed" else Bucketed(inputs, gates // 4)
        )
        named = {name.replace(".", "/"): w for name, w in weights.items() if LSTM not in name}
        self.weights = nn.ParameterDict(named)
        self.input_dropout = nn.Dropout(self.config["encoder"]["lstm"]["input_dropout"])
        self.dropout = nn.Dropout(self.config["dropout"])

    def counterpart(self, name: str) -> tuple[nn.Parameter, bool]:
        if not name.startswith(LSTM):
            return self.weights[name.replace(".", "/")], False
        direction, part = name.removeprefix(LSTM).split(".", 1)
        torch_name = self.reader.NAMES[direction == "leftward"].format(LSTM_NAMES[part])
        return self.reader.get_parameter(torch_name), "weight" in torch_name

    def layer(self, name: str, inputs: Tensor) -> Tensor:
        """A linear layer, or one part of a layer over a concatenation."""
        weight = self.weights[name if name in self.weights else f"{name}/weight"]
        bias = self.weights.get(f"{name}/bias")
        return inputs @ weight if bias is None else torch.addmm(bias, inputs, weight)

    def feature(self, name: str) -> Tensor:
        return self.layer(name, self.weights[f"{name}/embeddings"])

    def score(self, name: str, first_layer: Tensor, part: str) -> Tensor:
        hidden = first_layer
        for at in range(len(self.config[part]["layers"])):
            hidden = self.layer(f"{name}/scorer/layers/{at}", self.dropout(hidden.relu_()))
        return hidden[:, 0]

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

    def forward(self, batch: SpanBatch) -> tuple[Tensor, Tensor, Tensor]:
        """Every span's mention score, the spans that are kept, and their links by span and gap."""
        rows = batch.vector_rows
        fixed = torch.cat([self.first[rows[:, 0]], self.second[rows[:, 1]]], 1)
        vectors = self.input_dropout(torch.cat([fixed, *self.spell(batch)], 1))
        vectors = vectors.index_select(0, batch.forms)
        states = self.dropout(self.reader(vectors, batch.lengths))
        claims = self.score("spans/head", self.layer("spans/head/first", states), "spans")

        starts, ends = batch.spans[:, 0], batch.spans[:, 1] - 1
        words = starts[:, None] + torch.arange(
            self.config["spans"]["max_width"], device=rows.device
        )
        is_outside, words = words > ends[:, None], words.minimum(ends[:, None])
        attention = claims.index_select(0, words.flatten()).view_as(words)
        attention = attention.masked_fill(is_outside, -math.inf).softmax(1)
        hidden = attend(self.layer("spans/head", vectors), words, attention)
        hidden = hidden + self.layer("spans/start", states).index_select(0, starts)
        hidden += self.layer("spans/end", states).index_select(0, ends)
        hidden += self.feature("spans/width").index_select(0, ends - starts)
        scores = self.score("spans", hidden, "spans")

        chunks = prune(batch, scores, self.config["spans"]["per_word"])
        kept = torch.tensor([at for chunk in chunks for at in chunk], device=rows.device)
        starts, ends, words, attention = starts[kept], ends[kept], words[kept], attention[kept]
        widths = self.weights["spans/width/embeddings"][ends - starts]
        spans = torch.cat(
            [states[starts], states[ends], attend(vectors, words, attention), widths], 1
        )
        heads = attend(fixed[batch.forms], words, attention)
        places = torch.cat([torch.arange(len(chunk), device=rows.device) for chunk in chunks])
        return scores, kept, self.links(batch, (spans, heads, scores[kept]), starts, places)

    def links(
        self, batch: SpanBatch, kept: tuple[Tensor, Tensor, Tensor], starts: Tensor, places: Tensor
    ) -> Tensor:
        """`places` say how many kept spans come before each in its chunk."""
        (spans, heads, scores), most = kept, self.config["pairs"]["antecedents"]
        later, gaps = (torch.arange(most, device=places.device) < places[:, None]).nonzero().T
        earlier, speakers = later - gaps - 1, batch.speakers[starts]
        if "projection" in self.config["pairs"]:
            spans = self.layer("antecedents/projection", spans)
        product = spans.index_select(0, earlier) * spans.index_select(0, later)
        hidden = self.layer("antecedents/product", product)
        hidden += self.layer("antecedents/earlier", spans).index_select(0, earlier)
        genres = self.feature("antecedents/genre")[batch.genres[starts]]
        hidden += (self.layer("antecedents/later", spans) + genres).index_select(0, later)
        buckets = torch.bucketize(gaps + 1, gaps.new_tensor(DISTANCE_BUCKET_STARTS), right=True)
        joint = self.feature("antecedents/distance")[:, None] + self.feature("antecedents/speaker")
        same_speaker = speakers[earlier] == speakers[later]
        hidden += joint.flatten(0, 1).index_select(0, 2 * buckets + same_speaker)
        if "projection" in self.config["pairs"]:
            heads = heads / (heads.square().sum(1, keepdim=True) + 1e-6).sqrt()
            cosines = (heads @ heads.T).flatten().index_select(0, later * len(heads) + earlier)
            hidden.addmm_(cosines[:, None], self.weights["antecedents/cosine"])
        links = self.score("antecedents", hidden, "pairs")
        links = links + scores.index_select(0, earlier) + scores.index_select(0, later)
        return links.new_full([len(places), most], -math.inf).index_put((later, gaps), links)

    def loss(self, batch: SpanBatch) -> Tensor:
        scores, kept, links = self(batch)
        entities = batch.entities[kept]
        later, gaps = (torch.arange(n, device=links.device) for n in links.shape)
        is_same = entities[(later[:, None] - gaps - 1).clamp(min=0)] == entities[:, None]
        is_right = is_same & (entities[:, None] != NO_ENTITY) & links.isfinite()
        is_right = torch.cat([~is_right.any(1, keepdim=True), is_right], 1)
        choices = functional.pad(links, (1, 0))
        of_links = choices.logsumexp(1) - choices.masked_fill(~is_right, -math.inf).logsumexp(1)
        truth = (batch.entities != NO_ENTITY).float()
        of_mentions = functional.binary_cross_entropy_with_logits(scores, truth, reduction="sum")
        total: Tensor = of_links.sum() + self.config["spans"]["mention_loss"] * of_mentions
        return total / len(kept)


def attend(table: Tensor, words: Tensor, attention: Tensor) -> Tensor:
    return functional.embedding_bag(words, table, mode="sum", per_sample_weights=attention)
