import json
import pickle
from pathlib import Path

import pytest

from triad_coref import ChunkEntity, Dialogue, Markup, Tokens

INPUTS = Path(__file__).parents[2] / "cli/tests/inputs"
STORY = "🙂 Ilse Marr joined Acme in May.\n\nShe left the company. She was sorry."


def lines(chunks):
    return [chunk.to_dict() for chunk in chunks]


@pytest.mark.parametrize(
    "settings",
    [{}, {"words": 8}, {"words": 12, "overlap": 6, "style": "annotate", "min_score": 0.2}],
)
def test_each_setting_gives_the_commands_lines(resolver, texts, command, settings):
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in settings.items()]
    given = {f"n{number}": text for number, text in enumerate([STORY, *texts[:4]])}
    expected = command("chunk", *flags, lines=[{"id": id, "text": it} for id, it in given.items()])
    found = [resolver.chunk(text, id=id, **settings) for id, text in given.items()]
    assert lines(sum(found, [])) == expected


def test_a_pickled_resolution_is_cut_without_the_model(resolver):
    resolution = pickle.loads(pickle.dumps(resolver.resolve(STORY)))
    _, chunk = pickle.loads(pickle.dumps(resolution.chunks(words=8)))
    assert chunk.text == STORY[chunk.start : chunk.end] == "She left the company. She was sorry."
    assert chunk.rewritten == "Ilse Marr left Acme. She was sorry."
    assert chunk.entities == [ChunkEntity(1, "Ilse Marr", "PER"), ChunkEntity(2, "Acme", "ORG")]
    assert chunk.document == "1" and chunk.id.startswith("1#2-")


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        (Markup("# Ilse\n\nIlse rows.\n\n# Now\n\n*She* swims.", "markdown"), "*Ilse* swims."),
        (Dialogue([("A", "Ilse rows a boat."), ("B", "She swims too.")]), "Ilse swims too."),
        (Tokens([["Ilse", "rows", "."], ["She", "swims", "."]]), "Ilse swims ."),
    ],
)
def test_every_kind_of_document_gets_names(resolver, document, expected):
    assert resolver.chunk(document, words=5)[-1].rewritten.endswith(expected)


@pytest.mark.parametrize(
    "name", ["code.md", "comma.csv", "cues.vtt", "letter.docx", "array.json", "turns-role.jsonl"]
)
def test_a_file_gives_the_commands_lines(resolver, command, name):
    found = [one.chunks(words=3, min_score=0) for one in resolver.resolve_file(INPUTS / name)]
    assert lines(sum(found, [])) == command("chunk", INPUTS / name, "--words=3", "--min-score=0")


def test_a_record_keeps_its_id_and_its_fields(resolver, tmp_path):
    path = tmp_path / "in.jsonl"
    path.write_text(json.dumps({"id": 7, "text": "We row.", "tags": ["boats"]}))
    (resolution,) = resolver.resolve_file(path)
    (chunk,) = resolution.chunks()
    assert (chunk.document, chunk.fields) == (7, {"tags": ["boats"]})
    assert pickle.loads(pickle.dumps(resolution)).chunks()[0].id == chunk.id
    with pytest.raises(ValueError, match="has the id `7`"):
        resolution.chunks(id="other")


def test_the_text_is_a_slice_of_any_string(resolver):
    assert resolver.chunk(" \n") == []
    (chunk,) = resolver.chunk(" We \udce9 row. ", words=10**30, id="\udce9")
    assert (chunk.text, chunk.rewritten) == ("We \udce9 row.", "We \ufffd row.")


@pytest.mark.parametrize(
    ("settings", "kind", "message"),
    [
        ({"words": 0}, ValueError, "at least 1 word"),
        ({"words": -1}, ValueError, "`words` cannot be negative"),
        ({"words": 1.5}, TypeError, "integer"),
        ({"overlap": 200}, ValueError, "smaller than a chunk's 200 words"),
        ({"min_score": 2}, ValueError, "probability"),
    ],
)
def test_a_wrong_setting_is_refused(resolver, settings, kind, message):
    with pytest.raises(kind, match=message):
        resolver.chunk(STORY, **settings)
