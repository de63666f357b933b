# shellcheck shell=bash
# The wire against IBM's client, real captures and Wireshark: tests/run interop [CLIENT/PART/NAME]
need java openjdk-17-jdk-headless
need mvn maven
need tshark tshark
need editcap wireshark-common

mvn --batch-mode --quiet --file tests/interop/java/pom.xml compile
# The whole workspace's features, so that what `cargo test --workspace` has built is reused.
cargo build --quiet --locked --workspace --bin mqlet --test captures --test interop
MQLET_TEST_COMMAND=$(realpath "${CARGO_TARGET_DIR:-target}/debug/mqlet")
export MQLET_TEST_COMMAND

log=$(mktemp)
trap 'rm -f "$log"' EXIT
status=0
run_binary() {
    cargo test --quiet --locked --workspace --test "$@" | tee -a "$log" || status=1
}

if [[ -z ${MQSERVER:-} && $# -eq 0 ]]; then
    run_binary captures
fi
run_binary interop -- "$@"

# A binary that ended without a result counts as one failure.
awk -v status="$status" '
    /^test result:/ { passed += $4; failed += $6 }
    END { printf "%d passed, %d failed\n", passed, failed ? failed : status }' "$log"
exit "$status"
