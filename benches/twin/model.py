"""The network, with the same sizes as Triad's, and its factorisation of pairs and triads."""

import re

import torch
from torch import Tensor, nn
from torch.nn import functional

from twin.data import UNKNOWN, Batch, Corpus, Json
from twin.readers import Reader

LSTM_NAMES = {"input.weight": "weight_ih", "input.bias": "bias_ih", "recurrent": "weight_hh"}


class TriadHead(nn.Module):
    def __init__(self, pair: int, sizes: Json) -> None:
        super().__init__()
        self.context = nn.Linear(pair, sizes["context"])
        self.decoder_pair = nn.Linear(pair, sizes["decoder"])
        self.decoder_context = nn.Linear(sizes["context"], sizes["decoder"], bias=False)
        self.output = nn.Linear(3 * sizes["decoder"], 3)

    def forward(self, pairs: Tensor, triads: Tensor) -> Tensor:
        def sides(table: Tensor) -> Tensor:
            return table.index_select(0, triads.flatten()).view(len(triads), 3, -1)

        shares = functional.linear(pairs, self.context.weight, self.context.bias / 3)
        context = self.decoder_context(sides(shares).sum(1).relu_())
        decoded = (sides(self.decoder_pair(pairs)) + context[:, None]).relu_()
        logits: Tensor = self.output(decoded.flatten(1))
        return logits


class Network(nn.Module):
    vectors: Tensor

    def __init__(self, corpus: Corpus, reader: type[Reader]) -> None:
        super().__init__()
        sizes, (hidden, pair) = corpus.config["mention"], corpus.config["pair"]["layers"]
        mention, dropout = sizes["word_lstm"] + sizes["tag_lstm"], sizes["input_dropout"]
        self.register_buffer("vectors", corpus.vectors, persistent=False)
        self.words = reader(corpus.vectors.shape[1], sizes["word_lstm"], dropout)
        self.embeddings = nn.Parameter(torch.zeros(len(corpus.tags) + 1, sizes["tag_embedding"]))
        self.tags = reader(sizes["tag_embedding"], sizes["tag_lstm"], dropout)
        self.earlier = nn.Linear(mention, hidden)
        self.later = nn.Linear(mention, hidden, bias=False)
        self.cues = nn.Linear(2, hidden, bias=False)
        self.dropout = nn.Dropout(corpus.config["pair"]["dropout"])
        self.second = nn.Linear(hidden, pair)
        triad = corpus.config.get("triad")
        self.head = TriadHead(pair, triad) if triad else nn.Linear(pair, 1)

    def forward(self, batch: Batch) -> Tensor:
        """A logit for each entry of `batch.scored`."""
        embeddings = functional.pad(self.embeddings, (0, 0, UNKNOWN, 0))
        words = self.words(self.vectors, batch.words, batch.lengths)
        mentions = torch.cat([words, self.tags(embeddings, batch.tags, batch.lengths)], 1)
        hidden = self.cues(batch.cues)
        hidden += self.earlier(mentions).index_select(0, batch.pairs[:, 0])
        hidden += self.later(mentions).index_select(0, batch.pairs[:, 1])
        pairs = self.second(self.dropout(hidden.relu_())).relu_()
        logits: Tensor
        if isinstance(self.head, TriadHead):
            logits = self.head(pairs, batch.scored)
        else:
            logits = self.head(pairs).index_select(0, batch.scored[:, 0])
        return logits

    def loss(self, batch: Batch) -> Tensor:
        truth = batch.is_link[batch.scored].float()
        return functional.binary_cross_entropy_with_logits(self(batch), truth)

    def affinities(self, batch: Batch, window: int, first: int, sums: Tensor) -> None:
        """Adds each pair's probabilities and their count to `sums`, by later mention and gap."""
        earlier, later = batch.pairs.long().unbind(1)
        cells = ((first + later) * window + later - earlier - 1)[batch.scored.flatten()]
        scores = self(batch).sigmoid_().flatten()
        sums[0].index_add_(0, cells, scores)
        sums[1].index_add_(0, cells, torch.ones_like(scores))

    def counterpart(self, name: str) -> tuple[nn.Parameter, bool]:
        """The parameter for one of Triad's, and whether it is the transpose."""
        name = re.sub(r"^members\.0\.(mentions\.|pairs\.)?|Links\.\w+\.|reader\.", "", name)
        name = name.replace("tags.embeddings", "embeddings")
        for direction, pattern in zip(["rightward", "leftward"], self.words.NAMES, strict=True):
            for part, torch_name in LSTM_NAMES.items():
                name = name.replace(f"lstm.{direction}.{part}", pattern.format(torch_name))
        parameters = dict(self.named_parameters())
        name = name if name in parameters else f"{name}.weight"
        return parameters[name], "weight" in name
