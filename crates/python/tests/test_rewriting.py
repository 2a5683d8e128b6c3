import dataclasses
import json
import os
import pickle
import shutil
import subprocess
from pathlib import Path

import pytest

from triad_coref import Dialogue, Edit, Markup

INPUTS = Path(__file__).parents[2] / "cli/tests/inputs"
STORY = "Bram met his tutor near the old mill. She said that it was hers, and he laughed at it."


def as_json(edit):
    start, end = edit.source
    return dataclasses.asdict(edit) | {"source": {"start": start, "end": end}}


@pytest.mark.parametrize("style", ["replace", "annotate"])
@pytest.mark.parametrize("min_score", [0, 0.5, 0.95])
def test_each_setting_gives_the_commands_edits(resolver, texts, command, min_score, style):
    flags = ["--to", "json", "--min-score", min_score, "--style", style]
    for line in command("rewrite", *flags, lines=[{"text": text} for text in [STORY, *texts[:4]]]):
        resolution = pickle.loads(pickle.dumps(resolver.resolve(line["text"])))
        edits = resolution.get_edits(min_score=min_score, style=style)
        assert list(map(as_json, edits)) == line["edits"]
        assert resolution.rewrite(min_score=min_score, style=style) == line["rewritten"]
        assert resolver.rewrite(line["text"], min_score=min_score, style=style) == line["rewritten"]


def test_an_edit_names_its_entity_and_compares_as_it_first_did(resolver):
    resolution = resolver.resolve("Ilse sold her kayak.")
    ((edit,), (entity,)) = resolution.edits, resolution.entities
    assert (edit.entity, entity.id, edit.source) == (1, 1, (0, 4))
    assert edit == Edit(10, 13, "her", "Ilse's")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"min_score": 90}, "probability"),
        ({"min_score": float("nan")}, "probability"),
        ({"style": "bold"}, "no style `bold`"),
    ],
)
def test_a_wrong_setting_is_a_value_error(resolver, settings, message):
    with pytest.raises(ValueError, match=message):
        resolver.rewrite(STORY, **settings)
    with pytest.raises(ValueError, match=message):
        resolver.resolve(STORY).rewrite(**settings)


def test_markup_changes_only_in_its_prose(resolver):
    page = Markup("<p>🙂 <b>Ilse</b> sold <a href='her'>her</a> kayak.</p>", "html")
    resolution = pickle.loads(pickle.dumps(resolver.resolve(page)))
    assert resolution.rewrite() == page.text.replace(">her<", ">Ilse's<")
    assert resolution.rewrite(style="annotate") == page.text.replace(">her<", ">her [Ilse's]<")
    with pytest.raises(ValueError, match="must be one of"):
        Markup("a,b", "csv")


def test_chat_messages_are_read_as_the_command_reads_them(resolver, command):
    messages = [
        {"role": "user", "content": "I packed the tent."},
        {"role": "assistant", "content": None, "tool_calls": []},
        {"role": "assistant", "content": [{"type": "image"}, {"text": "You forgot my stove."}]},
        {"role": "user", "name": "Bram", "content": ["I saw it."]},
    ]
    (line,) = command("resolve", lines=[{"messages": messages}])
    found = resolver.resolve(Dialogue(messages)).to_dict()
    assert found["entities"] and found == {name: line[name] for name in found}


@pytest.mark.parametrize(
    "name",
    ["code.md", "attribute.html", "comma.csv", "rows.tsv", "cues.srt", "letter.docx", "array.json"],
)
def test_a_file_gives_the_commands_results(resolver, command, tmp_path, name):
    path = shutil.copy(INPUTS / name, tmp_path)
    expected = [(line["text"], line["entities"]) for line in command("resolve", path)]
    found = [(one.text, one.to_dict()["entities"]) for one in resolver.resolve_file(path)]
    assert found == expected
    program = os.environ.get("TRIAD_COMMAND", "triad")
    subprocess.check_call([program, "rewrite", path, "--min-score", "0", "--out", tmp_path / "out"])
    resolver.rewrite_file(path, tmp_path / "new", min_score=0)
    assert (tmp_path / "new").read_bytes() == (tmp_path / "out" / name).read_bytes()


def test_other_settings_still_spare_the_code_in_a_files_chat(resolver, tmp_path):
    path, said = tmp_path / "chat.jsonl", "Ilse sold her kayak. Run ` ask her now ` to see."
    path.write_text(json.dumps({"messages": [{"role": "user", "content": said}]}))
    (resolution,) = resolver.resolve_file(path)
    assert resolution.rewrite(min_score=0) == said.replace("her kayak", "Ilse's kayak")


def test_a_file_takes_a_format_a_field_and_an_encoding(resolver, tmp_path):
    table, new = tmp_path / "notes", tmp_path / "new"
    table.write_bytes("id,text,note\r\nn7,her,Zoë sold her kayak.\r\n".encode("mac_roman"))
    settings = {"format": "csv", "field": "note", "encoding": "macintosh"}
    assert [resolution.id for resolution in resolver.resolve_file(table, **settings)] == ["n7"]
    resolver.rewrite_file(table, new, **settings)
    assert new.read_bytes() == table.read_bytes().replace(b"her k", b"Zo\x91's k")


def test_a_failure_leaves_the_files_as_they_were(resolver, tmp_path):
    lines, old = tmp_path / "lines.jsonl", tmp_path / "old"
    lines.write_text(json.dumps({"text": STORY}) + '\n{"text": 7}\n')
    old.write_text("old")
    with pytest.raises(ValueError, match="lines.jsonl:2"):
        resolver.rewrite_file(lines, old)
    with pytest.raises(ValueError, match="another file"):
        resolver.rewrite_file(old, old)
    with pytest.raises(ValueError, match="PDF"):
        resolver.rewrite_file(INPUTS / "letter.pdf", old)
    with pytest.raises(FileNotFoundError, match="absent"):
        resolver.resolve_file(tmp_path / "absent")
    assert old.read_text() == "old" and len(list(tmp_path.iterdir())) == 2
