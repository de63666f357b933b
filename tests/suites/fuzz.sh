# shellcheck shell=bash
# tests/run fuzz [SECONDS [TARGET...]]: runs each fuzz target for a while, 3 seconds by default.

command -v cargo-fuzz >/dev/null || cargo install --quiet --locked --debug cargo-fuzz
need c++ g++
seconds=${1:-3}
targets=("${@:2}")
((${#targets[@]})) || mapfile -t targets < <(cargo fuzz list)

# The workspace's lock file, so that the fuzzed versions are the tested ones.
cp Cargo.lock fuzz/Cargo.lock
cargo run --quiet -p mqlet-tests --example fuzz_seeds -- fuzz/corpus
# We have no unsafe code for a sanitizer to watch, and without one stable Rust is enough.
cargo fuzz build --sanitizer none --codegen-units 16
programs=${CARGO_TARGET_DIR:-fuzz/target}/$(rustc --print host-tuple)/release

failed=0
for target in "${targets[@]}"; do
    mkdir -p "fuzz/corpus/$target" "fuzz/artifacts/$target"
    log=fuzz/artifacts/$target/log
    if "$programs/$target" "fuzz/corpus/$target" -max_total_time="$seconds" -timeout=20 \
        -artifact_prefix="fuzz/artifacts/$target/" >"$log" 2>&1; then
        echo "$target: $(tail -n 1 "$log")"
    else
        tail -n 40 "$log"
        failed=$((failed + 1))
    fi
done
echo "$((${#targets[@]} - failed)) passed, $failed failed"
((failed == 0))
