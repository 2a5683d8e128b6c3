"""The span ranker on a pretrained RoBERTa with LoRA, and the segments that it reads."""

import json
import math
import random
from dataclasses import replace
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from twin.data import Json
from twin.spans.data import Corpus, SpanBatch
from twin.spans.model import SpanRanker

ADAPTERS = "encoder/Transformer/transformer"
MAX_SUBWORDS, MAX_CHARACTERS, STARTS_SENTENCE = 12, 100, 4
STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
# Triad fuses the first three, and gives them one adapter.
LINEARS = [
    ["attention.self.query", "attention.self.key", "attention.self.value"],
    ["attention.output.dense"],
    ["intermediate.dense"],
    ["output.dense"],
]


class SubwordCorpus(Corpus):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        # Raw text has no genre, so a model on a transformer knows none.
        self.genres = {}
        self.source: Json = json.loads((folder / "model.json").read_text())["encoder"]
        tokenizer = Tokenizer.from_file(self.file("tokenizer.json"))
        self.opening, self.closing = tokenizer.encode("").ids
        self.most: int = self.config["encoder"]["transformer"]["segment"] - 2
        # In training the first segment's length is random. Triad says what it drew for its answers.
        self.drawn: list[int] = json.loads((folder / "answers.json").read_text())["first_segments"]
        self.random = random.Random(1)

        @cache
        def subwords(word: str) -> list[int]:
            text = " " + word[:MAX_CHARACTERS].translate(STRAIGHT_QUOTES)
            return list(tokenizer.encode(text, add_special_tokens=False).ids[:MAX_SUBWORDS])

        self.subwords = subwords

    def file(self, name: str) -> str:
        return str(hf_hub_download(self.source["hub"], name, revision=self.source["revision"]))

    def chunks(self, number: int) -> list[SpanBatch]:
        parts = self.cut(number)
        firsts = [self.random.randrange(self.most) for _ in parts]
        firsts[:1] = self.drawn[number : number + 1] or firsts[:1]
        return [self.batch(self.train[number], *both) for both in zip(parts, firsts, strict=True)]

    def batch(
        self, document: Json, sentences: list[list[int]], first: int | None = None
    ) -> SpanBatch:
        offset = sentences[0][0]
        words = document["words"][offset : sentences[-1][1]]
        counts = [len(self.subwords(word)) for word in words]
        starts = {start - offset for start, _ in sentences}
        tokens, lengths = [], []
        for start, end in pairwise(boundaries(counts, starts, self.most, first)):
            tokens.append((self.opening, 0))
            for at in range(start, end):
                feature = case(words[at]) + STARTS_SENTENCE * (at in starts)
                tokens += [(subword, feature) for subword in self.subwords(words[at])]
            tokens.append((self.closing, 0))
            lengths.append(sum(counts[start:end]) + 2)
        subwords, features = torch.tensor(tokens).T
        return replace(
            super().batch(document, sentences),
            subwords=subwords,
            features=features,
            subword_counts=torch.tensor(counts),
            segments=torch.tensor(lengths),
        )


def case(word: str) -> int:
    is_all_capitals = sum(map(str.isupper, word)) > 1 and not any(map(str.islower, word))
    return 1 if not word[0].isupper() else 3 if is_all_capitals else 2


def boundaries(counts: list[int], starts: set[int], most: int, first: int | None) -> list[int]:
    """Segments of similar lengths, each ending at the sentence that is nearest to its target."""
    before, cuts = [0, *accumulate(counts)], [0]
    while (start := cuts[-1]) < len(counts):
        left = before[-1] - before[start]
        target = left // math.ceil(left / (most - most // 10)) if start or first is None else first
        taken = {end: before[end] - before[start] for end in range(start + 1, len(before))}
        fitting = [end for end, subwords in taken.items() if subwords <= most]
        misses = [(abs(taken[end] - target), end) for end in fitting if end in starts]
        cuts.append(min(misses)[1] if misses and left > most else fitting[-1])
    return cuts


