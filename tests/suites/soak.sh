# shellcheck shell=bash
# tests/run soak [SECONDS]: keeps 1,000 connections busy, for five minutes by default, and checks
# that the server's memory and descriptors stay flat. It needs Linux.

# The whole workspace's features, so that what `cargo test --workspace` has built is reused.
cargo build --quiet --locked --workspace --bin mqlet
MQLET_TEST_COMMAND=$(realpath "${CARGO_TARGET_DIR:-target}/debug/mqlet")
export MQLET_TEST_COMMAND MQLET_TEST_SECONDS=${1:-300}
ulimit -Sn 8192
cargo test --quiet --locked --workspace --test main -- --ignored --nocapture processes::soak
