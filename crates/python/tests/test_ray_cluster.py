"""The Ray stage on two real nodes on loopback."""

import gzip
import json
import os
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import ray
from ray.cluster_utils import Cluster

from triad_coref import Resolver
from triad_coref.ray import read_json_lines, resolve

NODE = {"num_cpus": 1, "node_ip_address": "127.0.0.1", "object_store_memory": 200 << 20}
TALK = [{"speaker": "A", "text": "I packed the tent."}, {"speaker": "B", "text": "You forgot it."}]
PATIENCE_SECONDS = 300


@pytest.fixture
def cluster(monkeypatch):
    # That server asks the clouds' metadata addresses where it runs, even with the stats off.
    monkeypatch.setattr("ray._private.node.Node.start_api_server", lambda *_, **__: None)
    cluster = Cluster(initialize_head=True, head_node_args=NODE | {"include_dashboard": False})
    try:
        cluster.add_node(**NODE)
        ray.init(address=cluster.address)
        yield cluster
    finally:
        ray.shutdown()
        cluster.shutdown()


@pytest.fixture(scope="module")
def documents(texts):
    return [
        {"id": f"{copy}-{at}", "text": text * 4} for copy in "abcd" for at, text in enumerate(texts)
    ]


def busy_worker(node):
    """One of this node's own processes, which Ray names after their tasks."""
    raylet = psutil.Process(node.all_processes["raylet"][0].process.pid)
    for process in raylet.children(recursive=True):
        try:
            if "add_entities" in "".join(process.cmdline()[:1]):
                return process
        except psutil.NoSuchProcess:
            continue
    return None


def kill_midway(cluster, job, out, kill):
    """Kills once something is written and the second node is at work, and lets the job end."""
    (node,) = cluster.worker_nodes
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(job)
        while not (out.exists() and os.listdir(out) and (worker := busy_worker(node))):
            assert not running.done(), running.result() or "it ended before anything was killed"
            time.sleep(0.02)
        kill(node, worker)
        assert not running.done()
        running.result(PATIENCE_SECONDS)


def by_id(rows):
    return sorted((row["id"], row["entities"]) for row in rows)


def test_json_lines_come_out_once_though_a_worker_is_killed(cluster, documents, command, tmp_path):
    documents = [*documents, {"id": "talk", "utterances": TALK}]
    lines = [json.dumps(document) + "\n" for document in documents]
    source, out = tmp_path / "in", tmp_path / "out"
    source.mkdir()
    (source / "a.jsonl").write_text("".join([*lines[:9], "{oops\n", *lines[9:70]]))
    (source / "b.jsonl.gz").write_bytes(gzip.compress("".join(lines[70:]).encode()))

    dataset = resolve(read_json_lines(source), rows_per_task=8)
    kill_midway(cluster, lambda: dataset.write_json(str(out)), out, lambda _, worker: worker.kill())

    rows = [json.loads(line) for path in out.iterdir() for line in path.read_bytes().splitlines()]
    (bad,) = [row for row in rows if row["error"]]
    assert "a.jsonl:10: it is not JSON" in bad["error"]
    rows.remove(bad)
    assert by_id(rows) == by_id(command("resolve", lines=documents))


def test_the_rules_are_turned_off_by_the_stage_or_by_its_resolver(cluster, chat):
    def entities(**options):
        (row,) = resolve(ray.data.from_items([{"text": chat}]), **options).take_all()
        return row["entities"]

    without_rules = Resolver(rules=False)
    expected = without_rules.resolve(chat).to_dict()["entities"]
    assert entities(rules=False) == entities(resolver=without_rules) == expected != entities()


def test_a_worker_takes_a_gpu_and_the_drivers_choice_of_device(cluster, documents, command):
    # To Ray a GPU is only a number, so the model can stay on the CPU.
    cluster.add_node(**NODE, num_gpus=1)
    dataset = ray.data.from_items(documents[:5])
    on_gpu = resolve(dataset, gpus=1, rows_per_task=2).materialize()
    assert by_id(on_gpu.take_all()) == by_id(command("resolve", lines=documents[:5]))
    assert "MapBatches(AddEntities)" in on_gpu.stats()
    with pytest.raises(Exception, match="cannot open device 1 of the back end `cpu`"):
        resolve(dataset, device=1).take_all()


def test_parquet_comes_out_once_though_a_node_is_lost(cluster, documents, command, tmp_path):
    source, out = tmp_path / "in.parquet", tmp_path / "out"
    pq.write_table(pa.Table.from_pylist([*documents, {"id": "none"}]), source)

    dataset = resolve(ray.data.read_parquet(str(source)), rows_per_task=8)
    kill_midway(
        cluster,
        lambda: dataset.write_parquet(str(out)),
        out,
        lambda node, _: cluster.remove_node(node, allow_graceful=False),
    )

    rows = pq.read_table(out).to_pylist()
    assert [row["id"] for row in rows if row["error"]] == ["none"]
    expected = [*command("resolve", lines=documents), {"id": "none", "entities": None}]
    assert by_id(rows) == by_id(expected)
