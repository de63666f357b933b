# shellcheck shell=bash
# The interfaces for other languages: tests/run bindings [PART...]
#
# A part is a script tests/bindings/PART.sh. Each runs in a subshell, at the top of the repository,
# with an empty folder in $work and the functions below.

# Where `library` installs the C library, its headers and its copybooks.
prefix=$PWD/target/bindings/prefix

# Installs the debug build under $prefix, and points pkg-config and the loader at it.
library() {
    need pkg-config pkg-config
    bindings/c/install --debug "$prefix"
    export PKG_CONFIG_PATH=$prefix/lib/pkgconfig LD_LIBRARY_PATH=$prefix/lib
}

# serve [OPTION...]: runs `mqlet serve` on a free port until the part ends. Sets $port and $server
# (its process id) and exports MQSERVER.
serve() {
    local ready=$work/ready line
    cargo build --quiet --package mqlet-cli
    rm -f "$ready" && mkfifo "$ready"
    target/debug/mqlet serve --listen "127.0.0.1:${port:-0}" "$@" >"$ready" 2>>"$work/serve.log" &
    server=$!
    at_exit "kill $server 2>/dev/null"
    read -r line <"$ready" || { cat "$work/serve.log" >&2 && return 1; }
    port=${line##*:}
    export MQSERVER="DEV.APP.SVRCONN/TCP/127.0.0.1($port)"
}

# memcheck PROGRAM [ARGUMENT...]: fails on any error that valgrind finds, and on a lost block.
memcheck() {
    need valgrind valgrind
    valgrind --quiet --error-exitcode=99 --leak-check=full --read-inline-info=no --fair-sched=yes \
        --{show,errors-for}-leak-kinds=definite,indirect "$@"
}

# at_exit COMMAND: runs COMMAND when the part ends, however it ends.
at_exit() {
    cleanup="$1 || true; ${cleanup:-}"
    trap 'eval "$cleanup"' EXIT
}

mapfile -t parts < <(find tests/bindings -maxdepth 1 -name '*.sh' -exec basename -s .sh {} + | sort)
if (($#)); then
    parts=("$@")
fi

for part in "${parts[@]}"; do
    echo "== bindings: $part"
    work=$PWD/target/bindings/$part
    rm -rf "$work" && mkdir -p "$work"
    # shellcheck source=/dev/null
    (source "tests/bindings/$part.sh")
done
