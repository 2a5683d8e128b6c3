"""fastcoref as a command that reads and writes JSON lines, as `triad resolve` does.

Its cost hardly depends on its weights, so it runs its published network with an untrained head.
"""

import json
import sys
from pathlib import Path

ENCODER = "distilbert/distilroberta-base"
HEAD = {
    "max_span_length": 30,
    "top_lambda": 0.25,
    "ffnn_size": 1024,
    "dropout_prob": 0.3,
    "max_segment_len": 512,
}


def make(folder: str) -> None:
    from fastcoref.coref_models.modeling_fcoref import FCorefModel
    from transformers import AutoConfig, AutoTokenizer, set_seed

    set_seed(1)
    config = AutoConfig.from_pretrained(ENCODER)
    config.coref_head = HEAD
    FCorefModel.from_pretrained(ENCODER, config=config).save_pretrained(folder)
    AutoTokenizer.from_pretrained(ENCODER, add_prefix_space=True).save_pretrained(folder)


def resolve(folder: str, batch: str, file: str) -> None:
    import spacy
    from fastcoref import FCoref

    model = FCoref(folder, device="cpu", nlp=spacy.blank("en"), enable_progress_bar=False)
    texts = [json.loads(line)["text"] for line in Path(file).read_bytes().splitlines()]
    for result in model.predict(texts, max_tokens_in_batch=int(batch)):
        print(json.dumps({"characters": len(result.text), "entities": len(result.clusters)}))


if __name__ == "__main__":
    task, *arguments = sys.argv[1:]
    (make if task == "make" else resolve)(*arguments)
