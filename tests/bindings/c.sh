# shellcheck shell=bash disable=SC2154
# The C sample and the library's own tests, under valgrind.
need cc gcc
library
MQ_ADMIN_PASSWORD=sesame serve --in-memory --mqsc tests/bindings/c/authority.mqsc
read -ra flags < <(pkg-config --cflags --libs mqlet)
strict=(-g -Wall -Wextra -Werror)

cc "${strict[@]}" -std=c99 -pedantic -o "$work/sample" bindings/c/examples/sample.c "${flags[@]}"
memcheck "$work/sample" >"$work/output"
diff - "$work/output" <<<"got order 17"

# Linked statically, and by another of the library's names.
cc -o "$work/static" bindings/c/examples/sample.c -I"$prefix/inc" "$prefix/lib64/libmqcx.a" -lm
LD_LIBRARY_PATH='' "$work/static" | diff - "$work/output"

cc "${strict[@]}" -o "$work/tests" tests/bindings/c/*.c "${flags[@]}" -pthread
"$work/tests"
memcheck "$work/tests"
