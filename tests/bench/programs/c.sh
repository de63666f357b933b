#!/usr/bin/env bash
# Builds the benchmarks' C client, on the installed library.
set -euo pipefail
prefix=$PWD/target/bindings/bench-$1
if [[ $1 == debug ]]; then
    bindings/c/install --debug "$prefix"
else
    bindings/c/install "$prefix"
fi
cc -O2 -Wall -Wextra -Werror -I"$prefix/include" -o "$prefix/bench" tests/bindings/bench/bench.c \
    -L"$prefix/lib" -Wl,-rpath,"$prefix/lib" -lmqm_r
echo "$prefix/bench"
