# shellcheck shell=bash disable=SC2154
# The Rust crate mqi, unchanged, on our library: those of its tests that use no mock and no MQAI, and
# the example from its README. Each must end as tests/bindings/mqi/results.txt says.
library
serve --in-memory
export MQ_HOME=$prefix CARGO_TARGET_DIR=$PWD/target/mqi
cd tests/bindings/mqi || exit

manifest=$(cargo metadata --locked --format-version 1 | grep -o '"/[^"]*/mqi-[0-9.]*/Cargo.toml"' | xargs)
ln -sfn "${manifest%/*}" theirs
cargo test --quiet --locked --no-run
cargo test --quiet --locked --test readme | diff - <(echo 'received: Hello from Rust')
cargo test --locked --no-fail-fast --test object --test cb >"$work/log" 2>&1 || true
awk '/^test .* \.\.\. /{ print $2, $4 }' "$work/log" | sort | diff <(grep -v '^#' results.txt) -
grep -q SELECTION_NOT_AVAILABLE "$work/log"
echo "$(grep -c ' ok$' results.txt) of $(grep -vc '^#' results.txt) pass, as expected"
