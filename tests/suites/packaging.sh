# shellcheck shell=bash
# tests/run packaging [quick | CHECK...]: installs and builds mqlet as users do, and has each result
# put and get a message. `quick` is the one check that can reuse the workspace's dependencies.

all=(from_path from_git crates x86_64_static aarch64_static other_systems)
case ${1:-} in
"") checks=("${all[@]}") ;;
quick) checks=(crates) ;;
*) checks=("$@") ;;
esac

checkout=$PWD
export CARGO_TARGET_DIR CARGO_INCREMENTAL=0
CARGO_TARGET_DIR=$(realpath -m "${CARGO_TARGET_DIR:-target}")
scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT

install_debug() {
    cargo install --quiet --debug --root "$PWD/installed" "$@"
}

# main_job COMMAND...: a message outlives the process that put it.
main_job() {
    env -i "$@" put --local demo DEV.QUEUE.1 hello
    [[ $(env -i "$@" get --local demo DEV.QUEUE.1) == hello ]]
}

build_static() {
    rustup --quiet target add "$1"
    (cd "$checkout" && cargo build --quiet --locked --package mqlet-cli --target "$1")
    cp "$CARGO_TARGET_DIR/$1/debug/mqlet" .
}

check_from_path() {
    install_debug --locked --path "$checkout/cli"
    main_job installed/bin/mqlet
}

# It sees what is committed, and no more.
check_from_git() {
    install_debug --locked --git "file://$checkout" mqlet-cli
    main_job installed/bin/mqlet
}

# The unpacked crates stand in for a registry's, so a file that is left out of one fails the build.
check_crates() {
    local crate archive
    (cd "$checkout" && cargo package --quiet --locked --allow-dirty --no-verify \
        --package=mqlet{,-core,-tls,-qmgr,-cli,-embedded} --target-dir "$scratch/packed")
    {
        printf '[workspace]\nresolver = "3"\nmembers = ["mqlet*"]\n'
        sed -n '/^\[profile\.dev/,/^$/p' "$checkout/Cargo.toml"
        printf '\n[patch.crates-io]\n'
    } >Cargo.toml
    for archive in "$scratch"/packed/package/*.crate; do
        crate=$(basename "${archive%-*}")
        mkdir "$crate"
        # The archives' own dates are fixed, so Cargo would take an earlier run's build for fresh.
        tar --extract --touch --file "$archive" --directory "$crate" --strip-components 1
        ls "$crate"/LICENSE-{MIT,APACHE} >/dev/null
        echo "$crate = { path = \"$crate\" }" >>Cargo.toml
    done
    cp "$checkout/Cargo.lock" .
    cargo build --quiet --package mqlet-cli
    cp "$CARGO_TARGET_DIR/debug/mqlet" command
    main_job ./command
    cargo check --quiet --package mqlet-embedded
    cargo check --quiet --package mqlet --no-default-features
}

# The root holds the command alone. Its user is in no password file, and may write nowhere.
check_x86_64_static() {
    need musl-gcc musl-tools
    need unshare util-linux
    build_static x86_64-unknown-linux-musl
    local alone=("$(command -v unshare)" --map-user=54321 --map-group=54321 --root=. /mqlet)
    main_job "${alone[@]}"
    rm -r demo
    chmod a-w .

    coproc SERVER { exec env -i "${alone[@]}" serve --in-memory --listen 0 --log off; }
    # shellcheck disable=SC2064 # The variable goes when the server does.
    trap "kill $SERVER_PID" EXIT
    read -r _ _ address <&"${SERVER[0]}"
    env -i "${alone[@]}" put --server "$address" DEV.QUEUE.1 hello
    [[ $(env -i "${alone[@]}" get --server "$address" DEV.QUEUE.1) == hello ]]
    [[ $(ls -A) == mqlet ]]
}

# With no aarch64 libraries on this machine, only a static command can run.
check_aarch64_static() {
    need clang clang
    need llvm-ar llvm
    need qemu-aarch64 qemu-user
    export CC_aarch64_unknown_linux_musl=clang AR_aarch64_unknown_linux_musl=llvm-ar
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_MUSL_LINKER=rust-lld
    build_static aarch64-unknown-linux-musl
    main_job "$(command -v qemu-aarch64)" ./mqlet
}

# A check links nothing, so Cargo is told to skip ring's C, which would need each system's SDK.
check_other_systems() {
    cd "$checkout" || return
    local target version
    version=$(cargo pkgid ring) version=${version##*@}
    for target in x86_64-pc-windows-msvc aarch64-apple-darwin aarch64-unknown-linux-gnu; do
        rustup --quiet target add "$target"
        cargo check --quiet --locked --package mqlet-cli --package mqlet --features mqlet/tokio \
            --target "$target" --config "target.$target.ring_core_${version//./_}_.rustc-cfg=[]"
    done
}

failed=0
for check in "${checks[@]}"; do
    mkdir "$scratch/$check"
    # In a condition, a check would not stop at its first failure.
    set +e
    (set -e && cd "$scratch/$check" && "check_$check")
    status=$?
    set -e
    ((status == 0)) && result=ok || result=FAILED failed=$((failed + 1))
    echo "[${SECONDS}s] $check: $result"
done
echo "$((${#checks[@]} - failed)) passed, $failed failed"
((failed == 0))
