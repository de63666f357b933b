# shellcheck shell=bash
# tests/run licences: every dependency has a licence that deny.toml allows.
need cargo-deny "cargo-deny (from conda-forge, or by cargo install)"

for manifest in Cargo.toml embedded-example/Cargo.toml; do
    cargo-deny --locked --manifest-path "$manifest" check --config deny.toml \
        --allow license-not-encountered licenses
done
echo "2 passed, 0 failed"
