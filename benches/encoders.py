"""What `transformers` makes of an encoder, for the tests that compare Triad's with it.

encoders.py states MODEL     print the pieces and last states of some words, as JSON
encoders.py tiny FOLDER      write a tiny random BERT and RoBERTa there, each with those answers
"""

import json
import string
import sys
from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

LONG = "Ilse sold her kayak . Bram did n't thank Zoë for the café's 3,000 unbelievable umbrellas"
SEGMENTS = [LONG.split(), ["She", "left"]]
COMMON = "the a an and of to in on it its i you we he she they his her their him them my was is had"


def states(folder: Path | str) -> list[dict[str, Any]]:
    """Each segment is read by itself."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, add_prefix_space=True)
    model = transformers.AutoModel.from_pretrained(folder).eval()
    answers = []
    for words in SEGMENTS:
        pieces = tokenizer(words, is_split_into_words=True)["input_ids"]
        with torch.no_grad():
            last = model(torch.tensor([pieces])).last_hidden_state.flatten().tolist()
        answers.append({"words": words, "pieces": pieces, "states": [round(x, 6) for x in last]})
    return answers


def bert_tokenizer() -> Tokenizer:
    signs = string.ascii_lowercase + string.digits
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *signs, *string.punctuation]
    pieces += [f"##{sign}" for sign in signs] + [word for word in COMMON.split() if len(word) > 1]
    tokenizer = Tokenizer(models.WordPiece({piece: at for at, piece in enumerate(pieces)}))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    tokenizer.add_special_tokens(pieces[:5])
    return tokenizer


def roberta_tokenizer() -> Tokenizer:
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "he", "le"]
    pieces += sorted(pre_tokenizers.ByteLevel.alphabet())
    numbers = {piece: at for at, piece in enumerate(pieces)}
    tokenizer = Tokenizer(models.BPE(numbers, [("h", "e"), ("l", "e")]))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    tokenizer.add_special_tokens(pieces[:5])
    return tokenizer


def write_tiny(folder: Path, family: str, tokenizer: Tokenizer) -> None:
    torch.manual_seed(1)
    config = transformers.AutoConfig.for_model(
        family,
        vocab_size=tokenizer.get_vocab_size(),
        hidden_size=16,
        intermediate_size=24,
        num_attention_heads=2,
        num_hidden_layers=2,
        max_position_embeddings=130,
    )
    # RoBERTa's is saved with a head, under which its names get a prefix.
    kind = transformers.AutoModel if family == "bert" else transformers.AutoModelForMaskedLM
    model = kind.from_config(config)
    for name, weights in model.named_parameters():
        # Biases and gains start as constants, which would hide a mix-up of them.
        torch.nn.init.normal_(weights, float("LayerNorm.weight" in name), 0.2)
    model.save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    (folder / "states.json").write_text(json.dumps(states(folder)) + "\n")


def main() -> None:
    transformers.logging.set_verbosity_error()
    match sys.argv[1:]:
        case ["states", folder]:
            print(json.dumps(states(folder)))
        case ["tiny", folder]:
            write_tiny(Path(folder, "bert"), "bert", bert_tokenizer())
            write_tiny(Path(folder, "roberta"), "roberta", roberta_tokenizer())
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
