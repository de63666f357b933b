# shellcheck shell=bash disable=SC2154
# Our headers against the crates libmqm-sys and libmqm-default, which were made from IBM's: every
# constant, and every structure's size, offsets and initial bytes.
need cc gcc
library

crate() {
    cargo metadata --locked --format-version 1 --filter-platform "$(rustc --print host-tuple)" |
        grep -o "\"manifest_path\":\"[^\"]*/$1-[0-9][^\"]*" | sed 's/.*:"//; s/Cargo.toml$/src\/pregen/'
}
theirs=$(crate libmqm-sys)/$(uname -m)-linux
defaults=$(crate libmqm-default)/$(uname -m)-linux-defaults.rs

awk -v work="$work" -f tests/bindings/layout/programs.awk "$defaults" "$theirs"/{mqi,pcf}.rs
cp tests/bindings/layout/{theirs.rs,ours.c} "$work"
THEIRS=$theirs rustc --edition 2024 --cap-lints allow -o "$work/theirs" "$work/theirs.rs"
cc -Wall -Wextra -Werror -pedantic -I"$prefix/include" -o "$work/ours" "$work/ours.c"
# libmqm-default puts 1208 wherever IBM's initial value is MQCCSI_APPL, which is -3.
"$work/theirs" | sed -E '/^MQ(CHARV|IMPO|OD|SD|SMPO|STS)_DEFAULT/s/b8040000/fdffffff/g' >"$work/theirs.txt"
"$work/ours" >"$work/ours.txt"
diff "$work/theirs.txt" "$work/ours.txt"
echo "$(wc -l <"$work/ours.txt") constants, sizes, offsets and initial values agree"
