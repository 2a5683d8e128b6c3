import pickle
import shutil
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, DocBin

STORY = "Ilse sold her kayak. Bram thanked her."


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("triad")
    return nlp


def groups(doc):
    return {key: [span.text for span in group] for key, group in doc.spans.items()}


def test_the_entry_point_needs_no_import(python):
    result = python(f"""
import spacy
nlp = spacy.blank("en")
nlp.add_pipe("triad")
doc = nlp({STORY!r})
print(doc.spans)
""")
    assert result.stdout + result.stderr == "{'coref_clusters_1': [Ilse, her, her]}\n"


def test_tokens_stay_as_they_are_and_white_space_is_no_word(nlp):
    words = [" ", "Orla Venn", "sold", "\n\t", "her", "kayak", ".", "She", "smiled", "🙂"]
    doc = nlp(Doc(nlp.vocab, words=words))
    assert [token.text for token in doc] == words
    (group,) = doc.spans.values()
    assert [(span.start, span.end) for span in group] == [(1, 2), (4, 5), (7, 8)]


def test_a_mention_stays_within_the_sentences_of_the_pipeline(nlp):
    words = ["The", "old", "pump", "failed", ".", "It", "was", "rusty", "."]
    assert groups(nlp(Doc(nlp.vocab, words=words))) == {"coref_clusters_1": ["The old pump", "It"]}
    doc = nlp(Doc(nlp.vocab, words=words, sent_starts=[at in (0, 2, 5) for at in range(9)]))
    assert "The old pump" not in sum(groups(doc).values(), [])


def test_a_pasted_chat_has_speakers(nlp, resolver, chat):
    doc = nlp(chat)
    found = [[(at.start_char, at.end_char) for at in group] for group in doc.spans.values()]
    assert found == resolver.resolve(chat).clusters
    assert len(found) == 2


def test_the_rules_can_be_turned_off(nlp, chat):
    assert [group.count("I") for group in groups(nlp(chat)).values()] == [1, 1]
    without_rules = spacy.blank("en")
    without_rules.add_pipe("triad", config={"rules": False})
    assert 2 in [group.count("I") for group in groups(without_rules(chat)).values()]


def test_batches_give_what_single_calls_give(nlp, texts):
    texts = [*texts, "", " \n "]
    expected = [groups(nlp(text)) for text in texts]
    assert [groups(doc) for doc in nlp.pipe(texts, batch_size=8)] == expected
    assert [groups(doc) for doc in nlp.pipe(texts, batch_size=8, n_process=2)] == expected


def test_the_result_survives_docbin(nlp):
    stored = DocBin(docs=[nlp(STORY)]).to_bytes()
    (doc,) = DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab)
    assert groups(doc) == {"coref_clusters_1": ["Ilse", "her", "her"]}
    attrs = doc.spans["coref_clusters_1"].attrs
    assert (attrs["name"], len(attrs["scores"])) == ("Ilse", 3)


def test_a_second_run_replaces_its_own_groups_alone(nlp):
    doc = nlp.make_doc(STORY)
    doc.spans["coref_clusters_7"] = doc.spans["coref_clusters_gold"] = [doc[0:1]]
    assert sorted(nlp(doc).spans) == ["coref_clusters_1", "coref_clusters_gold"]