class TransformerRanker(SpanRanker):
    def __init__(self, corpus: SubwordCorpus, weights: dict[str, Tensor]) -> None:
        super().__init__(corpus, weights)
        self.sizes = json.loads(Path(corpus.file("config.json")).read_text())
        settings = self.config["encoder"]["transformer"]
        self.layers, self.scale = settings["layers"], settings["tuning"]["lora"]["scale"]
        stored = load_file(corpus.file("model.safetensors"))
        frozen = {name.removeprefix("roberta."): tensor for name, tensor in stored.items()}
        for layer in range(self.layers):
            for at, parts in enumerate(LINEARS):
                for kind in ("weight", "bias"):
                    fused = [frozen.pop(f"encoder.layer.{layer}.{part}.{kind}") for part in parts]
                    frozen[f"{layer}.{at}.{kind}"] = torch.cat(fused)
        frozen["mean"] = frozen["embeddings.word_embeddings.weight"].mean(0)
        # Buffers move with the network, and are not trained.
        self.frozen = nn.Module()
        for name, tensor in frozen.items():
            self.frozen.register_buffer(name.replace(".", "/"), tensor)

    def pretrained(self, name: str) -> Tensor:
        return self.frozen.get_buffer(name.replace(".", "/"))

    def linear(self, layer: int, at: int, inputs: Tensor) -> Tensor:
        weight, bias = (self.pretrained(f"{layer}.{at}.{kind}") for kind in ("weight", "bias"))
        adapter = f"{ADAPTERS}/layers/{layer}/products/{at}"
        down, up = self.weights[f"{adapter}/down"], self.weights[f"{adapter}/up"]
        return functional.linear(inputs, weight, bias).addmm(inputs @ down, up, alpha=self.scale)

    def norm(self, owner: str, inputs: Tensor) -> Tensor:
        gain, bias = (self.pretrained(f"{owner}.LayerNorm.{kind}") for kind in ("weight", "bias"))
        return functional.layer_norm(inputs, gain.shape, gain, bias, self.sizes["layer_norm_eps"])

    def encode(self, batch: SpanBatch) -> tuple[Tensor, Tensor, Tensor]:
        # Only attention is padded.
        rows = torch.arange(len(batch.subwords)).split(batch.segments.tolist())  # type: ignore[no-untyped-call]
        padded = pad_sequence(rows, batch_first=True, padding_value=-1).to(batch.subwords.device)
        is_present, padded = padded >= 0, padded.clamp(min=0)
        places = is_present.flatten().nonzero()[:, 0]
        positions = places % padded.shape[1] + self.sizes["pad_token_id"] + 1

        embedded = self.pretrained("embeddings.word_embeddings.weight")[batch.subwords]
        states = embedded + self.pretrained("embeddings.position_embeddings.weight")[positions]
        states += self.pretrained("embeddings.token_type_embeddings.weight")[0]
        marks = functional.embedding(batch.features, self.weights[f"{ADAPTERS}/marks"])
        states, heads = self.norm("embeddings", states) + marks, self.sizes["num_attention_heads"]
        for layer in range(self.layers):
            projected = self.linear(layer, 0, states).index_select(0, padded.flatten())
            queries, keys, values = projected.view(*padded.shape, 3, heads, -1).permute(
                2, 0, 3, 1, 4
            )
            mask = is_present[:, None, None]
            attended = functional.scaled_dot_product_attention(queries, keys, values, mask)
            attended = attended.transpose(1, 2).reshape(padded.numel(), -1).index_select(0, places)
            name = f"encoder.layer.{layer}"
            states = self.norm(f"{name}.attention.output", self.linear(layer, 1, attended) + states)
            inner = functional.gelu(self.linear(layer, 2, states))
            states = self.norm(f"{name}.output", self.linear(layer, 3, inner) + states)

        inside = batch.features.nonzero()[:, 0]
        starts = batch.subword_counts.cumsum(0) - batch.subword_counts
        states = self.dropout(functional.embedding_bag(inside, states, starts, mode="mean"))
        sums = functional.embedding_bag(
            inside, embedded - self.pretrained("mean"), starts, mode="sum"
        )
        fixed = sums.new_empty(len(batch.spelled), sums.shape[1])
        fixed[batch.forms] = functional.normalize(sums)
        return fixed, states, states
