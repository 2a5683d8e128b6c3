set positional-arguments

# List the recipes.
default:
    @just --list

# Train the networks and write the papers' tables and figures, but for the ablations. Takes the flags of `experiments`.
reproduce-table2 *flags:
    scripts/experiments table2 table3 figures "$@"

# Build `triad` for this machine, and pack it with its completions in dist/.
dist:
    scripts/dist

# Build the Python package's wheel in dist/. Takes the flags of maturin, such as `--features wgpu`.
wheel *flags:
    scripts/wheel "$@"

# Build with some back ends, as in `just backends wgpu,torch`, and list the devices that they find.
backends names="cpu":
    scripts/cargo "$1" run -p experiments -- backends

# Time the networks against their PyTorch twin, and `triad resolve` against fastcoref. See `just bench --help`.
bench *flags:
    python3 benches/compare.py "$@"

# Check `triad conll-scorer` against the scorer.pl at this path, and time both.
bench-scorer *flags:
    python3 benches/scorer.py "$@"

# Time `triad serve` with 64 clients against the command, and watch its memory over 100,000 requests.
bench-serve *flags:
    python3 benches/serve.py "$@"

# Fuzz each reader, or those that are named. Needs cargo-fuzz.
fuzz seconds="60" *targets:
    fuzz/run "$@"

# Test every back end on this machine's GPU, and time it against fastcoref and PyTorch. See `just gpu-check --help`.
gpu-check *flags:
    python3 benches/gpu_check.py "$@"

# Build that check in dist/gpu-check, for a machine that has a GPU but no network or no Rust.
gpu-pack *flags:
    python3 benches/gpu_pack.py "$@"

# Run the tests that need nothing but Rust.
test:
    cargo test --workspace

# Build the wheel, check its sources and test it. Takes the flags of pytest.
test-wheel *flags:
    scripts/test-wheel "$@"

# Check the formatting, the imports and the lints.
lint:
    cargo fmt --all --check
    python3 scripts/import_cycles.py
    cargo clippy --workspace --all-targets --locked -- -D warnings

# Run everything that CI runs and the slow checks: the released API, the other back ends, the model cards, and the committed results.
release-check:
    #!/usr/bin/env bash
    set -euo pipefail
    export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/triad-target}"
    bash .ci/run
    scripts/semver-checks
    scripts/test-wheel
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    scripts/cargo wgpu,torch,cuda build --workspace --bins
    for backend in wgpu torch; do
        XDG_CACHE_HOME="$scratch" "$CARGO_TARGET_DIR/backends/debug/experiments" table2 --backend $backend \
            --corpus sample --vectors learned --profile smoke --out "$scratch/out"
        echo "Ilse sold her kayak." | "$CARGO_TARGET_DIR/backends/debug/triad" resolve --backend $backend | grep '"her"'
    done
    python3 benches/compare.py --backend cpu --model transformer --corpus sample --vectors learned --only check
    cargo package --workspace --exclude triad-compatibility --locked
    tar -xzf "$(scripts/dist)" -C "$scratch" --strip-components 1
    echo "Ilse sold her kayak." | "$scratch/triad" resolve
    cargo run --locked -p experiments -- cards --check fast accurate large
    XDG_CACHE_HOME="$scratch" cargo run --locked -p experiments -- all --corpus ontogum
    XDG_CACHE_HOME="$scratch" cargo run --locked -p experiments -- table2 --corpus litbank
    git diff --exit-code --stat results
