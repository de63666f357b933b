# shellcheck shell=bash
# tests/run crash [ROUNDS]: kills the server and the commands so many times, 10 by default, fills
# and damages a store, and sets misbehaving clients on a server. It needs Linux.
need unshare util-linux
need mount mount

# The whole workspace's features, so that what `cargo test --workspace` has built is reused.
cargo build --quiet --locked --workspace --bin mqlet
MQLET_TEST_COMMAND=$(realpath "${CARGO_TARGET_DIR:-target}/debug/mqlet")
export MQLET_TEST_COMMAND MQLET_TEST_ROUNDS=${1:-10}
ulimit -Sn 4096
# Most of these tests wait for a timer, so they all run at once.
cargo test --quiet --locked --workspace --test main -- --ignored --nocapture --test-threads 16 \
    processes:: store::a_flipped_bit --skip soak
