# shellcheck shell=bash
# The example firmware under QEMU: tests/run firmware [TEST]
need qemu-system-arm qemu-system-arm
need socat socat
rustup target add thumbv7m-none-eabi

builds=$(realpath -m "${CARGO_TARGET_DIR:-target}")
export MQLET_TEST_COMMAND=$builds/debug/mqlet
export MQLET_TEST_FIRMWARE=$builds/firmware/thumbv7m-none-eabi/release
(
    cd embedded-example || exit
    export CARGO_TARGET_DIR=$builds/firmware
    cargo fmt --check
    # Log lines below the level are not compiled.
    DEFMT_LOG=debug cargo clippy --quiet --locked --release --all-features -- -D warnings
    cargo build --quiet --locked --release --all-features
)

# rustdoc gives each public type a page that lists its traits. The other pages only redirect.
cargo doc --quiet --locked --no-deps --all-features --package mqlet-core --package mqlet-embedded
types=$(grep -rl --include='struct.*' --include='enum.*' '<h1>' "$builds"/doc/mqlet_{core,embedded})
lacking=$(xargs -d '\n' grep -L impl-Format-for <<<"$types" || true)
if [[ $lacking ]]; then
    echo "these types lack defmt::Format: $lacking" >&2
    exit 1
fi

cargo build --quiet --locked --package mqlet-cli
cargo test --quiet --locked --package mqlet-tests --test firmware -- --nocapture "$@"
