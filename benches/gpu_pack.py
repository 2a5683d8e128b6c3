"""Builds the programs for `gpu_check.py`, and packs them with all that they read.

The folder runs on a machine with no network and no Rust. That needs the GPU's driver, Python with
PyTorch, and for `cuda` the CUDA toolkit.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from programs import BENCHES, CARGO, PYTHON, TRANSFORMER, launch
from speed import write

ROOT = BENCHES.parent
GPUS = ["cuda", "torch-cuda", "wgpu"]
MANIFEST = "pack.json"
# Under any other name, `dill` takes the packages for the user's own code, and fastcoref fails.
SITE = "site-packages"
# What the compiled tests read, and the Python sources.
FOLDERS = ["benches", "crates/cli/tests/stored", "crates/models/tests/encoders"]
CORPUS_FILES = ["gum/splits.md", "gum/coref/ontogum/conllu"]
# fastcoref's needs, but for PyTorch.
PACKAGES = ["transformers==4.49.0", "datasets", "scipy", "spacy"]
DOWNLOAD = """import sys, huggingface_hub as hub
for name in ("config.json", "tokenizer.json", "model.safetensors"):
    print(hub.hf_hub_download(sys.argv[1], name, revision=sys.argv[2]))"""
PROGRAMS = {
    ("cli", "triad"): "triad",
    ("experiments", "experiments"): "experiments",
    ("cli", "backends"): "command-tests",
    ("experiments", "backends"): "network-tests",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("packing")
    group.add_argument("--backend", action="append", choices=[*GPUS, "torch"], help="default: all")
    group.add_argument("--out", type=Path, default=ROOT / "dist/gpu-check", help="the folder")
    group.add_argument("--model", default="accurate", help="the shipped model that is timed")
    group.add_argument("--corpus", default="ontogum")
    group.add_argument("--vectors", default="learned", help="of the networks that are trained")
    group.add_argument("--python", help="its version on the other machine, such as 3.12")
    group.add_argument("--autotune", action="store_true", help="also time Burn's autotune")
    group.add_argument("--no-bindings", action="store_true", help="leave out Python and Ray")
    group.add_argument("cargo", nargs="*", help="flags for Cargo, after --")


def variables(pack: Path) -> dict[str, str]:
    """With these, the programs use the pack's caches."""
    places = {"XDG_CACHE_HOME": "cache", "HF_HUB_CACHE": "hub", "TRIAD_DATA": "data"}
    return {name: str(pack / folder) for name, folder in places.items()}


def python_with_torch(backends: list[str]) -> list[str]:
    return [PYTHON, "cuda" if {"cuda", "torch-cuda"} & set(backends) else "cpu"]


def copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():
        caches = shutil.ignore_patterns("__pycache__", ".*_cache")
        shutil.copytree(source, target, ignore=caches, dirs_exist_ok=True)
    else:
        shutil.copy(source, target)


def printed(command: list[str], **variables: str) -> str:
    return subprocess.check_output(command, cwd=ROOT, env=os.environ | variables, text=True)


def build(arguments: argparse.Namespace, *flags: str) -> dict[tuple[str, str], str]:
    """The paths of the programs and libraries, by their package's folder and their name."""
    command = [CARGO, ",".join(arguments.backend), *flags, *arguments.cargo]
    command.append("--message-format=json-render-diagnostics")
    lines = printed(command, PYO3_BUILD_EXTENSION_MODULE="1").splitlines()
    built = [message for message in map(json.loads, lines) if "filenames" in message]
    return {
        (Path(of["manifest_path"]).parent.name, of["target"]["name"]): of["filenames"][0]
        for of in built
    }


