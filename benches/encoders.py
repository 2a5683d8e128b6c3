"""What `transformers` makes of an encoder, for the tests that compare Triad's with it.

encoders.py states MODEL     print the subword ids and last hidden states of some words, as JSON
encoders.py tiny FOLDER      write a tiny random BERT, RoBERTa and XLM-RoBERTa there, with that JSON
"""

import json
import string
import struct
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
    """Each segment is encoded by itself."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, add_prefix_space=True)
    model = transformers.AutoModel.from_pretrained(folder).eval()
    answers = []
    for words in SEGMENTS:
        subwords = tokenizer(words, is_split_into_words=True)["input_ids"]
        with torch.no_grad():
            last = model(torch.tensor([subwords])).last_hidden_state.flatten().tolist()
        answers.append({"words": words, "pieces": subwords, "states": [round(x, 6) for x in last]})
    return answers


def bert_tokenizer() -> Tokenizer:
    signs = string.ascii_lowercase + string.digits
    subwords = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *signs, *string.punctuation]
    subwords += [f"##{sign}" for sign in signs] + [word for word in COMMON.split() if len(word) > 1]
    tokenizer = Tokenizer(models.WordPiece({subword: at for at, subword in enumerate(subwords)}))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    tokenizer.add_special_tokens(subwords[:5])
    return tokenizer


def roberta_tokenizer() -> Tokenizer:
    subwords = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "he", "le"]
    subwords += sorted(pre_tokenizers.ByteLevel.alphabet())
    numbers = {subword: at for at, subword in enumerate(subwords)}
    tokenizer = Tokenizer(models.BPE(numbers, [("h", "e"), ("l", "e")]))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    tokenizer.add_special_tokens(subwords[:5])
    return tokenizer


def character_map(old: str, new: str) -> bytes:
    """A SentencePiece character map with one rule: a double-array trie, then the replacement."""
    key = old.encode()
    units = [0] * 256 * (len(key) + 1)
    for depth, byte in enumerate(key):
        # A unit holds its label, whether a key ends there, and the offset of its children's block.
        node, children = 256 * depth + byte, 256 * (depth + 1)
        units[node] = byte | (depth + 1 == len(key)) << 8 | (node ^ children) << 10
    units[256 * len(key)] = 1 << 31
    return struct.pack(f"<{1 + len(units)}I", 4 * len(units), *units) + new.encode() + b"\0"


def xlm_roberta_tokenizer() -> Tokenizer:
    """A Unigram model, a character map and Metaspace, as in the published tokenizer."""
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    subwords = ["▁", *string.ascii_letters, *string.digits, *string.punctuation, "he", "le"]
    subwords += [f"▁{word}" for word in COMMON.split()]
    scores = [(subword, 0.0) for subword in special]
    scores += [(subword, -1 - at / 100) for at, subword in enumerate(subwords)]
    tokenizer = Tokenizer(models.Unigram(scores, unk_id=3))
    tokenizer.normalizer = normalizers.Precompiled(character_map("ë", "e"))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
    )
    tokenizer.post_processor = processors.TemplateProcessing(
        single="<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)]
    )
    tokenizer.add_special_tokens(special)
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
    # The RoBERTas are saved with a head, under which their names get a prefix.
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
            write_tiny(Path(folder, "xlm-roberta"), "xlm-roberta", xlm_roberta_tokenizer())
        case _:
            sys.exit(__doc__)


if __name__ == "__main__":
    main()
