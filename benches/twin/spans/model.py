"""The span ranker, with the same sizes as Triad's, and its factorisation of first layers."""

import math
from abc import ABC, abstractmethod

import torch
from torch import Tensor, nn
from torch.nn import functional

from twin.spans.data import NO_ENTITY, Corpus, SpanBatch, prune

DISTANCE_BUCKET_STARTS = [2, 3, 4, 5, 8, 16, 32, 64]
LSTM = "encoder.Lstm.lstm."


class SpanRanker(nn.Module, ABC):
    """Its weights have Triad's names and shapes, but for the LSTM's."""

    def __init__(self, corpus: Corpus, weights: dict[str, Tensor]) -> None:
        super().__init__()
        self.config = corpus.config
        named = {name.replace(".", "/"): w for name, w in weights.items() if LSTM not in name}
        self.weights = nn.ParameterDict(named)
        self.dropout = nn.Dropout(self.config["dropout"])

    @abstractmethod
    def encode(self, batch: SpanBatch) -> tuple[Tensor, Tensor, Tensor]:
        """The fixed vector of each distinct word, and each word's vector and state."""

    def counterpart(self, name: str) -> tuple[nn.Parameter, bool]:
        return self.weights[name.replace(".", "/")], False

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

    def forward(self, batch: SpanBatch) -> tuple[Tensor, Tensor, Tensor]:
        """Every span's mention score, the spans that are kept, and their links by span and gap."""
        (fixed, vectors, states), device = self.encode(batch), batch.spans.device
        claims = self.score("spans/head", self.layer("spans/head/first", states), "spans")

        starts, ends = batch.spans[:, 0], batch.spans[:, 1] - 1
        words = starts[:, None] + torch.arange(self.config["spans"]["max_width"], device=device)
        is_outside, words = words > ends[:, None], words.minimum(ends[:, None])
        attention = claims.index_select(0, words.flatten()).view_as(words)
        attention = attention.masked_fill(is_outside, -math.inf).softmax(1)
        hidden = attend(self.layer("spans/head", vectors), words, attention)
        hidden = hidden + self.layer("spans/start", states).index_select(0, starts)
        hidden += self.layer("spans/end", states).index_select(0, ends)
        hidden += self.feature("spans/width").index_select(0, ends - starts)
        scores = self.score("spans", hidden, "spans")

        chunks = prune(batch, scores, self.config["spans"]["per_word"])
        kept = torch.tensor([at for chunk in chunks for at in chunk], device=device)
        starts, ends, words, attention = starts[kept], ends[kept], words[kept], attention[kept]
        widths = self.weights["spans/width/embeddings"][ends - starts]
        spans = torch.cat(
            [states[starts], states[ends], attend(vectors, words, attention), widths], 1
        )
        heads = attend(fixed[batch.forms], words, attention)
        places = torch.cat([torch.arange(len(chunk), device=device) for chunk in chunks])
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