def add_programs(arguments: argparse.Namespace) -> None:
    def add(program: str, name: str) -> None:
        (arguments.out / name).parent.mkdir(parents=True, exist_ok=True)
        # A library on macOS must keep its global symbols.
        flags = ["-x"] if sys.platform == "darwin" else []
        printed(["strip", *flags, "-o", str(arguments.out / name), program])

    built = build(arguments, "test", "--workspace", "--test", "backends", "--no-run")
    for key, name in PROGRAMS.items():
        add(built[key], f"bin/{name}")
    if not arguments.no_bindings:
        built = build(arguments, "build", "--manifest-path", "crates/python/Cargo.toml")
        copy(ROOT / "crates/python/python", arguments.out / SITE)
        add(built["python", "_native"], f"{SITE}/triad_coref/_native.abi3.so")
    if arguments.autotune:
        flags = ["--workspace", "--bin", "triad", "--features", "burn/autotune"]
        add(build(arguments, "build", *flags)["cli", "triad"], "bin/triad-autotune")


def add_encoder(hub: str, revision: str, pack: Path) -> str:
    """Returns its folder in the pack."""
    folder = f"hub/models--{hub.replace('/', '--')}/snapshots/{revision}"
    for file in map(Path, printed([PYTHON, "cpu", "-c", DOWNLOAD, hub, revision]).splitlines()):
        copy(file, pack / folder / file.name)
    return folder


def add_inputs(arguments: argparse.Namespace) -> dict[str, object]:
    """Returns what the check needs to know of them."""
    pack = arguments.out
    for folder in FOLDERS:
        copy(ROOT / folder, pack / folder)
    (pack / "experiments").mkdir(exist_ok=True)
    (pack / "data").mkdir(exist_ok=True)
    if arguments.corpus == "ontogum" and (data := os.environ.get("TRIAD_DATA")):
        for name in CORPUS_FILES:
            copy(Path(data, name), pack / "data" / name)
    inputs = ["--corpus", arguments.corpus, "--vectors", arguments.vectors]
    # Loading them downloads whatever is missing.
    bench = [str(pack / "bin/experiments"), "bench", *inputs, "--model", "span-ranking"]
    printed([*bench, "load"], **variables(pack))
    write(pack / "texts.jsonl", json.loads(printed([*bench, "texts"], **variables(pack))))

    model = json.loads((ROOT / f"crates/model-{arguments.model}/model/model.json").read_text())
    add_encoder(model["config"]["encoder"]["hub"], model["config"]["encoder"]["revision"], pack)
    settings = dict(re.findall(r'^(\w+) = "(.*)"', TRANSFORMER.read_text(), re.MULTILINE))
    roberta = add_encoder(settings["hub"], settings["revision"], pack)
    return {"inputs": inputs, "model": arguments.model, "roberta": roberta}


def add_packages(arguments: argparse.Namespace) -> str:
    """Returns the version of Python that they are for."""
    python = python_with_torch(arguments.backend)
    own = "import sys; print(*sys.version_info[:2], sep='.')"
    version = arguments.python or printed([*python, "-c", own]).strip()
    pip = [*python, "-m", "pip", "install", "--quiet", "--no-compile", "--upgrade"]
    pip += ["--target", str(arguments.out / SITE)]
    packages = PACKAGES if arguments.no_bindings else [*PACKAGES, "ray[data]"]
    printed([*pip, "--python-version", version, "--only-binary", ":all:", *packages])
    printed([*pip, "--no-deps", "fastcoref==2.1.6"])
    return version


def pack(arguments: argparse.Namespace) -> None:
    arguments.out = arguments.out.resolve()
    # Only a finished pack has one.
    (arguments.out / MANIFEST).unlink(missing_ok=True)
    add_programs(arguments)
    manifest = add_inputs(arguments) | {"python": add_packages(arguments)}
    manifest |= {"backends": arguments.backend, "autotune": arguments.autotune}
    manifest["bindings"] = not arguments.no_bindings
    (arguments.out / MANIFEST).write_text(json.dumps(manifest))


def main() -> None:
    parser = argparse.ArgumentParser(prog="just gpu-pack", description=__doc__)
    add_arguments(parser)
    arguments = parser.parse_args()
    arguments.backend = arguments.backend or GPUS
    pack(arguments)
    print(f"Copy {arguments.out} to the GPU's machine, and there run its benches/gpu_check.py.")


if __name__ == "__main__":
    launch(main)
