set positional-arguments

# List the recipes.
default:
    @just --list

# Train the networks and write the paper's tables and figures. Takes the flags of `experiments`.
reproduce-table2 *flags:
    cargo run --locked -p experiments -- table2 table3 figures "$@"

# Run the tests that need nothing but Rust.
test:
    cargo test --workspace

# Check the formatting and the lints.
lint:
    cargo fmt --all --check
    cargo clippy --workspace --all-targets --locked -- -D warnings

# Run everything that CI runs, then retrain the committed results and compare them.
release-check:
    bash .ci/run
    XDG_CACHE_HOME="$(mktemp -d)" cargo run --locked -p experiments -- all --corpus ontogum
    git diff --exit-code --stat results
