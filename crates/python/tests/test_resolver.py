import doctest
import itertools
import shutil
from html.parser import HTMLParser
from pathlib import Path

import pytest

import triad_coref
from triad_coref import Dialogue, Entity, Mention, Resolution, Resolver, Tokens

STORY = "Ilse sold her kayak. Bram thanked her."
TALK = [("A", "I packed the tent."), ("B", "You forgot my stove.")]
CRATES = Path(__file__).parents[2]


def groups(resolution):
    return [[mention.text for mention in entity.mentions] for entity in resolution.entities]


@pytest.mark.parametrize("module", [triad_coref, triad_coref._scoring])
def test_the_examples_in_docstrings_hold(module):
    failed, tried = doctest.testmod(module)
    assert (failed, tried > 0) == (0, True)


def test_entities_and_rewriting_are_those_of_the_command(resolver, texts, command):
    lines = [{"text": text} for text in texts]
    resolutions = resolver.resolve_batch(texts)
    expected = [line["entities"] for line in command("resolve", lines=lines)]
    assert all(expected)
    assert [resolution.to_dict()["entities"] for resolution in resolutions] == expected
    rewritten = [line["rewritten"] for line in command("rewrite", "--to", "json", lines=lines)]
    assert [resolution.rewrite() for resolution in resolutions] == rewritten != texts


def test_each_setting_is_the_commands_flag(command):
    text = "Ilse Marr, a welder, rowed to the island. She liked it."
    resolver = Resolver("accurate", scheme="litbank", keep_singletons=True, threads=1)
    flags = ["--model", "accurate", "--scheme", "litbank", "--singletons", "keep"]
    (expected,) = command("resolve", *flags, lines=[{"text": text}])
    assert resolver.resolve(text).to_dict()["entities"] == expected["entities"]
    assert "a welder" in sum(groups(resolver.resolve(text)), [])


def test_exact_is_the_commands_flag(resolver, texts, command):
    expected = [
        line["entities"]
        for line in command("resolve", "--exact", lines=[{"text": text} for text in texts[:8]])
    ]
    exact, default = (
        [resolution.to_dict()["entities"] for resolution in one.resolve_batch(texts[:8])]
        for one in (Resolver(exact=True), resolver)
    )
    assert exact == expected != default


def test_the_rules_can_be_turned_off(resolver, chat):
    assert [group.count("I") for group in groups(resolver.resolve(chat))] == [1, 1]
    assert 2 in [group.count("I") for group in groups(Resolver(rules=False).resolve(chat))]


@pytest.mark.parametrize("start", ["🙂 ", "\ufeff", "e\u0301\u00a0\r\n", "\udce9\ud83d ", "\0 "])
def test_offsets_slice_the_string_as_it_was_given(resolver, start):
    text = f"{start}\n\nZoë lost her café key. She found it."
    resolution = resolver.resolve(text)
    assert resolution.text == text
    assert ["Zoë", "her", "She"] in groups(resolution)
    assert resolution.rewrite().startswith(f"{start}\n\nZoë lost Zoë's café key. Zoë found")


@pytest.mark.parametrize(
    "document", ["", "\n", "Hello", "...", Dialogue([]), Tokens([]), Tokens([[]]), Tokens([[""]])]
)
def test_a_tiny_document_has_no_entities(resolver, document):
    resolution = resolver.resolve(document)
    assert (resolution.entities, resolution.rewrite()) == ([], resolution.text)


def test_speakers_decide_who_i_and_you_are(resolver):
    resolution = resolver.resolve(Dialogue(TALK))
    assert resolution.text == "I packed the tent.\nYou forgot my stove."
    assert groups(resolution) == [["I", "You"]]
    numbered = [{"speaker": at, "text": text} for at, (_, text) in enumerate(TALK)]
    assert resolver.resolve(Dialogue(numbered)) == resolution
    words = [text.replace(".", " .").split() for _, text in TALK]
    assert groups(resolver.resolve(Tokens(words, speakers=["A", "B"]))) == [["I", "You"]]
    assert Tokens(words, speakers=["-", "_"]) == Tokens(words)


