"""The kinds of document that a resolver takes."""

import numbers
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, cast, get_args

from ._native import Input, Record

MAX_CHARACTERS = 1 << 26
# A speaker is copied to each of their words.
MAX_SPEAKER_CHARACTERS = 1000
_SURROGATE = re.compile("[\ud800-\udfff]")

Speaker: TypeAlias = str | int | None
MarkupFormat: TypeAlias = Literal["markdown", "html", "srt", "vtt"]


@dataclass(frozen=True, init=False)
class Dialogue:
    """Utterances, each a `(speaker, text)` pair or a mapping with those keys.

    A mapping may also be a chat message, with `role` and `content`.
    A speaker is a name, a number, or None if unknown. Offsets are into `text`.
    """

    utterances: tuple[tuple[str | None, str], ...]

    def __init__(self, utterances: Iterable[tuple[Speaker, str] | Mapping[str, Any]]) -> None:
        said = listed(utterances, "a dialogue must be a list of utterances")
        object.__setattr__(self, "utterances", tuple(map(_utterance, said)))

    @property
    def text(self) -> str:
        """The utterances joined by newlines."""
        return "\n".join(text for _, text in self.utterances)


@dataclass(frozen=True, init=False)
class Tokens:
    """Sentences that are already split into words, and perhaps a speaker for each sentence.

    Offsets are into `text`. A mention's `word_start` and `word_end` count through all sentences.
    """

    sentences: tuple[tuple[str, ...], ...]
    speakers: tuple[str | None, ...]

    def __init__(
        self, sentences: Iterable[Iterable[str]], speakers: Iterable[Speaker] | None = None
    ) -> None:
        rule = "tokens must be a list of sentences, and each of those a list of words"
        words = tuple(
            tuple(_string(word, "a word") for word in listed(sentence, rule))
            for sentence in listed(sentences, rule)
        )
        names: tuple[str | None, ...] = (None,) * len(words)
        if speakers is not None:
            names = tuple(map(_speaker, listed(speakers, "`speakers` must be a list")))
        if len(names) != len(words):
            raise ValueError(
                f"`speakers` must have one for each sentence: it has {len(names)} for {len(words)}"
            )
        object.__setattr__(self, "sentences", words)
        object.__setattr__(self, "speakers", names)

    @property
    def text(self) -> str:
        """The words joined by spaces, with a line for each sentence that has any."""
        return "\n".join(" ".join(words) for words in self.sentences if words)


@dataclass(frozen=True)
class Markup:
    """Markdown, HTML or subtitles. Only the prose is read, and offsets are into all of `text`."""

    text: str
    format: MarkupFormat

    def __post_init__(self) -> None:
        _string(self.text, "markup")
        if self.format not in get_args(MarkupFormat):
            raise ValueError(f"`format` must be one of {get_args(MarkupFormat)}")


Document: TypeAlias = str | Dialogue | Tokens | Markup


@dataclass(frozen=True)
class Prepared:
    """A document as the model takes it, and the text that its offsets are into."""

    text: str
    native: Input
    is_tokenised: bool
    document: Document | None = None
    """What it can be prepared from again, if not from its text."""
    id: str | None = None
    record: Record | None = None


def prepare(document: Document) -> Prepared:
    if not isinstance(document, Document):
        hint = ""
        if isinstance(document, list | tuple):
            hint = ": `resolve_batch` takes several, `Dialogue` utterances, and `Tokens` words"
        raise TypeError(
            f"a document must be a str, a Dialogue, Tokens or Markup, not {kind(document)}{hint}"
        )
    text = within_limit(document if isinstance(document, str) else document.text)
    if isinstance(document, Dialogue):
        said = [(who, encodable(what)) for who, what in document.utterances]
        return Prepared(text, Input.Utterances(said), is_tokenised=False, document=document)
    if isinstance(document, Tokens):
        words = [list(map(encodable, sentence)) for sentence in document.sentences]
        sentences = list(zip(document.speakers, words, strict=True))
        return Prepared(text, Input.Sentences(sentences), is_tokenised=True, document=document)
    if isinstance(document, Markup):
        native = Input.Markup(encodable(text), document.format)
        return Prepared(text, native, is_tokenised=False, document=document)
    return Prepared(text, Input.Text(encodable(text)), is_tokenised=False)


def prepare_record(record: Record) -> Prepared:
    text, markup = record.text, None
    if record.format in get_args(MarkupFormat):
        markup = Markup(text, cast(MarkupFormat, record.format))
    is_tokenised = record.format in ("conll", "conllu", "e2e")
    return Prepared(text, Input.Read(record), is_tokenised, markup, record.id, record)


def within_limit(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"the document is over the limit of {MAX_CHARACTERS:,} characters")
    return text


def encodable(text: str) -> str:
    """Replaces what UTF-8 cannot hold one for one, so that no offset moves."""
    return _SURROGATE.sub("\N{REPLACEMENT CHARACTER}", text)


def listed(items: Any, rule: str) -> list[Any]:
    """Refuses a string, which would pass for a list of its letters."""
    if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
        raise TypeError(f"{rule}, not {kind(items)}")
    return list(items)


def kind(value: object) -> str:
    return "None" if value is None else type(value).__name__


def _string(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{what} must be a str, not {kind(value)}")
    return value


def _speaker(speaker: object) -> str | None:
    if speaker is None:
        return None
    is_number = isinstance(speaker, numbers.Real)
    name = str(speaker) if is_number else _string(speaker, "a speaker")
    if len(name) > MAX_SPEAKER_CHARACTERS:
        raise ValueError(f"a speaker is over the limit of {MAX_SPEAKER_CHARACTERS:,} characters")
    # pandas marks a missing value with NaN, and corpora with these.
    is_unknown = name == "nan" if is_number else name in ("", "-", "_")
    return None if is_unknown else encodable(name)


def _message(said: Mapping[str, Any]) -> tuple[object, object]:
    """The speaker and the text, by the fields that the command reads."""
    speaker = said.get("speaker")
    if speaker is None and said.get("role") is not None:
        speaker = said.get("name") or said["role"]
    if said.get("text") is not None or not said.keys() & {"content", "tool_calls"}:
        return speaker, said.get("text")
    content = said.get("content")
    if not isinstance(content, list | tuple):
        return speaker, "" if content is None else content
    parts = (part.get("text") if isinstance(part, Mapping) else part for part in content)
    return speaker, "\n".join(_string(part, "a message") for part in parts if part is not None)


def _utterance(said: object) -> tuple[str | None, str]:
    rule = "an utterance must be a (speaker, text) pair, or a mapping with those keys"
    parts = listed(_message(said) if isinstance(said, Mapping) else said, rule)
    if len(parts) != 2:
        raise ValueError(f"{rule}, not {len(parts)} values")
    return _speaker(parts[0]), _string(parts[1], "an utterance's text")
