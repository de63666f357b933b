# shellcheck shell=bash
# tests/run footprint: weighs the firmware client beside its peers, and fails if it is over a
# limit. docs/footprint.md gives the method.

need qemu-system-arm qemu-system-arm
need llvm-size llvm
flash_limit=8192 ram_limit=1536 stack_limit=1024

rustup --quiet target add thumbv7em-none-eabihf
cargo build --quiet -p mqlet-cli
images=tests/footprint/target/thumbv7em-none-eabihf/release

coproc SERVER { exec "${CARGO_TARGET_DIR:-target}/debug/mqlet" serve --in-memory --listen 127.0.0.1:0 2>/dev/null; }
server=$SERVER_PID figure=$(mktemp)
trap 'kill "$server"; rm "$figure"' EXIT
read -r _ _ address <&"${SERVER[0]}"

# over IMAGE A B: the sum of two columns of llvm-size, less the baseline's.
over() {
    llvm-size "$images/baseline" "$images/$1" | awk -v a="$2" -v b="$3" 'NR > 1 { size = $a + $b - size } END { print size }'
}

# The part of an image that is the compiler's memcpy and its kin, which any larger firmware has.
builtins() {
    llvm-nm --demangle --print-size --radix=d "$images/$1" |
        awk '/ (__aeabi_mem|memcmp|compiler_builtins)/ { sum += $2 } END { print sum }'
}

# Boots an image with its serial port on the queue manager, and prints the figure that it reports.
boot() {
    timeout 60 qemu-system-arm -M mps2-an386 -display none -monitor none -nic none -icount shift=0 \
        -semihosting-config enable=on,target=native -kernel "$images/$1" \
        -serial "tcp:$address,nodelay=on" -serial "file:$figure" </dev/null 2>/dev/null ||
        { echo "$1 failed under QEMU" >&2; return 1; }
    od -An -tu4 "$figure" | tr -d ' '
}

# weigh OPTION...: builds the images, and sets flash, ram and stack to mqlet's.
weigh() {
    env -C tests/footprint cargo build --quiet --release --locked --target-dir target "$@"
    if llvm-nm --demangle "$images/mqlet" | grep -E 'panic|core::fmt'; then
        echo "the linked client holds a panic path or formatting code" >&2
        exit 1
    fi
    flash=$(over mqlet 1 2) ram=$(over mqlet 2 3)
    stack=$(boot mqlet)
}

# No other suite builds the client without conversations, so here it must keep its promises.
cargo test --quiet --locked -p mqlet-simulation --no-default-features --test seeds

weigh --features conversations --bin mqlet --bin baseline
echo "mqlet with conversations: $flash B of flash, $ram B of RAM, $stack B of stack"
weigh
for client in mqlet minimq rust-mqtt; do
    echo "$client: $(over $client 1 2) B of flash, of which $(builtins $client) B are memory routines"
done
for client in mqlet minimq; do
    instructions=$(boot "count-$client")
    echo "$client: $instructions instructions for each acknowledged 64-byte message"
done

echo "limits: flash=$flash_limit ram=$ram_limit stack=$stack_limit"
echo "flash=$flash ram=$ram stack=$stack"
((flash <= flash_limit && ram <= ram_limit && stack <= stack_limit))
