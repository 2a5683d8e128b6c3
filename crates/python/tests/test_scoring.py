import json
import random
from pathlib import Path

import numpy as np
import pytest

from triad_coref import Tokens, score

# The worked example of Pradhan et al. (2014), with a position for each of its letters.
KEY = [[(at, at) for at in cluster] for cluster in ([0, 1, 2], [3, 4, 5, 6])]
RESPONSE = [[(at, at) for at in cluster] for cluster in ([0, 1], [2, 3], [5, 6, 7, 8])]


def random_documents(seed):
    draw = random.Random(seed)

    def clusters():
        starts = draw.sample(range(20), draw.randrange(1, 15))
        owners = [draw.randrange(5) for _ in starts]
        spans = [[start, start + start % 3] for start in starts]
        owned = list(zip(spans, owners, strict=True))
        found = [[span for span, owner in owned if owner == n] for n in range(5)]
        return [cluster for cluster in found if cluster]

    return {f"d{number}": clusters() for number in range(12)}


def write(path, documents):
    lines = [
        json.dumps({"doc_key": name, "sentences": [["w"] * 25], "clusters": clusters}) + "\n"
        for name, clusters in documents.items()
    ]
    path.write_text("".join(lines))
    return path


def test_a_published_example():
    scores = score(KEY, RESPONSE)
    assert (scores.muc.recall, scores.muc.precision) == (40, 40)
    assert (scores.bcub.recall, scores.bcub.precision) == pytest.approx((100 * 35 / 84, 50))
    assert (scores.ceafe.recall, scores.ceafe.precision) == pytest.approx((65, 130 / 3))


@pytest.mark.parametrize("singletons", ["keep", "drop"])
def test_lists_mappings_sums_and_files_agree_with_the_command(tmp_path, command, singletons):
    key, response = random_documents(1), random_documents(2)
    files = write(tmp_path / "key.jsonl", key), write(tmp_path / "response.jsonl", response)
    (expected,) = command("score", *files, "--json", "--singletons", singletons)
    assert 0 < expected["conll"] < 100
    for scores in [
        score(*files, singletons=singletons),
        score(key, dict(reversed(response.items())), singletons=singletons),
        score(key.values(), response.values(), singletons=singletons),
        sum(score(key[name], response[name], singletons=singletons) for name in key),
    ]:
        assert scores.to_dict() == {name: pytest.approx(value) for name, value in expected.items()}


def test_arrays_sets_and_empty_sides_are_clusters_too():
    assert score(map(np.array, KEY), map(set, RESPONSE)) == score(KEY, RESPONSE)
    assert score(KEY, []).conll == 0
    assert score([[], KEY], [[], KEY]).conll == 100
    assert score([KEY, KEY], [[], []]).conll == 0


def test_unpaired_documents_are_refused_skipped_or_missed(tmp_path):
    key, response = {"a": KEY, "b": KEY}, {"a": KEY}
    files = write(tmp_path / "key.jsonl", key), write(tmp_path / "response.jsonl", response)
    with pytest.raises(ValueError, match=r"response lacks the documents \['b'\]"):
        score(key, response)
    with pytest.raises(ValueError, match='(?s)key.jsonl:2: the document `b`.*unpaired="skip"'):
        score(*files)
    for unpaired, recall in [("skip", 100), ("empty", 50)]:
        with pytest.warns(UserWarning, match=r"lacks the documents \['b'\]"):
            assert score(key, response, unpaired=unpaired).muc.recall == recall
        with pytest.warns(UserWarning, match="`b` is missing"):
            assert score(*files, unpaired=unpaired).muc.recall == recall


def test_a_resolution_of_tokens_needs_its_unit_named(resolver):
    resolution = resolver.resolve(Tokens([["Ilse", "sold", "her", "kayak", "."]]))
    with pytest.raises(ValueError, match="score its `word_clusters`"):
        score([[(0, 1), (2, 3)]], resolution)
    assert score([[(0, 1), (2, 3)]], resolution.word_clusters).conll == 100
    assert score([[(0, 4), (10, 13)]], resolution.clusters).conll == 100
    with pytest.raises(ValueError, match="only a document that came as `Tokens`"):
        score([], resolver.resolve(resolution.text).word_clusters)


def test_a_corpus_may_be_the_key():
    dev = Path(__file__).parents[2] / "data/sample/dev.conll"
    assert score("sample", dev, split="dev").conll == 100
    assert score("sample", dev.with_name("test.conll")).conll == 100
    with pytest.raises(ValueError, match="missing from the response"):
        score("sample", dev)


def test_a_broken_file_is_named_with_its_line(tmp_path):
    path = write(tmp_path / "key.jsonl", {"a": KEY, "b": [[[3, 99]]]})
    with pytest.raises(ValueError, match="key.jsonl:2: "):
        score(path, path)
    with pytest.raises(FileNotFoundError):
        score(path, tmp_path / "none")


@pytest.mark.parametrize(
    ("key", "response", "options", "kind", "message"),
    [
        (KEY[0], KEY[0], {}, TypeError, "in key, 0 is no mention"),
        (KEY, [[(0, 1.5)]], {}, TypeError, "in response"),
        (KEY, [[(3, 1)]], {}, ValueError, "start <= end"),
        ([KEY, KEY], [KEY], {}, ValueError, "2 documents"),
        ([KEY, KEY], KEY, {}, TypeError, r"in response\[0\]"),
        (KEY, [[(0, 0)] * 101], {}, ValueError, "100 copies"),
        (KEY, "response.conll", {}, TypeError, "both be paths"),
        (KEY, {"a": KEY}, {}, TypeError, "both be mappings"),
        (KEY, KEY, {"match": "head"}, ValueError, "needs heads"),
        (KEY, KEY, {"split": "dev"}, ValueError, "needs a corpus"),
        (KEY, KEY, {"singletons": False}, ValueError, "'keep', 'drop'"),
    ],
)
def test_a_mistake_gives_no_score(key, response, options, kind, message):
    with pytest.raises(kind, match=message):
        score(key, response, **options)
