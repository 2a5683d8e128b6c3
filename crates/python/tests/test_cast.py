"""Types, aliases, quotations and the cast."""

import json
import pickle
from dataclasses import replace

import pytest

from triad_coref import Entity, Mention, Quotation, Resolution, Resolver, Tokens, cast

SORRY = '🙂 "I sold it," said Ilse Marr. She was sorry.'
TEXTS = [SORRY, '"Wait," said Bram Venn. Ilse Marr took her coat.', "Rain fell."]


def test_an_entity_says_who_it_is_and_a_quotation_who_says_it(resolver):
    resolution = resolver.resolve(SORRY)
    (quotation,) = resolution.quotations
    assert SORRY[quotation.start : quotation.end] == '"I sold it,"'
    ilse = resolution.entities[quotation.speaker - 1]
    assert (ilse.name, ilse.aliases, ilse.pronouns) == ("Ilse Marr", ["Ilse Marr"], "she")
    assert ilse.type == "PER"
    assert [mention.kind for mention in ilse.mentions] == ["pronoun", "name", "pronoun"]


@pytest.mark.parametrize("rules", [True, False])
def test_to_dict_is_the_commands_line(command, rules):
    flags = [] if rules else ["--no-rules"]
    expected = command("resolve", *flags, lines=[{"text": text} for text in TEXTS])
    resolutions = Resolver(rules=rules).resolve_batch(TEXTS)
    found = [{"id": str(at), **one.to_dict()} for at, one in enumerate(resolutions, 1)]
    assert found == expected
    assert ("quotations" in found[0]) == rules


def test_a_quotation_of_tokens_has_its_words(resolver):
    words = Tokens([['"', "Wait", ",", '"', "said", "Bram", "."]])
    resolution = resolver.resolve(words)
    assert resolution.quotations == [Quotation(0, 10, 1, 0, 4)]
    assert [entity.name for entity in resolution.entities] == ["Bram"]


def test_the_cast_is_the_commands(resolver, command, tmp_path):
    expected = command("cast", "--to", "json", lines=[{"text": text} for text in TEXTS])
    assert [member.to_dict() for member in cast(resolver.resolve_iter(TEXTS))] == expected
    assert (expected[0]["name"], expected[0]["documents"]) == ("Ilse Marr", ["1", "2"])
    path = tmp_path / "in.jsonl"
    path.write_text(json.dumps({"id": "a", "text": TEXTS[1]}))
    (resolution,) = resolver.resolve_file(path)
    assert [member.to_dict() for member in resolution.cast] == command("cast", "--to=json", path)
    assert cast([resolution]) == resolution.cast


def test_a_cast_is_of_resolutions(resolver):
    with pytest.raises(TypeError, match="resolve it first"):
        cast(TEXTS)
    with pytest.raises(TypeError, match="its own `cast`"):
        cast(resolver.resolve(SORRY))


def test_the_new_fields_are_pickled_and_not_compared(resolver):
    resolution = resolver.resolve(SORRY)
    again = pickle.loads(pickle.dumps(resolution))
    assert (again.to_dict(), again.cast) == (resolution.to_dict(), resolution.cast)
    entities = [
        Entity(one.name, [Mention(at.start, at.end, at.text, at.score) for at in one.mentions])
        for one in resolution.entities
    ]
    assert Resolution(SORRY, entities, resolution.edits) == resolution


def test_a_pickle_without_the_new_fields_has_their_defaults():
    entity = Entity("Ilse", [Mention(0, 4, "Ilse", 1.0)])
    old = Resolution("Ilse", [entity], [])
    for value, names in [
        (old, "quotations cast"),
        (entity, "type aliases pronouns"),
        (entity.mentions[0], "kind"),
    ]:
        for name in names.split():
            del vars(value)[name]
    again = replace(pickle.loads(pickle.dumps(old)))
    assert (again.quotations, again.cast, again.entities[0].aliases) == (None, [], [])
    assert again.to_dict()["entities"][0]["mentions"][0]["kind"] is None
