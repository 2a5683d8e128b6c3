"""What the Ray stage does with lines and rows, without a cluster."""

import io
import json

import pyarrow as pa
import pytest

from triad_coref import _native
from triad_coref.ray._lines import SCHEMA, rows_of
from triad_coref.ray._stage import UNREADABLE, add_entities

STORY = "Zoë sold her kayak."
LINES = json.dumps({"id": 7, "text": STORY, "by": ["é"]}, ensure_ascii=False) + '\n\n{"text": ""}\n'


@pytest.fixture
def stage(resolver):
    def run(table, column="text", prefix=""):
        return add_entities(table, resolver.__getstate__(), column, prefix)

    return run


def read(content, **options):
    return pa.Table.from_pylist(list(rows_of(io.BytesIO(content), "in.jsonl", **options)), SCHEMA)


@pytest.mark.parametrize(
    "content",
    [
        LINES.encode(),
        LINES.rstrip().encode(),
        LINES.encode("utf-8-sig"),
        LINES.replace("\n", "\r\n").encode("utf-16"),
        LINES.replace("\n", "\r").encode(),
        ("\ufeff" + LINES).encode("utf-16-be"),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_rows(content):
    rows = [(row["id"], row["text"], row["fields"]) for row in read(content).to_pylist()]
    assert rows == [("7", STORY, '{"by": ["\\u00e9"]}'), ("in.jsonl:3", "", None)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"text": "cut', "it is not JSON, at column 10"),
        (b'{"text": "caf\xe9"}', "it is not UTF-8"),
        (b'["text"]', "expected an object"),
        (b'{"text": 3}', "`text` must be a string, not int"),
        (b'{"body": "Hi"}', "there is neither"),
        (b'{"id": [], "text": "Hi"}', "`id` is neither"),
        (b'{"utterances": ["Hi"]}', "an utterance must be"),
        (b'{"text": "No", "utterances": [{"text": "Hi"}]}', "`text` is not the `utterances`"),
        (b"[" * 100_000, "maximum recursion"),
        (b'{"text": "' + b"a" * 200_001 + b'"}', "it is over the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_gets_an_error_and_spoils_no_other(stage, monkeypatch, line, cause):
    monkeypatch.setattr("triad_coref.ray._lines.MAX_LINE_CHARACTERS", 100_000)
    good = json.dumps({"text": STORY}).encode()
    before, bad, after = stage(read(b"\n".join([good, line, good]))).to_pylist()
    assert bad["error"].startswith(f"in.jsonl:2: {cause}") and bad["entities"] is None
    assert (after["id"], after["error"]) == ("in.jsonl:3", None)
    assert before["entities"] == after["entities"] != []


def test_the_text_may_be_in_another_field():
    (row,) = read(b'{"body": "Hi", "text": 1}', field="body").to_pylist()
    assert (row["text"], row["fields"]) == ("Hi", '{"text": 1}')


@pytest.mark.parametrize("codec", ["gzip", "bz2", "zstd", "lz4"])
@pytest.mark.parametrize("damage", [lambda data: data[:-20], lambda data: b"plain" + data])
def test_a_damaged_archive_ends_in_a_row_that_says_so(codec, damage):
    sink = pa.BufferOutputStream()
    with pa.CompressedOutputStream(sink, codec) as packer:
        packer.write(b"".join(b'{"text": "%d"}\n' % number for number in range(20_000)))
    packed = pa.BufferReader(damage(sink.getvalue().to_pybytes()))
    *good, bad = rows_of(pa.CompressedInputStream(packed, codec), "in")
    assert [row["text"] for row in good] == [str(number) for number in range(len(good))]
    assert bad[UNREADABLE].startswith(f"in:{len(good) + 1}: the rest of the file is damaged")


def test_a_fault_of_the_network_is_left_to_ray():
    class Unplugged(io.BytesIO):
        def readinto(self, _):
            raise OSError("Connection reset by peer")

    with pytest.raises(OSError, match="Connection reset"):
        list(rows_of(Unplugged(), "in"))


def test_a_count_called_utterances_is_only_a_column(stage):
    (row,) = stage(pa.table({"text": [STORY], "utterances": [3]})).to_pylist()
    assert (row["utterances"], row["error"], row["entities"][0]["name"]) == (3, None, "Zoë")


def test_bad_cells_get_errors_and_other_columns_stay(stage):
    body = pa.array([STORY.encode(), None, b"caf\xe9"]).view(pa.string())
    table = stage(pa.table({"body": body, "error": [1, 2, 3]}), column="body", prefix="coref_")
    assert table.column_names == [
        "body",
        "error",
        "coref_entities",
        "coref_error",
        "coref_quotations",
    ]
    assert table["coref_entities"][0][0]["name"].as_py() == "Zoë"
    errors = [None, "there is neither `body` nor `utterances`", "`body` is not UTF-8, at byte 3"]
    assert table["coref_error"].to_pylist() == errors


def test_a_wrong_column_ends_the_job_since_every_row_would_fail(stage):
    with pytest.raises(ValueError, match=r"no column `text` among \['body'\]"):
        stage(pa.table({"body": [STORY]}))
    with pytest.raises(ValueError, match="give `read_json_lines` a `field`"):
        stage(read(b'{"body": "Hi"}'), column="body")
    with pytest.raises(ValueError, match="give a `prefix`"):
        stage(pa.table({"text": [STORY], "entities": [1]}))


def test_a_process_opens_the_model_once(stage, monkeypatch):
    table = pa.table({"text": [STORY]})
    first = stage(table)
    monkeypatch.delattr(_native, "Model")
    assert stage(table) == first


def test_a_row_gets_its_quotations_unless_the_dataset_has_its_own(stage, resolver):
    text = '"I sold it," said Ilse Marr.'
    (row,) = stage(pa.table({"text": [text]})).to_pylist()
    assert row == {**resolver.resolve(text).to_dict(), "error": None}
    assert row["quotations"] == [{"start": 0, "end": 12, "speaker": 1}]
    assert stage(pa.table({"text": [text], "quotations": [3]}))["quotations"].to_pylist() == [3]
