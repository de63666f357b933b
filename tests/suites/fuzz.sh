# shellcheck shell=bash
# tests/run fuzz [SECONDS [TARGET...]]: runs each fuzz target for a while, a second by default.
# tests/run fuzz coverage [TARGET...]: which lines the inputs found so far reach.

need c++ g++
mode=${1:-1}
targets=("${@:2}")
((${#targets[@]})) || mapfile -t targets < <(basename -s .rs fuzz/fuzz_targets/*.rs)
builds=$(realpath -m "${CARGO_TARGET_DIR:-target}")

# The whole workspace's features, so that what `cargo test --workspace` has built is reused.
cargo build --quiet --locked --workspace --example fuzz_seeds
"$builds/debug/examples/fuzz_seeds" fuzz/corpus

# A long run repays optimising. Other builds count lines instead.
options=()
if [[ $mode == coverage ]] || ((mode >= 10)); then
    options+=(--config profile.dev.package.libfuzzer-sys.opt-level=2)
fi
if [[ $mode != coverage ]] && ((mode >= 10)); then
    for package in mqlet{,-core,-embedded,-fuzz,-qmgr,-tests,-tls}; do
        options+=(--config "profile.dev.package.$package.opt-level=1")
    done
fi
# The workspace's lock file, so that the fuzzed versions are the tested ones.
cp Cargo.lock fuzz/Cargo.lock
RUSTC_WRAPPER=$PWD/fuzz/instrument cargo build --quiet --manifest-path fuzz/Cargo.toml \
    --target-dir "$builds" "${options[@]}" "${targets[@]/#/--bin=}"

failed=0
# run TARGET OPTION...
run() {
    local found=fuzz/artifacts/$1 entropic=1
    # These reach so much code that weighing inputs by their rarity costs more than running them.
    case $1 in client | relay | server | store | structures) entropic=0 ;; esac
    mkdir -p "fuzz/corpus/$1" "$found"
    if LLVM_PROFILE_FILE=$found/lines.profraw "$builds/debug/$1" "fuzz/corpus/$1" "${@:2}" \
        -entropic=$entropic -timeout=60 -artifact_prefix="$found/" >"$found/log" 2>&1; then
        echo "$1: $(grep '^Done' "$found/log")"
    else
        tail -n 40 "$found/log"
        failed=$((failed + 1))
    fi
}

# A pattern for the sources that each target aims at.
declare -A aims=(
    [capture]=std-adapter/src/capture [client]=core/src/client [commands]=queue-manager/src/pcf
    [conversion]="core/src/message/(convert|text)" [decoder]=core/src/wire
    [dump]=cli/src/dump.rs [headers]=core/src/message/chain.rs [mqsc]=queue-manager/src/mqsc
    [outbox]=embedded-adapter/src/outbox [pcf]=core/src/message/pcf
    [properties]=core/src/message/rfh2 [relay]=core/src/client [server]=queue-manager/src/channel
    [settings]=std-adapter/src/settings [structures]=queue-manager/src/engine
    [packet]=bindings/java/native/src/packet.rs [trace]=std-adapter/src/trace/reader.rs
    [fields]=core/src/layout/text.rs [open_string]=bindings/c/src/open_string.rs
    [store]=queue-manager/src/engine/records.rs
)

# covered SOURCES TARGET...: prints the share of those lines that the targets reach together.
covered() {
    local profiles=() programs=() target
    for target in "${@:2}"; do
        profiles+=("fuzz/artifacts/$target/lines.profraw")
        programs+=(--object "$builds/debug/$target")
    done
    "$llvm/llvm-profdata" merge --sparse "${profiles[@]}" -o fuzz/artifacts/lines.profdata
    "$llvm/llvm-cov" report --instr-profile fuzz/artifacts/lines.profdata "${programs[@]}" |
        awk -v sources="$1" '$1 ~ sources { lines += $8; missed += $9 }
            END { printf "  %.1f%% of %d lines in %s\n", 100 - 100 * missed / lines, lines, sources }'
}

if [[ $mode == coverage ]]; then
    rustup --quiet component add llvm-tools
    llvm=$(rustc --print target-libdir)/../bin
    for target in "${targets[@]}"; do
        run "$target" -runs=0
        covered "${aims[$target]}" "$target"
    done
    echo "together:"
    for sources in core/src/{layout,wire,client,message} queue-manager/src/{channel,engine}; do
        covered "$sources" "${targets[@]}"
    done
else
    for target in "${targets[@]}"; do
        run "$target" -max_total_time="$mode"
    done
fi
echo "$((${#targets[@]} - failed)) passed, $failed failed"
((failed == 0))
