"""fastcoref as a command that reads and writes JSON lines, as `triad resolve` does.

Its cost hardly depends on its weights, so it runs its published network with an untrained head.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

ENCODER = "distilbert/distilroberta-base"
HEAD = {
    "max_span_length": 30,
    "top_lambda": 0.25,
    "ffnn_size": 1024,
    "dropout_prob": 0.3,
    "max_segment_len": 512,
}
# The most subwords in a batch on a GPU. The fastest is used.
GPU_BATCHES = [10_000, 40_000]


def make(folder: str, encoder: str = ENCODER) -> None:
    """The first six layers of `roberta-base` have the shapes of its own encoder."""
    from fastcoref.coref_models.modeling_fcoref import FCorefModel
    from transformers import AutoConfig, AutoTokenizer, set_seed

    set_seed(1)
    config = AutoConfig.from_pretrained(encoder, num_hidden_layers=6)
    config.coref_head = HEAD
    FCorefModel.from_pretrained(encoder, config=config).save_pretrained(folder)
    AutoTokenizer.from_pretrained(encoder, add_prefix_space=True).save_pretrained(folder)


def load(folder: str, file: str, device: str) -> tuple[Any, list[str]]:
    import spacy
    from fastcoref import FCoref

    model = FCoref(folder, device=device, nlp=spacy.blank("en"), enable_progress_bar=False)
    return model, [json.loads(line)["text"] for line in Path(file).read_bytes().splitlines()]


def time_warm(folder: str, file: str, device: str) -> None:
    """Prints the seconds that the file takes at best, with the model loaded and warm."""
    (model, texts), seconds = load(folder, file, device), []
    for batch in [GPU_BATCHES[0], *GPU_BATCHES]:
        start = time.perf_counter()
        model.predict(texts, max_tokens_in_batch=batch)
        seconds.append(time.perf_counter() - start)
    print(min(seconds))


def resolve(folder: str, batch: str, file: str, device: str = "cpu") -> None:
    model, texts = load(folder, file, device)
    for result in model.predict(texts, max_tokens_in_batch=int(batch)):
        print(json.dumps({"characters": len(result.text), "entities": len(result.clusters)}))


if __name__ == "__main__":
    task, *arguments = sys.argv[1:]
    tasks: dict[str, Any] = {"make": make, "resolve": resolve, "time": time_warm}
    tasks[task](*arguments)