def test_tokens_are_kept_and_counted_through_all_sentences(resolver):
    sentences = [["Orla Venn", "sold", "her", "kayak", "."], [], ["She", "smiled", "."]]
    (entity,) = resolver.resolve(Tokens(sentences)).entities
    found = [(at.text, at.word_start, at.word_end) for at in entity.mentions]
    assert found == [("Orla Venn", 0, 1), ("her", 2, 3), ("She", 5, 6)]


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda r: r.resolve(None), TypeError, "not None"),
        (lambda r: r.resolve(b"Ilse"), TypeError, "not bytes"),
        (lambda r: r.resolve([STORY]), TypeError, "`resolve_batch`"),
        (lambda r: r.resolve_batch(STORY), TypeError, "use `resolve`"),
        (lambda r: r.resolve_iter([], read_ahead=-1), ValueError, "read_ahead"),
        (lambda r: r.resolve("a" * (2**26 + 1)), ValueError, "over the limit"),
        (lambda r: Tokens(["Ilse", "left"]), TypeError, "list of sentences"),
        (lambda r: Tokens([["Hi"]], speakers=["A", "B"]), ValueError, "has 2 for 1"),
        (lambda r: Dialogue(["Hi"]), TypeError, "pair"),
        (lambda r: Dialogue([("A" * 1001, "Hi")]), ValueError, "over the limit"),
        (lambda r: Resolver("fastest"), FileNotFoundError, "no model `fastest`"),
        (lambda r: Resolver(scheme="gum"), ValueError, "no scheme `gum`"),
        (lambda r: Resolver(threads=0), ValueError, "threads"),
        (lambda r: Resolver(CRATES / "cli/tests/stored/1/triad"), ValueError, "finds no mentions"),
    ],
)
def test_a_mistake_raises_an_ordinary_exception(resolver, call, kind, message):
    with pytest.raises(kind, match=message):
        call(resolver)


def test_a_damaged_model_is_named(tmp_path):
    folder = shutil.copytree(CRATES / "model-fast/model", tmp_path / "model")
    (folder / "weights.safetensors").write_bytes(b"cut")
    with pytest.raises(ValueError, match="weights.safetensors: the file is cut short"):
        Resolver(folder)


def test_a_missing_encoder_is_a_connection_error(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(ConnectionError, match="offline mode is on"):
        Resolver(offline=True)


@pytest.mark.parametrize("read_ahead", [0, 3])
def test_iteration_reads_only_so_far_ahead_of_an_endless_source(resolver, read_ahead):
    taken = itertools.count()
    source = (f"{STORY} Day {number}." for number in taken)
    answers = itertools.islice(resolver.resolve_iter(source, read_ahead=read_ahead), 5)
    assert [answer.text[-2] for answer in answers] == list("01234")
    assert 5 <= next(taken) <= 5 + read_ahead


def test_the_answers_before_a_bad_document_come_first(resolver):
    answers = resolver.resolve_iter([STORY, STORY * 9, None, STORY])
    assert [next(answers).text, next(answers).text] == [STORY, STORY * 9]
    with pytest.raises(TypeError):
        next(answers)


class Page(HTMLParser):
    def __init__(self, resolution):
        super().__init__()
        self.outline, self.titles = "", []
        self.feed(resolution._repr_html_())

    def handle_starttag(self, tag, attributes):
        self.outline += {"div": "", "span": "[", "sub": "_", "em": ""}[tag]
        self.titles += [value for name, value in attributes if name == "title"]

    def handle_endtag(self, tag):
        self.outline += "]" * (tag == "span")

    def handle_data(self, data):
        self.outline += data


def marked(text, *entities):
    def entity(name, spans):
        return Entity(name, [Mention(start, end, text[start:end], 1.0) for start, end in spans])

    return Resolution(text, [entity(*fields) for fields in entities], [])


def test_the_display_nests_mentions_and_keeps_text_as_text():
    page = Page(marked("his <b>& he", ('"><i>', [(0, 7)]), ("he", [(0, 3), (9, 11)])))
    assert page.outline == "[[his_2] <b>_1]& [he_2]"
    assert page.titles == ['"><i>', "he", "he"]


def test_the_display_of_a_book_is_cut_and_says_so():
    page = Page(marked("a" * 21_000, ("a", [(0, 1), (19_999, 20_001)])))
    assert page.titles == ["a"]
    assert page.outline.endswith("and 1,000 more characters")