def test_a_saved_pipeline_keeps_its_config(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("triad", config={"span_cluster_prefix": "who", "keep_singletons": True})
    nlp.initialize()
    nlp.to_disk(tmp_path)
    expected = groups(nlp(STORY))
    assert "who_2" in expected
    for again in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert groups(again(STORY)) == expected


@pytest.fixture
def own(tmp_path):
    """A pipeline with a model in a folder. It is `accurate`, so that `fast` cannot stand in."""
    folder = shutil.copytree(Path(__file__).parents[2] / "model-accurate/model", tmp_path / "own")
    (folder / "a.checkpoint").write_text("large")
    nlp = spacy.blank("en")
    nlp.add_pipe("triad", config={"model": str(folder)})
    return nlp, folder


def scores(nlp):
    return [group.attrs["scores"] for group in nlp(STORY).spans.values()]


def test_a_saved_pipeline_takes_its_own_model_along(own, nlp, tmp_path):
    (pipeline, folder), first, second = own, tmp_path / "first", tmp_path / "second"
    expected, data = scores(pipeline), pipeline.to_bytes()
    assert expected != scores(nlp)
    pipeline.to_disk(first)
    assert not list(first.rglob("*.checkpoint"))
    shutil.rmtree(folder)
    from_bytes = spacy.util.load_model_from_config(pipeline.config).from_bytes(data)
    assert scores(spacy.load(first)) == scores(from_bytes) == expected
    spacy.load(first).to_disk(first)
    spacy.load(first).to_disk(second)
    shutil.rmtree(first)
    assert scores(spacy.load(second)) == expected
    assert scores(spacy.load(second, config={"components.triad.model": "fast"})) == scores(nlp)
    nlp.to_disk(second)
    assert scores(spacy.load(second)) == scores(nlp)


def test_a_folder_called_large_comes_before_the_shipped_model(own, tmp_path, monkeypatch):
    def large():
        nlp = spacy.blank("en")
        nlp.add_pipe("triad", config={"model": "large"})
        return nlp

    (pipeline, folder), expected = own, scores(own[0])
    monkeypatch.chdir(tmp_path)
    folder.rename("large")
    large().to_disk("saved")
    Path("large/model.json").unlink()
    assert scores(spacy.load("saved")) == expected != scores(large())
    assert groups(large()(STORY)) == groups(pipeline(STORY))


def test_a_pipeline_that_was_saved_without_its_model_uses_the_path(own, tmp_path):
    (pipeline, folder), saved = own, tmp_path / "saved"
    pipeline.to_disk(saved, exclude=["triad"])
    assert scores(spacy.load(saved)) == scores(pipeline)
    shutil.rmtree(folder)
    with pytest.raises(FileNotFoundError, match="there is no model"):
        spacy.load(saved)


def test_a_damaged_or_later_copy_is_refused(own, tmp_path):
    saved = tmp_path / "saved"
    own[0].to_disk(saved)
    (saved / "triad/weights.safetensors").write_bytes(b"cut")
    with pytest.raises(ValueError, match="weights.safetensors: the file is cut short"):
        spacy.load(saved)
    (saved / "triad/source.json").write_text('{"format": 2}')
    with pytest.raises(ValueError, match="has format 2"):
        spacy.load(saved)


def test_a_missing_model_is_not_for_the_error_handler():
    nlp = spacy.blank("en")
    nlp.add_pipe("triad", config={"model": "fastest"})
    nlp.set_error_handler(lambda *_: None)
    with pytest.raises(FileNotFoundError, match="no model `fastest`"):
        list(nlp.pipe([STORY]))


def test_the_error_handler_gets_only_the_document_that_fails(monkeypatch):
    nlp, failed = spacy.blank("en"), []
    nlp.add_pipe("triad")
    nlp.set_error_handler(lambda name, component, docs, error: failed.extend(docs))
    monkeypatch.setattr("triad_coref._documents.MAX_CHARACTERS", 50)
    assert [doc.text for doc in nlp.pipe([STORY, STORY * 2, "Hi"])] == [STORY, "Hi"]
    assert [doc.text for doc in failed] == [STORY * 2]


def test_types_and_speakers_survive_docbin_and_a_second_run(nlp):
    stored = DocBin(docs=[nlp(nlp('"I sold it,"  said Ilse Marr. She was sorry.'))]).to_bytes()
    (doc,) = DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab)
    assert groups(doc)["coref_quotations"] == ['"I sold it,"']
    (speaker,) = doc.spans["coref_quotations"].attrs["speakers"]
    attrs = doc.spans[speaker].attrs
    assert (attrs["type"], attrs["aliases"], attrs["pronouns"]) == ("PER", ["Ilse Marr"], "she")
    assert attrs["kinds"] == ["pronoun", "name", "pronoun"]


def test_the_quotations_can_be_left_out():
    nlp = spacy.blank("en")
    nlp.add_pipe("triad", config={"quotations_key": None})
    assert list(nlp('"Wait," said Ilse.').spans) == ["coref_clusters_1"]
