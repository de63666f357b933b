#!/usr/bin/env bash
# Builds the benchmarks' C++ client, on the library that the C client has.
set -euo pipefail
prefix=$(dirname "$(bash tests/bench/programs/c.sh "$1" | tail -n 1)")
options=(-DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$prefix")
cmake -S bindings/cpp -B "$prefix/cpp/library" "${options[@]}"
cmake --build "$prefix/cpp/library" --target install
cmake -S bindings/cpp/tests -B "$prefix/cpp/client" "${options[@]}" -DBENCH_ONLY=ON
cmake --build "$prefix/cpp/client"
printf '%q\n' "$prefix/cpp/client/bench"
