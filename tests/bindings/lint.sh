# shellcheck shell=bash disable=SC2154
# The linters, on the C programs and the scripts of the C and COBOL libraries.
need clang-format clang-format
need clang-tidy clang-tidy
need shellcheck shellcheck
library

sources=(bindings/c/examples/*.c tests/bindings/{bench,c,xa}/*.c)
clang-format --style=file:bindings/c/.clang-format --dry-run --Werror \
    "${sources[@]}" bindings/c/include/*.h tests/bindings/c/*.h tests/bindings/layout/*.c
read -ra flags < <(pkg-config --cflags mqlet libpq)
clang-tidy --quiet --config-file=bindings/c/.clang-tidy "${sources[@]}" -- "${flags[@]}" 2>"$work/log"
shellcheck bindings/c/install tests/bindings/*.sh tests/bench/programs/c.sh
